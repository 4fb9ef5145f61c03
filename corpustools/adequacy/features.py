"""What is measured of a pair. Calibration finds what each measure is worth in the corpus at hand."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.adequacy.lexicon import Floats
from corpustools.text.scan import Scan

Numbers = NDArray[np.floating]

_CLOSED = r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\s\"']*$"
_QUESTION = "[?？؟፧]"
# Marks that a translation tends to keep, in some script's form.
_MARKS = (_QUESTION, r"\p{Sentence_Terminal}", "[,،，、፣]", '["“”„«»「」]', r"[\p{Ps}]", "[:：፥፦]", r"\p{Nd}")


def word_features(views: Sequence[Floats]) -> Numbers:
    """From each lexical model's evidence: each side's whole, and each side's worse half, where an omission shows."""
    wholes = [view.sum(axis=2) for view in views]
    worse_halves = np.mean(views, axis=0).min(axis=2)
    return 2 * np.arcsinh(np.column_stack([*wholes, worse_halves]) / 2)


def form_features(pairs: pl.DataFrame, usual_ratio: float) -> Numbers:
    """Lengths, punctuation and numbers. `usual_ratio` is the corpus's target characters for each source character."""
    source, target = Scan(pairs["source"]), Scan(pairs["target"])
    surplus = length_surplus(source.lengths, target.lengths, usual_ratio)
    size = np.log((source.lengths + target.lengths / usual_ratio + 10) / 200)
    columns = [surplus, np.abs(surplus), np.minimum(surplus**2, 16) / 4, size, np.minimum(size, -1) + 1]

    source_open, target_open = (
        ~pairs[side].str.tail(6).str.contains(_CLOSED).to_numpy() for side in ("source", "target")
    )
    columns += [2 * (source_open > target_open), 2 * (target_open > source_open), source_open & target_open]

    for marks in _MARKS:
        left, right = np.sqrt(source.count(marks)), np.sqrt(target.count(marks))
        columns += [np.minimum(np.abs(left - right), 2), np.minimum(np.minimum(left, right), 2)]
    return np.column_stack([*columns, _unshared_numbers(pairs)])


def length_surplus(source: NDArray[np.integer], target: NDArray[np.integer], usual_ratio: float) -> Numbers:
    """How much longer the target is than expected, roughly in standard deviations, after Gale and Church."""
    left, right = source * np.sqrt(usual_ratio), target / np.sqrt(usual_ratio)
    surplus: Numbers = np.log((right + 3) / (left + 3)) / np.sqrt(0.015 + 5 / (left + right + 6))
    return surplus


def usual_ratio_of(source: NDArray[np.integer], target: NDArray[np.integer]) -> float:
    return float(np.median((target + 1) / (source + 1)))


def _unshared_numbers(pairs: pl.DataFrame) -> Numbers:
    """How many numbers each side has that the other lacks, at the least: 0 where one side spells them out."""
    source, target = (pl.col(side).str.extract_all("[0-9]+") for side in ("source", "target"))
    least = pl.min_horizontal(
        source.list.set_difference(target).list.len(), target.list.set_difference(source).list.len()
    )
    return np.sqrt(pairs.select(least.clip(upper_bound=4)).to_series().to_numpy())
