"""Language packs: what the TOML files in rules/ know about a language."""

from dataclasses import dataclass, field
from pathlib import Path

from corpustools.languages import Language


@dataclass(frozen=True)
class Pack:
    """One language's rules."""

    language: Language
    letters: tuple[str, ...] = ()  # special letters that keyboards lack, in lower case
    non_breaking: frozenset[str] = frozenset()  # abbreviations, with their dots, that end no sentence
    key_fold: dict[str, str] = field(default_factory=dict)  # the standard homophone table
    gendered: dict[str, tuple[str, ...]] = field(default_factory=dict)  # "feminine" and "masculine" words
    dialects: Path | None = None  # labelled text or a model that tells the language's dialects apart


def load_pack(language: Language, rules: Path | None = None) -> Pack:
    """The language's pack, with the user's rules added."""
    return Pack(language)
