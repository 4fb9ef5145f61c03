"""What a recipe says of a source's rows: that they are trusted, or frozen."""

from dataclasses import dataclass

import polars as pl

from corpustools.core.ledger import FROZEN, ORIGINALS, ROW_REPAIRS, SIDES, UNMATCHED
from corpustools.stages.adequacy.stage import Adequacy
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Group, Scores


@dataclass
class Trust(CorpusStage):
    """A trusted pair is not rejected for its score. The other checks hold for it too."""

    has_trusted_sources: bool

    reads, writes = ("_trusted",), ("reason",)

    @property
    def is_on(self) -> bool:
        return self.has_trusted_sources

    def measure(self, corpus: Corpus) -> Scores:
        scored = [reason.name for reason in Adequacy.reasons if reason.group == Group.TRANSLATION]
        is_spared = pl.col("_trusted") & pl.col("reason").is_in(scored)
        return {"reason": pl.when(is_spared).then(None).otherwise("reason")}


@dataclass
class Freeze(CorpusStage):
    """A frozen row is kept, and what it would have been rejected for becomes its flag."""

    has_frozen_sources: bool

    reads, writes = ("frozen", "flag", "duplicate_of"), ("reason", "flag", "duplicate_of")

    @property
    def is_on(self) -> bool:
        return self.has_frozen_sources

    def measure(self, corpus: Corpus) -> Scores:
        cleared = {name: pl.when(~FROZEN).then(name) for name in ("reason", "duplicate_of")}
        return cleared | {"flag": pl.when(FROZEN).then(pl.coalesce("flag", "reason"))}


def with_frozen_as_given(rows: pl.DataFrame) -> pl.DataFrame:
    """Judged rows, of which the frozen ones have their original text again.

    Until now they had the repaired text, so that their copies were found in any spelling. A row that was turned round,
    realigned or corrected is flagged for that, and loses the scores and the approval that the other text had.
    """
    if not rows["frozen"].any():
        return rows
    is_corrected = pl.when(pl.col("review") == "corrected").then(pl.lit("reviewer_corrected"))
    changes = (pl.when(pl.col("repairs").list.contains(name)).then(pl.lit(name)) for name in ROW_REPAIRS)
    change = pl.when(FROZEN).then(pl.coalesce(is_corrected, *changes))
    of_other_text = ("adequacy", "labse", "review", "target_line", *UNMATCHED)
    return rows.with_columns(
        *(
            pl.when(FROZEN).then(given).otherwise(side).alias(side)
            for side, given in zip(SIDES, ORIGINALS, strict=True)
        ),
        *(pl.when(change.is_null()).then(name) for name in of_other_text),
        flag=pl.coalesce(change, "flag"),
        repairs=pl.when(FROZEN).then(pl.col("repairs").list.head(0)).otherwise("repairs"),
    )
