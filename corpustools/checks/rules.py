"""The checks that need only the row itself."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from corpustools.checks.lost_letters import lost_letters
from corpustools.checks.not_language import not_language
from corpustools.checks.repetition import repetition
from corpustools.checks.script import wrong_script
from corpustools.settings import Settings
from corpustools.sides import packs_of
from corpustools.text.scan import Scan

Finding = pl.Expr | pl.Series


def missing_text(settings: Settings) -> dict[str, Finding]:
    """Where a row has nothing to judge, by reason."""
    sides = packs_of(settings)
    blank = {side: pl.col(side) == "" for side in sides}
    was_blank = {side: pl.col(f"{side}_original").fill_null("").str.strip_chars() == "" for side in sides}
    return {
        "empty": pl.any_horizontal(blank[side] & was_blank[side] for side in sides),
        "markup_only": pl.any_horizontal(blank.values()),
    }


def broken_rules(rows: pl.DataFrame, scans: Mapping[str, Scan], settings: Settings) -> dict[str, Finding]:
    """Where each rule is broken, by reason. The first that applies to a row names its fault best."""
    packs, limit = packs_of(settings), settings.limit_of
    each_side: list[dict[str, Finding]] = [
        {
            "too_long": pl.Series(scan.lengths > limit("too_long")),
            "lost_letters": lost_letters(side, packs[side]),
            "not_language": not_language(rows[side], scan, limit("not_language")),
            "wrong_script": pl.Series(wrong_script(scan, packs[side].language, limit("wrong_script"))),
        }
        for side, scan in scans.items()
    ]
    found: dict[str, Finding] = {name: pl.any_horizontal(side[name] for side in each_side) for name in each_side[0]}
    found["repetition"] = pl.Series(repetition(scans, limit("repetition")))
    if "target" in scans:
        found["untranslated"] = _untranslated(rows, scans["source"], limit("untranslated"))
    return found


def _untranslated(rows: pl.DataFrame, source: Scan, most_words: float) -> pl.Series:
    """A copy, unless it is one word or a short name, which many languages share: "Taxi", "Kofi Annan", "Article 5"."""
    copies = (rows["_source_key"] == rows["_target_key"]).arg_true()
    words = pl.Series(np.diff(source.words.offsets)).gather(copies)
    texts = rows["source"].gather(copies)
    has_small_word = texts.str.contains(r"(?:^| )[^\p{Lu} ]*\p{Ll}[^\p{Lu} ]*(?: |$)")
    is_name = ~has_small_word & texts.str.contains(r"\p{Lu}\p{Ll}")
    parts = pl.select(pl.when(is_name).then(texts.str.count_matches(r"\p{L}\S*")).otherwise(words)).to_series()
    shared = (parts <= most_words) & (is_name | (words == 1))
    return pl.repeat(False, rows.height, eager=True).scatter(copies, ~shared)
