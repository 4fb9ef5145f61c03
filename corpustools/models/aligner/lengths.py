"""Gale and Church's length model, fitted to the documents at hand, with Student's t to allow for outliers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Integers
from corpustools.models.aligner.lattice import LONGEST, Spans
from corpustools.models.aligner.side import DocumentSide, lengths_of

_SLACK = 4  # characters added to every length, so that those of very short lines say little
_USUAL_NOISE, _USUAL_SPREAD = 0.13, 0.7  # how much log lengths vary: between a bead's sides, and between sentences
_PRIOR = 8  # the usual values count as this many beads
_SIZES = np.arange(1, LONGEST + 1)
_SAME_RATIO = 0.1  # log ratios nearer than this are not both worth trying
_FEW = 30  # with fewer sentences the observed ratio is unreliable, so a ratio of 1 is tried too
_BINS, _BIN_WIDTH = 160, 0.05  # of log length, for the route search's table


@dataclass(frozen=True)
class LengthModel:
    source: DocumentSide
    target: DocumentSide
    ratio: float  # target characters for one of the source
    noise: float = _USUAL_NOISE

    @classmethod
    def guesses(cls, source: DocumentSide, target: DocumentSide, trusted: pl.DataFrame) -> list["LengthModel"]:
        """Ratios to start EM from. Untranslated passages distort that of the totals, and merging that of the means."""
        if len(trusted) > _PRIOR:
            return [cls(source, target, lengths_of(trusted["target"]).sum() / lengths_of(trusted["source"]).sum())]
        totals, means = target.lengths.sum() / source.lengths.sum(), target.lengths.mean() / source.lengths.mean()
        ratios = [means, totals] if _SAME_RATIO < abs(np.log(totals / means)) < np.log(LONGEST + 1) else [means]
        return [cls(source, target, ratio) for ratio in ratios + [1.0] * (len(source) < _FEW)]

    def sizes(self, source: Spans, target: Spans) -> Floats:
        """The square root of each bead's length, in hundreds of characters."""
        x, y = self._logs(source, target)
        return np.asarray(np.sqrt((np.exp(x) + np.exp(y)) / 200))

    def score(self, source: Spans, target: Spans) -> Floats:
        """The log-likelihood ratio of each bead's two lengths: a translation's, against unrelated text's."""
        return self._score(*self._logs(source, target), source.size, target.size)

    def refit(self, source: Spans, target: Spans, weights: Floats) -> "LengthModel":
        """Estimate the ratio and the noise again from weighted beads. Outliers are clipped."""
        x, y = self._logs(source, target)
        weight = weights.sum() + _PRIOR
        shift = (weights * (y - x).clip(-0.5, 0.5)).sum() / weight
        misfit = (np.abs(y - x - shift) / _noise_factor(x, y)).clip(max=0.6)  # its mean estimates the t's scale
        noise = ((weights * misfit).sum() + _PRIOR * _USUAL_NOISE) / weight
        return replace(self, ratio=self.ratio * np.exp(shift), noise=max(noise, 0.05))

    def tabulate(self, shapes: Integers) -> tuple[Floats, tuple[Integers, Integers]]:
        """Scores by [shape, source length bin, target length bin], and each side's bins by [span size - 1, end]."""
        grid = np.arange(_BINS) * _BIN_WIDTH
        table = np.array([self._score(grid[:, None], grid[None, :], a, b) for a, b in shapes])
        source, target = (np.digitize(side, grid[1:] - _BIN_WIDTH / 2) for side in self._span_logs)
        return table, (source, target)

    @cached_property
    def _span_logs(self) -> list[tuple[Floats, ...]]:
        """[side, span size - 1, end]: the log length of every span."""
        logs = [self._logs(_every(self.source, size), _every(self.target, size)) for size in _SIZES.tolist()]
        return list(zip(*logs, strict=True))

    def _logs(self, source: Spans, target: Spans) -> tuple[Floats, Floats]:
        """Log lengths, in characters of the wordier language."""
        x, y = source.total(self.source.lengths), target.total(self.target.lengths)
        return np.log(x * max(self.ratio, 1) + _SLACK), np.log(y / min(self.ratio, 1) + _SLACK)

    def _score(self, x: Floats, y: Floats, a: Integers, b: Integers) -> Floats:
        chance = np.zeros(())  # the log density of the two lengths in unrelated spans
        for value, size, side in zip((x, y), (a, b), self._span_logs, strict=True):
            mean, variance = np.array([(runs[1:].mean(), runs[1:].var()) for runs in side]).T
            count = len(side[0]) - 1
            spread = np.sqrt((count * variance + _PRIOR * _USUAL_SPREAD**2 / _SIZES) / (count + _PRIOR))
            chance = chance + _log_student(value - mean[size - 1], 0.85 * spread[size - 1]) / 2
        return _log_student(y - x, self.noise * _noise_factor(x, y)) - chance


def _every(sentences: DocumentSide, size: int) -> Spans:
    """The span that ends at each position, cut short at the start."""
    ends = np.arange(len(sentences) + 1)
    return Spans(ends, ends.clip(max=size))


def _noise_factor(x: Floats, y: Floats) -> Floats:
    """Short translations vary more in proportion to their length. The factor is 1 at 100 characters."""
    variance: Floats = 0.5 + 50 * np.exp(-(x + y) / 2)
    return np.sqrt(variance)


def _log_student(value: Floats, scale: Floats) -> Floats:
    """The log density of Student's t with 4 degrees of freedom, less a constant."""
    return -2.5 * np.log1p((value / scale) ** 2 / 4) - np.log(scale)
