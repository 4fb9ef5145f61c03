"""A column of text as one array of code points, for counts, words and stable hashes at memory speed.

Regular expressions are run only over the column's alphabet, a few hundred characters, to fill look-up tables.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from corpustools.core.jit import kernel

Hashes = NDArray[np.uint64]
Offsets = NDArray[np.int64]
Codes = NDArray[np.uint32]

# Scripts that put no spaces between words. Each of their letters counts as a word.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# U+02BC is a letter to Unicode, but an apostrophe to those who write it.
WORD_CHARACTER = r"[[\p{L}\p{M}\p{N}]--\u02BC]"
# Symbols that change what a sentence says, so that keys must tell them apart.
_SIGN = r"[\p{Sc}\p{Sm}%‰°]"

_GAP, _LETTER, _DIGIT, _ALONE, _SYMBOL, _NUMBER_MARK, _MINUS = range(7)
_KINDS = {
    _SIGN: _SYMBOL,
    r"[.,:/\u1361]": _NUMBER_MARK,
    r"[\-−–]": _MINUS,
    WORD_CHARACTER: _LETTER,
    r"\p{Nd}": _DIGIT,
    rf"[{UNSPACED}&&\p{{L}}]": _ALONE,
}

# Splits are chosen by these hashes (FNV-1a on code points, then SplitMix64's finish). They must never change.
_SEED = np.uint64(0xCBF29CE484222325)
_PRIME = np.uint64(0x100000001B3)


@dataclass(frozen=True)
class Words:
    """Row i's words are `hashes[offsets[i]:offsets[i + 1]]`."""

    hashes: Hashes
    offsets: Offsets


class Scan:
    """Measures of a text column. Nulls count as empty text. `fold` maps lower-case letters that count as one."""

    def __init__(self, texts: pl.Series, fold: Mapping[str, str] | None = None) -> None:
        texts = texts.cast(pl.String).fill_null("")
        self.lengths: Offsets = texts.str.len_chars().cast(pl.Int64).to_numpy()
        self.offsets: Offsets = np.concatenate([[0], np.cumsum(self.lengths)])
        utf8 = np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8)
        self.codes: Codes = _decode(utf8, self.offsets[-1])
        self._fold = fold or {}

    @cached_property
    def frequencies(self) -> dict[str, int]:
        """How often each character occurs."""
        counts = _histogram(self.codes, int(self.codes.max(initial=0)) + 1)
        return {chr(code): int(counts[code]) for code in np.flatnonzero(counts)}

    @cached_property
    def words(self) -> Words:
        """Each row's words: runs of letters, marks and digits, in lower case."""
        return self.prefixes(0)

    def prefixes(self, length: int) -> Words:
        """Like `words`, but each is cut to its first `length` characters (0: not cut)."""
        return Words(*_words(self.codes, self.offsets, self._kinds, self._folded, length))

    def count(self, characters: str) -> Offsets:
        """For each row, how many of its characters are in a class, written for `regex` with set operations."""
        table = self.classify({characters: 1})
        return _count(self.codes, self.offsets, table) if table.any() else np.zeros_like(self.lengths)

    def keys(self) -> Hashes:
        """A hash of each row that ignores case, spacing and punctuation, but tells 1.5 from 15 and -5 from 5."""
        return self._loose_keys

    def exact_keys(self) -> Hashes:
        """A hash of each row's exact characters."""
        return _exact_keys(self.codes, self.offsets)

    @cached_property
    def alphabet(self) -> str:
        """The distinct characters, in ascending order."""
        return "".join(self.frequencies) or " "

    @cached_property
    def _loose_keys(self) -> Hashes:
        return _keys(self.codes, self.offsets, self._kinds, self._folded)

    @cached_property
    def _kinds(self) -> NDArray[np.uint8]:
        return self.classify(_KINDS)

    @cached_property
    def _folded(self) -> Codes:
        table = np.zeros(ord(self.alphabet[-1]) + 1, np.uint32)
        for character in self.alphabet:
            lower = character.lower()[0].replace("ς", "σ")
            table[ord(character)] = ord(self._fold.get(lower, lower))
        return table

    def classify(self, classes: Mapping[str, int]) -> NDArray[np.uint8]:
        """A look-up table from each code point to the value of the last character class that holds it."""
        table = np.zeros(ord(self.alphabet[-1]) + 1, np.uint8)
        for characters, value in classes.items():
            table[[ord(found) for found in regex.findall(characters, self.alphabet, regex.VERSION1)]] = value
        return table


