"""A lattice of the candidate beads near a route, with the forward-backward and Viterbi algorithms over it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from corpustools.core.arrays import Floats, Integers, Mask
from corpustools.core.jit import kernel

Features = Iterator[tuple[str, Floats]]  # a name and a value for each bead; values under the same name add up
# The boundaries ("corners") between consecutive beads, each as the numbers of source and target sentences before it.
Route = NDArray[np.int64]
_Item = TypeVar("_Item")

LONGEST = 5  # sentences on one side of a bead
SHAPES = np.array(
    [(1, 0), (0, 1)] + [(a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 1) if a + b <= LONGEST + 1]
)
# An affine gap penalty: the log-probabilities that an untranslated passage starts, and that it goes on by a sentence.
OPEN, EXTEND = -7.0, -0.5
_REPLACED = -5.5  # the score of two unrelated sentences that stand in each other's place
_RADIUS = 3  # how many sentences a bead may lie from the route


class Spans(NamedTuple):
    """Runs of consecutive sentences. Run k holds the `size[k]` sentences before number `end[k]`."""

    end: Integers
    size: Integers

    @property
    def but_last(self) -> "Spans":
        return Spans(self.end - 1, self.size - 1)

    def of(self, items: Sequence[_Item]) -> list[tuple[_Item, ...]]:
        """The items of each run, given one for each sentence."""
        return [tuple(items[end - size : end]) for end, size in zip(self.end.tolist(), self.size.tolist(), strict=True)]

    def distinct(self) -> tuple["Spans", Integers]:
        """The distinct runs, and the index of each given run among them."""
        keys, rows = np.unique(self.end.astype(np.int64) * (LONGEST + 1) + self.size, return_inverse=True)
        return Spans(*np.divmod(keys, LONGEST + 1)), rows

    def coverage(self, count: int, weights: Floats | None = None) -> Floats:
        """For each of `count` sentences, the total weight of the runs that hold it."""
        starts, ends = (np.bincount(at, weights, count + 1) for at in (self.end - self.size, self.end))
        return np.cumsum(starts - ends, dtype=np.float64)[:-1]

    def total(self, values: Floats | Integers | Mask) -> Floats:
        """For each run, the sum of its sentences' values."""
        sums = np.concatenate([[0.0], np.cumsum(values)])
        return np.asarray(sums[self.end] - sums[self.end - self.size])


