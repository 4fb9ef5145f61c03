"""A rough route through two documents, by the Viterbi algorithm in a band around the diagonal.

The band starts narrow. Stretches that match well are fixed, and only what lies between them is searched again in a
wider band. So the cost is linear in the documents' length, times the size of their longest gap at worst.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corpustools.core.arrays import Floats, Integers
from corpustools.core.jit import kernel
from corpustools.models.aligner.lattice import EXTEND, LONGEST, OPEN, Route
from corpustools.models.aligner.surface import SurfaceModel

ByteVectors = NDArray[np.int8]  # a quantized unit vector for each sentence

_FIRST_WIDTH = 64
_MOST_CELLS = 2**28  # a byte each; a band is widened no further
_WINDOW, _ANCHOR_SCORE = 32, 20.0  # this many beads with this total log-likelihood ratio are no chance match
_SAMPLE = 8000  # random pairs of sentences, which show how alike unrelated ones are
_SKIP = np.log(0.03)  # the log-probability of one sentence without a partner
_ROWS = LONGEST + 1


class Router:
    """Compares sentences by length, and by one vector each in a space that both languages share."""

    def __init__(self, surface: SurfaceModel, source: ByteVectors, target: ByteVectors) -> None:
        self._moves = surface.common_shapes
        shapes = self._moves[:3]
        length_scores, bins = surface.lengths.tabulate(shapes)
        length_scores += np.log(surface.shapes[*shapes.T])[:, None, None]
        self._tables = self._moves, length_scores, *bins, source, target, _calibrate(source, target)

    def route(self, corners: Route) -> Route:
        """A path through the given corners."""
        pieces = (piece for first, last in pairwise(corners) for piece in self._search(first, last, _FIRST_WIDTH))
        return np.concatenate([corners[:1], *pieces])

    def _best(self, first: Integers, last: Integers, width: int) -> tuple[Route, Floats]:
        """The best path within a band, and its beads' gains."""
        rows, columns = last - first
        diagonal = first[1] + np.arange(-1, rows + 2) * columns // max(rows, 1)
        low, high = (diagonal[:-2] - width).clip(first[1]), (diagonal[2:] + width).clip(max=last[1])
        steps, gains = _viterbi(first[0], low, high, *self._tables)
        return first + np.concatenate([[(0, 0)], np.cumsum(self._moves[steps], axis=0)]), gains

    def _search(self, first: Integers, last: Integers, width: int) -> Iterator[Route]:
        """The route after `first`, in pieces. Stretches that match badly are searched again in a wider band."""
        rows, columns = last - first
        path, gains = self._best(first, last, width)
        if columns <= width or rows <= 1 or 8 * width * rows > _MOST_CELLS:
            yield path[1:]
            return
        done = 0
        for start, end in _anchored(gains):
            yield from self._search(path[done], path[start], 4 * width)
            yield path[start + 1 : end + 1]
            done = end
        yield from self._search(path[done], last, 4 * width)


def _anchored(gains: Floats) -> Integers:
    """The first and last corner of each stretch whose corners have good matches both before and after them."""
    totals = np.concatenate([[0], np.cumsum(gains)])
    good = totals[_WINDOW:] - totals[:-_WINDOW] > _ANCHOR_SCORE
    changes = np.flatnonzero(np.diff(good[:-_WINDOW] & good[_WINDOW:], prepend=False, append=False))
    return np.column_stack([changes[::2] + _WINDOW, changes[1::2] + _WINDOW - 1])


def to_bytes(vectors: Floats) -> ByteVectors:
    """Unit vectors as int8, whose dot products are fast and exact."""
    scale = 127 / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    return np.asarray((vectors * scale).round(), np.int8)


