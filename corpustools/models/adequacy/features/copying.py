"""Which words a translation carries over, as they are or by their sound.

A name that is not carried over is a flaw, and so is a run of ordinary words that is. The corpus shows which is which.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpustools.core.arrays import Floats, Mask
from corpustools.core.jit import kernel
from corpustools.models.adequacy.features.spelling import (
    MARK,
    NAME_LETTERS,
    NUMBER,
    WORD,
    Counts,
    Spelling,
    slot,
    table_for,
    touches,
)
from corpustools.text.scan import Offsets

# How the other side has a token. Three or more consonants alike may be chance, and four or more seldom are.
ABSENT, ALIKE, VERY_ALIKE, COPIED = range(4)
Echoes = NDArray[np.uint8]

_RARE = 3  # occurrences
_PRESUMED = np.array([0.1, 1, 0.3, 1.5, 1])  # by kind, how many of two more rare tokens are taken to be carried over
_SLOTS = 1 << 16
_SHORTEST_LOAN = 5  # letters
_FEWEST_LETTERS, _MANY_LETTERS, _MOST_LETTERS = 3, 0.6, 0.8  # that two names share, and as shares of theirs


class CopyCounts(NamedTuple):
    """For one side: how often each stem stood there, and how often the other side had it or its sound too."""

    seen: Counts
    copied: Counts
    echoed: Counts
    usual: Floats  # [copied or echoed, kind of token]: the share among rare tokens


def count_copies(side: Spelling, echoes: Echoes) -> CopyCounts:
    seen, copied, echoed = (table_for(len(side.stems) // 16) for _ in range(3))
    is_rare = _add_up(side, echoes, seen, copied, echoed) <= _RARE
    chosen = is_rare, is_rare & (echoes == COPIED), is_rare & (echoes > ABSENT)
    rare, *shared = (np.bincount(side.kinds[tokens], minlength=MARK + 1) for tokens in chosen)
    return CopyCounts(seen, copied, echoed, (np.array(shared) + _PRESUMED) / (rare + 2))


@kernel
def _add_up(side: Spelling, echoes: Echoes, seen: Counts, copied: Counts, echoed: Counts) -> Counts:
    for token, stem in enumerate(side.stems):
        at = slot(stem, len(seen))
        seen[at] += 1
        copied[at] += echoes[token] == COPIED
        echoed[at] += echoes[token] > ABSENT
    return np.array([seen[slot(stem, len(seen))] for stem in side.stems], np.int32)


@kernel
def find_echoes(source: Spelling, target: Spelling) -> tuple[Echoes, Echoes]:
    """For each token of each side, how the other side of its pair has it."""
    left, right = _copies(source, target), _copies(target, source)
    for row in range(len(source.offsets) - 1):
        for i in range(source.offsets[row], source.offsets[row + 1]):
            first, is_name = np.int64(source.sounds[i]), source.kinds[i] != WORD
            if first < 1 << 4 or not (is_name or source.lengths[i] >= _SHORTEST_LOAN or first >= 1 << 8):
                continue
            for j in range(target.offsets[row], target.offsets[row + 1]):
                second = np.int64(target.sounds[j])
                if (first ^ second) & 0xFF and (first ^ second >> 4) & 0xFF and (first >> 4 ^ second) & 0xFF:
                    continue
                echo = _likeness(first, second, is_name + (target.kinds[j] != WORD))
                left[i], right[j] = max(left[i], echo), max(right[j], echo)
    _match_respelled_names(source, target, left, right)
    return left, right


@kernel
def _match_respelled_names(source: Spelling, target: Spelling, left: Echoes, right: Echoes) -> None:
    """Consonants miss Noah and Noa, or Jehovah and Yehowa. Among the names that are left, most letters agree there."""
    lengths = np.zeros(NAME_LETTERS + 1, np.int64)
    for row in range(len(source.offsets) - 1):
        for i in range(source.offsets[row], source.offsets[row + 1]):
            if left[i] > ABSENT or not source.letters[i]:
                continue
            for j in range(target.offsets[row], target.offsets[row + 1]):
                if right[j] == ABSENT and target.letters[j]:
                    right[j] = _letter_likeness(source.letters[i], target.letters[j], lengths)
                    left[i] = max(left[i], right[j])


@kernel
def _letter_likeness(first: np.uint64, second: np.uint64, lengths: Offsets) -> int:
    """By the longest common subsequence. `lengths` is room for a row of its table."""
    lengths[:], rows, columns, left = 0, 0, 0, np.int64(first)
    while left:
        diagonal, columns, right = 0, 0, np.int64(second)
        while right:
            longest = diagonal + 1 if (left ^ right) & 0xFF == 0 else max(lengths[columns], lengths[columns + 1])
            diagonal, lengths[columns + 1] = lengths[columns + 1], longest
            columns, right = columns + 1, right >> 8
        rows, left = rows + 1, left >> 8
    share = 2 * lengths[columns] / (rows + columns) * (lengths[columns] >= _FEWEST_LETTERS)
    return VERY_ALIKE if share >= _MOST_LETTERS else ALIKE if share >= _MANY_LETTERS else ABSENT


@kernel
def _copies(side: Spelling, other: Spelling) -> Echoes:
    found = np.empty(len(side.stems), np.uint8)
    last_row = np.full(_SLOTS, -1, np.int32)  # the last row in which the other side had such a stem
    for row in range(len(side.offsets) - 1):
        for token in range(other.offsets[row], other.offsets[row + 1]):
            last_row[slot(other.stems[token], _SLOTS)] = row
        for token in range(side.offsets[row], side.offsets[row + 1]):
            found[token] = COPIED * (last_row[slot(side.stems[token], _SLOTS)] == row)
    return found


@kernel
def _likeness(first: np.int64, second: np.int64, names: int) -> int:
    """By the consonants that two words start with, where one may have a prefix. Less will do between capitals."""
    shared = 0
    for left, right in ((first, second), (first >> 4, second), (first, second >> 4)):
        count = 0
        while left & 15 and left & 15 == right & 15:
            left, right, count = left >> 4, right >> 4, count + 1
        shared = max(shared, count + int(count > 0 and (left == 0 or right == 0)) - int(left > 15 and right > 15))
    shared += (first == second) + (names == 2) - (names == 0)
    return VERY_ALIKE if shared >= 5 else ALIKE if shared == 4 else ABSENT


@kernel
def echo_rate(counts: CopyCounts, side: Spelling, token: int, echo: int, was_counted: bool, exactly: bool) -> float:
    """How often other pairs carry the token over. The usual rate of its kind counts as one more occurrence."""
    at = slot(side.stems[token], len(counts.seen))
    found = (
        counts.copied[at] - was_counted * (echo == COPIED) if exactly else counts.echoed[at] - was_counted * (echo > 0)
    )
    return float(
        (max(found, 0) + counts.usual[1 - exactly, side.kinds[token]]) / max(counts.seen[at] - was_counted + 1, 1)
    )


@kernel
def _goes_on(side: Spelling, first: int, token: int) -> bool:
    """Whether a token is a later part of something unspaced, such as a URL or a file's name."""
    return token > first + 1 and side.kinds[token - 1] == MARK and touches(side, token - 1) and touches(side, token)


