"""The `normalized` variant of repaired text."""

from collections.abc import Mapping

import polars as pl

from corpustools.packs import Pack
from corpustools.settings import Settings

STEPS = {"lower_case": "Letters are put in lower case."}


def normalize(texts: pl.Series, pack: Pack, settings: Settings, homophones: Mapping[str, str]) -> pl.Series:
    """Repaired text with each of `STEPS` applied."""
    return texts.str.to_lowercase() if settings.runs("lower_case") else texts
