"""Row, verse and paragraph numbers, ids and times at an edge."""

import sys
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median

import polars as pl

from corpustools.text.edits import change_where
from corpustools.text.habits.edges import CODE, NUMBER, Edge, is_sign
from corpustools.text.habits.habit import (
    CLOSER,
    COMMA,
    MOST,
    NEARLY_ALL,
    NEIGHBOURS,
    RAISED,
    STOP,
    Habit,
    pattern,
    share,
)

_DIGITS = pattern(r"\d+")
_PART_OF_SENTENCE = pattern(r"[%\p{Sc}°]")
_PLACEHOLDER = pattern(r"[{<]")
_SETS_OFF = pattern(r"[\p{Ps}\p{S}\p{Pd}#§¶]")
_RAISED = pattern(RAISED)
_YEARS, _LONG_RUN = range(1000, 2100), 20  # numbers in that range are years, unless so many rows count through them
_MOST_WORDS = 2  # of a label. More may be translated, and are judged as boilerplate.
_SENTENCE_LENGTH = 40  # characters; a shorter text may be an entry such as "2 cups of flour"


@dataclass(frozen=True)
class Numbering(Habit):
    shape: str  # a pattern for the label, at its edge
    cut: str
    is_shared: bool  # whether the other side is numbered too. If not, a number that it has belongs to the sentence.
    may_be_amount: bool  # then it goes only from a sentence, and stays in an entry such as "55 EUR, tax included"

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        cut = texts.str.replace(self.cut, NEIGHBOURS)
        is_label = cut.str.contains(r"\p{L}")
        if self.may_be_amount:
            is_label &= texts.str.contains(rf"[\p{{Terminal_Punctuation}}…{CLOSER}]$")
        if not self.is_shared:
            is_label &= ~_have_counterparts(texts.str.extract(self.shape, 0), texts, others)
        return cut.zip_with(is_label, texts)


def as_numbering(edge: Edge) -> Habit | None:
    """The habit, if the edge's numbers vary and are no part of the sentences."""
    if not edge.numbers or len(set(edge.labels)) < 3 or _PART_OF_SENTENCE.search(edge.signs):
        return None
    if edge.at_end and not (edge.follows_sentence or (_SETS_OFF.match(edge.inner) and is_sign(edge.inner))):
        return None
    if edge.at_end and _RAISED.search(edge.labels[0]):  # a footnote's number, which may stand anywhere
        return None
    if len(edge.words) > _MOST_WORDS:
        return None
    if len(set(edge.rests)) < len(edge.rests) / 2:  # the number is all that tells the rows apart
        return None
    shape, steps = f"{edge.shape}$" if edge.at_end else f"^{edge.shape}", _counting(edge)
    if pattern(COMMA).match(edge.inner) and steps < 0.5 and edge.prevalence < MOST:
        return None
    if CODE in edge.tokens and not edge.at_end and not edge.precedes_sentence:  # a product's name, perhaps
        return None
    texts, others = pl.Series([edge.side.texts[row] for row in edge.rows]), pl.Series(edge.others)
    matched = _have_counterparts(pl.Series(edge.labels), texts, others)
    is_shared = not edge.side.is_paired or share(matched) > 1 - MOST
    if not (_is_label_by_form(edge, steps) if is_shared else _stands_apart(edge, steps)):
        return None
    may_be_amount = is_shared and edge.tokens == (NUMBER,) and not edge.at_end and max(steps, edge.prevalence) < 0.5
    cut = edge.cut(_neighbour(edge, steps))
    return Numbering("numbering", edge.describe(), shape, cut, is_shared, may_be_amount)


def _stands_apart(edge: Edge, steps: float) -> bool:
    """For numbers that the other side lacks. It may have spelled them out."""
    if edge.at_end or (steps >= 0.5 and not edge.words):
        return True
    if edge.words:
        return (
            edge.precedes_sentence
            and edge.leaves_usual_starts
            and (bool(edge.signs) or max(edge.prevalence, steps) >= 0.5)
        )
    return (edge.precedes_sentence and (is_sign(edge.inner) or edge.leaves_usual_starts)) or edge.prevalence >= MOST


