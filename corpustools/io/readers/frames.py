"""Tables with named, typed columns: Polars frames and Hub datasets."""

import json
import math
from collections.abc import Iterator
from typing import Any

import polars as pl

from corpustools.core.errors import InputError
from corpustools.io.readers.header import SAMPLE_ROWS
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import BATCH_ROWS
from corpustools.io.readers.text_columns import name_columns
from corpustools.io.readers.variable_languages import fix_languages


def read(table: Any, where: object, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """`line` is the row's number."""
    names, done = None, 0
    for batch in _batches(table):
        fixed, numbers = fix_languages(batch, options)
        rows = pl.DataFrame([_as_text(column) for column in _flatten(fixed)])
        if names is None:
            sample = rows.head(SAMPLE_ROWS).fill_null("").rows()
            names = name_columns(rows.columns, sample, where, options)
        rows.columns = names
        yield rows.with_columns(line=numbers + (done + 1))
        done += batch.height


def _batches(table: Any) -> Iterator[pl.DataFrame]:
    if isinstance(table, pl.DataFrame):
        yield from table.iter_slices(BATCH_ROWS)
    elif isinstance(table, pl.LazyFrame):
        yield from table.collect_batches(chunk_size=BATCH_ROWS)
    elif hasattr(table, "with_format"):
        yield from map(pl.DataFrame, table.with_format("arrow").iter(BATCH_ROWS))
    else:
        raise InputError(f"Cannot read a {type(table).__name__}. Give a path, a Polars frame or a Hub dataset.")


def _flatten(rows: pl.DataFrame) -> Iterator[pl.Series]:
    """A struct, such as the Hub's `translation`, gives a column for each field."""
    for column in rows:
        if isinstance(column.dtype, pl.Struct):
            for field in column.struct.unnest():
                is_bare = column.name == "translation" and field.name not in rows
                yield field if is_bare else field.rename(f"{column.name}.{field.name}")
        else:
            yield column


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Duration, pl.Binary):
        return pl.Series(column.name, [cell_text(value) for value in column.to_list()], pl.String)
    return column.cast(pl.String)


def cell_text(value: Any) -> str | None:
    """Any value as text: lists and objects as JSON."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and math.isnan(value):  # how pandas spells a missing value
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return json.dumps(value, ensure_ascii=False, default=str)
