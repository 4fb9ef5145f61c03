"""The dataset's Parquet files, in the Hub's layout."""

from collections.abc import Collection
from itertools import product
from pathlib import Path

import polars as pl

from corpustools.core.files import replacing
from corpustools.core.layout import VARIANTS, data_file, data_files
from corpustools.core.ledger import HELD_OUT, PARQUET_METADATA, metadata_columns
from corpustools.languages.pair import LanguagePair

_PUBLISHED = ("adequacy", "labse", "dialect", "review", "flag", "drafted_by", "origin")


def extra_columns(filled: Collection[str], private: Collection[str]) -> list[str]:
    """What follows the text in a data file: the scores and labels that some row has, then the input's metadata."""
    return [name for name in (*_PUBLISHED, *metadata_columns(filled)) if name in filled and name not in private]


def data_rows(kept: pl.DataFrame, extras: list[str], pair: LanguagePair) -> pl.DataFrame:
    sides = sorted(pair.data_keys.items(), key=lambda side_and_key: side_and_key[1])
    translation = pl.struct(pl.col(side).alias(key) for side, key in sides).alias("translation")
    return kept.select("id", translation if pair.target else pl.col("source").alias("text"), *extras)


def write_parquet(rows: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    try:
        with replacing(path) as scratch:
            rows.lazy().sink_parquet(scratch, compression_level=1, statistics=False, metadata=PARQUET_METADATA)
    except pl.exceptions.ComputeError as error:  # how Polars reports a full disk
        raise OSError(f"{path}: {error}") from error


def join_held_out_files(out: Path) -> None:
    """Each shard has only a few rows of test and validation, so each of those splits becomes one file."""
    for variant, split in product(VARIANTS, HELD_OUT):
        whole = out / data_file(variant, split, "00000")
        if parts := data_files(out, variant, (split,)):
            write_parquet(pl.scan_parquet(parts, glob=False), whole)
            for part in set(parts) - {whole}:
                part.unlink()
