"""One language's side of a batch of documents, with each sentence's length and punctuation."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpustools.core.arrays import Integers, Mask
from corpustools.models.aligner.lattice import Spans

_CLOSERS = r"""[\s"'\p{Pi}\p{Pf}\p{Pe}]*"""
_PAUSES = ["[:：፦፥]", "[;；؛፤]", "[,，、،፣]"]
_ENDINGS = ["[.。።।۔։]", "[?？؟፧]", "[!！]", *_PAUSES]
_OPENINGS = [r"\p{Ll}", r"\p{L}", r"\p{N}", r"\p{Pd}", r"""["'\p{Pi}\p{Pf}\p{Ps}]"""]
_UNFINISHED = rf"(?:{'|'.join(_PAUSES)}){_CLOSERS}$|[(\[（][^)\]）]*$"  # after a pause, or inside brackets
_INNER_STOP = rf"(?:(?:\w\w|\W)[.?!]{_CLOSERS}\s|[。？！።፧।؟۔]{_CLOSERS})\W*[\p{{Lu}}\p{{Lo}}]"
MARKS = len(_ENDINGS) + 1  # the number of classes of ending, "no mark" included; openings have no more


class DocumentSide:
    """The sentences that are not blank, one document after another."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        found = [(owner, *row) for owner, lines in enumerate(documents) for row in enumerate(lines) if row[1].strip()]
        rows = pl.DataFrame(found, {"document": pl.Int64, "number": pl.Int64, "text": pl.String}, orient="row")
        texts = rows["text"]
        self.numbers: list[int] = rows["number"].to_list()  # each sentence's place in its own document
        self.texts: list[str] = texts.to_list()
        self.document: Integers = rows["document"].to_numpy()
        self.lengths = lengths_of(texts)
        self.endings = _first_match(texts, [f"{mark}{_CLOSERS}$" for mark in _ENDINGS])
        self.unmarked: Mask = self.endings == MARKS - 1
        self.openings = _first_match(texts, [f"^{mark}" for mark in _OPENINGS])
        self.unfinished: Mask = texts.str.contains(_UNFINISHED).to_numpy()
        self.inner_stops: Integers = texts.str.count_matches(_INNER_STOP).cast(pl.Int64).to_numpy()

    def __len__(self) -> int:
        return len(self.texts)

    def joined(self, spans: Spans) -> pl.Series:
        return pl.Series([" ".join(run) for run in spans.of(self.texts)], dtype=pl.String)


def lengths_of(texts: pl.Series) -> Integers:
    """Lengths in characters. Spaces are left out, because tokenized text has more of them."""
    return texts.str.replace_all(r"\s", "").str.len_chars().cast(pl.Int64).to_numpy()


def _first_match(texts: pl.Series, patterns: Sequence[str]) -> Integers:
    """The number of the first pattern that each text matches, or one past the last."""
    matches = [texts.str.contains(pattern).to_numpy() for pattern in patterns]
    return np.select(matches, list(range(len(patterns))), len(patterns))