def _calibrate(source: ByteVectors, target: ByteVectors) -> Floats:
    """A log-likelihood ratio for each bin of dot product: the more rarely random pairs reach it, the higher."""
    rows = np.random.default_rng(0).integers((len(source), len(target)), size=(_SAMPLE, 2))
    counts = np.bincount([_product_bin(source[i], target[j]) for i, j in rows], minlength=256)
    tail = (np.cumsum(counts[::-1])[::-1] + 1) / _SAMPLE
    ratios: Floats = 1 + tail**-0.8 / 4
    return np.log(ratios / np.average(ratios, weights=counts))


@kernel
def _product_bin(first: ByteVectors, second: ByteVectors) -> int:
    product = np.int32(0)
    for at in range(len(first)):
        product = np.int32(product + np.int32(first[at]) * np.int32(second[at]))
    return min(max(int(product) >> 6, 0), 255)


@kernel
def _viterbi(
    top: int,
    low: Integers,
    high: Integers,
    moves: Integers,
    length_scores: Floats,
    source_bins: Integers,
    target_bins: Integers,
    source: ByteVectors,
    target: ByteVectors,
    product_scores: Floats,
) -> tuple[Integers, Floats]:
    """The best moves through a band whose first row is `top`, and each one's gain.

    Moves 0 to 2 pair sentences, and moves 3 and 4 skip one. As in Gotoh's algorithm, `down` and `across` hold the
    best totals that end in a gap of the source or of the target.
    """
    origin = np.cumsum(high - low + 1) - 1 - high
    # Back-pointers. Bits 0-2: the move, or 5 or 6 for a source or target gap. Bits 3 and 4: that gap began earlier.
    choices = np.empty(origin[-1] + high[-1] + 1, np.uint8)
    left = low[0] - LONGEST
    totals = np.full((_ROWS, high[-1] - left + 1), -np.inf)  # of the last few rows
    down = np.full(totals.shape[1], -np.inf)
    for row in range(len(low)):
        i, across, now = top + row, -np.inf, totals[row % _ROWS]
        now[low[max(row - _ROWS, 0)] - left : low[row] - left] = -np.inf
        for j in range(low[row], high[row] + 1):
            at = j - left
            best, choice = (0.0 if row == 0 and j == low[0] else -np.inf), 0
            now[at] = -np.inf
            alike = product_scores[_product_bin(source[i - 1], target[j - 1])] if row and j else 0.0
            for move in range(5):
                a, b = moves[move, 0], moves[move, 1]
                total = totals[(row - a) % _ROWS, at - b]
                if move >= 3:
                    total += _SKIP
                elif total > -np.inf:
                    total += alike + length_scores[move, source_bins[a - 1, i], target_bins[b - 1, j]]
                if total > best:
                    best, choice = total, move
            opened_down, opened_across = totals[(row - 1) % _ROWS, at] + OPEN, now[at - 1] + OPEN
            flags = 8 * (down[at] + EXTEND > opened_down) + 16 * (across + EXTEND > opened_across)
            down[at], across = max(down[at] + EXTEND, opened_down), max(across + EXTEND, opened_across)
            if max(down[at], across) > best:
                best, choice = max(down[at], across), 5 + (across > down[at])
            now[at], choices[origin[row] + j] = best, choice + flags

    size = len(low) + high[-1] - low[0]
    steps, gains = np.empty(size, np.int64), np.empty(size)
    row, j, open_gap = len(low) - 1, high[-1], 0
    while row or j > low[0]:
        size -= 1
        cell = choices[origin[row] + j]
        choice = open_gap or cell & 7
        move = choice - 2 if choice > 4 else choice
        open_gap = choice if choice > 4 and cell & (8 if choice == 5 else 16) else 0
        a, b = moves[move, 0], moves[move, 1]
        steps[size], gains[size] = move, EXTEND if choice > 4 else _SKIP
        if move < 3:
            gains[size] = product_scores[_product_bin(source[top + row - 1], target[j - 1])]
            gains[size] += length_scores[move, source_bins[a - 1, top + row], target_bins[b - 1, j]]
        row, j = row - a, j - b
    return steps[size:], gains[size:]
