"""The rows that the report shows. They are ranked by hash, so the choice does not depend on the shards."""

from collections import defaultdict
from typing import Any

import polars as pl

from corpustools.ledger import KEPT, LEDGER, SIDES

Row = dict[str, Any]
Examples = dict[tuple[str, str], list[Row]]  # by topic: ("reason", "too_long"), ("repair", "tags"), ...

PER_TOPIC = 5
_EASY_TO_READ = 300  # characters
_LONGEST = 2000
_ORIGINALS = [f"{side}_original" for side in SIDES]


def choose_examples(rows: pl.DataFrame) -> Examples:
    """The best-ranked rows of a shard for each reason, repair and dialect, and on either side of the cut-off."""
    size = pl.sum_horizontal(pl.col(_ORIGINALS).str.len_bytes()).cast(pl.UInt64)
    is_long = pl.max_horizontal(f"_{side}_length" for side in SIDES if f"_{side}_length" in rows) > _EASY_TO_READ
    # Copies of a row share its rank, and so are shown once. Long rows come last.
    by_hash = (pl.col("_pair_key").fill_null(0) + size * 0x9E3779B1) % 2**32 + is_long.fill_null(False) * pl.lit(2**32)
    by_score = pl.col("adequacy") * 2**32
    below_cutoff = pl.col("reason").is_in(["not_translation", "partial_translation"])
    ranked = rows.lazy().with_row_index("_row").with_columns(pl.col("reason").cast(pl.String), _rank=by_hash)

    def topic(kind: str, name: pl.Expr, where: pl.Expr, rank: pl.Expr = pl.col("_rank")) -> pl.LazyFrame:  # noqa: B008
        return ranked.filter(where).select("_row", kind=pl.lit(kind), name=name, rank=rank.cast(pl.Int64)).drop_nulls()

    topics = pl.concat(
        [
            topic("reason", pl.col("reason"), ~KEPT),
            topic("repair", pl.col("repairs"), pl.col("repairs").list.len() > 0).explode("name"),
            topic("dialect", pl.col("dialect").cast(pl.String), KEPT & pl.col("dialect").is_not_null()),
            topic("cutoff", pl.lit("above"), KEPT & pl.col("review").is_null(), by_score).bottom_k(
                PER_TOPIC, by=["rank", "_row"]
            ),
            topic("cutoff", pl.lit("below"), below_cutoff, -by_score),
        ]
    )
    chosen = (
        topics.sort("rank", "_row")
        .filter((pl.col("kind") == "cutoff") | pl.struct("kind", "name", "rank").is_first_distinct())
        .group_by("kind", "name", maintain_order=True)
        .head(PER_TOPIC)
        .collect()
    )
    shown = rows.select(LEDGER.names())[chosen["_row"]].with_columns(pl.col(*SIDES, *_ORIGINALS).str.head(_LONGEST))
    examples: Examples = defaultdict(list)
    for (kind, name, rank), row in zip(chosen.select("kind", "name", "rank").rows(), shown.to_dicts(), strict=True):
        examples[kind, name].append(row | {"rank": (rank, row["id"] if kind == "cutoff" else 0)})
    return examples


def add_examples(examples: Examples, more: Examples) -> None:
    """Keep, for each topic, the best-ranked rows of both."""
    for topic, rows in more.items():
        latest_first = sorted([*examples.get(topic, []), *rows], key=lambda row: -row["id"])
        by_rank = {row["rank"]: row for row in latest_first}
        examples[topic] = [by_rank[rank] for rank in sorted(by_rank)[:PER_TOPIC]]
