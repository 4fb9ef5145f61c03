"""Learning each input's habits, and undoing them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import polars as pl

from corpustools.core.ledger import ALL_HABITS, FOUND_HABITS, KEPT, SIDES, SWAP
from corpustools.stages.stage import Batch, RowStage, Scores
from corpustools.text.habits import SideHabits, learn_habits, undo
from corpustools.text.rows import with_repair

_STUDIED_ROWS = 2000  # of an input


@dataclass
class Habits(RowStage):
    skip: tuple[str, ...]

    writes = (*SIDES, "repairs", FOUND_HABITS)

    def __post_init__(self) -> None:
        self.inputs: dict[SideHabits, list[str]] = {}  # the origins that have each set of habits

    @property
    def is_on(self) -> bool:
        return ALL_HABITS not in self.skip

    def fit(self, sample: Batch) -> Self:
        languages = {side: language.code for side, language in sample.pair.languages.items()}
        rows = sample.rows.filter(KEPT, *(pl.col(side) != "" for side in languages))
        inputs = defaultdict(list)
        for (origin,), own in rows.group_by("origin", maintain_order=True):
            studied = own.sort("_rank").head(_STUDIED_ROWS).sort("id").select("line", *SIDES)
            if habits := learn_habits(studied, languages, self.skip):
                inputs[habits].append(origin)
        self.inputs = dict(inputs)
        return self

    def measure(self, batch: Batch) -> Scores:
        if not self.inputs:
            return {}
        rows = batch.rows.select("id", "origin", *SIDES, "repairs", pl.lit("").alias(FOUND_HABITS))
        parts = [rows.filter(~pl.col("origin").is_in([origin for it in self.inputs.values() for origin in it]))]
        for habits, origins in self.inputs.items():
            if (own := rows.filter(pl.col("origin").is_in(origins))).height:
                parts.append(_turned(_undo_all(habits, _turned(own))))
        return pl.concat(parts).sort("id").select(self.writes).to_dict()


def _turned(rows: pl.DataFrame) -> pl.DataFrame:
    """Exchange the sides of the rows that were turned round, since a habit belongs to a column of the file."""
    is_swapped = pl.col("repairs").list.contains(SWAP)
    return rows.with_columns(
        pl.when(is_swapped).then(other).otherwise(side).alias(side) for side, other in (SIDES, SIDES[::-1])
    )


def _undo_all(habits: SideHabits, rows: pl.DataFrame) -> pl.DataFrame:
    for side, habit in habits:
        texts = undo(habit, rows, side)
        changed = (texts != rows[side]).fill_null(False)
        found = pl.when(changed).then(pl.lit(f"{side}\t{habit.name}\t{habit.found}\n")).otherwise(pl.lit(""))
        rows = rows.with_columns(texts, with_repair(habit.name, changed), pl.col(FOUND_HABITS) + found)
    return rows
