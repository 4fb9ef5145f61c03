"""Repairs: what turns damaged text back into what its author wrote."""

import polars as pl

from corpustools.packs import Pack
from corpustools.settings import Settings

REPAIRS = {"spaces": "Tabs, line breaks and runs of spaces became one space, and the ends were trimmed."}


def repair(texts: pl.Series, pack: Pack, settings: Settings) -> pl.DataFrame:
    """The repaired `text`, and the names of the `repairs` that changed each row."""
    fixed = texts.str.replace_all(r"\s\s+|[\s--[ \u00A0\u202F]]", " ").str.strip_chars()
    names = pl.when(pl.col("text") != texts).then(pl.lit(["spaces"])).otherwise(pl.lit([], pl.List(pl.String)))
    return fixed.to_frame("text").with_columns(repairs=names)
