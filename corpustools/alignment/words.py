"""What a bead's words say, by lexical models learned from other beads and from trusted pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.adequacy.lexical import LexicalModel
from corpustools.alignment.lattice import Floats, Integers, Lattice
from corpustools.alignment.route import Sketches, sketch
from corpustools.alignment.sentences import Sentences
from corpustools.text.scan import Scan, Words

P = dict(folds=4, block=12, margin=1, least=0.5)
_MOST_BEADS = 40_000  # to learn from
_DIMENSIONS = 512


@dataclass(frozen=True)
class WordModel:
    """A model would only confirm the beads that it learned from, so each fold of the source has one that did not."""

    source: Sentences
    target: Sentences
    trusted: pl.DataFrame
    models: list[LexicalModel]

    @classmethod
    def of(cls, source: Sentences, target: Sentences, trusted: pl.DataFrame) -> "WordModel":
        return cls(source, target, trusted, [LexicalModel.train(trusted["source"], trusted["target"])])

    def refit(self, beads: Lattice, confidence: Floats) -> "WordModel":
        chosen = np.flatnonzero(beads.paired & (confidence > P["least"]))
        chosen = chosen[:: len(chosen) // _MOST_BEADS + 1]
        beads = beads[chosen]
        source = pl.concat([self.source.joined(beads.spans[0]), self.trusted["source"]])
        target = pl.concat([self.target.joined(beads.spans[1]), self.trusted["target"]])
        F = P["folds"]
        models = []
        for fold in range(F):
            apart = (_fold(beads.i - beads.a + 1 - P["margin"], F) != fold) & (_fold(beads.i + P["margin"], F) != fold)
            weights = np.concatenate([confidence[chosen] * apart, np.ones(len(self.trusted))])
            models.append(LexicalModel.train(source, target, weights))
        return WordModel(self.source, self.target, self.trusted, models)

    def score(self, lattice: Lattice) -> Floats:
        scores = np.zeros(len(lattice))
        folds = _fold(lattice.i, len(self.models))
        for fold, model in enumerate(self.models):
            chosen = folds == fold
            (source, source_rows), (target, target_rows) = (spans.distinct() for spans in lattice[chosen].spans)
            if chosen.any():
                scores[chosen] = model.score(
                    self.source.joined(source), self.target.joined(target), source_rows, target_rows
                )
        return scores

    @cached_property
    def sketches(self) -> list[Sketches]:
        """Each sentence as a bag of target words, hashed to a few dimensions. Rare words weigh more."""
        source, target = gloss(self.models[0], pl.Series(self.source.texts), pl.Series(self.target.texts))
        shared = np.intersect1d(source.hashes, target.hashes)
        return [sketch(_bags(words, np.isin(words.hashes, shared))) for words in (source, target)]


def gloss(model, source, target):
    if hasattr(model, "gloss"):
        return model.gloss(source, target)
    return Scan(source).prefixes(4), Scan(target).prefixes(4)


def _fold(ends: Integers, folds: int) -> Integers:
    return (ends - 1) // P["block"] % folds


def _bags(words: Words, useful: NDArray[np.bool_]) -> NDArray[np.float32]:
    count = len(words.offsets) - 1
    rows, hashes = np.repeat(np.arange(count), np.diff(words.offsets))[useful], words.hashes[useful]
    _, which, frequencies = np.unique(hashes, return_inverse=True, return_counts=True)
    weights = np.log(count / frequencies[which]).clip(0) * np.where(hashes >> np.uint64(63), 1, -1)
    bags = np.zeros((count, _DIMENSIONS), np.float32)
    np.add.at(bags, (rows, hashes % _DIMENSIONS), weights)
    return bags
