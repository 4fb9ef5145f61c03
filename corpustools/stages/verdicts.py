"""Reviewers' verdicts and corrections. They find their rows by content, never by line."""

from dataclasses import dataclass

import polars as pl

from corpustools.core.ledger import APPROVED, ORIGINALS, SIDES
from corpustools.languages.pair import LanguagePair
from corpustools.stages.stage import Batch, Decisions, Group, Limits, Reason, RowStage, Scores
from corpustools.text.rows import keys_of

OUTCOME = ("review", "new_source", "new_target", "dialect")


@dataclass
class Verdicts(RowStage):
    verdicts: pl.DataFrame  # each reviewed pair as it was read and as it was shown, and the `OUTCOME`

    writes = (*SIDES, "review", "reason", "_reviewed_dialect", "_drafted")
    reasons = (Reason("reviewer_rejected", "A reviewer rejected the pair.", Group.TRANSLATION, can_skip=False),)

    def measure(self, batch: Batch) -> Scores:
        rows = apply_verdicts(batch.rows, self.verdicts, batch.pair).with_columns(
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
