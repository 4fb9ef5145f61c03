"""Beads as files: pairs that `clean` reads, or the numbers of their sentences."""

from typing import IO

import polars as pl

from corpustools.config import pair_of
from corpustools.core.ledger import SIDES
from corpustools.core.settings import Settings
from corpustools.io.writers import write_table


def write_pairs(beads: pl.DataFrame, stream: IO[bytes], format: str, settings: Settings) -> None:
    """The text columns are named after their languages. Only blank lines are left out."""
    rows = beads.filter(pl.any_horizontal(pl.col(SIDES) != "")).with_columns(
        pl.col(SIDES).str.replace_all(r"[\t\r\n]", " "),
        pl.col("confidence").round(4),
        pl.col("source_sentences", "target_sentences").cast(pl.List(pl.String)).list.join(" "),
    )
    tags = {side: language.tag for side, language in pair_of(settings).languages.items()}
    write_table([rows.rename(tags)], stream, format)


def write_indices(beads: pl.DataFrame, stream: IO[bytes]) -> None:
    """One bead a line, as `[6]:[6, 7]`. Among several documents, each starts with a line `# name`."""
    documents = beads.partition_by("document")
    for rows in documents:
        lines = [f"# {rows['document'][0]}"] if len(documents) > 1 else []
        lines += [f"{source}:{target}" for source, target in rows["source_sentences", "target_sentences"].iter_rows()]
        stream.write("".join(f"{line}\n" for line in lines).encode())
