"""Rows that must stay together, because they share a sentence or a document."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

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
            one, other = _leader(leaders, order[at]), _leader(leaders, order[at - 1])
            if ranks[one] < ranks[other]:
                leaders[other] = one
            else:
                leaders[one] = other


@kernel
def _flatten(leaders: Leaders) -> None:
    for row in range(len(leaders)):
        leaders[row] = _leader(leaders, row)
