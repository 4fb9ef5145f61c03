"""The checks that need only the row itself."""

from collections.abc import Mapping

import polars as pl

from corpustools.checks.copies import both_languages, untranslated
from corpustools.checks.lost_letters import lost_letters
from corpustools.checks.not_language import not_language
from corpustools.checks.placeholders import is_placeholder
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
            "placeholder": is_placeholder(side, next((other for other in scans if other != side), None)),
            "not_language": not_language(rows[side], scan, limit("not_language")),
            "wrong_script": pl.Series(wrong_script(scan, packs[side].language, limit("wrong_script"))),
        }
        for side, scan in scans.items()
    ]
    found: dict[str, Finding] = {name: pl.any_horizontal(side[name] for side in each_side) for name in each_side[0]}
    found["repetition"] = pl.Series(repetition(scans, limit("repetition")))
    if "target" in scans:
        found["untranslated"] = untranslated(rows, scans["source"], limit("untranslated"))
        found["both_languages"] = both_languages(rows, scans)
    return found
