"""Faults of a whole input, which no verdict on single rows would mend."""

from collections.abc import Iterator

import polars as pl

from corpustools.errors import InputError
from corpustools.ledger import PRIVATE, metadata_columns, metadata_name
from corpustools.pipeline.intake import Tally
from corpustools.settings import Settings
from corpustools.sides import languages_of

_LEAST_ROWS = 3  # fewer show nothing about the file
_NEARLY_ALL = 0.8


def diagnose(index: pl.DataFrame, tally: Tally, settings: Settings) -> Iterator[str]:
    """Each such fault, with the way out."""
    tags = {side: language.tag for side, language in languages_of(settings).items()}
    for origin, swapped in sorted(tally.swapped.items()):
        if swapped >= _LEAST_ROWS and swapped > tally.sentences[origin] / 2:
            yield (
                f"{origin}: the sides are swapped: {tags['target']} stands first and {tags['source']} second. "
                "Give --columns 2,1, or a file pair in the other order. Without a header, you can also swap "
                "--src and --tgt."
            )

    reason = pl.col("reason")
    foreign = reason.is_in(["wrong_language", "wrong_script"]).sum()
    wrong, passed = index.select(foreign, reason.is_null().sum().alias("passed")).row(0)
    if wrong >= _LEAST_ROWS and wrong >= _NEARLY_ALL * (wrong + passed):
        hints = [f" The {side} looks like '{found}'." for (side, found), _ in tally.languages.most_common(1)]
        yield (
            f"{wrong:,} of {index.height:,} rows are not in the language or script given ({', '.join(tags.values())})."
            f"{''.join(hints)} Check --src, --tgt and --columns; name an unusual script, as in hi-Latn; "
            "or turn the checks off with --skip wrong_language,wrong_script."
        )


def find_split_column(tally: Tally, settings: Settings) -> str | None:
    """The ledger's name for the column that `--split-by` names as the input does."""
    if not (asked := settings.split_by):
        return None
    columns = metadata_columns(tally.filled) + [name for name in ("origin", "article") if name in tally.filled]
    lower = asked.casefold()
    spellings = (lower, metadata_name(lower), PRIVATE + lower)
    if found := [name for name in columns if name.casefold() in spellings]:
        return found[0]
    raise InputError(f"--split-by {asked}: there is no such column. Choose from: {', '.join(columns)}.")
