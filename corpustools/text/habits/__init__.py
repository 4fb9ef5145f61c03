"""Habits: what recurs in one side of one file and has no counterpart in meaning. They are learned from the file."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import product

import polars as pl

from corpustools.text.habits.asides import find_asides
from corpustools.text.habits.boilerplate import as_boilerplate
from corpustools.text.habits.characters import find_wrong_characters
from corpustools.text.habits.edges import recurring_edges
from corpustools.text.habits.habit import LEAST_ROWS, Habit, Side
from corpustools.text.habits.line_breaks import find_line_breaks
from corpustools.text.habits.markers import find_markers
from corpustools.text.habits.numbering import as_numbering
from corpustools.text.habits.quoting import find_quoting
from corpustools.text.habits.tokenization import find_tokenization
from corpustools.text.repair.characters import tidy_spaces

SideHabits = tuple[tuple[str, Habit], ...]  # each with its side, in the order in which they are undone

_MOST_ROUNDS = 6  # one habit may hide another, as quotes do a number
_LONGEST = 2000  # characters of a text that is studied
_LABELS = ("numbering", "boilerplate", "markers")
_OTHER = {"source": "target", "target": "source"}


def learn_habits(rows: pl.DataFrame, languages: Mapping[str, str], skip: Collection[str] = ()) -> SideHabits:
    """The habits of one input, from some of its rows: their `line`, and each side that `languages` has a code for."""
    study = _Study(rows.filter(pl.col(side).str.len_chars().is_between(1, _LONGEST) for side in languages), languages)
    for _ in range(_MOST_ROUNDS):
        known = len(study.changed)
        for find, side in product(_FINDERS, languages):
            for habit in find(study.sides[side]) if len(study.sides[side].texts) >= 2 * LEAST_ROWS else ():
                if habit.name not in skip:
                    study.try_out(side, habit)
        if len(study.changed) == known:
            break
    # A label of both sides may be just too rare on one to be found there.
    for (side, habit), changed in list(study.changed.items()) if len(languages) > 1 else ():
        if habit.name in _LABELS:
            other = _OTHER[side]
            if (undo(habit, study.rows, other) != study.rows[other]).filter(changed).sum() > changed.sum() / 2:
                study.try_out(other, habit)
    return tuple((side, habit) for side, habit in study.changed if not study.parts_the_sides(side, habit))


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
    find_line_breaks,
    find_wrong_characters,
    find_asides,
    _find_at_edges,
    find_markers,
    find_tokenization,
]


def _outer_words(texts: pl.Series) -> pl.DataFrame:
    return pl.DataFrame({"first": texts.str.extract(r"(\w+)"), "last": texts.str.extract(r"(\w+)\W*$")})


class _Study:
    """The sample as the habits found so far leave it."""

    def __init__(self, rows: pl.DataFrame, languages: Mapping[str, str]) -> None:
        self.rows, self._languages = rows, languages
        self.sides = {side: self._side(side) for side in languages}
        self.changed: dict[tuple[str, Habit], pl.Series] = {}  # by side and habit, which rows
        self._lost: dict[tuple[str, Habit], pl.DataFrame] = {}  # and the first and last words that they lost

    def try_out(self, side: str, habit: Habit) -> None:
        """A habit is undone once only, so that a sentence keeps the number that it has after its row's number."""
        if any(it == side and habit.found == known.found for it, known in self.changed):
            return
        texts = undo(habit, self.rows, side)
        if (changed := texts != self.rows[side]).sum() >= LEAST_ROWS:
            before, after = _outer_words(self.rows[side]), _outer_words(texts)
            self._lost[side, habit] = before.select(pl.when(it != after[it.name]).then(it) for it in before)
            self.changed[side, habit], self.rows = changed, self.rows.with_columns(texts)
            self.sides = {side: self._side(side) for side in self._languages}

    def parts_the_sides(self, side: str, habit: Habit) -> bool:
        """Whether a habit is a label that the other side has kept, so that the two would no longer say the same."""
        if habit.name not in _LABELS:
            return False
        is_kept = (self._lost[side, habit] == _outer_words(self.rows[_OTHER[side]])).sum()
        return bool(max(is_kept.row(0)) > self.changed[side, habit].sum() / 2)

    def _side(self, side: str) -> Side:
        """A text counts once, however often the file repeats it."""
        distinct = self.rows.filter(pl.col(side).is_first_distinct(), *(pl.col(it) != "" for it in self._languages))
        texts, others = distinct[side].to_list(), distinct[_OTHER[side]].fill_null("").to_list()
        return Side(texts, others, distinct["line"].to_list(), self._languages[side])
