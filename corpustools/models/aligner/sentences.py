"""One language's sentences, and what is plain to see of each: its length and its punctuation."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpustools.models.aligner.lattice import Flags, Integers, Spans

_CLOSERS = r"""[\s"'\p{Pi}\p{Pf}\p{Pe}]*"""
_PAUSES = ["[:：፦፥]", "[;；؛፤]", "[,，、،፣]"]
_ENDINGS = ["[.。።।۔։]", "[?？؟፧]", "[!！]", *_PAUSES]
_OPENINGS = [r"\p{Ll}", r"\p{L}", r"\p{N}", r"\p{Pd}", r"""["'\p{Pi}\p{Pf}\p{Ps}]"""]
_UNFINISHED = rf"(?:{'|'.join(_PAUSES)}){_CLOSERS}$|[(\[（][^)\]）]*$"  # after a pause, or inside brackets
_INNER_STOP = rf"(?:(?:\w\w|\W)[.?!]{_CLOSERS}\s|[。？！።፧।؟۔]{_CLOSERS})\W*[\p{{Lu}}\p{{Lo}}]"
MARKS = len(_ENDINGS) + 1  # kinds of ending, and at least as many as kinds of opening


class Sentences:
    """The sentences of several documents, one document after another. None is blank."""

    def __init__(self, rows: pl.DataFrame) -> None:
        texts = rows["text"]
        self.texts: list[str] = texts.to_list()
        self.document: Integers = rows["document"].to_numpy()
        self.lengths = lengths_of(texts)
        self.endings = _kinds(texts, [f"{mark}{_CLOSERS}$" for mark in _ENDINGS])
        self.unmarked: Flags = self.endings == MARKS - 1
        self.openings = _kinds(texts, [f"^{mark}" for mark in _OPENINGS])
        self.unfinished: Flags = texts.str.contains(_UNFINISHED).to_numpy()
        self.inner_stops: Integers = texts.str.count_matches(_INNER_STOP).cast(pl.Int64).to_numpy()

    def __len__(self) -> int:
        return len(self.texts)

    def joined(self, spans: Spans) -> pl.Series:
        runs = zip(spans.end.tolist(), spans.size.tolist(), strict=True)
        return pl.Series([" ".join(self.texts[end - size : end]) for end, size in runs], dtype=pl.String)


def lengths_of(texts: pl.Series) -> Integers:
    """In characters other than spaces, which tokenized text has more of."""
    return texts.str.replace_all(r"\s", "").str.len_chars().cast(pl.Int64).to_numpy()


def _kinds(texts: pl.Series, patterns: Sequence[str]) -> Integers:
    """The number of the first pattern that each text matches, or one past the last."""
    matches = [texts.str.contains(pattern).to_numpy() for pattern in patterns]
    return np.select(matches, list(range(len(patterns))), len(patterns))
