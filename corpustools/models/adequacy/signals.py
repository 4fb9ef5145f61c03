"""The measures of a pair that stand beside the word models. Calibration finds what each is worth in a corpus."""

from typing import Protocol

import polars as pl

from corpustools.models.adequacy.features import FormSignal, Numbers


class Signal(Protocol):
    def __init__(self, sample: pl.DataFrame) -> None:
        """Learn what is usual from the `source` and `target` of some of the corpus's pairs."""

    def measure(self, pairs: pl.DataFrame) -> Numbers:
        """A number for each pair, or a row of numbers, of about unit size."""


SIGNALS: list[type[Signal]] = [FormSignal]
