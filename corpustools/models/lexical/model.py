"""Lexical translation models, learned from the very text that they judge."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.executors import Executor
from corpustools.models.lexical.lexicon import Lexicon
from corpustools.models.lexical.tokens import TokenIds, Tokenizers, Vocabulary, stems, take
from corpustools.text.scan import Offsets, Words

_CHUNK = 8192  # pairs scored at once
_LEAST_WEIGHT = 0.02  # a pair with less weight is left out of training, to save time
_GLOSS_PROBABILITY = 0.1  # a less likely translation is not a clear one


@dataclass(frozen=True)
class LexicalModel:
    """A lexicon for each fold of some pairs (cross-fitting), because a pair that it was trained on scores too high."""

    tokenizers: Tokenizers
    vocabulary: Vocabulary
    lexicons: list[Lexicon]

    @classmethod
    def train(
        cls,
        pairs: pl.DataFrame,
        weights: Iterable[Floats],
        tokenizers: Tokenizers = (stems, stems),
        executor: Executor | None = None,
    ) -> "LexicalModel":
        """For each fold, `weights` has each pair's, from 0 to 1. With no pairs, only shared names and numbers count."""
        sides = tokenizers[0](pairs["source"]), tokenizers[1](pairs["target"])
        vocabulary = Vocabulary.of(*sides)
        source, target = map(vocabulary.number, sides)
        tasks = ((source, target, own, len(vocabulary.hashes)) for own in weights)
        return cls(tokenizers, vocabulary, list(executor.map(_train, tasks) if executor else starmap(_train, tasks)))

    def score(self, source: pl.Series, target: pl.Series, rows: Sequence[Offsets], fold: int = 0) -> Floats:
        """The log-likelihood ratio of translated to unrelated, for each pair of the two sides' `rows`."""
        return np.asarray(self._log_ratios(fold, *self._number(source, target), *rows).sum(axis=(1, 2)) / 2)

    def log_ratios(self, pairs: pl.DataFrame, folds: Offsets) -> Floats:
        """[pair, side, half of the sentence]: log-likelihood ratios over the root of the side's length."""
        sides = self._number(pairs["source"], pairs["target"])
        ratios = np.empty((pairs.height, 2, 2), np.float32)
        for fold in range(len(self.lexicons)):
            rows = np.flatnonzero(folds == fold)
            ratios[rows] = self._log_ratios(fold, *sides, rows, rows)
        ratios /= np.sqrt(np.column_stack([np.diff(side.offsets) for side in sides]) + 1)[:, :, None]
        return ratios

    def gloss(self, source: pl.Series, target: pl.Series) -> tuple[Words, Words]:
        """The source's tokens, each replaced by its likeliest translation if it has a clear one, and the target's."""
        table = self.lexicons[0].table
        owners = np.repeat(np.arange(len(table.starts) - 1), np.diff(table.starts))
        probabilities = table.strengths / table.target_rarity[table.partners]
        order = np.lexsort((-probabilities, owners))
        best = order[table.starts[:-1][np.diff(table.starts) > 0]]
        best = best[probabilities[best] > _GLOSS_PROBABILITY]
        translations = np.zeros_like(self.vocabulary.hashes)
        translations[owners[best]] = self.vocabulary.hashes[table.partners[best]]
        ids, hashes, offsets = self.vocabulary.number(self.tokenizers[0](source))
        return Words(np.where(translations[ids], translations[ids], hashes), offsets), self.tokenizers[1](target)

    def _number(self, source: pl.Series, target: pl.Series) -> tuple[TokenIds, TokenIds]:
        return self.vocabulary.number(self.tokenizers[0](source)), self.vocabulary.number(self.tokenizers[1](target))

    def _log_ratios(self, fold: int, source: TokenIds, target: TokenIds, left: Offsets, right: Offsets) -> Floats:
        ratios = np.empty((len(left), 2, 2), np.float32)
        for start in range(0, len(left), _CHUNK):
            part = slice(start, start + _CHUNK)
            ratios[part] = self.lexicons[fold].log_ratios(take(source, left[part]), take(target, right[part]))
        return ratios


def _train(source: TokenIds, target: TokenIds, weights: Floats, vocabulary_size: int) -> Lexicon:
    rows = np.flatnonzero(weights > _LEAST_WEIGHT)
    return Lexicon.train(take(source, rows), take(target, rows), weights[rows].astype(np.float32), vocabulary_size)
