"""Samples of inputs of unknown length. A hash of its position decides whether a record is drawn."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import polars as pl

from corpustools.stages.corpus import detached
from corpustools.text.scan import pair_keys

# Rows are drawn in runs, so that a shifted stretch still shows. A sample has at least this many runs.
_LEAST_RUNS = 100
_SHORT_RUN, _LONGEST_RUN = 8, 50
_ROWS_OF_AN_INPUT, _ROWS_IN_ALL = 5000, 50_000


def sample_records(batches: Iterable[pl.DataFrame], size: int) -> tuple[pl.DataFrame, int]:
    """`size` records from all over the input, in order, and how many there were."""
    run = min(max(size // _LEAST_RUNS, 1), _LONGEST_RUN)
    drawn = pl.DataFrame(schema={"_position": pl.UInt64, "_lot": pl.UInt64})
    total = 0
    for batch in batches:
        positions = np.arange(total, total + batch.height, dtype=np.uint64)
        total += batch.height
        batch = batch.with_columns(_position=positions, _lot=pair_keys(positions // run, np.ones_like(positions)))
        if drawn.height == size:
            batch = batch.filter(pl.col("_lot") <= drawn["_lot"][-1])
        if batch.height:
            drawn = pl.concat([drawn, detached(batch)], how="diagonal_relaxed").sort("_lot", "_position").head(size)
    return drawn.sort("_position").drop("_position", "_lot"), total


def peek(batches: Iterator[pl.DataFrame], size: int) -> tuple[pl.DataFrame, Iterator[pl.DataFrame]]:
    """The first `size` records, and all the batches still."""
    seen: list[pl.DataFrame] = []
    while sum(map(len, seen)) < size and (batch := next(batches, None)) is not None:
        seen.append(batch)
    return pl.concat(seen, how="diagonal_relaxed").head(size), chain(seen, batches)


def sample_inputs(shards: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """A bounded number of records from all over each input, in order. With very many inputs, each gives fewer.

    They come in short runs, in which numbering shows. An input's rows of the lowest `_rank` are a smaller such sample.
    """
    drawn = pl.DataFrame()
    for records in shards:
        positions = records["id"].cast(pl.UInt64).to_numpy()
        rows = records.with_columns(_lot=pair_keys(positions // _SHORT_RUN, np.ones_like(positions)))
        rank = pl.col("_lot").rank("ordinal").over("origin")
        rows = pl.concat([drawn, rows], how="diagonal_relaxed").with_columns(_rank=rank)
        drawn = detached(
            rows.filter(pl.col("_rank") <= _ROWS_OF_AN_INPUT).sort("_rank", "_lot", "id").head(_ROWS_IN_ALL)
        )
    return drawn.sort("id").drop("_lot")
