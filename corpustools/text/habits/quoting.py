"""Quotes that a program put round whole texts, as CSV does, which also doubles the quotes within."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from corpustools.text.habits.habit import LEAST_ROWS, MOST, NEARLY_ALL, QUOTE, Habit, Side, Substitution, pattern, share

_OPENING = pattern(r"""[\[({]?["'“‘«]|b["']|[\[{]""")
_MIRROR = str.maketrans("[({“‘«", "])}”’»")
_SPEECH = rf"^(?:{QUOTE}|[\p{{Pd}}\p{{Ps}}])|{QUOTE}\W?$"
_SPEECH_IN_OTHER_MARKS = rf'^[{QUOTE}\p{{Pd}}--"]'
_MARKS_SPEECH = pattern(rf"{_SPEECH}|[{QUOTE}--['’]]")
_FREQUENT = 0.1
_ESCAPED = r"""\\+(["'])"""
_CSV_CELL = r'^"(?:[^"]|"")+"$'
_IS_CSV_CELL, _DOUBLED = pattern(_CSV_CELL), pattern(r'[^"]""|""[^"]')


@dataclass(frozen=True)
class Wrapping(Habit):
    whole: str  # a pattern for a wrapped text
    widths: tuple[int, int]  # of the marks at the start and at the end
    speech: str | None  # a pattern for another side that is quoted too, which shows the marks to be the author's

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        is_wrapped = texts.str.contains(self.whole)
        if self.speech:
            is_wrapped &= texts.str.contains('""', literal=True) | ~others.str.contains(self.speech)
        inside = texts.str.slice(self.widths[0]).str.head(-self.widths[1]).str.replace_all('""', '"', literal=True)
        return inside.zip_with(is_wrapped, texts)


def find_quoting(side: Side) -> Iterator[Habit]:
    openings = Counter(found[0] for text in side.texts if (found := _OPENING.match(text)))
    for opening, count in sorted(openings.items()):
        if count >= LEAST_ROWS and (habit := _csv_quotes(side) if opening == '"' else _wrapping(side, opening)):
            yield habit
            return
    doubled = [side.texts[row] for row in side.rows_with('""')]
    # An empty string in code, as in name = "", touches no word.
    if sum(bool(pattern(r'""\w|[\w.,!?]""').search(text)) for text in doubled) >= side.least:
        yield Substitution("quoting", 'quotes that are doubled: ""', (('""', '"'),), '""')
    escaped = sum(bool(pattern(_ESCAPED).search(side.texts[row])) for row in side.rows_with("\\"))
    if escaped >= max(side.least / 3, LEAST_ROWS, MOST * len(side.rows_with("\\"))):
        yield Substitution("quoting", "a backslash before quotes", ((_ESCAPED, "${1}"),), _ESCAPED)


def _csv_quotes(side: Side) -> Habit | None:
    quoted, commas = side.rows_with('"'), set(side.rows_with(","))
    cells = {row for row in quoted if _IS_CSV_CELL.match(side.texts[row])}
    doubled = {row for row in cells if _DOUBLED.search(side.texts[row][1:-1])}
    if len(cells) < side.least and len(doubled) < LEAST_ROWS:
        return None
    # CSV wraps all cells, or else those with a comma or a quote. It leaves no quote outside a wrapped cell.
    has_no_others = len(cells) >= NEARLY_ALL * len(quoted)
    is_proven = (
        len(doubled) >= LEAST_ROWS
        or len(cells) >= NEARLY_ALL * len(side.texts)
        or (len(commas) >= LEAST_ROWS and share(row in cells for row in commas) >= NEARLY_ALL)
        or (has_no_others and share(row in commas for row in cells) >= NEARLY_ALL)
    )
    if not is_proven and not _are_unmatched(side, sorted(cells)):
        return None
    is_shared = share(_IS_CSV_CELL.match(side.others[row]) for row in doubled) >= 0.5
    speech = None if is_proven and has_no_others else _SPEECH_IN_OTHER_MARKS if is_shared else _SPEECH
    return Wrapping("quoting", '"…" round the text, as in CSV', _CSV_CELL, (1, 1), speech)


def _wrapping(side: Side, opening: str) -> Habit | None:
    """A b before the quote is how Python prints bytes."""
    closing = opening.removeprefix("b")[::-1].translate(_MIRROR)
    rows = [row for row, text in enumerate(side.texts) if text.startswith(opening) and text.endswith(closing)]
    is_thorough = len(rows) >= NEARLY_ALL * len(side.texts)
    if len(rows) < side.least or not (is_thorough or _are_unmatched(side, rows)):
        return None
    speech = None if is_thorough or len(opening) > 1 else _SPEECH
    whole = f"^{pl.escape_regex(opening)}.+{pl.escape_regex(closing)}$"
    return Wrapping("quoting", f"{opening}…{closing} round the text", whole, (len(opening), len(closing)), speech)


def _are_unmatched(side: Side, rows: list[int]) -> bool:
    """Whether the other side lacks the marks. A few such rows among many real quotations are a translator's choice."""
    is_frequent = len(rows) >= min(_FREQUENT * len(side.texts), MOST * len(side.rows_with(side.texts[rows[0]][0])))
    return side.is_paired and is_frequent and share(not _MARKS_SPEECH.search(side.others[row]) for row in rows) >= MOST
