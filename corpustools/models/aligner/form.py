"""What a bead's form says: its shape, its lengths and its punctuation, by the habits of these very documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from corpustools.models.aligner.lattice import LONGEST, SHAPES, Evidence, Flags, Floats, Integers, Lattice, Spans
from corpustools.models.aligner.lengths import LengthModel
from corpustools.models.aligner.sentences import MARKS, Sentences

_KINDS = MARKS * MARKS
_HOPELESS = -13.0  # a log-likelihood ratio that no words make up for
_SHAPE_PRIOR, _HABIT_PRIOR = 30, 4  # beads that must be seen before their counts weigh as much as what is usual
_USUALLY_ALONE = 0.03  # the share of beads with one side
_CHUNK = 2**18


@dataclass(frozen=True)
class FormModel:
    lengths: LengthModel
    commonest: tuple[int, int] = (1, 1)  # shape
    # How many beads were seen with each number of source and target sentences.
    counts: Floats = field(default_factory=lambda: np.zeros((LONGEST + 1, LONGEST + 1)))
    # Log-likelihood ratios by kind: of each of `_comparisons`, and of each side's `_looks` for a sentence left alone.
    habits: Floats = field(default_factory=lambda: np.zeros((3, _KINDS)))
    loners: Floats = field(default_factory=lambda: np.zeros((2, _KINDS)))

    @classmethod
    def guesses(cls, source: Sentences, target: Sentences, trusted: pl.DataFrame) -> Iterator["FormModel"]:
        """A side with more sentences may have passages that the other lacks, or be cut into smaller pieces."""
        for lengths in LengthModel.guesses(source, target, trusted):
            yield cls(lengths)
            pieces = target.lengths.mean() / source.lengths.mean() / lengths.ratio
            if 1.5 < max(pieces, 1 / pieces) < LONGEST + 0.5:
                yield cls(lengths, (max(round(pieces), 1), max(round(1 / pieces), 1)))

    @property
    def sides(self) -> tuple[Sentences, Sentences]:
        return self.lengths.source, self.lengths.target

    @cached_property
    def shapes(self) -> Floats:
        """The share of beads with each number of source and target sentences."""
        counts = self.counts + _SHAPE_PRIOR * self._usual_shapes
        shares: Floats = counts / counts.sum()
        return shares

    @cached_property
    def _usual_shapes(self) -> Floats:
        a, b = np.indices(self.counts.shape)
        shares: Floats = np.where(a * b > 0, 0.11**self._oddness * np.where(np.minimum(a, b) > 1, 3.5, 1), 0)
        shares[0, 1] = shares[1, 0] = 0.022
        shares /= shares.sum()
        return shares

    @cached_property
    def _oddness(self) -> Floats:
        """How far each shape is from the commonest."""
        (a, b), (usual_a, usual_b) = np.indices(self.counts.shape), self.commonest
        return np.asarray(np.abs(a / usual_a - 1) + np.abs(b / usual_b - 1))

    @cached_property
    def common_shapes(self) -> Integers:
        """The three commonest with two sides, and then the two with one."""
        paired = SHAPES[2:]
        return np.concatenate([paired[np.argsort(-self.shapes[*paired.T], kind="stable")[:3]], SHAPES[:2]])

    def is_common(self, beads: Lattice) -> Flags:
        common = np.zeros(self.counts.shape, np.bool_)
        common[*self.common_shapes.T] = True
        return common[beads.a, beads.b]

    def plausible(self, lattice: Lattice) -> Flags:
        """The beads that stay within one pair of documents, and whose shape and lengths do not rule them out."""
        source, target = (side.document for side in self.sides)
        possible = ~lattice.paired
        for part in np.array_split(np.flatnonzero(lattice.paired), len(lattice) // _CHUNK + 1):
            beads = lattice[part]
            first, last = source[beads.i - beads.a], source[beads.i - 1]
            within = (first == target[beads.j - 1]) & (last == target[beads.j - beads.b])
            fit = self.lengths.score(*beads.spans) + np.log(self._usual_shapes[beads.a, beads.b])
            possible[part] = within & (fit > _HOPELESS)
        return possible

    def of_pairs(self, beads: Lattice) -> Evidence:
        """The evidence on beads with two sides."""
        source, target = self.sides
        yield "paired", np.ones(len(beads))
        yield "shape", np.log(self.shapes[beads.a, beads.b])
        yield "odd_shape", self._oddness[beads.a, beads.b]
        yield "length", self.lengths.score(*beads.spans)
        yield "same_ending", 1.0 * (source.endings[beads.i - 1] == target.endings[beads.j - 1])
        for table, kinds in zip(self.habits, _comparisons(source, target, beads), strict=True):
            yield "habits", table[kinds]
        for side, spans in zip(self.sides, beads.spans, strict=True):
            yield "unfinished", spans.but_last.total(side.unfinished)
            yield "scraps", spans.total(side.lengths < np.median(side.lengths) / 8) * (spans.size > 1)
            yield "headings", spans.total(side.unmarked - side.unmarked.mean()) * (spans.size > 1)

    def of_loners(self, beads: Lattice) -> Evidence:
        """The evidence on sentences without a partner."""
        yield "alone", np.ones(len(beads))
        yield "alone_rate", np.full(len(beads), np.log((self.shapes[0, 1] + self.shapes[1, 0]) / _USUALLY_ALONE))
        yield "shape", np.log(self.shapes[beads.a, beads.b])
        for side, spans, table in zip(self.sides, beads.spans, self.loners, strict=True):
            logs = np.log(side.lengths + 4)
            yield "alone_looks", spans.total(table[_looks(side)])
            yield "alone_length", spans.total(logs - logs.mean())

    def refit(self, lattice: Lattice, probabilities: Floats, best: Lattice) -> "FormModel":
        """The model of the likely beads."""
        beads, weights = lattice[lattice.paired], probabilities[lattice.paired]
        shape = beads.a * (LONGEST + 1) + beads.b
        seen = np.bincount(shape, weights, self.counts.size)
        by_chance = seen[shape] / np.bincount(shape)[shape]
        counts = seen.reshape(self.counts.shape).astype(np.float64)
        gaps = best[~best.paired & np.append(True, best.paired[:-1])]  # a passage counts once
        np.add.at(counts, (gaps.a, gaps.b), 1)
        habits = [_contrast(kinds, weights, by_chance) for kinds in _comparisons(*self.sides, beads)]
        loners = [_loner_odds(side, spans, weights) for side, spans in zip(self.sides, beads.spans, strict=True)]
        lengths = self.lengths.refit(*beads.spans, weights)
        return FormModel(lengths, self.commonest, counts, np.array(habits), np.array(loners))


def _comparisons(source: Sentences, target: Sentences, beads: Lattice) -> Iterator[Integers]:
    """How the two sides end, how they open, and how their counts of full stops differ: three kinds a bead."""
    first, second = source.endings[beads.i - 1], target.endings[beads.j - 1]
    yield np.where(first == second, first, MARKS + np.maximum(first, second))
    yield source.openings[beads.i - beads.a] * MARKS + target.openings[beads.j - beads.b]
    stops = [
        spans.total(side.inner_stops) + spans.but_last.total(~side.unfinished)
        for side, spans in zip((source, target), beads.spans, strict=True)
    ]
    yield ((stops[0] - stops[1]).clip(-2, 2).astype(np.int64) + 2) * 3 + np.sign(beads.a - beads.b) + 1


def _looks(side: Sentences) -> Integers:
    """Headings, captions and debris are short, and lack a final mark."""
    return np.digitize(side.lengths, [4, 12, 30]) + np.where(side.unmarked, 4, 0)


def _loner_odds(side: Sentences, spans: Spans, weights: Floats) -> Floats:
    """How much each kind of looks raises the log odds that a sentence has no partner."""
    alone = 1 - spans.coverage(len(side), weights).clip(0, 1)
    usual = np.full(len(side), alone.mean())
    return _contrast(_looks(side), alone, usual) - _contrast(_looks(side), 1 - alone, 1 - usual)


def _contrast(kinds: Integers, observed: Floats, expected: Floats) -> Floats:
    """The log of how much more often than expected each kind is seen."""
    more, fewer = (np.bincount(kinds, weights, _KINDS) + _HABIT_PRIOR for weights in (observed, expected))
    return np.log(more / fewer)