@kernel
def copied_runs(source: Spelling, target: Spelling, echoes: Echoes, counts: CopyCounts, counted: Mask) -> Floats:
    """[pair, 4]: the most surprising run of tokens that both sides have.

    The columns are its surprise in nats, its plain words, its share of the longer side, and whether it ends both.
    """
    found = np.zeros((len(counted), 4), np.float32)
    for row in range(len(counted)):
        start, end = source.offsets[row], source.offsets[row + 1]
        first, last = target.offsets[row], target.offsets[row + 1]
        i = start
        while i < end - 1:
            longest = 1
            for j in range(first, last - 1 if echoes[i] == COPIED and echoes[i + 1] == COPIED else first):
                size, nats, plain = 0, 0.0, 0
                while i + size < end and j + size < last and source.words[i + size] == target.words[j + size]:
                    if source.kinds[i + size] < NUMBER and not _goes_on(source, start, i + size):
                        nats -= np.log(0.02 + 0.98 * echo_rate(counts, source, i + size, COPIED, counted[row], True))
                        plain += source.kinds[i + size] == WORD
                    size += 1
                longest = max(longest, size)
                if size > 1 and nats > found[row, 0]:
                    is_at_edge = (i + size == end and j + size == last) or (i == start and j == first)
                    found[row, 0], found[row, 1] = nats, plain
                    found[row, 2], found[row, 3] = size / max(end - start, last - first), is_at_edge
            i += longest
    return found