@dataclass(frozen=True)
class Lattice:
    """Beads, in the order of their ends. Bead k holds the `a[k]` source sentences before number `i[k]`, and the `b[k]`
    target sentences before number `j[k]`. It leads from node `start[k]` to node `end[k]`."""

    i: Integers
    j: Integers
    a: Integers
    b: Integers
    start: Integers
    end: Integers

    @classmethod
    def around(cls, path: Route) -> "Lattice":
        """Every bead within a few sentences of the path."""
        rows = np.arange(path[-1, 0] + 1)
        before = np.searchsorted(path[:, 0], rows - _RADIUS).clip(1) - 1
        after = np.searchsorted(path[:, 0], rows + _RADIUS, "right").clip(max=len(path) - 1)
        low, high = (path[before, 1] - 1).clip(0), (path[after, 1] + 1).clip(max=path[-1, 1])
        return cls(*_beads_in_band(low, high, SHAPES))

    def __len__(self) -> int:
        return len(self.i)

    def __getitem__(self, chosen: Mask | Integers | slice) -> "Lattice":
        return Lattice(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def paired(self) -> Mask:
        return (self.a > 0) & (self.b > 0)

    @property
    def one_to_one(self) -> Mask:
        return np.asarray((self.a == 1) & (self.b == 1))

    @property
    def spans(self) -> tuple[Spans, Spans]:
        return Spans(self.i, self.a), Spans(self.j, self.b)

    @property
    def path(self) -> Route:
        """The route that these beads form, if they follow one another."""
        return np.concatenate([[(0, 0)], np.column_stack([self.i, self.j])]).astype(np.int64)

    def probabilities(self, scores: Floats) -> Floats:
        """Each bead's posterior probability. Every one-sided bead gets the probability that its sentence is alone."""
        either = np.where(self.one_to_one, np.logaddexp(scores, _REPLACED), scores)
        passed = _forward_backward(self.start, self.end, self.a, self.b, either)
        found = passed * np.exp(scores - either)
        replaced = passed - found
        for position, alone in ((self.i, self.b == 0), (self.j, self.a == 0)):
            found[alone] = np.bincount(position, np.where(alone, passed, replaced))[position[alone]]
        return found.clip(0, 1)

    def best(self, gains: Floats) -> Integers:
        """The indices of the beads on the path with the highest total gain, by the Viterbi algorithm."""
        return _best(self.start, self.end, gains)


@kernel
def _beads_in_band(
    low: Integers, high: Integers, shapes: Integers
) -> tuple[Integers, Integers, Integers, Integers, Integers, Integers]:
    nodes = np.cumsum(high - low + 1)
    origin = nodes - 1 - high  # the node of (i, j) is origin[i] + j
    wide = np.empty((4, nodes[-1] * len(shapes)), np.int32)
    narrow = np.empty((2, wide.shape[1]), np.int8)
    count = 0
    for i in range(len(low)):
        for j in range(low[i], high[i] + 1):
            for a, b in shapes:
                if a <= i and low[i - a] <= j - b <= high[i - a]:
                    wide[0, count], wide[1, count], narrow[0, count], narrow[1, count] = i, j, a, b
                    wide[2, count], wide[3, count] = origin[i - a] + j - b, origin[i] + j
                    count += 1
    return wide[0, :count], wide[1, :count], narrow[0, :count], narrow[1, :count], wide[2, :count], wide[3, :count]


@kernel
def _add(x: float, y: float) -> float:
    """log(exp(x) + exp(y)), without the costly functions where one term is negligible."""
    high, low = max(x, y), min(x, y)
    return high + np.log1p(np.exp(low - high)) if low > high - 20 else high


@kernel
def _forward_backward(start: Integers, end: Integers, a: Integers, b: Integers, scores: Floats) -> Floats:
    """Each bead's posterior. Gap penalties need three states a node: any, in a source gap, and in a target gap."""
    forward, backward = np.full((end[-1] + 1, 3), -np.inf), np.full((end[-1] + 1, 3), -np.inf)
    forward[0, 0] = backward[-1, 0] = 0
    for k in range(len(scores)):
        here, there = forward[start[k]], forward[end[k]]
        there[0] = _add(there[0], here[0] + scores[k])
        if a[k] == 0 or b[k] == 0:
            state = 1 + (a[k] == 0)
            there[state] = _add(here[0] + OPEN, here[state] + EXTEND)
            there[0] = _add(there[0], there[state])
    found = np.empty(len(scores))
    for k in range(len(scores) - 1, -1, -1):
        here, there = backward[start[k]], backward[end[k]]
        here[0] = _add(here[0], there[0] + scores[k])
        through = forward[start[k], 0] + scores[k] + there[0]
        if a[k] == 0 or b[k] == 0:
            state = 1 + (a[k] == 0)
            onward = _add(there[0], there[state])
            here[state] = onward + EXTEND
            here[0] = _add(here[0], onward + OPEN)
            through = _add(through, forward[end[k], state] + onward)
        found[k] = np.exp(through - forward[-1, 0])
    return found


@kernel
def _best(start: Integers, end: Integers, gains: Floats) -> Integers:
    total, last = np.full(end[-1] + 1, -np.inf), np.zeros(end[-1] + 1, np.int64)
    total[0] = 0
    for k in range(len(gains)):
        if total[start[k]] + gains[k] > total[end[k]]:
            total[end[k]], last[end[k]] = total[start[k]] + gains[k], k
    beads = [last[-1]]
    while start[beads[-1]] > 0:
        beads.append(last[start[beads[-1]]])
    return np.array(beads[::-1])
