"""What is measured of a pair. Calibration finds what each measure is worth in the corpus at hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.ledger import SIDES
from corpustools.models.lexical.lexicon import Floats
from corpustools.text.scan import Scan

Numbers = NDArray[np.floating]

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


def word_features(views: Sequence[Floats]) -> Numbers:
    """From each lexical model's evidence: each side's whole, and each side's worse half, where an omission shows."""
    wholes = [view.sum(axis=2) for view in views]
    worse_halves = np.mean(views, axis=0).min(axis=2)
    features: Numbers = 2 * np.arcsinh(np.column_stack([*wholes, worse_halves]) / 2)
    return features


def usual_ratio_of(pairs: pl.DataFrame) -> float:
    """The target's characters for each of the source's."""
    source, target = (pl.col(side).str.len_chars() + 1 for side in SIDES)
    return float(pairs.select((target / source).median()).item())


@dataclass(frozen=True)
class Form:
    """How pairs look, apart from their words."""

    pairs: pl.DataFrame
    size: Numbers  # the log of the pair's length; 0 for a sentence of news
    surplus: Numbers  # the target's length beyond the expected, in about standard deviations, after Gale and Church
    is_open: list[NDArray[np.bool_]]  # for each side: without final punctuation
    marks: dict[str, tuple[Numbers, Numbers]]  # the root of each side's count

    @classmethod
    def of(cls, pairs: pl.DataFrame, usual_ratio: float) -> "Form":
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

    def features(self) -> Numbers:
        """[pair, feature], each of about unit size."""
        source_open, target_open = self.is_open
        lengths = [self.surplus, np.abs(self.surplus), np.minimum(self.surplus**2 / 4, 4)]
        sizes = [self.size, np.minimum(self.size + 1, 0)]
        endings = [2 * (source_open > target_open), 2 * (target_open > source_open), source_open & target_open]
        marks_apart = [self._apart(name) for name in self.marks]
        marks_shared = [np.minimum(*counts).clip(max=2) for counts in self.marks.values()]
        return np.column_stack([*lengths, *sizes, *endings, *marks_apart, *marks_shared, self._conflicts("[0-9]+")])

    def discord(self) -> Numbers:
        """How much the sides contradict each other on their face: 0 not at all, and about 1 for each point."""
        conflicts = self._conflicts("[0-9]+") + self._conflicts(r"\s\p{Lu}\w\w")  # numbers, and the starts of names
        punctuation = self._apart("stops") + (self.is_open[0] != self.is_open[1])
        discord: Numbers = conflicts + punctuation + (self._apart("digits") + np.abs(self.surplus)) / 2
        return discord

    def _apart(self, mark: str) -> Numbers:
        apart: Numbers = np.abs(np.subtract(*self.marks[mark])).clip(max=2)
        return apart

    def _conflicts(self, pattern: str) -> Numbers:
        """Matches that each side has and the other lacks. None where one side only adds some, or spells them out."""
        source, target = (pl.col(side).str.extract_all(pattern) for side in SIDES)
        unshared = (one.list.set_difference(other).list.len() for one, other in ((source, target), (target, source)))
        conflicts: Numbers = np.sqrt(self.pairs.select(pl.min_horizontal(unshared).clip(0, 4)).to_series().to_numpy())
        return conflicts


class FormSignal:
    """Lengths, punctuation and numbers, against the corpus's own ratio of lengths."""

    def __init__(self, sample: pl.DataFrame) -> None:
        self._usual_ratio = usual_ratio_of(sample)

    def measure(self, pairs: pl.DataFrame) -> Numbers:
        return Form.of(pairs, self._usual_ratio).features()
