"""The rows that the report shows. They are ranked by hash, so the choice does not depend on the shards."""

from collections import defaultdict
from typing import Any

import polars as pl

from corpustools.core.ledger import KEPT, LEDGER, ORIGINALS, SIDES
from corpustools.stages.adequacy.stage import SCORED_REASONS
from corpustools.text.contacts import CONTACTS

Example = dict[str, Any]
Examples = dict[tuple[str, str], list[Example]]  # by topic: ("reason", "too_long"), ("repair", "tags"), ...

SCORED_TOO_LOW = pl.col("reason").is_in([*SCORED_REASONS, "not_among_best"])
PER_TOPIC = 5
_EASY_TO_READ = 700  # bytes in both sides; longer rows are shown only where there are too few short ones
_LONGEST = 2000  # characters that are kept of an example's text


def choose_examples(rows: pl.DataFrame) -> Examples:
    """A shard's best-ranked rows on each topic."""
    chosen = (
        pl.concat(_topics(rows.lazy().with_row_index("_row")))
        .sort("rank", "_row")
        .unique(["kind", "name", "rank"], keep="first", maintain_order=True)
        .group_by("kind", "name", maintain_order=True)
        .head(PER_TOPIC)
        .collect()
    )
    shown = rows.select(*LEDGER, "_position")[chosen["_row"]].with_columns(
        pl.col(*SIDES, *ORIGINALS).str.head(_LONGEST)
    )
    examples: Examples = defaultdict(list)
    for (kind, name, rank), row in zip(chosen.select("kind", "name", "rank").rows(), shown.to_dicts(), strict=True):
        examples[kind, name].append(row | {"rank": rank})
    return examples


def add_examples(examples: Examples, more: Examples) -> None:
    """Keep, for each topic, the best-ranked rows of both. Of rows with one rank, the first stays."""
    for topic, rows in more.items():
        latest_first = sorted([*examples.get(topic, []), *rows], key=lambda row: -row["_position"])
        by_rank = {row["rank"]: row for row in latest_first}
        examples[topic] = [by_rank[rank] for rank in sorted(by_rank)[:PER_TOPIC]]


def _topics(rows: pl.LazyFrame) -> list[pl.LazyFrame]:
    """Each topic's candidate rows. A lower `rank` is better: it sorts by the topic's preference, and then by hash."""
    size = pl.sum_horizontal(pl.col(ORIGINALS).str.len_bytes()).cast(pl.Int64)
    # The hash is of the text alone, so copies of a row share a rank and are shown once.
    row_hash = ((pl.col("_pair_key").fill_null(0) % 2**32).cast(pl.Int64) + size * 0x9E3779B1) % 2**32

    def topic(kind: str, name: pl.Expr, where: pl.Expr, preference: pl.Expr) -> pl.LazyFrame:
        rank = preference.cast(pl.Int64) * 2**32 + row_hash
        return rows.filter(where).select("_row", kind=pl.lit(kind), name=name, rank=rank).drop_nulls()

    is_long, repairs, score = size > _EASY_TO_READ, pl.col("repairs").list.len(), pl.col("adequacy") * 10_000
    kept_by_score = KEPT & pl.col("adequacy").is_not_null() & pl.col("review").is_null()
    return [
        topic("reason", pl.col("reason"), ~KEPT, is_long),
        topic("repair", pl.col("repairs"), repairs > 0, is_long + (repairs > 1)).explode("name"),
        topic("dialect", pl.col("dialect"), KEPT & pl.col("dialect").is_not_null(), is_long),
        topic("cutoff", pl.lit("above"), kept_by_score, score),
        topic("cutoff", pl.lit("below"), SCORED_TOO_LOW, -score),
        *(topic("contact", pl.lit(kind), pl.col(f"_{kind}") > 0, is_long) for kind in CONTACTS),
    ]
