"""What the aligner knows of two languages before it reads the documents."""

from dataclasses import dataclass

import polars as pl

from corpustools.languages.pair import LanguagePair
from corpustools.models.lexical.word_tables import word_table


@dataclass(frozen=True)
class Knowledge:
    trusted: pl.DataFrame  # known pairs, as `source` and `target`
    table: pl.DataFrame | None  # a word table

    @classmethod
    def of(cls, pair: LanguagePair, trusted: pl.DataFrame, no_word_tables: bool) -> "Knowledge":
        return cls(trusted, None if no_word_tables else word_table(pair))
