"""Synthetic negatives: bad pairs made from the corpus's own sentences, which show calibration what noise looks like."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpustools.models.adequacy.faults import Fault
from corpustools.text.scan import UNSPACED

# The kinds of damage, and the fault that each is an example of.
FAULTS = {
    "unrelated": Fault.UNRELATED,
    "lookalike": Fault.UNRELATED,  # matched in length and final punctuation, as an aligner would match it
    "source_cut": Fault.PARTIAL,
    "target_cut": Fault.PARTIAL,
    "source_extra": Fault.PARTIAL,
    "target_extra": Fault.PARTIAL,
}

_PASSAGE = 128  # rows among which a lookalike is sought, so that it often shares the topic too
_NEAR = 3  # rows
_LEAST_CUT = 8  # characters; anything shorter has no part to lose
_LENGTH_RATIO = (pl.col("target").str.len_chars() + 10) / (pl.col("source").str.len_chars() + 10)


def make_negatives(pairs: pl.DataFrame, unrelated: int, lookalike: int, partial: int) -> pl.DataFrame:
    """At most the given number of each `kind`, from pairs in file order. `parent` is the row each was made from.

    Sentences are combined only within a `fold`, so that the model that scores them has seen neither. `is_near` marks a
    source with the target of one of the next few rows.
    """
    random = np.random.default_rng(0)
    pairs = pairs.select("source", "target", "fold").with_row_index("parent")
    pairs = pairs.with_columns(order=random.permutation(pairs.height), share=random.uniform(0.3, 0.7, pairs.height))
    following = {side: pl.col(side).shift(-1).over("fold") for side in ("source", "target")}
    gap = pl.col("parent").shift(-1).over("fold") - pl.col("parent")
    is_near = (gap <= _NEAR) & (following["source"] != pl.col("source"))
    pairs = pairs.with_columns(near=pl.when(is_near).then(following["target"]))
    shuffled = pl.col("target").shift(-1).over("fold", order_by="order")
    damage = [
        ("unrelated", "target", following["target"], unrelated // 2),
        ("unrelated", "target", shuffled, unrelated // 2),
        ("lookalike", "target", lookalike_targets(["fold", pl.col("parent") // _PASSAGE]), lookalike),
        *((f"{side}_cut", side, _cut(pl.col(side)), partial) for side in following),
        *((f"{side}_extra", side, _extended(pl.col(side), extra), partial) for side, extra in following.items()),
    ]
    # The length check has removed the real noise that lengths alone give away, so such negatives would mislead.
    least, most = pairs.select(least=_LENGTH_RATIO.min(), most=_LENGTH_RATIO.max()).row(0)
    usual = pairs.select(_LENGTH_RATIO.median()).item()
    as_real = min(least, usual / 1.6), max(most, usual * 1.6)
    parts = (
        pairs.with_columns(damaged=text)
        .filter(pl.col("damaged") != pl.col(side))
        .with_columns(pl.col("damaged").alias(side), kind=pl.lit(kind))
        .filter(_LENGTH_RATIO.is_between(*as_real))
        .sort("order")
        .head(most)
        for kind, side, text, most in damage
    )
    return pl.concat(parts).select(
        "source", "target", "fold", "parent", "kind", is_near=pl.col("target") == pl.col("near")
    )


def lookalike_targets(groups: Sequence[str | pl.Expr] = ()) -> pl.Expr:
    """For each row, the other target in its group that is nearest in length and ends in the same mark, or in none."""
    text = pl.col("target")
    size, alike = text.str.len_chars(), [*groups, text.str.tail(1).str.replace(r"\w", "")]
    longer, shorter = (text.shift(step).over(alike, order_by=[size, text]) for step in (-1, 1))
    is_nearer = longer.str.len_chars() - size < size - shorter.str.len_chars()
    return pl.when(is_nearer).then(longer).otherwise(shorter.fill_null(longer))


def _cut(text: pl.Expr) -> pl.Expr:
    """The first part, without a word left in half."""
    head = text.str.head((text.str.len_chars() * pl.col("share")).cast(pl.Int64))
    whole_words = head.str.replace(rf"\s+[\S--{UNSPACED}]*$", "")
    return pl.when(whole_words.str.len_chars() >= _LEAST_CUT).then(whole_words)


def _extended(text: pl.Expr, extra: pl.Expr) -> pl.Expr:
    """With another sentence before or after, unless that is too short to matter or drowns the text."""
    joined = pl.when(pl.col("order") % 2 == 0).then(text + " " + extra).otherwise(extra + " " + text)
    return pl.when((extra.str.len_chars() / text.str.len_chars()).is_between(0.5, 2)).then(joined)
