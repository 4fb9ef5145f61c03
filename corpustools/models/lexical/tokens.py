"""Sentences as the numbered tokens that the lexical models count. Nothing here depends on the language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.jit import kernel
from corpustools.text.scan import Hashes, Offsets, Scan, Words, pair_keys

Ids = NDArray[np.uint32]
Tokenizers = tuple[Callable[[pl.Series], Words], Callable[[pl.Series], Words]]  # for the source and the target

# A pair costs the product of its lengths, so only this many characters of a side are read.
MAX_CHARACTERS = 2000
_STEM_LENGTH = 4
_BUCKET_BITS = 14


def stems(texts: pl.Series) -> Words:
    """The first letters of each word: a crude stemmer for languages that inflect by suffixes."""
    return Scan(texts.str.head(MAX_CHARACTERS)).prefixes(_STEM_LENGTH)


def trigrams(texts: pl.Series) -> Words:
    """Each letter with its two neighbours, which finds a root behind prefixes or in a script without spaces."""
    plain = texts.str.head(MAX_CHARACTERS).str.to_lowercase().str.replace_all(r"\W+", " ")
    scan = Scan(" " + plain + " ")
    codes = scan.codes.astype(np.uint64)
    middles = np.flatnonzero(codes != ord(" "))
    hashes = pair_keys(pair_keys(codes[middles - 1], codes[middles]), codes[middles + 1])
    return Words(hashes, np.searchsorted(middles, scan.offsets))


def minhashes(texts: pl.Series) -> Hashes:
    """A MinHash of each text's runs of three words, numbers left out. Near-copies mostly share it."""
    words = Scan(texts.str.replace_all(r"\d+", "")).words
    return _least_run(words.hashes, words.offsets)


class TokenIds(NamedTuple):
    """Sentence i's tokens are `ids[offsets[i]:offsets[i + 1]]`. Id 0 is any token outside the vocabulary."""

    ids: Ids
    hashes: Hashes
    offsets: Offsets


@dataclass(frozen=True)
class Vocabulary:
    """One numbering for both sides, so that a name or a number has the same id in each."""

    hashes: Hashes  # sorted

    @classmethod
    def of(cls, *sides: Words) -> "Vocabulary":
        hashes = np.concatenate([np.zeros(1, np.uint64), *(side.hashes for side in sides)])
        return cls(pl.Series(hashes).unique().sort().to_numpy(writable=True))

    def number(self, words: Words) -> TokenIds:
        buckets = np.arange(1 << _BUCKET_BITS, dtype=np.uint64) << np.uint64(64 - _BUCKET_BITS)
        ids = _find(words.hashes, self.hashes, np.searchsorted(self.hashes, buckets))
        return TokenIds(ids, words.hashes, words.offsets)


@kernel
def take(sentences: TokenIds, rows: Offsets) -> TokenIds:
    """Some of the sentences, in the order asked for."""
    offsets = np.zeros(len(rows) + 1, np.int64)
    for at, row in enumerate(rows):
        offsets[at + 1] = offsets[at] + sentences.offsets[row + 1] - sentences.offsets[row]
    ids, hashes = np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], np.uint64)
    for at, row in enumerate(rows):
        shift = sentences.offsets[row] - offsets[at]
        for token in range(offsets[at], offsets[at + 1]):
            ids[token], hashes[token] = sentences.ids[token + shift], sentences.hashes[token + shift]
    return TokenIds(ids, hashes, offsets)


@kernel
def _find(hashes: Hashes, known: Hashes, bucket_starts: Offsets) -> Ids:
    ids = np.zeros(len(hashes), np.uint32)
    for token, wanted in enumerate(hashes):
        at = bucket_starts[wanted >> np.uint64(64 - _BUCKET_BITS)]
        while at < len(known) and known[at] < wanted:
            at += 1
        if at < len(known) and known[at] == wanted:
            ids[token] = at
    return ids


@kernel
def _least_run(hashes: Hashes, offsets: Offsets) -> Hashes:
    least = np.zeros(len(offsets) - 1, np.uint64)
    for row in range(len(least)):
        start, end = offsets[row], offsets[row + 1]
        for first in range(start, max(end - 2, start + 1)):
            run = np.uint64(0)
            for word in hashes[first : min(first + 3, end)]:
                run = run * np.uint64(31) + word
            least[row] = run if first == start else min(least[row], run)
    return least
