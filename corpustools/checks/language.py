"""Whether each side is in the language that the user named. It verifies rather than guesses: doubt keeps a row."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from corpustools.checks.script import scripts_of
from corpustools.langid.identifiers import load_identifier
from corpustools.langid.labels import Labels
from corpustools.languages import Language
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
    languages = languages_of(settings)
    own = [identifier.labels.of(language) for language in languages.values()]
    paired = len(own) == len(SIDES)
    others = own[::-1] if paired else [np.isin(identifier.labels.codes, _MIXED_IN) & ~own[0]]

    found = {f"{side}_language": pl.lit(None, pl.String) for side in SIDES}
    checked = []
    for (side, language), labels, other in zip(languages.items(), own, others, strict=True):
        checked.append(identifier.verify(rows[side], scans[side], labels, other))
        can_tell = ~_in_unseen_script(scans[side], language, identifier.labels)
        found[f"{side}_language"] = pl.when(KEPT & can_tell).then(checked[-1]["found"])
    return rows.select(
        wrong_language=pl.any_horizontal(language.is_not_null() for language in found.values()),
        swapped=KEPT & pl.all_horizontal(paired, *(side["reads_as_other"] for side in checked)),
        **found,
        foreign_share=pl.when(KEPT).then(pl.max_horizontal(side["foreign_share"] for side in checked)).cast(pl.Float32),
    )


def _in_unseen_script(scan: Scan, language: Language, labels: Labels) -> pl.Expr:
    """True for text in a script that the language uses, but that the model has not seen it in, as Cyrillic Uzbek."""
    unseen = "".join(rf"\p{{scx={script}}}" for script in scripts_of(language) if not labels.knows(language, script))
    return pl.lit(pl.Series(2 * scan.count(f"[{unseen}]") > scan.count(r"\p{L}")) if unseen else False)
