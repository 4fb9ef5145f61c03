"""Lexical translation models, learned from the very text that they judge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.executors import Executor
from corpustools.core.jit import kernel
from corpustools.models.lexical.lexicon import Lexicon
from corpustools.models.lexical.tokens import TokenIds, Tokenizers, Vocabulary, stems, take
from corpustools.text.scan import Offsets, Words

Sides = tuple[TokenIds, TokenIds]

_CHUNK = 8192  # pairs scored at once
_LEAST_WEIGHT = 0.02  # a pair with less weight is left out of training, to save time
_GLOSS_PROBABILITY = 0.1  # a less likely translation is not a clear one


class TokenValues(NamedTuple):
    """A number for each token of some sentences."""

    values: Floats
    offsets: Offsets

    def halves(self) -> Floats:
        """[sentence, half]: the sums."""
        return _sum_halves(self.values, self.offsets)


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
        table: pl.DataFrame | None = None,
    ) -> "LexicalModel":
        """For each fold, `weights` has each pair's, from 0 to 1. With no pairs, only shared names and numbers count.

        A word table gives prior counts: every fold also learns from its rows, as weighted pairs of one word a side.
        """
        if table is not None:
            pairs = pl.concat(part.select(pl.col("source", "target").cast(pl.String)) for part in (pairs, table))
            prior = table["weight"].to_numpy()
            weights = (np.append(own, prior) for own in weights)
        sides = tokenizers[0](pairs["source"]), tokenizers[1](pairs["target"])
        vocabulary = Vocabulary.of(*sides)
        source, target = map(vocabulary.number, sides)
        tasks = ((source, target, own, len(vocabulary.hashes)) for own in weights)
        return cls(tokenizers, vocabulary, list(executor.map(_train, tasks) if executor else starmap(_train, tasks)))

    def score(self, source: pl.Series, target: pl.Series, rows: Sequence[Offsets], fold: int = 0) -> Floats:
        """The log-likelihood ratio of translated to unrelated, for each pair of the two sides' `rows`."""
        sides, scores = self.number(source, target), np.empty(len(rows[0]), np.float32)
        for part in (slice(start, start + _CHUNK) for start in range(0, len(scores), _CHUNK)):
            chunk = [take(side, own[part]) for side, own in zip(sides, rows, strict=True)]
            ratios = zip(self.lexicons[fold].log_ratios(*chunk), chunk, strict=True)
            scores[part] = (
                np.stack([_sum_halves(values, side.offsets) for values, side in ratios], 1).sum(axis=(1, 2)) / 2
            )
        return scores

    def log_ratios(self, sides: Sides, folds: Offsets) -> list[TokenValues]:
        """For each token of the source and of the target, the log of how much likelier the other side makes it.

        Each pair is scored by its fold's lexicon.
        """
        parts = [
            lexicon.log_ratios(*own) for lexicon, own in zip(self.lexicons, self._split(sides, folds), strict=True)
        ]
        return [_merged(own, side, folds) for own, side in zip(zip(*parts, strict=True), sides, strict=True)]

    def partners(self, sides: Sides, folds: Offsets) -> TokenValues:
        """For each token of the source, the place of its translation in the target, or -1."""
        parts = [lexicon.partners(*own) for lexicon, own in zip(self.lexicons, self._split(sides, folds), strict=True)]
        return _merged(parts, sides[0], folds)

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

    def number(self, source: pl.Series, target: pl.Series) -> Sides:
        return self.vocabulary.number(self.tokenizers[0](source)), self.vocabulary.number(self.tokenizers[1](target))

    def _split(self, sides: Sides, folds: Offsets) -> Iterator[Sides]:
        for fold in range(len(self.lexicons)):
            rows = np.flatnonzero(folds == fold)
            yield take(sides[0], rows), take(sides[1], rows)


def _merged(parts: Sequence[Floats | Offsets], side: TokenIds, folds: Offsets) -> TokenValues:
    """Each fold's values, put back in the order of the side's tokens."""
    values, token_folds = np.empty(len(side.ids), np.float32), np.repeat(folds, np.diff(side.offsets))
    for fold, part in enumerate(parts):
        values[token_folds == fold] = part
    return TokenValues(values, side.offsets)


def _train(source: TokenIds, target: TokenIds, weights: Floats, vocabulary_size: int) -> Lexicon:
    rows = np.flatnonzero(weights > _LEAST_WEIGHT)
    return Lexicon.train(take(source, rows), take(target, rows), weights[rows].astype(np.float32), vocabulary_size)


@kernel
def _sum_halves(values: Floats, offsets: Offsets) -> Floats:
    sums = np.zeros((len(offsets) - 1, 2), np.float32)
    for row in range(len(sums)):
        for token in range(offsets[row], offsets[row + 1]):
            sums[row, int(2 * token >= offsets[row] + offsets[row + 1])] += values[token]
    return sums
