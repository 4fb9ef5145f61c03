"""Exact and near duplicates, found by their hashes."""

from dataclasses import dataclass

import polars as pl

from corpustools.core.ledger import APPROVED, FROZEN, KEPT, SPLITS
from corpustools.stages.corpus import Corpus
from corpustools.stages.published import closeness
from corpustools.stages.stage import CorpusStage, Decisions, Group, Limits, Reason, Scores

_PARTITION_ROWS = 1_000_000


@dataclass
class Duplicates(CorpusStage):
    """Keeps one copy of each text, and points the others to it."""

    skip: tuple[str, ...]
    published_keys: pl.Series  # of the earlier version

    reads = ("_pair_key", "_exact_key", "given_split", "frozen", "_drafted", "_diacritics")
    writes = ("duplicate_of", "_is_exact_copy")
    reasons = (
        Reason("duplicate", "Another row has the same text.", Group.REPEATS, yields_to_review=False),
        Reason(
            "near_duplicate",
            "Another row differs only in case, spacing, punctuation or spelling.",
            Group.REPEATS,
            yields_to_review=False,
        ),
    )

    def measure(self, corpus: Corpus) -> Scores:
        key = pl.col("_exact_key" if "near_duplicate" in self.skip else "_pair_key")
        index = corpus.index.with_columns(was_published=closeness(corpus, self.published_keys))
        candidates = index.lazy().with_row_index("id", 1).filter(KEPT)
        held_out = pl.col("given_split").to_physical().fill_null(0).add(len(SPLITS) * FROZEN).alias("held_out")
        columns = [
            "id",
            key.alias("key"),
            "_exact_key",
            held_out,
            APPROVED.alias("approved"),
            "_drafted",
            "was_published",
            "_diacritics",
        ]
        count = corpus.index.height // _PARTITION_ROWS + 1
        partitions = ((candidates.filter(key % count == part).select(columns).collect(),) for part in range(count))
        copies = pl.concat(corpus.executor.map(_later_copies, partitions))
        if "duplicate" in self.skip:
            copies = copies.filter(~pl.col("_is_exact_copy"))
        return {name: corpus.spread(copies["id"], copies[name]) for name in self.writes}

    def decide(self, limits: Limits) -> Decisions:
        return {"duplicate": pl.col("_is_exact_copy"), "near_duplicate": ~pl.col("_is_exact_copy")}


class FollowKeptCopies(CorpusStage):
    """Gives duplicates their kept copy's scores and, where that copy was rejected later, its reason."""

    reads = writes = ("duplicate_of", "adequacy", "labse", "reason")

    def measure(self, corpus: Corpus) -> Scores:
        ids = corpus.ids(pl.col("duplicate_of").is_not_null())
        own = corpus.index.select(self.reads)[ids - 1]
        kept = corpus.index.select(self.reads)[own["duplicate_of"] - 1].with_columns(
            reason=pl.col("reason").fill_null(own["reason"]), duplicate_of=pl.when(KEPT).then(own["duplicate_of"])
        )
        return {column.name: corpus.index[column.name].scatter(ids - 1, column) for column in kept}


def _later_copies(rows: pl.DataFrame) -> pl.DataFrame:
    """Which copy is kept is decided by the first of these preferences that tells them apart."""
    preferences = ["held_out", "approved", ~pl.col("_drafted"), "was_published", "_diacritics", -pl.col("id").cast(int)]
    rows = rows.filter(pl.col("key").is_duplicated()).sort(preferences, descending=True)
    first_of = {name: pl.col(name).first().over("key") for name in ("id", "_exact_key")}
    twin = pl.col("id").first().over("_exact_key")
    is_spared = pl.col("approved")  # what a person approved gives way only to the very same text
    return rows.select(
        "id",
        duplicate_of=pl.when(is_spared).then(twin).otherwise(first_of["id"]),
        _is_exact_copy=is_spared | (pl.col("_exact_key") == first_of["_exact_key"]),
    ).filter(pl.col("id") != pl.col("duplicate_of"))
