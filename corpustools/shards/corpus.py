"""The corpus between passes: its text in shards on disk, and a few bytes for each row in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from corpustools.ledger import LEDGER
from corpustools.progress import track
from corpustools.shards.checkpoints import remembered
from corpustools.shards.executors import Executor

Result = TypeVar("Result")


@dataclass(frozen=True)
class Shard:
    """A file of consecutive inspected rows."""

    path: Path
    start: int  # how many rows come before it
    rows: int

    def read(self, columns: Sequence[str] | None = None) -> pl.DataFrame:
        """The rows as they were stored, with `id`."""
        stored = pl.scan_ipc(self.path, glob=False)
        return (stored if columns is None else stored.select("id", *columns)).collect()

    def load(self, verdicts: pl.DataFrame, columns: Sequence[str] | None = None) -> pl.DataFrame:
        """The rows, with what has been decided about them since."""
        return self.read(columns).with_columns(verdicts.cast({name: LEDGER[name] for name in verdicts.columns}))


@dataclass
class Corpus:
    """Row i of `index` is the record with id i + 1.

    The index holds the verdicts, which whole-corpus stages change: `reason`, `duplicate_of`, `adequacy`, `labse` and
    `split`. It also holds what they decide by: `review`, `given_split`, `_drafted`, `_pair_key`, and for each side
    `_source_key` and `_source_length`. Keys ignore case, spacing and punctuation.
    """

    shards: list[Shard]
    index: pl.DataFrame
    origins: pl.DataFrame  # the `id` at which each run of rows of one `origin` starts
    executor: Executor
    work: Path  # for this very input and these settings; removed when the run is done
    cache: Path  # outlives the run, for what depends on text alone

    VERDICTS = ("reason", "duplicate_of", "adequacy", "labse", "split")

    def map(
        self, label: str, function: Callable[..., Result], *arguments: Any, columns: Sequence[str] | None = None
    ) -> Iterator[Result]:
        """`function(rows, *arguments)` for each shard, in order. `columns` picks stored columns; the default is all.

        The label is shown as progress and names the checkpoints, so each step needs its own.
        """
        tasks = (
            (self.work / label / str(shard.start), _apply, shard, self._verdicts(shard), columns, function, arguments)
            for shard in self.shards
        )
        with track(label, self.index.height) as advance:
            for shard, result in zip(self.shards, self.executor.map(remembered, tasks), strict=True):
                advance(shard.rows)
                yield result

    def rows(self, ids: ArrayLike, columns: Sequence[str]) -> pl.DataFrame:
        """Some rows, in the order of their ids, each once. Ask for a bounded number."""
        positions = np.unique(np.asarray(ids, np.int64)) - 1
        parts = np.split(positions, np.searchsorted(positions, [shard.start for shard in self.shards[1:]]))
        wanted = [(shard, part) for shard, part in zip(self.shards, parts, strict=True) if len(part)]
        tasks = (
            (shard, self._verdicts(shard), columns, part) for shard, part in wanted or [(self.shards[0], positions)]
        )
        return pl.concat(self.executor.map(_gather, tasks))

    def ids(self, where: pl.Expr) -> pl.Series:
        """The ids of the index's rows that meet a condition."""
        return self.index.select(pl.arg_where(where) + 1).to_series()

    def update(self, verdicts: pl.DataFrame) -> None:
        """Set verdict columns for the rows that `verdicts["id"]` names."""
        positions = verdicts["id"] - 1
        self.index = self.index.with_columns(
            self.index[column.name].scatter(positions, column.cast(self.index.schema[column.name]))
            for column in verdicts.drop("id")
        )

    def reject(self, where: pl.Expr | pl.Series, reason: str) -> None:
        """Give a reason to the rows, still kept, that meet a condition on the index."""
        rejected = pl.col("reason").is_null() & where
        named = pl.lit(reason, self.index.schema["reason"])
        self.index = self.index.with_columns(reason=pl.when(rejected).then(named).otherwise("reason"))

    def _verdicts(self, shard: Shard) -> pl.DataFrame:
        return self.index.slice(shard.start, shard.rows).select(self.VERDICTS)


def _apply(
    shard: Shard,
    verdicts: pl.DataFrame,
    columns: Sequence[str] | None,
    function: Callable[..., Result],
    arguments: tuple[Any, ...],
) -> Result:
    return function(shard.load(verdicts, columns), *arguments)


def _gather(shard: Shard, verdicts: pl.DataFrame, columns: Sequence[str], positions: ArrayLike) -> pl.DataFrame:
    return detached(shard.load(verdicts, columns)[np.asarray(positions) - shard.start])


def detached(rows: pl.DataFrame) -> pl.DataFrame:
    """A copy of rows picked from a large frame. The rows themselves would keep all of its text in memory."""
    return pl.read_ipc(rows.write_ipc(None).getvalue())
