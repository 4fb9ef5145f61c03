"""Text as the features read it: words and punctuation marks, with how each word is written and how it sounds."""

import unicodedata
from typing import NamedTuple

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray

from corpustools.core.arrays import Mask
from corpustools.core.jit import kernel
from corpustools.models.lexical.tokens import MAX_CHARACTERS
from corpustools.text.scan import UNSPACED, WORD_CHARACTER, Codes, Hashes, Offsets, Scan

Counts = NDArray[np.int32]

# The kinds of token. A name is a capitalized word that does not open a sentence.
WORD, NAME, OPENER, NUMBER, MARK = range(5)
NAME_LETTERS = 8  # that are kept of a name

_SPACE, _LOWER, _UPPER, _DIGIT, _ALONE, _PUNCTUATION, _STOP = range(7)
_CHARACTERS = {
    r"[[\p{P}\p{S}]--['’\-]]": _PUNCTUATION,
    r"[\p{Sentence_Terminal}:]": _STOP,
    WORD_CHARACTER: _LOWER,
    r"\p{Lu}": _UPPER,
    r"\p{N}": _DIGIT,
    rf"[{UNSPACED}&&\p{{L}}]": _ALONE,
}
# As in Soundex, consonants that transliteration confuses count as one, and vowels, h, w and y do not count.
_ALIKE = ("bfpv", "dt", "cgkq", "jsxz", "l", "r", "m", "n")
_CONSONANTS = {letter: sound for sound, letters in enumerate(_ALIKE, 1) for letter in letters}
_SOFT_C = _CONSONANTS["s"]
_MOST_SOUNDS = 8  # of four bits each
_STEM, _AFFIX = 4, 2  # letters
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Spelling(NamedTuple):
    """Row i's tokens are those from `offsets[i]` up to `offsets[i + 1]`. Those that are no marks are `Scan.words`."""

    offsets: Offsets
    words: Hashes  # in lower case
    stems: Hashes  # a number's digits, or the first letters from the capital where a prefix stands before one: uJohn
    endings: Hashes  # the kind and the last letters, which stand for a word's class
    beginnings: Hashes  # likewise, with the first letters
    sounds: Codes  # the consonants, with the first in the lowest four bits
    letters: Hashes  # of a capitalized word, the first eight in ASCII, with the first in the lowest byte; else 0
    starts: Counts  # in the row, in characters
    lengths: Counts
    kinds: NDArray[np.uint8]


class _Alphabet(NamedTuple):
    """Look-up tables by code point."""

    kinds: NDArray[np.uint8]
    folded: Codes  # in lower case, and any script's digits as 0 to 9
    sounds: Codes
    letters: Codes  # up to four in ASCII, a byte each


def spelling_of(scan: Scan) -> Spelling:
    kinds = scan.classify(_CHARACTERS)
    folded, sounds, letters = np.zeros((3, len(kinds)), np.uint32)
    for character in scan.alphabet:
        folded[ord(character)] = ord(str(unicodedata.decimal(character, character.lower()))[0])
        romanized = anyascii(character).lower()
        letters[ord(character)] = int.from_bytes(romanized[:4].encode(), "little")
        for letter in reversed(romanized[:_MOST_SOUNDS]):
            if letter in _CONSONANTS:
                sounds[ord(character)] = sounds[ord(character)] << 4 | _CONSONANTS[letter]
    has_case = scan.count(r"\p{Ll}") > scan.count(r"\p{Lu}")
    return _read(scan.codes, scan.offsets, _Alphabet(kinds, folded, sounds, letters), has_case)


def scan_start(texts: pl.Series) -> Scan:
    """As much of each text as the lexical models read."""
    return Scan(texts.str.head(MAX_CHARACTERS))


def table_for(keys: int) -> Counts:
    """An empty table of counts in which few of so many keys collide."""
    return np.zeros(1 << min(max(keys, 1024).bit_length() + 2, 21), np.int32)


@kernel
def slot(key: np.uint64, size: int) -> np.int64:
    """A key's place in a table whose size is a power of two. The few keys that collide share a count."""
    return np.int64((key * _MIX) >> np.uint64(32)) & (size - 1)


