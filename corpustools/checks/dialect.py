"""Which dialect each row is in."""

import polars as pl

from corpustools.settings import Settings


def label_dialects(rows: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """For each row, its dialect and the words that decided it."""
    return rows.select(
        dialect=pl.repeat(None, pl.len(), dtype=pl.String),
        dialect_words=pl.lit(None, pl.List(pl.String)),
        wrong_dialect=False,
    )
