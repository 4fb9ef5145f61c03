"""What a reader is told: the languages that are wanted, and the flags that overrule what it would find itself."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from corpustools.languages.packs import Pack, load_pack
from corpustools.languages.tags import Language, closeness, parse_language


@dataclass(frozen=True)
class ReadOptions:
    """Each field but the last is the flag of its name. `src` is empty where a command reads text in any language."""

    src: str = ""
    tgt: str | None = None
    rules: Path | None = None
    skip: tuple[str, ...] = ()
    encoding: str | None = None
    columns: str | None = None
    text_column: str | None = None
    delimiter: str | None = None
    header: Literal["auto", "yes", "no"] = "auto"
    quoting: Literal["auto", "none", "csv"] = "auto"
    sheet: str | None = None
    input_format: str | None = None
    # Where the inputs hold several pairs: the languages of the others. A file must then say which it holds.
    other_languages: tuple[Language, ...] = ()

    @cached_property
    def languages(self) -> dict[str, Language]:
        """By side: "source", and "target" unless the text is in one language."""
        return {side: parse_language(text) for side, text in (("source", self.src), ("target", self.tgt)) if text}

    @property
    def packs(self) -> dict[str, Pack]:
        return {side: load_pack(language, self.rules) for side, language in self.languages.items()}

    def is_another(self, language: Language | None) -> bool:
        return any(closeness(language, other) for other in self.other_languages)

    def for_side_files(self) -> "ReadOptions":
        """The options for `--trusted` and the like. Flags such as `--columns` describe the corpus alone."""
        return ReadOptions(self.src, self.tgt, self.rules, self.skip, self.encoding)
