"""Tables with named, typed columns: Parquet files, Polars frames and Hub datasets."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedReader
from typing import Any

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import LEDGER
from corpustools.io.readers.header import SAMPLE_ROWS
from corpustools.io.readers.names import pick_languages
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import BATCH_ROWS
from corpustools.io.readers.source import Source
from corpustools.io.readers.text_columns import name_columns

_LANGUAGE_FIELDS = {"language", "translation"}


def read(source: Source, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """A Parquet file. That of an earlier OUT comes without its ids and scores, which the new run gives anew."""
    with source.open() as stream:
        try:
            table = pl.scan_parquet(stream if isinstance(stream, BufferedReader) else stream.read())
            if source.is_cleaned and {"translation", "text"} & set(table.collect_schema()):
                table = table.drop(set(LEDGER) - {"drafted_by"}, strict=False)
                columns = None if "translation" in table.collect_schema() else "text"
                options = replace(options, columns=columns, text_column=None)
            yield from read_frame(table, source, options)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{source} is not a whole Parquet file ({cause}). Download or write it again.") from error


def read_frame(table: Any, where: object, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """`line` is the row's number."""
    if isinstance(table, pl.DataFrame):
        batches = table.iter_slices(BATCH_ROWS)
    elif isinstance(table, pl.LazyFrame):
        batches = table.collect_batches(chunk_size=BATCH_ROWS)
    elif hasattr(table, "with_format"):
        batches = map(pl.DataFrame, table.with_format("arrow").iter(BATCH_ROWS))
    else:
        raise InputError(f"Cannot read a {type(table).__name__}. Give a path, a Polars frame or a Hub dataset.")
    names: list[str] = []
    done = 0
    for batch in batches:
        rows, numbers = _column_for_each_language(batch, options)
        rows = pl.DataFrame([_as_text(column) for column in _flatten(rows)])
        names = names or name_columns(rows.columns, rows.head(SAMPLE_ROWS).fill_null("").rows(), where, options)
        rows.columns = names
        yield rows.with_columns(line=numbers + (done + 1))
        done += batch.height


def _column_for_each_language(rows: pl.DataFrame, options: ReadOptions) -> tuple[pl.DataFrame, pl.Series]:
    """A row that lists its languages gives every combination of its texts in ours. Also each new row's old position."""
    numbers = pl.int_range(rows.height, eager=True)
    name = next((name for name, dtype in rows.schema.items() if _lists_languages(dtype)), None)
    if name is None:
        return rows, numbers
    entries = rows.select(name, row=numbers)
    if isinstance(rows.schema[name], pl.List):
        entries = entries.explode(name).unnest(name)
    elif rows.select((pl.col(name).struct[0].list.len() != pl.col(name).struct[1].list.len()).any()).item():
        raise InputError(f"In the column {name!r}, a row has more or fewer texts than languages. Mend the dataset.")
    else:
        entries = entries.unnest(name).explode(*_LANGUAGE_FIELDS)
    picked = pick_languages(entries["language"].drop_nulls().unique().sort().to_list(), options)
    texts = numbers.to_frame("row")
    for side, language in options.languages.items():
        own = entries.filter(language=picked.get(f"{side}_original", "")).select(
            "row", pl.col("translation").alias(language.tag)
        )
        texts = texts.join(own, "row", how="left", maintain_order="left_right")
    return texts.drop("row").hstack(rows[texts["row"]].drop(name, *texts.columns[1:], strict=False)), texts["row"]


def _lists_languages(dtype: pl.DataType) -> bool:
    """The Hub's `TranslationVariableLanguages` is a struct of two lists, or a list of structs."""
    inner = dtype.inner if isinstance(dtype, pl.List) else dtype
    if not isinstance(inner, pl.Struct) or set(fields := inner.to_schema()) != _LANGUAGE_FIELDS:
        return False
    return all(isinstance(field, pl.List) == (inner is dtype) for field in fields.values())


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
