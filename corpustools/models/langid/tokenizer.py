"""Text as the models see it: distinct lower-case words, and their character n-grams as hashes.

Unlike `Scan.words`, this keeps each word's spelling, notes names, and reads unspaced scripts in runs.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.jit import kernel
from corpustools.text.scan import UNSPACED, Codes, Offsets, Scan

Bytes = NDArray[np.uint8]
Indices = NDArray[np.int32]
ShapeWeights = tuple[float, float, float, float, float]  # one for each shape

BUCKETS = 2**31 - 1
NO_GRAM = -1
OPEN, CLOSE = ord("<"), ord(">")

# A word's shape decides its weight, since a name or an address says little about the language around it. In order:
# lower case; capitalized at the row's start; capitalized elsewhere; all capitals; part of an address, or repeated.
PLAIN, OPENING, NAME, CAPITALS, FILLER = range(5)
_LEARNING: ShapeWeights = (1, 1, 0.5, 0.5, 0)  # chosen by design

_GAP, _SPACE, _JOINER, _LOWER, _CAPITAL, _UNSPACED = range(6)
_KINDS = {
    r"\s": _SPACE,
    r"[@#_/\\=.0-9]": _JOINER,
    r"[[\p{L}\p{M}]--[\u02BB\u02BC]]": _LOWER,  # those two are typed as apostrophes just as often
    r"\p{Lu}": _CAPITAL,
    rf"[{UNSPACED}&&[\p{{L}}\p{{M}}]]": _UNSPACED,
}
_LONGEST, _LONGEST_UNSPACED = 32, 8  # a longer run of letters is cut into several words
_MOST_SLOTS = 2**20


@dataclass(frozen=True)
class WordTypes:
    """Distinct words. Word i is `codes[offsets[i]:offsets[i + 1]]`, in brackets that mark its ends: <word>."""

    codes: Codes
    offsets: Offsets

    @classmethod
    def of(cls, spellings: pl.Series) -> "WordTypes":
        """From the words as text."""
        scan = Scan("<" + spellings + ">")
        return cls(scan.codes, scan.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Offsets:
        """Each word's number of letters."""
        return np.diff(self.offsets) - 2

    def slice(self, start: int, length: int) -> "WordTypes":
        """Up to `length` words, from the one at `start`."""
        offsets = self.offsets[start : start + length + 1]
        return WordTypes(self.codes[offsets[0] : offsets[-1]], offsets - offsets[0])

    def spellings(self) -> pl.Series:
        """The words as text."""
        return pl.Series(self.codes.tobytes().decode("utf-32-le")[1:-1].split("><")[: len(self)], dtype=pl.String)

    def grams(self, longest: int) -> Indices:
        """At [p, n], the hash of the n + 1 characters that end at position p; NO_GRAM where the word has fewer."""
        return _grams(self.codes, longest)

    def features(self, longest: int) -> tuple[Offsets, Indices]:
        """The word and the hash of each n-gram, other than a lone bracket."""
        grams = self.grams(longest)
        grams[np.isin(self.codes, [OPEN, CLOSE]), 0] = NO_GRAM
        places, orders = np.nonzero(grams != NO_GRAM)
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))[places], grams[places, orders]


@dataclass(frozen=True)
class Tokens:
    """Row i's words are `ids[offsets[i]:offsets[i + 1]]`, as indices into `types`."""

    types: WordTypes
    ids: Indices
    shapes: Bytes  # for each of `ids`: PLAIN, NAME, ...
    offsets: Offsets

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def totals(self, values: Bytes, weights: ShapeWeights, rows: Offsets | None = None) -> NDArray[np.float32]:
        """For each of `rows` (by default all), the sum of `values[word]` over its words, weighed by their shapes."""
        rows = np.arange(len(self)) if rows is None else rows
        return _totals(self.ids, self.shapes, self.offsets, rows, values, np.array(weights, np.float32))


def tokenize(scan: Scan) -> Tokens:
    """Each row's runs of letters."""
    alphabet, kinds = scan.alphabet, scan.classify(_KINDS)
    lower = np.zeros(len(kinds), np.uint32)
    lower[[ord(character) for character in alphabet]] = [ord(character.lower()[0]) for character in alphabet]
    slots = np.zeros(min(_MOST_SLOTS, 2 << len(scan.codes).bit_length()), np.int32)
    codes, word_offsets, ids, shapes, offsets = _tokenize(scan.codes, scan.offsets, kinds, lower, slots)
    return Tokens(WordTypes(codes, word_offsets), ids, shapes, offsets)


