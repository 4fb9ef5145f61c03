"""Habits: what recurs in one side of one file and has no counterpart in meaning. They are learned from the file."""

from collections.abc import Callable, Collection, Iterator, Mapping

import polars as pl

from corpustools.text.habits.boilerplate import as_boilerplate
from corpustools.text.habits.characters import find_wrong_characters
from corpustools.text.habits.edges import recurring_edges
from corpustools.text.habits.habit import LEAST_ROWS, Habit, Side
from corpustools.text.habits.markers import find_markers
from corpustools.text.habits.numbering import as_numbering
from corpustools.text.habits.quoting import find_quoting
from corpustools.text.habits.tokenization import find_tokenization
from corpustools.text.repair.characters import tidy_spaces

SideHabits = tuple[tuple[str, Habit], ...]  # each with its side, in the order in which they are undone

_MOST_ROUNDS = 6  # one habit may hide another, as quotes do a number
_OTHER = {"source": "target", "target": "source"}


def learn_habits(rows: pl.DataFrame, languages: Mapping[str, str], skip: Collection[str] = ()) -> SideHabits:
    """The habits of one input, from some of its rows: their `line`, and each side that `languages` has a code for."""
    learned: list[tuple[str, Habit]] = []
    sides = _sides(rows, languages)
    for _ in range(_MOST_ROUNDS):
        known = len(learned)
        for find in _FINDERS:
            for side in languages:
                for habit in find(sides[side]) if len(sides[side].texts) >= 2 * LEAST_ROWS else ():
                    if habit.name in skip or any(it == side and habit.found == old.found for it, old in learned):
                        continue
                    texts = undo(habit, rows, side)
                    if (texts != rows[side]).sum() >= LEAST_ROWS:
                        rows = rows.with_columns(texts)
                        learned.append((side, habit))
                        sides = _sides(rows, languages)
        if len(learned) == known:
            break
    return tuple(learned)


def undo(habit: Habit, rows: pl.DataFrame, side: str) -> pl.Series:
    """One side of the rows without a habit."""
    texts = habit.undo(rows[side], rows[_OTHER[side]].fill_null("")).alias(side)
    changed = (texts != rows[side]).arg_true()
    return rows[side].clone().scatter(changed, tidy_spaces(texts.gather(changed)))


def _find_at_edges(side: Side) -> Iterator[Habit]:
    """What lies behind a habit is studied afresh once that is gone, or "12. The" would go as a whole."""
    for at_end in (False, True):
        taken: set[int] = set()
        for edge in recurring_edges(side, at_end):
            is_new = 2 * len(taken.intersection(edge.rows)) < len(edge.rows)
            if is_new and (habit := as_numbering(edge) or as_boilerplate(edge)):
                taken.update(edge.rows)
                yield habit


_FINDERS: list[Callable[[Side], Iterator[Habit]]] = [
    find_quoting,
    find_wrong_characters,
    _find_at_edges,
    find_markers,
    find_tokenization,
]


def _sides(rows: pl.DataFrame, languages: Mapping[str, str]) -> dict[str, Side]:
    """A text counts once, however often the file repeats it."""
    sides = {}
    for side, language in languages.items():
        distinct = rows.filter(pl.col(side).is_first_distinct())
        texts, others = distinct[side].to_list(), distinct[_OTHER[side]].fill_null("").to_list()
        sides[side] = Side(texts, others, distinct["line"].to_list(), language)
    return sides