@kernel
def touches(side: Spelling, token: int) -> bool:
    """Whether a token, which is not its row's first, follows the one before it without a space."""
    return bool(side.starts[token] == side.starts[token - 1] + side.lengths[token - 1])


@kernel
def _hash(codes: Codes, folded: Codes, start: int, end: int, seed: int) -> np.uint64:
    key = np.uint64(seed + 1)
    for at in range(start, end):
        key = (key ^ folded[codes[at]]) * _MIX
    return key ^ key >> np.uint64(29)


@kernel
def _sounds(codes: Codes, alphabet: _Alphabet, start: int, end: int) -> int:
    found, count, last = 0, 0, 0
    for at in range(start, end):
        sounds = int(alphabet.sounds[codes[at]])
        if alphabet.folded[codes[at]] == ord("c") and at + 1 < end:
            following = alphabet.folded[codes[at + 1]]
            if following == ord("e") or following == ord("i") or following == ord("h"):
                sounds = _SOFT_C
        while sounds and count < _MOST_SOUNDS:
            if sounds & 15 != last:
                last = sounds & 15
                found, count = found | last << 4 * count, count + 1
            sounds >>= 4
    return found


@kernel
def _letters(codes: Codes, alphabet: _Alphabet, start: int, end: int) -> np.uint64:
    found, count = np.uint64(0), 0
    for at in range(start, end):
        letters = np.int64(alphabet.letters[codes[at]])
        while letters and count < NAME_LETTERS:
            found, count, letters = found | np.uint64((letters & 0xFF) << 8 * count), count + 1, letters >> 8
    return found


@kernel
def _read(codes: Codes, rows: Offsets, alphabet: _Alphabet, has_case: Mask) -> Spelling:
    size, characters, folded = len(codes), alphabet.kinds, alphabet.folded
    hashes, sounds = np.empty((5, size), np.uint64), np.empty(size, np.uint32)
    starts, lengths, kinds = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.uint8)
    offsets, count = np.zeros(len(rows), np.int64), 0
    for row in range(len(rows) - 1):
        at, opens = rows[row], True
        while at < rows[row + 1]:
            start, first = at, characters[codes[at]]
            at += 1
            if first == _SPACE:
                continue
            capital = start if first == _UPPER else -1
            digits_start, digits_end = (start, at) if first == _DIGIT else (-1, -1)
            while first <= _ALONE and at < rows[row + 1] and _LOWER <= characters[codes[at]] <= _DIGIT:
                if capital < 0 and characters[codes[at]] == _UPPER:
                    capital = at
                if characters[codes[at]] == _DIGIT:
                    digits_start, digits_end = at if digits_start < 0 else digits_start, at + 1
                at += 1
            kind = MARK if first >= _PUNCTUATION else NUMBER if digits_start >= 0 else WORD
            if kind == WORD and capital >= 0 and has_case[row]:
                kind = OPENER if opens else NAME
            opens = first == _STOP or (opens and kind == MARK)
            root = max(capital, start)
            stem_start, stem_end = (digits_start, digits_end) if kind == NUMBER else (root, min(root + _STEM, at))
            affix = min(_AFFIX, at - start) if kind in (WORD, MARK) else 0
            hashes[0, count] = _hash(codes, folded, start, at, 0)
            hashes[1, count] = _hash(codes, folded, stem_start, stem_end, 0)
            hashes[2, count] = _hash(codes, folded, at - affix, at, kind)
            hashes[3, count] = _hash(codes, folded, start, start + affix, kind)
            hashes[4, count] = _letters(codes, alphabet, root, at) if kind in (NAME, OPENER) else 0
            sounds[count] = _sounds(codes, alphabet, root, at) if kind < NUMBER else 0
            starts[count], lengths[count], kinds[count] = start - rows[row], at - start, kind
            count += 1
        offsets[row + 1] = count
    words, stems, endings, beginnings = hashes[0, :count], hashes[1, :count], hashes[2, :count], hashes[3, :count]
    ways = words, stems, endings, beginnings, sounds[:count], hashes[4, :count]
    return Spelling(offsets, *ways, starts[:count], lengths[:count], kinds[:count])
