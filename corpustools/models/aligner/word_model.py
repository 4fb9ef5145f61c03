"""Scoring a bead's words, with lexical models learned from the other beads, trusted pairs and a word table."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Integers, Mask
from corpustools.core.ledger import SIDES
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.aligner.lattice import LONGEST, Lattice
from corpustools.models.aligner.route import ByteVectors, to_bytes
from corpustools.models.aligner.side import DocumentSide
from corpustools.models.lexical.model import LexicalModel
from corpustools.text.scan import Words

_FOLDS, _BLOCK = 6, 16  # the folds take turns, a block of sentences each
_LIKELY = 0.5  # less likely beads are not learned from
_MOST_PAIRS = 40_000  # to learn from, of beads and of trusted pairs each
_DIMENSIONS = 512
_RIVALS = (-2, -1, 1, 2)  # the neighbouring beads that a margin is measured against


@dataclass(frozen=True)
class WordModel:
    """Cross-fitted: a model would only confirm the beads that it learned from, so each fold has one that did not."""

    source: DocumentSide
    target: DocumentSide
    known: Knowledge
    model: LexicalModel

    @classmethod
    def of(cls, source: DocumentSide, target: DocumentSide, known: Knowledge) -> "WordModel":
        trusted = known.trusted.gather_every(len(known.trusted) // _MOST_PAIRS + 1)
        model = LexicalModel.train(trusted, [np.ones(len(trusted))], table=known.table)
        return cls(source, target, replace(known, trusted=trusted), model)

    def refit(self, beads: Lattice, confidence: Floats) -> "WordModel":
        chosen = np.flatnonzero(beads.paired & (confidence > _LIKELY))
        chosen = chosen[:: len(chosen) // _MOST_PAIRS + 1]
        beads = beads[chosen]
        source, target = self.source.joined(beads.spans[0]), self.target.joined(beads.spans[1])
        pairs = pl.concat([pl.DataFrame({"source": source, "target": target}), self.known.trusted.select(SIDES)])
        # A bead that ends in one of a fold's blocks may start before it.
        first, last = _fold(beads.i - beads.a + 1), _fold(beads.i + LONGEST - 1)
        weights = (confidence[chosen] * ((first != fold) & (last != fold)) for fold in range(_FOLDS))
        trusted = np.ones(len(self.known.trusted))
        model = LexicalModel.train(pairs, (np.append(own, trusted) for own in weights), table=self.known.table)
        return replace(self, model=model)

    def score(self, beads: Lattice) -> Floats:
        """The log-likelihood ratio of each bead's words: a translation's, against unrelated text's.

        A bead in two folds gets the lower score. Otherwise it would win whenever one model knew a copy of its text.
        """
        scores = np.full(len(beads), np.inf)
        first, last = (_fold(ends) % len(self.model.lexicons) for ends in (beads.i - beads.a + 1, beads.i))
        for fold in np.union1d(first, last):
            chosen = (first == fold) | (last == fold)
            (source, left), (target, right) = (spans.distinct() for spans in beads[chosen].spans)
            found = self.model.score(self.source.joined(source), self.target.joined(target), (left, right), fold)
            scores[chosen] = np.minimum(scores[chosen], found)
        return scores

    def margin(self, beads: Lattice) -> Floats:
        """Each two-sided bead's score, less the mean score of its source with the targets of its neighbours.

        This cancels the effect of a shared topic, whose words the models link even between unrelated documents.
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
    def byte_vectors(self) -> list[ByteVectors]:
        """Each sentence as a TF-IDF vector of target-language words, shortened by feature hashing."""
        source, target = self.model.gloss(pl.Series(self.source.texts), pl.Series(self.target.texts))
        shared = np.intersect1d(source.hashes, target.hashes)
        return [to_bytes(_bags(words, np.isin(words.hashes, shared))) for words in (source, target)]


def _fold(ends: Integers) -> Integers:
    return (ends - 1) // _BLOCK % _FOLDS


def _bags(words: Words, useful: Mask) -> Floats:
    count = len(words.offsets) - 1
    rows, hashes = np.repeat(np.arange(count), np.diff(words.offsets))[useful], words.hashes[useful]
    _, which, frequencies = np.unique(hashes, return_inverse=True, return_counts=True)
    weights = np.log(count / frequencies[which]).clip(0) * np.where(hashes >> np.uint64(63), 1, -1)
    bags = np.zeros((count, _DIMENSIONS), np.float32)
    np.add.at(bags, (rows, hashes % _DIMENSIONS), weights)
    return bags