def _is_label_by_form(edge: Edge, steps: float) -> bool:
    """For numbers that the other side has too, or where there is no other side."""
    if (_PLACEHOLDER.search(edge.signs) and steps < 0.5) or (edge.side.is_paired and not _other_is_numbered(edge)):
        return False
    is_whole = edge.follows_sentence if edge.at_end else edge.precedes_sentence and edge.leaves_usual_starts
    if edge.words:
        is_reference = edge.numbers > 1 and (":" in edge.signs or steps >= 0.5)
        return (edge.prevalence >= 0.5 or is_reference) and bool(edge.signs) and is_whole
    if share(_last_number(label) in _YEARS for label in edge.labels) >= MOST:
        return steps >= MOST and len(edge.rows) >= _LONG_RUN
    if steps >= 0.5:
        return True
    goes_on = not edge.at_end and not edge.signs and edge.capitals is not None and edge.capitals < 1 - MOST
    if edge.prevalence >= NEARLY_ALL and median(map(len, edge.rests)) >= _SENTENCE_LENGTH and not goes_on:
        return True
    is_plain = edge.numbers == 1 or bool(_SETS_OFF.match(edge.labels[0]))  # no date, time or score
    return is_whole and is_plain and (bool(edge.signs) or edge.capitals is not None)


def _other_is_numbered(edge: Edge) -> bool:
    at_edge = pattern(r"\p{N}\W*$" if edge.at_end else r"^\W*(?:\w+\W*)?\p{N}")
    return share(map(at_edge.search, edge.others)) >= MOST


def _counting(edge: Edge) -> float:
    """How often the number goes up by one, or in step with the lines."""
    numbered = zip(map(_last_number, edge.labels), (edge.side.lines[row] for row in edge.rows), strict=True)
    return share(number - before in (1, line - earlier) for (before, earlier), (number, line) in pairwise(numbered))


def _last_number(label: str) -> int:
    return int(numbers[-1][-18:]) if (numbers := _DIGITS.findall(label)) else 0


def _neighbour(edge: Edge, steps: float) -> str:
    """What the sentence's nearest character must be. A bare number is believed only where it is out of place."""
    is_everywhere = edge.prevalence >= NEARLY_ALL and (edge.at_end or steps >= NEARLY_ALL)
    if edge.inner != NUMBER or edge.signs or is_everywhere:
        return r"\S"
    if edge.at_end:
        return f"[{STOP}{CLOSER}]"
    lower_case = r"\p{Ll}" if (edge.capitals or 0) >= MOST else ""
    return rf"[^\s\p{{Terminal_Punctuation}}%{lower_case}]"


def _have_counterparts(labels: pl.Series, texts: pl.Series, others: pl.Series) -> pl.Series:
    """Whether the other side has each label's last number, as often as its own side has."""

    def numbers(column: pl.Series) -> pl.Expr:
        digits = change_where(column, r"[\p{N}--0-9]", lambda rows: rows.str.replace_many(_ascii_digits()))
        return pl.lit(digits).str.extract_all(r"[1-9][0-9]*|\b0\b")

    rows = (labels.is_not_null() & others.str.contains(r"\p{N}")).arg_true()
    number = pl.format("<{}>", numbers(labels.gather(rows)).list.last())
    listed = (pl.format("<{}>", numbers(column.gather(rows)).list.join("><")) for column in (texts, others))
    own, other = (each.str.count_matches(number, literal=True) for each in listed)
    found = pl.select((other >= own).fill_null(False)).to_series()
    return pl.repeat(False, len(texts), eager=True).scatter(rows, found)


@cache
def _ascii_digits() -> dict[str, str]:
    numerals = pattern(r"[\p{N}--0-9]").findall("".join(map(chr, range(min(sys.maxunicode, 0x1FFFF)))))
    return {numeral: f"{unicodedata.numeric(numeral, 0):.0f}" for numeral in numerals}
