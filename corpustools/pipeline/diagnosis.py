"""Faults of a whole input, which no verdict on single rows would mend."""

from collections.abc import Iterator

import polars as pl

from corpustools.checks.script import script_name, scripts_of
from corpustools.errors import InputError
from corpustools.ledger import PRIVATE, metadata_columns, metadata_name
from corpustools.pipeline.intake import Tally
from corpustools.settings import Settings
from corpustools.sides import languages_of

LEAST_ROWS = 3  # fewer show nothing about the file
NEARLY_ALL = 0.8


def diagnose(index: pl.DataFrame, tally: Tally, settings: Settings) -> Iterator[str]:
    """Each such fault, with the way out."""
    tags = {side: language.tag for side, language in languages_of(settings).items()}
    for origin, swapped in sorted(tally.swapped.items()):
        if swapped >= LEAST_ROWS and swapped > tally.sentences[origin] / 2:
            yield (
                f"{origin}: the sides are swapped: {tags['target']} stands first and {tags['source']} second. "
                "Give --columns 2,1, or a file pair in the other order. Without a header, you can also swap "
                "--src and --tgt."
            )

    reason = pl.col("reason")
    foreign = reason.is_in(["wrong_language", "wrong_script"]).sum()
    wrong, passed = index.select(foreign, reason.is_null().sum().alias("passed")).row(0)
    if wrong >= LEAST_ROWS and wrong >= NEARLY_ALL * (wrong + passed):
        hints = [f" The {side} looks like '{found}'." for (side, found), _ in tally.languages.most_common(1)]
        expected = (
            f"{language.tag} in {script_name(scripts[0])}" if (scripts := scripts_of(language)) else language.tag
            for language in languages_of(settings).values()
        )
        yield (
            f"{wrong:,} of {index.height:,} rows are not in the language or script given ({', '.join(expected)})."
            f"{''.join(hints)} Check --src, --tgt and --columns; name an unusual script, as in hi-Latn; "
            "or turn the checks off with --skip wrong_language,wrong_script."
        )


def find_split_column(tally: Tally, settings: Settings) -> str | None:
    """The ledger's name for the column that `--split-by` names as the input does."""
    columns = metadata_columns(tally.filled) + [name for name in ("origin", "article") if name in tally.filled]
    return settings.split_by and _find_column(settings.split_by, columns, "--split-by")


def find_private_columns(tally: Tally, settings: Settings) -> list[str]:
    """The input's columns that stay in the ledger, since `--keep-columns` does not name them."""
    columns = metadata_columns(tally.filled)
    asked = (name for entry in settings.keep_columns for name in ([entry] if entry in columns else entry.split(",")))
    kept = {_find_column(name.strip(), columns, "--keep-columns") for name in asked}
    return [name for name in columns if name in tally.private - kept]


def _find_column(asked: str, columns: list[str], flag: str) -> str:
    lower = asked.casefold()
    for spelling in (lower, metadata_name(lower), PRIVATE + lower):
        if found := [name for name in columns if name.casefold() == spelling]:
            return asked if asked in found else found[0]
    raise InputError(f"{flag} {asked}: there is no such column. Choose from: {', '.join(columns) or 'none'}.")
