"""Reviewers' verdicts and corrections. They find their rows by content, never by line."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from corpustools.core.ledger import APPROVED, FOUND_HABITS, ORIGINALS, SIDES
from corpustools.languages.pair import LanguagePair
from corpustools.stages.former_text import with_former_text
from corpustools.stages.stage import Batch, Decisions, Group, Limits, Reason, RowStage, Scores
from corpustools.text.edits import merge_edits
from corpustools.text.rows import keys_of

OUTCOME = ("review", "new_source", "new_target", "dialect")


@dataclass
class Verdicts(RowStage):
    verdicts: pl.DataFrame  # each reviewed pair as it was read and as it was shown, and the `OUTCOME`
    skip: tuple[str, ...]

    writes = (*SIDES, "review", "reason", "_reviewed_dialect", "_drafted")
    reasons = (Reason("reviewer_rejected", "A reviewer rejected the pair.", Group.TRANSLATION, can_skip=False),)

    def measure(self, batch: Batch) -> Scores:
        verdicts = self.verdicts
        if verdicts.height and FOUND_HABITS in batch.rows:
            verdicts = _for_changed_rows(verdicts, batch.rows.filter(pl.col(FOUND_HABITS) != ""), batch.pair, self.skip)
        rows = apply_verdicts(batch.rows, verdicts, batch.pair).with_columns(
            reason=pl.when(~APPROVED).then("reason"),  # a record that a reviewer mended is no longer malformed
            _drafted=pl.col("drafted_by").fill_null("") != "",
        )
        return rows.select(self.writes).to_dict()

    def decide(self, limits: Limits) -> Decisions:
        return {"reviewer_rejected": pl.col("review") == "rejected"}


def apply_verdicts(rows: pl.DataFrame, verdicts: pl.DataFrame, pair: LanguagePair) -> pl.DataFrame:
    """Set `review` and `_reviewed_dialect` on repaired rows, and put in the text that reviewers wrote."""
    if verdicts.is_empty() or rows.is_empty():
        return rows.with_columns(review=pl.lit(None, pl.String), _reviewed_dialect=pl.lit(None, pl.String))
    found = _outcomes(rows, verdicts, pair)
    return rows.with_columns(
        source=pl.coalesce(found["new_source"], "source"),
        target=pl.when(pl.col("target").is_not_null()).then(pl.coalesce(found["new_target"], "target")),
        review=found["review"],
        _reviewed_dialect=found["dialect"],
    )


def _for_changed_rows(
    verdicts: pl.DataFrame, rows: pl.DataFrame, pair: LanguagePair, skip: Collection[str]
) -> pl.DataFrame:
    """The verdicts, and those given before some rows lost their habits as if they had been given since."""
    former = with_former_text(rows, pair, skip).select(pl.col(*ORIGINALS, *SIDES).fill_null(""))
    numbered = verdicts.with_row_index("_verdict")
    texts = former.with_columns(**{f"_{side}": rows[side].fill_null("") for side in SIDES})
    found = [
        numbered.join(texts.select(*on, "_source", "_target"), on=on, maintain_order="left_right")
        for on in (ORIGINALS, SIDES)
    ]
    updated = pl.concat(found).unique("_verdict", keep="first", maintain_order=True)
    for side in SIDES:
        versions = updated.select(side, f"_{side}", f"new_{side}").iter_rows()
        merged = [typed and merge_edits(shown, now, typed) for shown, now, typed in versions]
        updated = updated.with_columns(pl.Series(f"new_{side}", merged, pl.String), pl.col(f"_{side}").alias(side))
    as_given = numbered.join(updated, on="_verdict", how="anti")
    return pl.concat([updated.select(numbered.columns), as_given]).sort("_verdict").drop("_verdict")


def _outcomes(rows: pl.DataFrame, verdicts: pl.DataFrame, pair: LanguagePair) -> pl.DataFrame:
    """Each row's outcome, from the closest verdict that fits it."""
    as_corrected = verdicts.drop_nulls("new_source").with_columns(source="new_source", target="new_target")
    # A near copy was held back only as a duplicate, and must not take the place of a pair that was found wrong.
    faulted = verdicts.filter(pl.col("review") != "accepted", (pl.col("target") != "") | (pair.target is None))

    texts = rows.select(pl.col(*ORIGINALS, *SIDES).fill_null(""))
    closest_first = [
        _look_up(texts, verdicts, *ORIGINALS),
        _look_up(texts, pl.concat([verdicts, as_corrected]), *SIDES),
    ]
    if not faulted.is_empty():
        keyed = (each.hstack(keys_of(each, pair)) for each in (texts, faulted))
        closest_first.append(_look_up(next(keyed), next(keyed), "_pair_key"))
    outcomes = [pl.when(found["review"].is_not_null()).then(found.to_struct()) for found in closest_first]
    return pl.select(outcome=pl.coalesce(outcomes)).unnest("outcome")


def _look_up(texts: pl.DataFrame, verdicts: pl.DataFrame, *on: str) -> pl.DataFrame:
    known = verdicts.select(*on, *OUTCOME).unique(on, keep="first")
    return texts.select(on).join(known, on=on, how="left", maintain_order="left").select(OUTCOME)
