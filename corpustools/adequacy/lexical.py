"""A lexical translation model, learned from the pairs that it is given."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from corpustools.adequacy.lexicon import Floats, Lexicon, Sentences, take
from corpustools.text.scan import Hashes, Scan, Words

_CHUNK = 16_384


def number(words: Words, vocabulary: Hashes) -> Sentences:
    ids = np.searchsorted(vocabulary, words.hashes) % len(vocabulary)
    return Sentences((ids * (vocabulary[ids] == words.hashes)).astype(np.uint32), words.hashes, words.offsets)


@dataclass(frozen=True)
class LexicalModel:
    vocabulary: Hashes
    lexicon: Lexicon

    @classmethod
    def train(cls, source: pl.Series, target: pl.Series, weights: ArrayLike | None = None) -> "LexicalModel":
        sides = [Scan(texts).prefixes(4) for texts in (source, target)]
        vocabulary = np.unique(np.concatenate([np.zeros(1, np.uint64), *(side.hashes for side in sides)]))
        trust = np.ones(len(source), np.float32) if weights is None else np.asarray(weights, np.float32)
        rows = np.flatnonzero(trust > 0)
        left, right = (take(number(side, vocabulary), rows) for side in sides)
        return cls(vocabulary, Lexicon(left, right, trust[rows], len(vocabulary)))

    def score(self, source: pl.Series, target: pl.Series, source_rows: ArrayLike | None = None, target_rows: ArrayLike | None = None) -> Floats:
        sides = [number(Scan(texts).prefixes(4), self.vocabulary) for texts in (source, target)]
        rows = [np.arange(len(source)) if given is None else np.asarray(given, np.int64) for given in (source_rows, target_rows)]
        scores = np.empty(len(rows[0]), np.float32)
        for start in range(0, len(scores), _CHUNK):
            part = slice(start, start + _CHUNK)
            scores[part] = np.mean(self.lexicon.score(*(take(side, chosen[part]) for side, chosen in zip(sides, rows, strict=True))), axis=0)
        return scores
