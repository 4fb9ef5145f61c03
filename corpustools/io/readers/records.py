"""What readers yield, and how it becomes batches for the ledger."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import RECORD, with_missing
from corpustools.io.readers.decoding import BAD_BYTES
from corpustools.io.readers.read_options import ReadOptions

# One row, with `line` and columns of text. Readers yield these for small files and odd rows, and frames otherwise.
Record = dict[str, Any]
Part = Record | pl.DataFrame

ARTICLE_TEXT = "_article_text"  # stands in for `source_original` where the text is yet to be split into sentences
ALTERNATES = "_alternates"  # beside the text of a page: the URLs of its translations, with spaces between
TEXTS = ("source_original", "target_original", ARTICLE_TEXT)
UNNAMED = "column_"
SMALL_BYTES = 1 << 16  # below this, Python is done before Polars has started
BATCH_ROWS = 32_768
MAX_EMPTY_ROWS = 10_000  # in a row. Excel saves up to a million below a table, and the rest of them are not records
_BATCH_CHARACTERS = 8 << 20
_MAX_COLUMNS = 1000
_PLACE = ("origin", "line", "given_split", "sheet")  # what even an empty row has


def malformed(line: int, text: str) -> Record:
    """The row for a record that could not be read."""
    return {"line": line, "source_original": text, "reason": "malformed"}


def require_few_columns(count: int, where: object) -> None:
    """Refuse a table that is too wide to be real."""
    if count > _MAX_COLUMNS:
        raise InputError(
            f"{where} has more than {_MAX_COLUMNS} columns, which is the limit. Remove those you do not need."
        )


def frame_of(records: list[Record]) -> pl.DataFrame:
    """Records as a frame, with every column that any of them has."""
    names = {name: None for keys in dict.fromkeys(map(tuple, records)) for name in keys}
    require_few_columns(len(names), records[-1].get("origin"))
    return pl.DataFrame(
        [pl.Series(name, [record.get(name) for record in records], RECORD.get(name, pl.String)) for name in names]
    )


def batches(parts: Iterable[Part], options: ReadOptions) -> Iterator[pl.DataFrame]:
    """Finished frames of a bounded size, in order. The rows of many small files share one."""
    empty_before = 0
    for rows in _frames(parts):
        is_empty = pl.all_horizontal(~pl.exclude(*_PLACE).cast(pl.String).str.contains(r"\S").fill_null(False))
        position = pl.int_range(pl.len())
        last_filled = pl.when(~is_empty).then(position).forward_fill().fill_null(-1 - empty_before)
        gap = rows.select(position - last_filled).to_series()
        empty_before = gap[-1]
        if (rows := rows.filter(gap <= MAX_EMPTY_ROWS)).height:
            yield _finish(rows, options)


def _frames(parts: Iterable[Part]) -> Iterator[pl.DataFrame]:
    records: list[Record] = []
    size = 0
    for part in parts:
        if isinstance(part, dict):
            records.append(part)
            size += sum([len(value) for value in part.values() if type(value) is str])
            if len(records) < BATCH_ROWS and size < _BATCH_CHARACTERS:
                continue
        if records:
            yield frame_of(records)
            records, size = [], 0
        if isinstance(part, pl.DataFrame) and part.height:
            yield part
    if records:
        yield frame_of(records)


def _finish(rows: pl.DataFrame, options: ReadOptions) -> pl.DataFrame:
    texts = ["source_original", "target_original"][: 2 if options.tgt else 1]
    metadata = [name for name in rows.columns if name not in RECORD or name == "drafted_by"]
    rows = with_missing(rows, RECORD).with_columns(
        pl.col(texts).fill_null(""), *(pl.when(pl.col(name) != "").then(name).alias(name) for name in metadata)
    )
    damaged = pl.col(*texts, *metadata).str.contains(BAD_BYTES, literal=True)
    if rows.select(pl.any_horizontal(damaged).any()).item():
        lost = pl.any_horizontal(pl.col(texts).str.contains(BAD_BYTES, literal=True))
        rows = rows.with_columns(
            pl.col(*texts, *metadata).str.replace_all(BAD_BYTES, "\ufffd", literal=True),
            reason=pl.when(lost, "bad_encoding" not in options.skip).then(pl.lit("bad_encoding")).otherwise("reason"),
        )
    used = [name for name in metadata if not name.startswith(UNNAMED) or rows[name].null_count() < rows.height]
    return rows.select(*RECORD, *(name for name in used if name not in RECORD))
