"""Whether each side is in the language that the user named. It verifies rather than guesses: doubt keeps a row."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from corpustools.langid.identifiers import load_identifier
from corpustools.ledger import KEPT, SIDES
from corpustools.settings import Settings
from corpustools.sides import languages_of
from corpustools.text.scan import Scan

# With no other side to go by, foreign words are those of the languages that are most often mixed in.
_MIXED_IN = ("en", "fr")


def unchecked_languages(settings: Settings) -> list[str]:
    """The tags of the run's languages that the model lacks."""
    labels = load_identifier(settings.lid_model).labels
    return [language.tag for language in languages_of(settings).values() if not labels.of(language).any()]


def verify_languages(rows: pl.DataFrame, scans: Mapping[str, Scan], settings: Settings) -> pl.DataFrame:
    """For each row: `wrong_language`, `swapped`, the language found on a wrong side, and `foreign_share`."""
    identifier = load_identifier(settings.lid_model)
    own = {side: identifier.labels.of(language) for side, language in languages_of(settings).items()}
    paired = len(own) == len(SIDES)
    other = [*reversed(own.values())] if paired else [np.isin(identifier.labels.codes, _MIXED_IN) & ~own["source"]]
    sides = [
        identifier.verify(rows[side], scans[side], labels, other_labels)
        for (side, labels), other_labels in zip(own.items(), other, strict=True)
    ]
    found = {f"{side}_language": pl.when(KEPT).then(each["found"]) for side, each in zip(own, sides, strict=True)}
    return rows.select(
        wrong_language=pl.any_horizontal(language.is_not_null() for language in found.values()),
        swapped=KEPT & pl.all_horizontal(paired, *(each["reads_as_other"] for each in sides)),
        **{"target_language": pl.lit(None, pl.String)} | found,
        foreign_share=pl.when(KEPT).then(pl.max_horizontal(each["foreign_share"] for each in sides)).cast(pl.Float32),
    )
