"""Signals: the features of a pair other than its lexical scores. Calibration finds their weights in each corpus."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Mask
from corpustools.core.ledger import SIDES
from corpustools.text.scan import Scan

_NUMBERING = r"^\d{1,3}[.)]\s+"  # of a list, which often only one side keeps
_CLOSED = r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\s\"']*$"
# Marks that a translation tends to keep, in some script's form.
_MARKS = {
    "stops": r"\p{Sentence_Terminal}",
    "questions": "[?？؟፧]",
    "commas": "[,،，、፣]",
    "quotes": '["“”„«»「」]',
    "brackets": r"\p{Ps}",
    "colons": "[:：፥፦]",
    "digits": r"\p{Nd}",
}


def usual_ratio_of(pairs: pl.DataFrame) -> float:
    """The target's characters for each of the source's."""
    source, target = (pl.col(side).str.len_chars() + 1 for side in SIDES)
    return float(pairs.select((target / source).median()).item())


class Signal(Protocol):
    def __init__(self, sample: pl.DataFrame) -> None:
        """Learn what is usual from the `source` and `target` of some of the corpus's pairs."""

    def measure(self, pairs: pl.DataFrame) -> Floats:
        """A number for each pair, or a row of numbers, of about unit size."""


@dataclass(frozen=True)
class SurfaceFeatures:
    """The surface features of some pairs."""

    pairs: pl.DataFrame
    size: Floats  # the log of the pair's length; 0 for a sentence of news
    surplus: Floats  # how much longer the target is than expected, as a z-score (after Gale and Church)
    is_open: list[Mask]  # for each side: without final punctuation
    marks: dict[str, tuple[Floats, Floats]]  # the square root of each side's count

    @classmethod
    def of(cls, pairs: pl.DataFrame, usual_ratio: float) -> "SurfaceFeatures":
        pairs = pairs.select(pl.col(SIDES).str.replace(_NUMBERING, ""))
        source, target = (Scan(pairs[side]) for side in SIDES)
        left, right = source.lengths * np.sqrt(usual_ratio) + 3, target.lengths / np.sqrt(usual_ratio) + 3
        return cls(
            pairs,
            size=np.log((source.lengths + target.lengths / usual_ratio + 10) / 200),
            surplus=np.log(right / left) / np.sqrt(0.015 + 5 / (left + right)),
            is_open=[~pairs[side].str.tail(6).str.contains(_CLOSED).to_numpy() for side in SIDES],
            marks={name: (np.sqrt(source.count(own)), np.sqrt(target.count(own))) for name, own in _MARKS.items()},
        )

    def features(self) -> Floats:
        """[pair, feature], each of about unit size."""
        source_open, target_open = self.is_open
        lengths = [self.surplus, np.abs(self.surplus), np.minimum(self.surplus**2 / 4, 4)]
        sizes = [self.size, np.minimum(self.size + 1, 0)]
        endings = [2 * (source_open > target_open), 2 * (target_open > source_open), source_open & target_open]
        marks_apart = [self._apart(name) for name in self.marks]
        marks_shared = [np.minimum(*counts).clip(max=2) for counts in self.marks.values()]
        return np.column_stack([*lengths, *sizes, *endings, *marks_apart, *marks_shared, self._conflicts("[0-9]+")])

    def _apart(self, mark: str) -> Floats:
        return np.abs(np.subtract(*self.marks[mark])).clip(max=2)

    def _conflicts(self, pattern: str) -> Floats:
        """The root of how many matches both sides have that the other lacks. Adding or spelling out one gives 0."""
        source, target = (pl.col(side).str.extract_all(pattern) for side in SIDES)
        unshared = (one.list.set_difference(other).list.len() for one, other in ((source, target), (target, source)))
        return np.asarray(np.sqrt(self.pairs.select(pl.min_horizontal(unshared).clip(0, 4)).to_series().to_numpy()))


class SurfaceSignal:
    """Lengths, punctuation and numbers, against the corpus's own ratio of lengths."""

    def __init__(self, sample: pl.DataFrame) -> None:
        self._usual_ratio = usual_ratio_of(sample)

    def measure(self, pairs: pl.DataFrame) -> Floats:
        return SurfaceFeatures.of(pairs, self._usual_ratio).features()


SIGNALS: list[type[Signal]] = [SurfaceSignal]
