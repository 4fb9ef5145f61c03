"""What a habit is, and the sample of one side of one input from which it is learned."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
import regex

from corpustools.text.edits import change_where
from corpustools.text.scan import UNSPACED

LEAST_ROWS, LEAST_SHARE = 5, 0.02  # what is rarer is no habit
MOST, NEARLY_ALL = 0.7, 0.9

# Character classes, which Polars and `regex` read alike.
SPACED_LETTER = rf"[\p{{L}}\p{{M}}--{UNSPACED}]"
SIGN = r"[[\p{P}\p{S}]&&\p{sc=Common}]"  # a script's own signs may be words, as Sindhi ۽ is
STOP = r"[\p{Sentence_Terminal}…]"
QUOTE = r"""[\p{Quotation_Mark}`《》]"""
OPENER = r"""[\p{Ps}\p{Pi}"'`¿¡]"""
CLOSER = r"""[\p{Pe}\p{Pf}\p{Pi}"']"""
RAISED = "[⁰¹²³⁴-⁹]+"
COMMA = r"[,،፣，、՝၊]"

Rule = tuple[str, str]  # a pattern and its replacement
NEIGHBOURS = "${1}${2}"  # the replacement that keeps what two groups hold, and drops the rest


@lru_cache(maxsize=1024)
def pattern(source: str) -> regex.Pattern[str]:
    """A compiled pattern, in the syntax that has Polars' operations on character classes."""
    return regex.compile(source, regex.VERSION1)


def share(flags: Iterable[object]) -> float:
    """How many are true, from 0 to 1. Of nothing, it is 0."""
    counted = [bool(flag) for flag in flags]
    return sum(counted) / max(len(counted), 1)


@dataclass(frozen=True)
class Habit:
    """Something that a file does to its text again and again."""

    name: str  # of the repair
    found: str  # what recurs, in words for the report

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        """The texts without the habit. `others` has each row's other side, which is empty in one-language text."""
        raise NotImplementedError


@dataclass(frozen=True)
class Substitution(Habit):
    """A habit that patterns undo, in the rows that show it."""

    rules: tuple[Rule, ...]
    shown_by: str  # a pattern that such a row holds
    belied_by: str | None = None  # and one that it does not

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        chosen = texts.str.contains(self.shown_by)
        return change_where(
            texts, chosen & ~texts.str.contains(self.belied_by) if self.belied_by else chosen, self._apply
        )

    def _apply(self, texts: pl.Series) -> pl.Series:
        for typed, meant in self.rules:
            texts = texts.str.replace_all(typed, meant)
        return texts


def twice(typed: str, meant: str) -> list[Rule]:
    """For a pattern whose matches may overlap, since it takes in their neighbours."""
    return [(typed, meant)] * 2


@dataclass(frozen=True)
class Side:
    """Distinct texts in the file's order, each with its line and its other side."""

    texts: list[str]
    others: list[str]
    lines: list[int]
    language: str

    @cached_property
    def is_paired(self) -> bool:
        return all(self.others)

    @cached_property
    def least(self) -> int:
        """How many rows make a habit."""
        return max(LEAST_ROWS, math.ceil(LEAST_SHARE * len(self.texts)))

    @cached_property
    def joined(self) -> str:
        """The texts, each on a line."""
        return "\n".join(self.texts)

    @cached_property
    def signs(self) -> list[str]:
        """The signs that enough rows hold."""
        signs = sorted(sign for sign in set(self.joined) if pattern(SIGN).match(sign))
        return [sign for sign in signs if len(self.rows_with(sign)) >= self.least]

    def rows_with(self, part: str) -> list[int]:
        return [row for row, text in enumerate(self.texts) if part in text]

    def is_longer_by(self, extras: Mapping[int, int]) -> bool:
        """Whether some rows are longer than their other sides suggest, by about so many characters each.

        Where nearly all rows are among them, the usual ratio of lengths is that of their spreads.
        """
        own, other = (np.array(list(map(len, texts))) for texts in (self.texts, self.others))
        chosen = np.isin(np.arange(len(own)), list(extras))
        ratio = own.std() / max(other.std(), 1) if chosen.mean() >= MOST else np.median((own / other)[~chosen])
        return bool(np.median((own - ratio * other)[chosen]) >= np.median(list(extras.values())) / 2)
