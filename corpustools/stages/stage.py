"""The interface that every check, repair and model shares.

A stage first measures, which adds score columns, and then decides, which turns scores and limits into reasons. A column
whose name starts with `_` is a working column, and never reaches the ledger.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import polars as pl
from numpy.typing import NDArray

from corpustools.languages.pair import LanguagePair
from corpustools.stages.corpus import Corpus
from corpustools.text.rows import scan_sides
from corpustools.text.scan import Scan

Column = pl.Expr | pl.Series | NDArray[Any]
Scores = Mapping[str, Column]  # by column, a value for each row
Limits = Mapping[str, float]  # by reason
Decisions = Mapping[str, pl.Expr]  # by reason, true for the rows to reject. The first that holds is the row's reason.


class Group(StrEnum):
    """The kinds of reason that the report's funnel and charts tell apart."""

    UNREADABLE = "Unreadable or empty"
    RULE = "Failed a rule"
    LANGUAGE = "Wrong language"
    REPEATS = "Repeats"
    SHIFTED = "Shifted"
    TRANSLATION = "Poor translation"
    SPLITS = "Kept out of splits"


@dataclass(frozen=True)
class Reason:
    """Why a row may be rejected."""

    name: str
    meaning: str
    group: Group = Group.RULE
    limit: float | None = None  # the default, which --limit changes
    can_skip: bool = True  # whether --skip turns it off
    yields_to_review: bool = True  # whether a reviewer's approval outranks it


@dataclass(frozen=True)
class Batch:
    """Some consecutive rows, with the columns that earlier stages gave them."""

    rows: pl.DataFrame
    pair: LanguagePair

    @cached_property
    def scans(self) -> dict[str, Scan]:
        """Each side's words and characters. The stages share them."""
        return scan_sides(self.rows, self.pair)

    def on_any_side(self, test: Callable[[str], pl.Expr | pl.Series]) -> pl.Expr:
        return pl.any_horizontal(test(side) for side in self.pair.packs)

    def with_rows(self, rows: pl.DataFrame) -> "Batch":
        """The batch for rows that have the same text, which need not be scanned again."""
        batch = Batch(rows, self.pair)
        batch.__dict__.update(self.__dict__, rows=rows)
        return batch


class Stage:
    """What the two kinds of stage declare. A built-in stage is a dataclass, whose fields are its options."""

    reads: Sequence[str] = ()
    writes: Sequence[str] = ()
    reasons: Sequence[Reason] = ()
    needs_target = False  # such a stage is left out of a monolingual run

    @property
    def is_on(self) -> bool:
        """False where the stage's options leave it nothing to do."""
        return True

    def decide(self, limits: Limits) -> Decisions:
        """An expression for each of the stage's reasons.

        A check whose score is yes or no needs none: it measures the column `_NAME` for its reason NAME.
        """
        return {reason.name: pl.col(f"_{reason.name}") for reason in self.reasons}


class RowStage(Stage):
    """Judges each row on its own, so that shards can be done in any order and on any machine."""

    def fit(self, sample: Batch) -> Self:
        """The stage after learning from a bounded sample of each input, which the column `origin` names."""
        return self

    def measure(self, batch: Batch) -> Scores:
        return {}

    def rewrite(self, records: pl.DataFrame, judged: pl.DataFrame) -> pl.DataFrame | None:
        """Those of the records that must go through the stages again, with other text."""
        return None


class CorpusStage(Stage):
    """Compares rows. The columns that it reads are in the corpus's index, and text is fetched when it is needed."""

    def measure(self, corpus: Corpus) -> Scores:
        return {}

    def rewrite(self, corpus: Corpus) -> pl.DataFrame | None:
        """The `id` and new text of any rows that must go through the stages again."""
        return None
