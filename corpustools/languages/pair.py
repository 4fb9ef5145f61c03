"""The two languages of a corpus, as one value that is passed to whatever needs them."""

from dataclasses import dataclass
from pathlib import Path

from corpustools.languages.packs import Pack, load_pack
from corpustools.languages.tags import Language, parse_language


@dataclass(frozen=True)
class LanguagePair:
    """Each side's language, with its pack. A monolingual corpus has no target."""

    source: Pack
    target: Pack | None = None

    @classmethod
    def of(cls, src: str, tgt: str | None = None, rules: Path | None = None) -> "LanguagePair":
        """From the codes or names that users type. `rules` is a folder of their own packs."""
        return cls(*(load_pack(parse_language(text), rules) for text in (src, tgt) if text is not None))

    @property
    def packs(self) -> dict[str, Pack]:
        """The packs, by the ledger column that holds each side's text."""
        return {"source": self.source} | ({"target": self.target} if self.target else {})

    @property
    def languages(self) -> dict[str, Language]:
        return {side: pack.language for side, pack in self.packs.items()}

    @property
    def tags(self) -> dict[str, str]:
        return {side: language.tag for side, language in self.languages.items()}

    @property
    def data_keys(self) -> dict[str, str]:
        """Each side's name in the data files: its language's code, or its whole tag where the two share a code."""
        codes = {side: language.code for side, language in self.languages.items()}
        return codes if len(set(codes.values())) == len(codes) else self.tags

    @property
    def key_columns(self) -> list[str]:
        """The working columns that hold each side's hash."""
        return [f"_{side}_key" for side in self.packs]
