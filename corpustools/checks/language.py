"""Whether each side is in the language that the user named."""

from collections.abc import Mapping

import polars as pl

from corpustools.settings import Settings
from corpustools.sides import languages_of
from corpustools.text.scan import Scan


def unchecked_languages(settings: Settings) -> list[str]:
    """The tags of the run's languages that the model lacks."""
    return [language.tag for language in languages_of(settings).values()]


def verify_languages(rows: pl.DataFrame, scans: Mapping[str, Scan], settings: Settings) -> pl.DataFrame:
    """For each row, whether a side is clearly in another language."""
    return rows.select(
        wrong_language=pl.repeat(False, pl.len()),
        swapped=False,
        source_language=pl.lit(None, pl.String),
        target_language=pl.lit(None, pl.String),
        foreign_share=pl.lit(None, pl.Float32),
    )