@kernel
def _finish(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def pair_keys(source: Hashes, target: Hashes) -> Hashes:
    """Combine two hashes into one, row by row."""
    keys = np.empty(len(source), np.uint64)
    for row in range(len(source)):
        keys[row] = _finish(source[row] * _PRIME + target[row])
    return keys


@kernel
def _decode(utf8: NDArray[np.uint8], length: int) -> Codes:
    """Valid UTF-8 to code points. Python's codecs would hold the GIL, and so stall the other shards."""
    codes = np.empty(length, np.uint32)
    at = 0
    for index in range(length):
        code = np.int64(utf8[at])
        at += 1
        if code >= 0x80:
            following = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= 0x3F >> following
            for _ in range(following):
                code = code << 6 | utf8[at] & 0x3F
                at += 1
        codes[index] = code
    return codes


@kernel
def _histogram(codes: Codes, size: int) -> Offsets:
    counts = np.zeros(size, np.int64)
    for code in codes:
        counts[code] += 1
    return counts


@kernel
def _count(codes: Codes, offsets: Offsets, table: NDArray[np.uint8]) -> Offsets:
    counts = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(counts)):
        total = 0
        for code in codes[offsets[row] : offsets[row + 1]]:
            total += table[code]
        counts[row] = total
    return counts


@kernel
def _words(
    codes: Codes, offsets: Offsets, kinds: NDArray[np.uint8], folded: Codes, prefix: int
) -> tuple[Hashes, Offsets]:
    hashes = np.empty(len(codes), np.uint64)
    ends = np.zeros(len(offsets), np.int64)
    found = 0
    for row in range(len(offsets) - 1):
        state, length = _SEED, 0
        for code in codes[offsets[row] : offsets[row + 1]]:
            kind = kinds[code]
            in_word = _LETTER <= kind <= _ALONE
            if length and (kind == _ALONE or not in_word):
                hashes[found] = _finish(state)
                found += 1
                state, length = _SEED, 0
            if in_word:
                if length < prefix or prefix == 0:
                    state = (state ^ folded[code]) * _PRIME
                length += 1
        if length:
            hashes[found] = _finish(state)
            found += 1
        ends[row + 1] = found
    return hashes[:found].copy(), ends


@kernel
def _keys(codes: Codes, offsets: Offsets, kinds: NDArray[np.uint8], folded: Codes) -> Hashes:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(keys)):
        text = codes[offsets[row] : offsets[row + 1]]
        state = _SEED
        for at, code in enumerate(text):
            kind = kinds[code]
            if kind >= _NUMBER_MARK:
                before_digit = at + 1 < len(text) and kinds[text[at + 1]] == _DIGIT
                previous = kinds[text[at - 1]] if at else _GAP
                if before_digit and (previous == _DIGIT or (kind == _MINUS and previous == _GAP)):
                    state = (state ^ np.uint64(kind)) * _PRIME
            elif kind != _GAP:
                state = (state ^ folded[code]) * _PRIME
        keys[row] = _finish(state)
    return keys


@kernel
def _exact_keys(codes: Codes, offsets: Offsets) -> Hashes:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(keys)):
        state = _SEED
        for code in codes[offsets[row] : offsets[row + 1]]:
            state = (state ^ code) * _PRIME
        keys[row] = _finish(state)
    return keys
