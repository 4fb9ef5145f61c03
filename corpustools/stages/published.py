"""Knowing a row that the earlier version published. These hashes are Polars' own, so they are never stored."""

import polars as pl

from corpustools.core.ledger import ORIGINALS, SIDES
from corpustools.stages.corpus import Corpus

COLUMNS = ("origin", *ORIGINALS, *SIDES)


def _hash_of(*columns: str) -> pl.Expr:
    """The columns' order has no effect, so the languages may change places."""
    return pl.reduce(lambda one, other: one + other, [pl.col(name).fill_null("").hash() for name in columns])


TEXT_KEY = _hash_of(*SIDES)


def keys_of_rows(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(record=_hash_of("origin", *ORIGINALS), text=TEXT_KEY)


def closeness(corpus: Corpus, published: pl.Series) -> pl.Series:
    """For each row, 2 or more if that record was published, and 1 if another with its text was. The keys are sorted."""
    if published.is_empty():
        return pl.zeros(corpus.index.height, pl.UInt8, eager=True)

    def is_published(keys: pl.Series) -> pl.Series:
        return (published.gather(published.search_sorted(keys).clip(0, len(published) - 1)) == keys).cast(pl.UInt8)

    parts = corpus.map("Finding published rows", keys_of_rows, columns=COLUMNS)
    return pl.concat(2 * is_published(keys["record"]) + is_published(keys["text"]) for keys in parts)
