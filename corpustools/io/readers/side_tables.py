"""A table for each language, as in FLORES+. Their rows are matched by id."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import RECORD
from corpustools.io.readers.formats import reader_of
from corpustools.io.readers.names import ROLES, language_in, side_of, words_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import UNNAMED, batches
from corpustools.io.readers.source import Source


def holds_one_language(table: Source, side: str, options: ReadOptions) -> bool:
    """Whether a table has that side's text, with an id or with nothing else, and no column for the other side."""
    try:
        names = [name for name in next(_batches(table, side, options), pl.DataFrame()).columns if name not in RECORD]
    except InputError:
        return False
    labels = [_label(name) for name in names]
    has_other_side = any(side_of(language_in(it), options) or it in ROLES for it in labels if it != "id")
    return not names or ("id" in labels and not has_other_side and not any(UNNAMED in name for name in names))


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """A row that one table lacks has an empty side. Columns in which the two differ describe one side, and are left."""
    first, second = (
        pl.concat([pl.DataFrame(schema=RECORD), *_batches(table, side, options)], how="diagonal")
        for table, side in ((source, "source"), (target, "target"))
    )
    keys = [name for name in first.columns if name in second and name not in RECORD and _label(name) in ("id", "split")]
    if "id" not in map(_label, keys):
        if first.height != second.height:
            raise InputError(
                f"{source} has {first.height} rows but {target} has {second.height}, so they cannot be paired row by "
                "row. Give both an id column, or let `corpustools align --split lines` pair them."
            )
        keys, second = ["line"], second.with_columns(first["line"])
    for table, rows in ((source, first), (target, second)):
        if rows.select(keys).drop_nulls().is_duplicated().any():
            raise InputError(f"{table} has several rows with one id, so they cannot be paired. Make the ids unique.")
    second = second.drop("target_original").rename({"source_original": "target_original"})
    rows = first.drop("target_original").join(
        second, keys, how="full", suffix="\0", coalesce=True, maintain_order="left_right"
    )
    both = [name for name in first.columns if f"{name}\0" in rows]
    differ = [name for name in both if name not in RECORD and (rows[name] != rows[f"{name}\0"]).any()]
    yield rows.with_columns(pl.coalesce(name, f"{name}\0") for name in both).drop(*differ, *(f"{it}\0" for it in both))


def _batches(table: Source, side: str, options: ReadOptions) -> Iterator[pl.DataFrame]:
    alone = replace(options, src=options.languages[side].tag, tgt=None, columns=None, text_column=None)
    return batches(reader_of(table).read(table, alone), alone)


def _label(name: str) -> str:
    """The column's name in the file, without what the ledger puts before it."""
    return " ".join(word for word in words_of(name) if word not in ("input", "private"))
