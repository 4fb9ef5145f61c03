"""What a bead's words say, by lexical models learned from other beads and from trusted pairs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.models.aligner.lattice import LONGEST, Flags, Floats, Integers, Lattice
from corpustools.models.aligner.route import Sketches, sketch
from corpustools.models.aligner.sentences import Sentences
from corpustools.models.lexical.model import LexicalModel
from corpustools.text.scan import Words

_FOLDS, _BLOCK = 6, 16  # the folds take turns, a block of sentences each
_LIKELY = 0.5
_MOST_PAIRS = 40_000  # of each kind, to learn from
_DIMENSIONS = 512
_RIVALS = (-2, -1, 1, 2)


@dataclass(frozen=True)
class WordModel:
    """A model would only confirm the beads that it learned from, so each fold of the source has one that did not."""

    source: Sentences
    target: Sentences
    trusted: pl.DataFrame
    models: list[LexicalModel]

    @classmethod
    def of(cls, source: Sentences, target: Sentences, trusted: pl.DataFrame) -> "WordModel":
        trusted = trusted.gather_every(len(trusted) // _MOST_PAIRS + 1)
        return cls(source, target, trusted, [LexicalModel.train(trusted["source"], trusted["target"])])

    def refit(self, beads: Lattice, confidence: Floats) -> "WordModel":
        chosen = np.flatnonzero(beads.paired & (confidence > _LIKELY))
        chosen = chosen[:: len(chosen) // _MOST_PAIRS + 1]
        beads = beads[chosen]
        source = pl.concat([self.source.joined(beads.spans[0]), self.trusted["source"]])
        target = pl.concat([self.target.joined(beads.spans[1]), self.trusted["target"]])
        trust, models = np.ones(len(self.trusted)), []
        for fold in range(_FOLDS):
            # A bead that ends in one of the fold's blocks may start before it.
            unseen = (_fold(beads.i - beads.a + 1) != fold) & (_fold(beads.i + LONGEST - 1) != fold)
            models.append(LexicalModel.train(source, target, np.append(confidence[chosen] * unseen, trust)))
        return replace(self, models=models)

    def score(self, beads: Lattice) -> Floats:
        """The log-likelihood ratio of each bead's words: a translation's, against unrelated text's.

        A bead in two folds gets the lower score. Otherwise it would win whenever one model knew a copy of its text.
        """
        scores = np.full(len(beads), np.inf)
        first, last = (_fold(ends) % len(self.models) for ends in (beads.i - beads.a + 1, beads.i))
        for fold, model in enumerate(self.models):
            chosen = (first == fold) | (last == fold)
            if chosen.any():
                (source, left), (target, right) = (spans.distinct() for spans in beads[chosen].spans)
                found = model.score(self.source.joined(source), self.target.joined(target), left, right)
                scores[chosen] = np.minimum(scores[chosen], found)
        return scores

    def lead(self, beads: Lattice) -> Floats:
        """How far each of a path's beads with two sides outscores its source with the targets of the beads around it.

        Those have the same topic, whose words the models learn to link even between unrelated documents.
        """
        own = np.arange(len(beads)).repeat(len(_RIVALS))
        other = (own + np.tile(_RIVALS, len(beads))).clip(0, len(beads) - 1)
        documents = self.source.document[beads.i - 1]
        is_rival = (own != other) & (documents[own] == documents[other])
        own, other = own[is_rival], other[is_rival]
        rivals = self.score(replace(beads[own], j=beads.j[other], b=beads.b[other]))
        counts = np.bincount(own, minlength=len(beads))
        return np.asarray(self.score(beads) - np.bincount(own, rivals, len(beads)) / counts.clip(1))

    @cached_property
    def sketches(self) -> list[Sketches]:
        """Each sentence as a bag of target words, hashed to a few dimensions. Rare words weigh more."""
        source, target = self.models[0].gloss(pl.Series(self.source.texts), pl.Series(self.target.texts))
        shared = np.intersect1d(source.hashes, target.hashes)
        return [sketch(_bags(words, np.isin(words.hashes, shared))) for words in (source, target)]


def _fold(ends: Integers) -> Integers:
    return (ends - 1) // _BLOCK % _FOLDS


def _bags(words: Words, useful: Flags) -> NDArray[np.float32]:
    count = len(words.offsets) - 1
    rows, hashes = np.repeat(np.arange(count), np.diff(words.offsets))[useful], words.hashes[useful]
    _, which, frequencies = np.unique(hashes, return_inverse=True, return_counts=True)
    weights = np.log(count / frequencies[which]).clip(0) * np.where(hashes >> np.uint64(63), 1, -1)
    bags = np.zeros((count, _DIMENSIONS), np.float32)
    np.add.at(bags, (rows, hashes % _DIMENSIONS), weights)
    return bags
