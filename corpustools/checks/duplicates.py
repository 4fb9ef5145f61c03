"""Exact and near duplicates, found by their hashes."""

import polars as pl

from corpustools.ledger import APPROVED, KEPT
from corpustools.settings import Settings
from corpustools.shards.corpus import Corpus

_PARTITION_ROWS = 1_000_000


def reject_duplicates(corpus: Corpus, settings: Settings) -> None:
    """Keep one copy of each text, and point the others to it."""
    if not (settings.runs("duplicate") or settings.runs("near_duplicate")):
        return
    key = pl.col("_pair_key" if settings.runs("near_duplicate") else "_exact_key")
    # The copy to keep is one of a given test set, then one that a person approved or wrote, then the first.
    candidates = corpus.index.lazy().with_row_index("id", 1).filter(KEPT)
    held_out = pl.col("given_split").to_physical().fill_null(0).alias("held_out")
    columns = ["id", key.alias("key"), "_exact_key", held_out, APPROVED.alias("approved"), "_drafted"]
    count = corpus.index.height // _PARTITION_ROWS + 1
    partitions = ((candidates.filter(key % count == part).select(columns).collect(),) for part in range(count))
    for copies in corpus.executor.map(_later_copies, partitions):
        corpus.update(copies.filter(~pl.col("reason").is_in(settings.skip)))


def follow_kept_copies(corpus: Corpus) -> None:
    """Give duplicates their kept copy's scores and, where that copy was rejected later, its reason."""
    copies = corpus.index.with_row_index("id", 1).select("id", "reason", "duplicate_of").drop_nulls("duplicate_of")
    kept = corpus.index.select(pl.col("adequacy", "labse", "reason").gather(copies["duplicate_of"] - 1))
    corpus.update(
        kept.with_columns(
            id=copies["id"],
            reason=pl.col("reason").fill_null(copies["reason"]),
            duplicate_of=pl.when(KEPT).then(copies["duplicate_of"]),
        )
    )


def _later_copies(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.filter(pl.col("key").is_duplicated())
    rows = rows.sort("held_out", "approved", "_drafted", "id", descending=[True, True, False, False])
    first_of = {name: pl.col(name).first().over("key") for name in ("id", "_exact_key")}
    twin = pl.col("id").first().over("_exact_key")
    is_spared = pl.col("approved")  # what a person approved gives way only to the very same text
    return rows.select(
        "id",
        duplicate_of=pl.when(is_spared).then(twin).otherwise(first_of["id"]),
        reason=pl.when(is_spared | (pl.col("_exact_key") == first_of["_exact_key"]))
        .then(pl.lit("duplicate"))
        .otherwise(pl.lit("near_duplicate")),
    ).filter(pl.col("id") != pl.col("duplicate_of"))
