"""What a habit is, and the sample of one side of one input from which it is learned."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import polars as pl
import regex

from corpustools.text.scan import UNSPACED

LEAST_ROWS, LEAST_SHARE = 5, 0.03  # what is rarer is no habit
MOST, NEARLY_ALL = 0.7, 0.9

# Character classes, which Polars and `regex` read alike.
SPACED_LETTER = rf"[\p{{L}}\p{{M}}--{UNSPACED}]"
STOP = r"[\p{Sentence_Terminal}…]"
QUOTE = r"""[\p{Quotation_Mark}`《》]"""
OPENER = r"""[\p{Ps}\p{Pi}"'¿¡]"""
CLOSER = r"""[\p{Pe}\p{Pf}\p{Pi}"']"""
COMMA = r"[,،፣，、՝၊]"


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
class Side:
    """Distinct texts in the file's order, each with its line and its other side."""

    texts: list[str]
    others: list[str]
    lines: list[int]
    language: str

    @cached_property
    def is_paired(self) -> bool:
        return any(self.others)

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
        """The characters other than letters, digits and spaces that enough rows hold."""
        signs = sorted(sign for sign in set(self.joined) if _SIGN.match(sign))
        return [sign for sign in signs if len(self.rows_with(sign)) >= self.least]

    def rows_with(self, part: str) -> list[int]:
        return [row for row, text in enumerate(self.texts) if part in text]


_SIGN = pattern(r"[\p{P}\p{S}]")
