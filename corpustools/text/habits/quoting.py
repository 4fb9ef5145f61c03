"""Quotes that a program put round whole texts, as CSV does, which also doubles the quotes within."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from corpustools.text.habits.habit import LEAST_ROWS, MOST, NEARLY_ALL, QUOTE, Habit, Side, pattern, share

_OPENING = pattern(r"""[\[({]?["'“‘«]|[\[{]""")
_MIRROR = str.maketrans("[({“‘«", "])}”’»")
_SPEECH = rf"^(?:{QUOTE}|[\p{{Pd}}\p{{Ps}}])|{QUOTE}\W?$"
_MARKS_SPEECH = pattern(rf"{_SPEECH}|[{QUOTE}--['’]]")
_CSV_CELL = r'^"(?:[^"]|"")+"$'
_IS_CSV_CELL, _DOUBLED = pattern(_CSV_CELL), pattern(r'[^"]""|""[^"]')


@dataclass(frozen=True)
class Wrapping(Habit):
    whole: str  # a pattern for a wrapped text
    width: int  # of the marks at each end
    is_thorough: bool  # if not, a text keeps its marks where the other side is quoted too

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        text = pl.lit(texts)
        is_false = text.str.contains('""', literal=True) | self.is_thorough | ~pl.lit(others).str.contains(_SPEECH)
        inside = text.str.slice(self.width).str.head(-self.width).str.replace_all('""', '"', literal=True)
        return pl.select(pl.when(text.str.contains(self.whole) & is_false).then(inside).otherwise(text)).to_series()


@dataclass(frozen=True)
class Doubling(Habit):
    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        return texts.str.replace_all('""', '"', literal=True)


def find_quoting(side: Side) -> Iterator[Habit]:
    openings = Counter(found[0] for text in side.texts if (found := _OPENING.match(text)))
    for opening, count in sorted(openings.items()):
        if count >= LEAST_ROWS and (habit := _csv_quotes(side) if opening == '"' else _wrapping(side, opening)):
            yield habit
            return
    doubled = [side.texts[row] for row in side.rows_with('""')]
    # An empty string in code, as in name = "", touches no word.
    if sum(bool(pattern(r'""\w|[\w.,!?]""').search(text)) for text in doubled) >= side.least:
        yield Doubling("quoting", 'quotes that are doubled: ""')


def _csv_quotes(side: Side) -> Habit | None:
    quoted = side.rows_with('"')
    cells = {row for row in quoted if _IS_CSV_CELL.match(side.texts[row])}
    doubled = {row for row in cells if _DOUBLED.search(side.texts[row][1:-1])}
    if len(cells) < side.least and len(doubled) < LEAST_ROWS:
        return None
    # CSV wraps every cell that has a comma, and leaves no quote outside a wrapped cell.
    commas = side.rows_with(",")
    follows_commas = len(commas) >= LEAST_ROWS and share(row in cells for row in commas) >= NEARLY_ALL
    is_proven = follows_commas or len(doubled) >= LEAST_ROWS or len(cells) >= NEARLY_ALL * len(side.texts)
    if is_proven or _are_unmatched(side, sorted(cells)):
        is_thorough = is_proven and len(cells) >= NEARLY_ALL * len(quoted)
        return Wrapping("quoting", '"…" round the text, as in CSV', _CSV_CELL, 1, is_thorough)
    return None


def _wrapping(side: Side, opening: str) -> Habit | None:
    closing = opening[::-1].translate(_MIRROR)
    rows = [row for row, text in enumerate(side.texts) if text.startswith(opening) and text.endswith(closing)]
    is_thorough = len(rows) >= NEARLY_ALL * len(side.texts)
    if len(rows) < side.least or not (is_thorough or _are_unmatched(side, rows)):
        return None
    whole = f"^{pl.escape_regex(opening)}.+{pl.escape_regex(closing)}$"
    return Wrapping("quoting", f"{opening}…{closing} round the text", whole, len(opening), is_thorough)


def _are_unmatched(side: Side, rows: list[int]) -> bool:
    return side.is_paired and share(not _MARKS_SPEECH.search(side.others[row]) for row in rows) >= MOST
