"""The features of a bead that need no dictionary: its shape (such as 2:1), its lengths and its punctuation."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Integers, Mask
from corpustools.models.aligner.lattice import LONGEST, SHAPES, Features, Lattice, Spans
from corpustools.models.aligner.lengths import LengthModel
from corpustools.models.aligner.side import MARKS, DocumentSide

_CLASSES = MARKS * MARKS
_PRUNE_BELOW = -13.0  # the score of shape and lengths that no words could make up for
_SHAPE_PRIOR, _PUNCTUATION_PRIOR = 30, 4  # pseudo-counts, which smooth the estimates from a short document
_USUAL_UNPAIRED = 0.03  # the share of beads that have only one side
_CHUNK = 2**18


@dataclass(frozen=True)
class SurfaceModel:
    """How often each shape and pattern of punctuation occurs in the documents at hand. `refit` is EM's M-step."""

    lengths: LengthModel
    commonest: tuple[int, int] = (1, 1)  # shape
    # How many beads were seen with each number of source and target sentences.
    counts: Floats = field(default_factory=lambda: np.zeros((LONGEST + 1, LONGEST + 1)))
    # Log-likelihood ratios for each class of `_punctuation_classes`, and for each side's `_sentence_classes`.
    punctuation_ratios: Floats = field(default_factory=lambda: np.zeros((3, _CLASSES)))
    unpaired_ratios: Floats = field(default_factory=lambda: np.zeros((2, _CLASSES)))

    @classmethod
    def guesses(cls, source: DocumentSide, target: DocumentSide, trusted: pl.DataFrame) -> Iterator["SurfaceModel"]:
        """Starting points for EM. Extra sentences on one side may be untranslated, or cut into smaller pieces."""
        for lengths in LengthModel.guesses(source, target, trusted):
            yield cls(lengths)
            pieces = target.lengths.mean() / source.lengths.mean() / lengths.ratio
            if 1.5 < max(pieces, 1 / pieces) < LONGEST + 0.5:
                yield cls(lengths, (max(round(pieces), 1), max(round(1 / pieces), 1)))

    @property
    def sides(self) -> tuple[DocumentSide, DocumentSide]:
        return self.lengths.source, self.lengths.target

    @cached_property
    def shapes(self) -> Floats:
        """The share of beads with each number of source and target sentences."""
        counts = self.counts + _SHAPE_PRIOR * self._usual_shapes
        return np.asarray(counts / counts.sum())

    @cached_property
    def _usual_shapes(self) -> Floats:
        """The prior over shapes, which falls off with the distance from the commonest."""
        a, b = np.indices(self.counts.shape)
        shares: Floats = np.where(a * b > 0, 0.11**self._oddness * np.where(np.minimum(a, b) > 1, 3.5, 1), 0)
        shares[0, 1] = shares[1, 0] = 0.022
        shares /= shares.sum()
        return shares

    @cached_property
    def _oddness(self) -> Floats:
        """How far each shape is from the commonest one."""
        (a, b), (usual_a, usual_b) = np.indices(self.counts.shape), self.commonest
        return np.asarray(np.abs(a / usual_a - 1) + np.abs(b / usual_b - 1))

    @cached_property
    def common_shapes(self) -> Integers:
        """The three commonest shapes that have two sides, followed by 1:0 and 0:1."""
        paired = SHAPES[2:]
        return np.concatenate([paired[np.argsort(-self.shapes[*paired.T], kind="stable")[:3]], SHAPES[:2]])

    def is_common(self, beads: Lattice) -> Mask:
        common = np.zeros(self.counts.shape, np.bool_)
        common[*self.common_shapes.T] = True
        return common[beads.a, beads.b]

    def plausible(self, lattice: Lattice) -> Mask:
        """The beads that stay within one pair of documents, and whose shape and lengths do not rule them out."""
        source, target = (side.document for side in self.sides)
        possible = ~lattice.paired
        for part in np.array_split(np.flatnonzero(lattice.paired), len(lattice) // _CHUNK + 1):
            beads = lattice[part]
            first, last = source[beads.i - beads.a], source[beads.i - 1]
            within = (first == target[beads.j - 1]) & (last == target[beads.j - beads.b])
            fit = self.lengths.score(*beads.spans) + np.log(self._usual_shapes[beads.a, beads.b])
            possible[part] = within & (fit > _PRUNE_BELOW)
        return possible

    def paired_features(self, beads: Lattice) -> Features:
        """The features of beads that have two sides."""
        source, target = self.sides
        yield "paired", np.ones(len(beads))
        yield "shape", np.log(self.shapes[beads.a, beads.b])
        yield "odd_shape", self._oddness[beads.a, beads.b]
        yield "length", self.lengths.score(*beads.spans)
        yield "same_ending", 1.0 * (source.endings[beads.i - 1] == target.endings[beads.j - 1])
        for table, classes in zip(self.punctuation_ratios, _punctuation_classes(source, target, beads), strict=True):
            yield "punctuation", table[classes]
        for side, spans in zip(self.sides, beads.spans, strict=True):
            yield "joined_unfinished", spans.but_last.total(side.unfinished)
            yield "joined_fragments", spans.total(side.lengths < np.median(side.lengths) / 8) * (spans.size > 1)
            yield "joined_headings", spans.total(side.unmarked - side.unmarked.mean()) * (spans.size > 1)

    def unpaired_features(self, beads: Lattice) -> Features:
        """The features of beads that hold one sentence without a partner."""
        yield "unpaired", np.ones(len(beads))
        yield "unpaired_rate", np.full(len(beads), np.log((self.shapes[0, 1] + self.shapes[1, 0]) / _USUAL_UNPAIRED))
        yield "shape", np.log(self.shapes[beads.a, beads.b])
        for side, spans, table in zip(self.sides, beads.spans, self.unpaired_ratios, strict=True):
            logs = np.log(side.lengths + 4)
            yield "unpaired_class", spans.total(table[_sentence_classes(side)])
            yield "unpaired_length", spans.total(logs - logs.mean())

    def refit(self, lattice: Lattice, probabilities: Floats, best: Lattice) -> "SurfaceModel":
        """Estimate the model again from all beads, each weighted by its probability."""
        beads, weights = lattice[lattice.paired], probabilities[lattice.paired]
        shape = beads.a * (LONGEST + 1) + beads.b
        seen = np.bincount(shape, weights, self.counts.size)
        by_chance = seen[shape] / np.bincount(shape)[shape]
        counts = seen.reshape(self.counts.shape).astype(np.float64)
        gaps = best[~best.paired & np.append(True, best.paired[:-1])]  # a run of unpaired sentences counts once
        np.add.at(counts, (gaps.a, gaps.b), 1)
        marks = [_contrast(classes, weights, by_chance) for classes in _punctuation_classes(*self.sides, beads)]
        unpaired = [_unpaired_ratios(side, spans, weights) for side, spans in zip(self.sides, beads.spans, strict=True)]
        lengths = self.lengths.refit(*beads.spans, weights)
        return SurfaceModel(lengths, self.commonest, counts, np.array(marks), np.array(unpaired))


def _punctuation_classes(source: DocumentSide, target: DocumentSide, beads: Lattice) -> Iterator[Integers]:
    """Three classes for each bead: by how its sides end, how they open, and how their full stops differ."""
    first, second = source.endings[beads.i - 1], target.endings[beads.j - 1]
    yield np.where(first == second, first, MARKS + np.maximum(first, second))
    yield source.openings[beads.i - beads.a] * MARKS + target.openings[beads.j - beads.b]
    stops = [
        spans.total(side.inner_stops) + spans.but_last.total(~side.unfinished)
        for side, spans in zip((source, target), beads.spans, strict=True)
    ]
    yield ((stops[0] - stops[1]).clip(-2, 2).astype(np.int64) + 2) * 3 + np.sign(beads.a - beads.b) + 1


def _sentence_classes(side: DocumentSide) -> Integers:
    """Classes by length and final mark. Headings and captions, often untranslated, are short and lack one."""
    return np.digitize(side.lengths, [4, 12, 30]) + np.where(side.unmarked, 4, 0)


def _unpaired_ratios(side: DocumentSide, spans: Spans, weights: Floats) -> Floats:
    """For each of `_sentence_classes`, how much it raises the log odds that a sentence has no partner."""
    alone = 1 - spans.coverage(len(side), weights).clip(0, 1)
    usual = np.full(len(side), alone.mean())
    return _contrast(_sentence_classes(side), alone, usual) - _contrast(_sentence_classes(side), 1 - alone, 1 - usual)


def _contrast(classes: Integers, observed: Floats, expected: Floats) -> Floats:
    """For each class, the log of its smoothed observed count over its expected count."""
    more, fewer = (np.bincount(classes, weights, _CLASSES) + _PUNCTUATION_PRIOR for weights in (observed, expected))
    return np.log(more / fewer)
