"""A cleaned dataset in the formats that other tools take."""

import hashlib
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.layout import SUMMARY, VARIANTS, data_files
from corpustools.core.ledger import SPLITS
from corpustools.core.pairs import pair_folder
from corpustools.core.progress import log
from corpustools.core.summary import read_summary
from corpustools.io.destinations import (
    Receipt,
    check_destination,
    checksum,
    open_destination,
    read_receipt,
    remove_with_receipt,
)
from corpustools.io.writers import write_plain, write_table, write_tmx

_BATCH_ROWS = 32_768
_FORMATS = ("moses", "tsv", "jsonl", "tmx", "xlsx")


def export(
    out: str | Path,
    destination: str | Path,
    format: str = "tsv",
    variant: str = "default",
    splits: tuple[str, ...] = (),
    overwrite: bool = False,
    pair: str | None = None,
) -> list[Path]:
    """Write each split of OUT, or the named ones, into a folder: train.tsv and so on. Returns the files.

    With `overwrite` it replaces files of the same names, and removes those of an earlier export that are out of date.
    """
    out, destination = pair_folder(out, pair), Path(destination)
    if format not in _FORMATS:
        raise InputError(f"Unknown format {format!r}. Give one of: {', '.join(_FORMATS)}.")
    if destination.is_file() or destination.resolve().is_relative_to((out / "data").resolve()):
        raise InputError(f"Cannot export to {destination}. Give a folder of its own.")
    tables, facts, summary = _tables(out, variant, splits), read_summary(out), out / SUMMARY
    keys = {tag: facts["languages"][side] for side, tag in facts["tags"].items()}  # in the data files, by full tag
    suffixes = [*keys] if format == "moses" else [format]
    jobs = {destination / f"{split}.{suffix}": table for split, table in tables.items() for suffix in suffixes}
    dataset = hashlib.sha256(bytes(out.resolve())).hexdigest()  # a receipt travels with the files, so it holds no path
    receipt = {"format": format, "dataset": dataset, "version": checksum(summary)}

    stale = _stale_files(destination, jobs, receipt, all_splits=not splits)
    if taken := [path for path in jobs if path.exists()] + stale:
        if not overwrite:
            raise InputError(f"{taken[0]} exists. Export to another folder, or add --overwrite.")
        _refuse_strays(destination, () if splits else suffixes, taken)
    origins = {Path(name).name for entry in facts["inputs"] for name in entry["origin"].split(" + ")}
    for path in jobs:
        if path.name in origins and path.exists() and not read_receipt(path):
            raise InputError(f"{path} may be an input of this dataset. Export to another folder, or delete it first.")
        check_destination(path, "export", [summary, out / "data"], overwrite)
    with ExitStack() as finished:  # no file is replaced or removed unless all are written
        for path, table in jobs.items():
            stream = finished.enter_context(open_destination(path, "export", **receipt))
            _write(table, keys, format, path.suffix[1:], stream)
            stream.flush()
        for path in stale:
            remove_with_receipt(path)
            log.info(f"Removed {path}, which an earlier export wrote and is out of date.")
    return [*jobs]


def _tables(out: Path, variant: str, splits: tuple[str, ...]) -> dict[str, pl.LazyFrame]:
    if variant not in VARIANTS:
        raise InputError(f"Unknown variant {variant!r}. Give default or normalized.")
    files = {split: found for split in SPLITS if (found := data_files(out, variant, (split,)))}
    if not files:
        raise InputError(f"{out} holds no dataset. Give the folder that `corpustools clean` wrote.")
    if missing := [split for split in splits if split not in files]:
        raise InputError(f"{out} has no split {missing[0]!r}. It has: {', '.join(files)}.")
    return {split: pl.scan_parquet(files[split], glob=False) for split in splits or files}


def _stale_files(folder: Path, written: Collection[Path], new: Receipt, all_splits: bool) -> list[Path]:
    """Earlier exports' files whose rows may be in another split now.

    They hold another version of this dataset, or are what is left of an export that this one replaces whole.
    """

    def is_stale(old: Receipt) -> bool:
        is_replaced = old.get("dataset") == new["dataset"] or (all_splits and old.get("format") == new["format"])
        return is_replaced and old.get("version") != new["version"]

    others = (path for split in SPLITS for path in sorted(folder.glob(f"{split}.*")) if path not in written)
    return [path for path in others if is_stale(read_receipt(path))]


def _refuse_strays(folder: Path, suffixes: Collection[str], replaced: Collection[Path]) -> None:
    """Stop at a file that would pass for a split of this export, and that export has no right to remove."""
    for path in (folder / f"{split}.{suffix}" for split in SPLITS for suffix in suffixes):
        if path.exists() and path not in replaced:
            raise InputError(
                f"{path} would pass for a part of this dataset, which has no {path.stem} split, and `export` did not "
                "write it as it is now. Move it away, or name the splits to write with --split."
            )


def _write(table: pl.LazyFrame, keys: dict[str, str], format: str, suffix: str, stream: IO[bytes]) -> None:
    """A column for each language comes first, and then the scores and metadata."""
    is_parallel = len(keys) == 2
    texts = [
        (pl.col("translation").struct[key] if is_parallel else pl.col("text")).alias(tag) for tag, key in keys.items()
    ]
    # Indonesian's code is also the name of the id column.
    others = [name for name in table.collect_schema() if name not in ("translation", "text", *keys)]
    if format == "jsonl":  # in the layout of the data files
        texts = [pl.struct(texts).alias("translation") if is_parallel else pl.col("text")]
    rows = table.select(*texts, *others)
    if format == "moses":
        write_plain(rows.select(suffix).collect_batches(chunk_size=_BATCH_ROWS), stream)
    elif format == "tmx":
        write_tmx(rows.collect_batches(chunk_size=_BATCH_ROWS), stream, [*keys])
    else:
        write_table(rows.collect_batches(chunk_size=_BATCH_ROWS), stream, format)
