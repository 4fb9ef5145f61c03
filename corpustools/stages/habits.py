"""Undoing what recurs in an input: by the user's own rewrites, and by the habits that are learned from it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import polars as pl

from corpustools.core.ledger import ALL_HABITS, FOUND_HABITS, KEPT, REWRITE, SIDES
from corpustools.stages.stage import Batch, RowStage, Scores
from corpustools.text.habits import SideHabits, learn_habits, undo
from corpustools.text.habits.rewrite import parse_rewrites
from corpustools.text.rows import turn_swapped, with_repair

_STUDIED_ROWS = 2000  # of an input
_WRITES = (*SIDES, "repairs", FOUND_HABITS)

_Inputs = Mapping[SideHabits, list[str]]  # the origins that have each set of habits


@dataclass
class Rewrites(RowStage):
    rewrites: tuple[dict[str, str], ...]
    skip: tuple[str, ...]

    writes = _WRITES

    @property
    def is_on(self) -> bool:
        return bool(self.rewrites) and REWRITE not in self.skip

    def measure(self, batch: Batch) -> Scores:
        by_side = [(side, it) for it in parse_rewrites(self.rewrites) for side in it.sides_in(batch.pair)]
        inputs: defaultdict[SideHabits, list[str]] = defaultdict(list)
        for origin in batch.rows["origin"].unique():
            inputs[tuple((side, it) for side, it in by_side if it.is_for(origin))].append(origin)
        return _undo_by_input(inputs, batch.rows).select(_WRITES).to_dict()


@dataclass
class Habits(RowStage):
    skip: tuple[str, ...]

    writes = _WRITES

    def __post_init__(self) -> None:
        self.inputs: _Inputs = {}

    @property
    def is_on(self) -> bool:
        return ALL_HABITS not in self.skip

    def fit(self, sample: Batch) -> Self:
        languages = {side: language.code for side, language in sample.pair.languages.items()}
        rows = sample.rows.filter(KEPT, pl.col("_rank") <= _STUDIED_ROWS)
        inputs = defaultdict(list)
        for (origin,), own in rows.select("origin", "line", *SIDES).group_by("origin", maintain_order=True):
            if habits := learn_habits(own, languages, self.skip):
                inputs[habits].append(str(origin))
        self.inputs = dict(inputs)
        return self

    def measure(self, batch: Batch) -> Scores:
        """A habit belongs to a column of the file, whichever language stands in it."""
        if not self.inputs:
            return {}
        return turn_swapped(_undo_by_input(self.inputs, turn_swapped(batch.rows))).select(_WRITES).to_dict()


def _undo_by_input(inputs: _Inputs, rows: pl.DataFrame) -> pl.DataFrame:
    found = FOUND_HABITS if FOUND_HABITS in rows else pl.lit("").alias(FOUND_HABITS)
    rows = rows.select("id", "origin", *SIDES, "repairs", found)
    parts = [rows.filter(~pl.col("origin").is_in([origin for origins in inputs.values() for origin in origins]))]
    for habits, origins in inputs.items():
        if (own := rows.filter(pl.col("origin").is_in(origins))).height:
            parts.append(_undo_all(habits, own))
    return pl.concat(parts).sort("id")


def _undo_all(habits: SideHabits, rows: pl.DataFrame) -> pl.DataFrame:
    for side, habit in habits:
        texts = undo(habit, rows, side)
        changed = (texts != rows[side]).fill_null(False)
        found = pl.when(changed).then(pl.lit(f"{side}\t{habit.name}\t{habit.found}\n")).otherwise(pl.lit(""))
        rows = rows.with_columns(texts, with_repair(habit.name, changed), pl.col(FOUND_HABITS) + found)
    return rows
