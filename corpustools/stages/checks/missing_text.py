"""Rows that have nothing to judge."""

import polars as pl

from corpustools.core.ledger import NO_PARTNER
from corpustools.stages.stage import Batch, Group, Reason, RowStage, Scores


def _no_text(name: str, meaning: str, group: Group = Group.UNREADABLE) -> Reason:
    return Reason(name, meaning, group, can_skip=False, yields_to_review=False)


# A record arrives with these: from its reader, or the last one when `Realign` has rewritten it.
RECORD_REASONS = (
    _no_text("malformed", "The record could not be read as a pair: a column is missing, or its syntax is broken."),
    _no_text("bad_encoding", "The record holds bytes that are not text in the file's encoding."),
    Reason("header", "The row is a title or names the columns, or may well do so.", Group.UNREADABLE),
    Reason("hidden_row", "The row is hidden in its spreadsheet.", Group.UNREADABLE),
    Reason("unfinished", "The file marks the translation as fuzzy, obsolete or not yet made.", Group.UNREADABLE),
    _no_text(NO_PARTNER, "`align` found no translation of this line. It was never a pair, so it is not noise."),
    _no_text(
        "unpaired",
        "Realigning a shifted stretch left this line without a partner, or joined it to a neighbour.",
        Group.SHIFTED,
    ),
)


class MissingText(RowStage):
    reasons = (
        _no_text("empty", "A side has no text."),
        _no_text("markup_only", "A side holds only tags, emoji or control characters."),
    )

    def measure(self, batch: Batch) -> Scores:
        def was_blank(side: str) -> pl.Expr:
            return (pl.col(side) == "") & (pl.col(f"{side}_original").fill_null("").str.strip_chars() == "")

        return {
            "_markup_only": batch.on_any_side(lambda side: pl.col(side) == ""),
            "_empty": batch.on_any_side(was_blank),
        }
