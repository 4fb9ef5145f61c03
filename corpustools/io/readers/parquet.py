"""Parquet, and the data files of an earlier OUT."""

from collections.abc import Iterator
from dataclasses import replace
from io import BufferedReader

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import LEDGER
from corpustools.io.readers import frames
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source


def read(source: Source, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """An earlier OUT comes without its ids and scores, which the new run gives anew."""
    with source.open() as stream:
        try:
            table = pl.scan_parquet(stream if isinstance(stream, BufferedReader) else stream.read())
            if source.format == "out" and {"translation", "text"} & set(table.collect_schema()):
                table = table.drop(set(LEDGER) - {"drafted_by"}, strict=False)
                columns = None if "translation" in table.collect_schema() else "text"
                options = replace(options, columns=columns, text_column=None)
            yield from frames.read(table, source, options)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{source} is not a whole Parquet file ({cause}). Download or write it again.") from error
