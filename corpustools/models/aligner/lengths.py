"""What lengths say about a bead. After Gale and Church, but fitted to the documents, and with heavy tails."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpustools.models.aligner.lattice import LONGEST, Floats, Integers, Spans
from corpustools.models.aligner.sentences import Sentences, lengths_of

_SLACK = 4  # characters added to every length, so that those of very short lines say little
_USUAL_NOISE, _USUAL_SPREAD = 0.13, 0.7  # of log lengths: between translations, and between sentences
_PRIOR = 8  # beads' worth of trust in the usual values
_SAME_RATIO = 0.1
_FEW = 30  # sentences, whose lengths may tell little of the languages' ratio
_CLASSES, _CLASS_WIDTH = 160, 0.05


@dataclass(frozen=True)
class LengthModel:
    source: Sentences
    target: Sentences
    ratio: float  # target characters for one of the source
    noise: float = _USUAL_NOISE

    @classmethod
    def guesses(cls, source: Sentences, target: Sentences, trusted: pl.DataFrame) -> list["LengthModel"]:
        """Untranslated passages bend the ratio of the totals, and merged sentences that of the means."""
        if len(trusted) > _PRIOR:
            return [cls(source, target, lengths_of(trusted["target"]).sum() / lengths_of(trusted["source"]).sum())]
        totals, means = target.lengths.sum() / source.lengths.sum(), target.lengths.mean() / source.lengths.mean()
        ratios = [means, totals] if _SAME_RATIO < abs(np.log(totals / means)) < np.log(LONGEST + 1) else [means]
        return [cls(source, target, ratio) for ratio in ratios + [1.0] * (len(source) < _FEW)]

    def sizes(self, source: Spans, target: Spans) -> Floats:
        """The root of each bead's length, in hundreds of characters."""
        x, y = self._logs(source, target)
        sizes: Floats = np.sqrt((np.exp(x) + np.exp(y)) / 200)
        return sizes

    def score(self, source: Spans, target: Spans) -> Floats:
        """The log-likelihood ratio of each bead's two lengths: a translation's, against unrelated text's."""
        return self._score(*self._logs(source, target), source.size, target.size)

    def refit(self, source: Spans, target: Spans, weights: Floats) -> "LengthModel":
        """The model of these beads."""
        x, y = self._logs(source, target)
        weight = weights.sum() + _PRIOR
        shift = (weights * (y - x).clip(-0.5, 0.5)).sum() / weight
        misfit = (np.abs(y - x - shift) / _looseness(x, y)).clip(max=0.6)  # t with 4 degrees has a mean size of 1
        noise = ((weights * misfit).sum() + _PRIOR * _USUAL_NOISE) / weight
        return replace(self, ratio=self.ratio * np.exp(shift), noise=max(noise, 0.05))

    def tabulate(self, shapes: Integers) -> tuple[Floats, tuple[Integers, Integers]]:
        """Scores by shape and by two classes of length; and each side's classes, by a span's size - 1 and its end."""
        grid = np.arange(_CLASSES) * _CLASS_WIDTH
        table = np.array([self._score(grid[:, None], grid[None, :], a, b) for a, b in shapes])
        logs = [self._logs(_every(self.source, size), _every(self.target, size)) for size in range(1, shapes.max() + 1)]
        source, target = (np.digitize(side, grid[1:] - _CLASS_WIDTH / 2) for side in zip(*logs, strict=True))
        return table, (source, target)

    def _logs(self, source: Spans, target: Spans) -> tuple[Floats, Floats]:
        """Log lengths, in characters of the wordier language."""
        x, y = source.total(self.source.lengths), target.total(self.target.lengths)
        return np.log(x * max(self.ratio, 1) + _SLACK), np.log(y / min(self.ratio, 1) + _SLACK)

    def _score(self, x: Floats, y: Floats, a: Integers, b: Integers) -> Floats:
        sizes = range(1, LONGEST + 1)
        logs = [self._logs(_every(self.source, size), _every(self.target, size)) for size in sizes]
        chance = np.zeros(())
        for value, size, side in zip((x, y), (a, b), zip(*logs, strict=True), strict=True):
            mean, variance = np.array([(runs[1:].mean(), runs[1:].var()) for runs in side]).T
            count = len(side[0]) - 1
            spread = np.sqrt((count * variance + _PRIOR * _USUAL_SPREAD**2 / np.array(sizes)) / (count + _PRIOR))
            chance = chance + _log_student(value - mean[size - 1], 0.85 * spread[size - 1]) / 2
        return _log_student(y - x, self.noise * _looseness(x, y)) - chance


def _every(sentences: Sentences, size: int) -> Spans:
    """The span that ends at each position, cut short at the start."""
    ends = np.arange(len(sentences) + 1)
    return Spans(ends, ends.clip(max=size))


def _looseness(x: Floats, y: Floats) -> Floats:
    """Short texts differ more in proportion. It is 1 at 100 characters."""
    variance: Floats = 0.5 + 50 * np.exp(-(x + y) / 2)
    return np.sqrt(variance)


def _log_student(value: Floats, scale: Floats) -> Floats:
    """The log density of Student's t with 4 degrees of freedom, less a constant."""
    return -2.5 * np.log1p((value / scale) ** 2 / 4) - np.log(scale)
