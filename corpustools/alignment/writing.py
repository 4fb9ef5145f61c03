"""Beads as files: pairs that `clean` reads, or the numbers of their sentences."""

from pathlib import Path
from typing import IO

import polars as pl

from corpustools.errors import InputError
from corpustools.ledger import SIDES
from corpustools.settings import Settings
from corpustools.sides import languages_of

_TAB_SEPARATED = ("", ".tsv", ".txt")
_SUFFIXES = (".tsv", ".csv", ".jsonl", ".parquet")


def suffix_of(path: Path) -> str:
    """The format that a file's name asks for."""
    suffix = ".tsv" if path.suffix.lower() in _TAB_SEPARATED else path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"-o {path}: pairs cannot be written as {suffix}. End the name in {', '.join(_SUFFIXES)}.")
    return suffix


def write_pairs(beads: pl.DataFrame, stream: IO[bytes], suffix: str, settings: Settings) -> None:
    """The text columns are named after their languages. Only blank lines are left out."""
    rows = beads.filter(pl.any_horizontal(pl.col(SIDES) != "")).with_columns(
        pl.col(SIDES).str.replace_all(r"[\t\r\n]", " "),
        pl.col("confidence").round(4),
        pl.col("source_sentences", "target_sentences").cast(pl.List(pl.String)).list.join(" "),
    )
    rows = rows.rename({side: language.tag for side, language in languages_of(settings).items()})
    if suffix == ".parquet":
        rows.write_parquet(stream)
    elif suffix == ".jsonl":
        rows.write_ndjson(stream)
    elif suffix == ".csv":
        rows.write_csv(stream, include_bom=True)
    else:
        stream.write(rows.write_csv(separator="\t", quote_style="never").encode())


def write_indices(beads: pl.DataFrame, stream: IO[bytes]) -> None:
    """One bead a line, as `[6]:[6, 7]`. Among several documents, each starts with a line `# name`."""
    documents = beads.partition_by("document")
    for rows in documents:
        lines = [f"# {rows['document'][0]}"] if len(documents) > 1 else []
        lines += [f"{source}:{target}" for source, target in rows["source_sentences", "target_sentences"].iter_rows()]
        stream.write("".join(f"{line}\n" for line in lines).encode())