def count_words(texts: pl.Series) -> pl.DataFrame:
    """Each `word` and its `count`, to learn from. Names count less."""
    tokens = tokenize(Scan(texts))
    counts = np.bincount(tokens.ids, np.array(_LEARNING)[tokens.shapes], len(tokens.types))
    return pl.DataFrame({"word": tokens.types.spellings(), "count": counts.astype(float)}).filter(counts > 0)


@kernel
def _tokenize(
    codes: Codes, rows: Offsets, kinds: Bytes, lower: Codes, slots: Indices
) -> tuple[Codes, Offsets, Indices, Bytes, Offsets]:
    """`slots` is a hash table of word ids plus one. Once it is half full, new words may be listed more than once."""
    # Sized for the worst case; pages that are never written cost nothing.
    spellings, ends = np.empty(3 * len(codes), np.uint32), np.empty(len(codes) + 1, np.int64)
    keys, ids, shapes = np.empty(len(codes), np.uint64), np.empty(len(codes), np.int32), np.empty(len(codes), np.uint8)
    offsets = np.zeros(len(rows), np.int64)
    ends[0] = tokens = words = 0
    for row in range(len(rows) - 1):
        at, stop, joined = rows[row], rows[row + 1], False
        while at < stop:
            start, kind = at, kinds[codes[at]]
            if kind < _LOWER:
                joined = kind == _JOINER or (joined and kind == _GAP)
                at += 1
                continue

            unspaced = kind == _UNSPACED
            limit = min(stop, start + (_LONGEST_UNSPACED if unspaced else _LONGEST))
            key = np.uint64(1)
            while at < limit and kinds[codes[at]] >= _LOWER and (kinds[codes[at]] == _UNSPACED) == unspaced:
                key = (key ^ lower[codes[at]]) * np.uint64(0x9E3779B97F4A7C15)
                at += 1

            slot = np.int64(key >> np.uint64(40)) & (len(slots) - 1)
            while slots[slot] and keys[slots[slot] - 1] != key:
                slot = (slot + 1) & (len(slots) - 1)
            ids[tokens] = slots[slot] - 1 if slots[slot] else words
            if not slots[slot]:
                keys[words], ends[words + 1] = key, ends[words] + at - start + 2
                spellings[ends[words]], spellings[ends[words + 1] - 1] = OPEN, CLOSE
                for letter in range(at - start):
                    spellings[ends[words] + 1 + letter] = lower[codes[start + letter]]
                words += 1
                if 2 * words < len(slots):
                    slots[slot] = words

            if (joined and codes[start] < 0x80) or (tokens > offsets[row] and ids[tokens] == ids[tokens - 1]):
                shapes[tokens] = FILLER
            elif kind != _CAPITAL:
                shapes[tokens] = PLAIN
            elif at - start > 1 and kinds[codes[at - 1]] == _CAPITAL:
                shapes[tokens] = CAPITALS
            else:
                shapes[tokens] = OPENING if tokens == offsets[row] else NAME
            tokens += 1
        offsets[row + 1] = tokens
    return spellings[: ends[words]], ends[: words + 1], ids[:tokens], shapes[:tokens], offsets


@kernel
def _totals(
    ids: Indices, shapes: Bytes, offsets: Offsets, rows: Offsets, values: Bytes, weights: NDArray[np.float32]
) -> NDArray[np.float32]:
    totals = np.zeros((len(rows), values.shape[1]), np.float32)
    for place, row in enumerate(rows):
        for token in range(offsets[row], offsets[row + 1]):
            word, weight = ids[token], weights[shapes[token]]
            for column in range(values.shape[1]):
                totals[place, column] += weight * values[word, column]
    return totals


@kernel
def _grams(codes: Codes, longest: int) -> Indices:
    """FNV-1a over signed UTF-8 bytes. The stored models depend on this hash."""
    grams = np.full((len(codes), longest), NO_GRAM, np.int32)
    states = np.empty(longest, np.uint32)
    length = 0
    for at in range(len(codes)):
        code = np.int64(codes[at])
        length = 1 if code == OPEN else min(length + 1, longest)
        following = int(code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
        for n in range(length - 1, -1, -1):
            state = np.int64(states[n - 1]) if n else 2166136261
            for byte in range(following, -1, -1):
                bits = code >> 6 * byte
                if following:
                    bits = (bits | -0x80 >> following) if byte == following else (bits & 0x3F | -0x80)
                state = (state ^ bits) * 16777619 & 0xFFFFFFFF
            states[n] = state
            grams[at, n] = state % BUCKETS
    return grams
