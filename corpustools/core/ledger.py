"""The ledger: one row for each input record, whatever became of it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.pairs import pair_folder

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)

FORMAT_VERSION = 1  # of the ledger and its summary
_VERSION_KEY = "corpustools_format_version"
PARQUET_METADATA = {_VERSION_KEY: str(FORMAT_VERSION)}
SIDES = ("source", "target")
ORIGINALS = ("source_original", "target_original")
UNMATCHED = ("source_unmatched", "target_unmatched")
SPLITS = ("train", "validation", "test")
HELD_OUT = ("test", "validation")  # where two splits share a sentence, the earlier one here keeps it
PRIVATE = "private_"  # starts the name of a metadata column that its reader found to be personal or hidden
NO_PARTNER = "no_partner"  # the reason of a line that `align` left alone. It was never a pair, so it is not noise.

# The names that `repairs` gives to changes of a whole row. Those of one text are in `text.repair`.
SWAP, REALIGN = "swapped_sides", "realigned"
ROW_REPAIRS = {
    SWAP: "The source and the target stood in each other's place.",
    REALIGN: "The target was taken from a nearby line, where one side had slipped.",
}

# The repairs that undo an input's habits. `--skip habits` turns off them all.
HABIT_REPAIRS = {
    "quoting": "Quotes that the file puts round its texts, or doubles within them as CSV does, were undone.",
    "numbering": "A row number, a verse number or an id, such as the file puts at one end of its texts, was removed.",
    "boilerplate": "A credit, a menu or a label that recurs at one end of the file's texts was removed.",
    "markers": "Footnote marks, bullets or other signs that the file strews through its texts were removed.",
    "wrong_character": "A character that the file has in place of another was replaced: ‚ by a comma.",
    "tokenization": "The spaces that a tokenizer or a line's end had put into the file's texts were removed.",
}
ALL_HABITS, REWRITE = "habits", "rewrite"
OWN_REPAIRS = {REWRITE: "A pattern that the settings give was replaced."}
FOUND_HABITS = "_habits"  # a working column, with a line for each habit of a row: its side, repair and description

# What readers fill. Any further column of theirs is the input's metadata: text, under its own name.
RECORD = pl.Schema(
    {
        "origin": pl.String(),  # the file's name, with only as many folders as tell the inputs apart
        "line": pl.Int64(),  # from 1; the record's number where a format has no lines
        "source_original": pl.String(),
        "target_original": pl.String(),  # null in a monolingual corpus
        "reason": pl.String(),  # null: kept
        "article": pl.String(),  # names the scraped article that a sentence came from
        "given_split": pl.String(),  # the split that the input put the row in
        "drafted_by": pl.String(),  # the model that wrote the target
    }
)

LEDGER = pl.Schema(
    {
        "id": pl.Int64(),  # a row's position from 1, until it is written with the id that it has in every version
        **RECORD,
        "source": pl.String(),
        "target": pl.String(),
        "repairs": pl.List(pl.String()),
        "target_line": pl.Int64(),  # where --realign took the target from
        "duplicate_of": pl.Int64(),  # the id of the copy that was kept
        "split": pl.String(),
        "adequacy": pl.Float32(),  # the probability that the pair is a translation
        "labse": pl.Float32(),  # the encoder's cosine, where it was computed
        "source_unmatched": pl.List(pl.String()),  # in a doubtful pair, the phrases that the other side lacks
        "target_unmatched": pl.List(pl.String()),
        "source_language": pl.String(),  # what a side was found to be, when not the expected language
        "target_language": pl.String(),
        "foreign_share": pl.Float32(),  # of a side's words that are in the other side's language
        "dialect": pl.String(),
        "dialect_words": pl.List(pl.String()),
        "review": pl.String(),  # "accepted", "corrected" or "rejected"
        "frozen": pl.Boolean(),  # true where the row is published as its source gave it
        "flag": pl.String(),  # why a frozen row is doubtful
    }
)

# What a record has from its source in the recipe: true, or else null.
SOURCE_MARKS = pl.Schema(dict.fromkeys(("frozen", "_trusted", "_split_is_declared"), pl.Boolean()))

KEPT = pl.col("reason").is_null()
FROZEN = pl.col("frozen").fill_null(False)
APPROVED = pl.col("review").is_in(["accepted", "corrected"]).fill_null(False)


def metadata_columns(columns: Iterable[str]) -> list[str]:
    """The input's own columns. Names that start with `_` are working columns, and are never written to OUT."""
    return [name for name in columns if name not in LEDGER and not name.startswith("_")]


def metadata_name(name: str) -> str:
    """The name for an input's column, kept clear of those that the ledger and the data files use."""
    taken = name in LEDGER or name in ("translation", "text") or name.startswith("_")
    return f"input_{name}" if taken else name


def find_column(asked: str, filled: Sequence[str], flag: str) -> str:
    """The ledger's name for a column that a flag names as the input does."""
    columns = metadata_columns(filled) + [name for name in ("origin", "article") if name in filled]
    lower = asked.casefold()
    for spelling in (lower, metadata_name(lower), PRIVATE + lower):
        if found := [name for name in columns if name.casefold() == spelling]:
            return asked if asked in found else found[0]
    raise InputError(f"{flag} {asked}: there is no such column. Choose from: {', '.join(columns)}.")


def with_missing(rows: Frame, schema: pl.Schema) -> Frame:
    """Add, as nulls, the schema's columns that the rows lack."""
    present = rows.collect_schema()
    return rows.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in schema.items() if name not in present)


def scan_ledger(out: str | Path, pair: str | None = None) -> pl.LazyFrame:
    """The ledger of a finished run, in input order."""
    files = sorted(pair_folder(out, pair).glob("audit/ledger/*.parquet"))
    if not files:
        raise InputError(f"{out} holds no ledger. Give the folder that `corpustools clean` or `audit` wrote.")
    try:
        with files[0].open("rb") as first:
            version = int(pl.read_parquet_metadata(first).get(_VERSION_KEY, 1))
    except pl.exceptions.PolarsError:
        raise InputError(f"{files[0]} is not a ledger, or is damaged. Run `corpustools clean` again.") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{out}: a later corpustools wrote this ledger (format {version}). Upgrade to read it.")
    return with_missing(pl.scan_parquet(files, glob=False), LEDGER)  # an earlier release wrote fewer columns
