"""Rows that must stay together, because they share a sentence or a document, or are near-copies."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from corpustools.core.arrays import Integers, Mask
from corpustools.core.jit import kernel
from corpustools.text.scan import Hashes

Leaders = NDArray[np.uint32]


def connect(key_columns: Iterable[Hashes], ranks: Hashes) -> Leaders:
    """For each row, the lowest-ranked of all rows that shared keys link it to. That row stands for the group."""
    leaders = np.arange(len(ranks), dtype=np.uint32)
    for keys in key_columns:
        _link(leaders, np.argsort(keys), keys, ranks)
    _flatten(leaders)
    return leaders


def join(leaders: Leaders, rows: Integers, others: Integers, ranks: Hashes) -> Leaders:
    """The groups after that of each of the `rows` is joined to that of its counterpart in `others`."""
    leaders = leaders.copy()
    _join_each(leaders, rows, others, ranks)
    _flatten(leaders)
    return leaders


def wholly(leaders: Leaders, rows: Mask) -> Mask:
    """Those of the `rows` whose whole group is among them."""
    is_whole = np.ones(len(leaders), bool)
    is_whole[leaders[~rows]] = False
    return is_whole[leaders]


@kernel
def _leader(leaders: Leaders, row: int) -> int:
    while leaders[row] != row:
        leaders[row] = leaders[leaders[row]]
        row = leaders[row]
    return row


@kernel
def _link(leaders: Leaders, order: NDArray[np.int64], keys: Hashes, ranks: Hashes) -> None:
    for at in range(1, len(order)):
        if keys[order[at]] == keys[order[at - 1]]:
            _join(leaders, order[at], order[at - 1], ranks)


@kernel
def _join_each(leaders: Leaders, rows: Integers, others: Integers, ranks: Hashes) -> None:
    for at in range(len(rows)):
        _join(leaders, rows[at], others[at], ranks)


@kernel
def _join(leaders: Leaders, row: int, other_row: int, ranks: Hashes) -> None:
    one, other = _leader(leaders, row), _leader(leaders, other_row)
    if ranks[one] < ranks[other]:
        leaders[other] = one
    else:
        leaders[one] = other


@kernel
def _flatten(leaders: Leaders) -> None:
    for row in range(len(leaders)):
        leaders[row] = _leader(leaders, row)
