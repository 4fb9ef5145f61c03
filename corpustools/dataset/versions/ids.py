"""Ids that outlast a version. Within a run, `id` is a row's position, and these take its place when it is written."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.layout import FORMER_IDS
from corpustools.core.ledger import PARQUET_METADATA
from corpustools.dataset.versions.matching import match
from corpustools.dataset.versions.snapshot import MARKED, Snapshot, marks_of
from corpustools.stages.corpus import Corpus

_STORED = pl.Schema({"id": pl.Int64, "original": pl.UInt64})


@dataclass(frozen=True)
class Ids:
    of_rows: pl.Series | None  # None in a first version, whose ids are its rows' positions
    last: int  # the highest that any version has given
    former: pl.DataFrame  # the `_STORED` columns of the rows that have left the input, in case they return

    def write_former(self, folder: Path) -> None:
        if self.former.height:
            self.former.write_parquet(folder / FORMER_IDS, metadata=PARQUET_METADATA)


def give_ids(corpus: Corpus, earlier: Snapshot | None) -> Ids:
    """A row has the id that it had before. A new row gets one that no row has ever had."""
    if earlier is None:
        return Ids(None, corpus.index.height, _STORED.to_frame())
    old = earlier.marks()
    former = _read_former(earlier.folder).join(old, on="id", how="anti", maintain_order="left")
    old = pl.concat([old, former], how="diagonal")
    columns = [name for name in MARKED if name != "id"]
    new = pl.concat(corpus.map("Finding earlier rows", marks_of, corpus.pair.data_keys, columns=columns))
    known = old["id"].gather(match(old, new))
    last = max(earlier.history.last_id, old.select(pl.col("id").max()).item())
    ids = known.fill_null(known.is_null().cum_sum().cast(pl.Int64) + last)
    former = old.select(_STORED.names()).drop_nulls().filter(~pl.col("id").is_in(known.implode()))
    return Ids(ids, last + known.null_count(), former)


def _read_former(folder: Path) -> pl.DataFrame:
    path = folder / FORMER_IDS
    try:
        return pl.read_parquet(path, glob=False) if path.exists() else _STORED.to_frame()
    except pl.exceptions.PolarsError:
        raise InputError(f"{path} is damaged. Delete it, and rows that return to the input get new ids.") from None
