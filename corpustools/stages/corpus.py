"""The corpus between passes: its text in shards on disk, and a few bytes for each row in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from corpustools.core.checkpoints import remembered
from corpustools.core.executors import Executor
from corpustools.core.ledger import LEDGER
from corpustools.core.progress import track
from corpustools.core.summary import AdequacySummary, Leak, Shift
from corpustools.languages.pair import LanguagePair

Result = TypeVar("Result")


@dataclass(frozen=True)
class Shard:
    """A file of consecutive rows that have been through the row stages."""

    path: Path
    start: int  # how many rows come before it
    rows: int

    def scan(self) -> pl.LazyFrame:
        return pl.scan_ipc(self.path, glob=False)

    def load(self, verdicts: pl.DataFrame, columns: Sequence[str] | None = None) -> pl.DataFrame:
        """The rows with their `id`, and with what has been decided about them since they were stored."""
        stored = (self.scan() if columns is None else self.scan().select("id", *columns)).collect()
        return stored.with_columns(verdicts.cast({name: LEDGER[name] for name in verdicts.columns if name in LEDGER}))


@dataclass
class Findings:
    """What stages found of the corpus as a whole, for the summary."""

    faults: list[str] = field(default_factory=list)  # `clean` refuses these, and `audit` reports them
    notes: list[str] = field(default_factory=list)
    adequacy: AdequacySummary | None = None
    realigned: list[Shift] = field(default_factory=list)
    leakage: list[Leak] | None = None
    in_earlier_split: int = 0
    split_by: list[str] = field(default_factory=list)  # the columns whose documents each stand in one split


@dataclass
class Corpus:
    """Row i of `index` is the record with id i + 1. The index has the columns that corpus stages read and write."""

    pair: LanguagePair
    shards: list[Shard]
    index: pl.DataFrame
    origins: pl.DataFrame  # the `id` at which each run of rows of one `origin` starts
    filled: list[str]  # the ledger's columns that hold any value, and the input's own
    executor: Executor
    work: Path  # for the current step's checkpoints, which hold for this very input and these settings
    cache: Path  # outlives the run, for what depends on text alone
    findings: Findings = field(default_factory=Findings)

    def map(
        self, label: str, function: Callable[..., Result], *arguments: Any, columns: Sequence[str] | None = None
    ) -> Iterator[Result]:
        """`function(rows, *arguments)` for each shard, in order. `columns` picks stored columns; the default is all.

        The label is shown as progress. Results are checkpointed under the function's name, so a step maps it only once.
        """
        folder = self.work / function.__name__
        tasks = (
            (folder / str(shard.start), _apply, shard, self.verdicts(shard), columns, function, arguments)
            for shard in self.shards
        )
        with track(label, self.index.height) as advance:
            for shard, result in zip(self.shards, self.executor.map(remembered, tasks), strict=True):
                advance(shard.rows)
                yield result

    def scan(self) -> pl.LazyFrame:
        """Every row as the row stages left it, as one table."""
        return pl.concat([shard.scan() for shard in self.shards], how="diagonal_relaxed")

    def rows(self, ids: ArrayLike, columns: Sequence[str]) -> pl.DataFrame:
        """Some rows, in the order of their ids, each once. Ask for a bounded number."""
        positions = np.unique(np.asarray(ids, np.int64)) - 1
        parts = np.split(positions, np.searchsorted(positions, [shard.start for shard in self.shards[1:]]))
        wanted = [(shard, part) for shard, part in zip(self.shards, parts, strict=True) if len(part)]
        tasks = (
            (shard, self.verdicts(shard), columns, part) for shard, part in wanted or [(self.shards[0], positions)]
        )
        return pl.concat(self.executor.map(_gather, tasks))

    def ids(self, where: pl.Expr) -> pl.Series:
        """The ids of the index's rows that meet a condition."""
        return self.index.select(pl.arg_where(where) + 1).to_series()

    def spread(self, ids: ArrayLike, values: pl.Series | NDArray[Any]) -> pl.Series:
        """A column for the index that has `values` in the rows `ids`, and is null elsewhere."""
        places = pl.int_range(len(values), dtype=pl.UInt32, eager=True)
        return pl.Series(values).gather(places.clear(self.index.height).scatter(np.asarray(ids, np.int64) - 1, places))

    def verdicts(self, shard: Shard) -> pl.DataFrame:
        """A shard's part of the index, without the working columns."""
        return self.index.slice(shard.start, shard.rows).select(pl.exclude("^_.*$"))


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
