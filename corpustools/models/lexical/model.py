"""Lexical translation models, learned from the very text that they judge."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from corpustools.core.executors import Executor
from corpustools.models.lexical.lexicon import Floats, Lexicon
from corpustools.models.lexical.tokens import Cut, Sentences, Vocabulary, stems, take
from corpustools.text.scan import Offsets, Words

_CHUNK = 8192  # pairs scored at once
_LEAST_WEIGHT = 0.02  # a pair trusted less is not worth its time
_GLOSS_PROBABILITY = 0.1


@dataclass(frozen=True)
class LexicalModel:
    """Word evidence for any sentences. A pair that it was trained on scores far too high."""

    vocabulary: Vocabulary
    lexicon: Lexicon

    @classmethod
    def train(cls, source: pl.Series, target: pl.Series, weights: ArrayLike | None = None) -> "LexicalModel":
        """Learn from pairs, each trusted from 0 to 1. With none, only shared names and numbers count."""
        vocabulary, left, right = _read(stems(source), stems(target))
        trust = np.ones(len(source)) if weights is None else np.asarray(weights)
        return cls(vocabulary, _train(left, right, trust, vocabulary))

    def score(
        self,
        source: pl.Series,
        target: pl.Series,
        source_rows: ArrayLike | None = None,
        target_rows: ArrayLike | None = None,
    ) -> Floats:
        """The log-likelihood ratio of "translation" to "unrelated" for each (source row, target row)."""
        left, right = (self.vocabulary.number(stems(texts)) for texts in (source, target))
        rows = (np.arange(len(source)) if given is None else np.asarray(given) for given in (source_rows, target_rows))
        scores: Floats = _evidence(self.lexicon, left, right, *rows).sum(axis=(1, 2)) / 2
        return scores

    def gloss(self, source: pl.Series, target: pl.Series) -> tuple[Words, Words]:
        """The source's stems, each replaced by its likeliest translation if it has a clear one, and the target's."""
        table = self.lexicon.table
        owners = np.repeat(np.arange(len(table.starts) - 1), np.diff(table.starts))
        probabilities = table.strengths / table.target_rarity[table.partners]
        order = np.lexsort((-probabilities, owners))
        best = order[table.starts[:-1][np.diff(table.starts) > 0]]
        best = best[probabilities[best] > _GLOSS_PROBABILITY]
        translations = np.zeros_like(self.vocabulary.hashes)
        translations[owners[best]] = self.vocabulary.hashes[table.partners[best]]
        ids, hashes, offsets = self.vocabulary.number(stems(source))
        return Words(np.where(translations[ids], translations[ids], hashes), offsets), stems(target)


@dataclass(frozen=True)
class FoldedModel:
    """A lexicon for each fold of a corpus, trained without that fold."""

    cuts: tuple[Cut, Cut]
    vocabulary: Vocabulary
    lexicons: list[Lexicon]

    @classmethod
    def train(
        cls, cuts: tuple[Cut, Cut], pairs: pl.DataFrame, weights: Iterable[NDArray[np.floating]], executor: Executor
    ) -> "FoldedModel":
        """`weights` has, for each fold, the trust in each pair: 0 for those that its lexicon must not see."""
        vocabulary, *sides = _read(cuts[0](pairs["source"]), cuts[1](pairs["target"]))
        return cls(cuts, vocabulary, list(executor.map(_train, ((*sides, trust, vocabulary) for trust in weights))))

    def evidence(self, pairs: pl.DataFrame, folds: Offsets) -> Floats:
        """[pair, side, half of the sentence]: log-likelihood ratios over the root of the side's length."""
        source = self.vocabulary.number(self.cuts[0](pairs["source"]))
        target = self.vocabulary.number(self.cuts[1](pairs["target"]))
        evidence = np.empty((pairs.height, 2, 2), np.float32)
        for fold, lexicon in enumerate(self.lexicons):
            rows = np.flatnonzero(folds == fold)
            evidence[rows] = _evidence(lexicon, source, target, rows, rows)
        evidence /= np.sqrt(np.column_stack([np.diff(source.offsets), np.diff(target.offsets)]) + 1)[:, :, None]
        return evidence


def _read(source: Words, target: Words) -> tuple[Vocabulary, Sentences, Sentences]:
    vocabulary = Vocabulary.of(source, target)
    return vocabulary, vocabulary.number(source), vocabulary.number(target)


def _train(source: Sentences, target: Sentences, trust: NDArray[np.floating], vocabulary: Vocabulary) -> Lexicon:
    rows = np.flatnonzero(trust > _LEAST_WEIGHT)
    return Lexicon.train(take(source, rows), take(target, rows), trust[rows].astype(np.float32), len(vocabulary.hashes))


def _evidence(lexicon: Lexicon, source: Sentences, target: Sentences, left: Offsets, right: Offsets) -> Floats:
    evidence = np.empty((len(left), 2, 2), np.float32)
    for start in range(0, len(left), _CHUNK):
        part = slice(start, start + _CHUNK)
        evidence[part] = lexicon.evidence(
            take(source, left[part].astype(np.int64)), take(target, right[part].astype(np.int64))
        )
    return evidence
