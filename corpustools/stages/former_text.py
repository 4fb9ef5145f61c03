"""The text that rows would have without habits undone and rewrites made.

Earlier versions of a dataset, its reviews and other people's benchmarks may know a row only by that text.
"""

from collections.abc import Collection, Iterator

import polars as pl

from corpustools.core.ledger import FOUND_HABITS, HABIT_REPAIRS, HELD_OUT, KEPT, ORIGINALS, REWRITE, SIDES
from corpustools.languages.pair import LanguagePair
from corpustools.stages.corpus import Corpus
from corpustools.text.rows import LOOSE_KEYS, keys_of, repair_sides, turn_swapped

IS_FORMER_TEXT = "_is_former_text"


def with_former_text(rows: pl.DataFrame, pair: LanguagePair, skip: Collection[str]) -> pl.DataFrame:
    return repair_sides(turn_swapped(rows.with_columns(source=ORIGINALS[0], target=ORIGINALS[1])), pair, skip)


def former_keys(corpus: Corpus, skip: Collection[str]) -> pl.DataFrame:
    """The `id` and the former loose keys of the rows that were changed."""
    keys = pl.DataFrame(schema={"id": pl.Int64} | dict.fromkeys(LOOSE_KEYS, pl.UInt64))
    if FOUND_HABITS not in corpus.shards[0].scan().collect_schema():
        return keys
    columns = [*ORIGINALS, *SIDES, "repairs", FOUND_HABITS]
    parts = corpus.map("Finding changed rows", _former_keys, corpus.pair, skip, columns=columns)
    return pl.concat([keys, *parts], how="diagonal")


def under_present_keys(earlier: pl.DataFrame, corpus: Corpus, skip: Collection[str]) -> pl.DataFrame:
    """An earlier version's keys and splits, and the same splits under the keys that its rows have now.

    The first entry for a key counts. Where two earlier rows have become one, that is a held-out one.
    """
    former, found = former_keys(corpus, skip), []
    for key in ("_pair_key", *corpus.pair.key_columns):
        known = former.join(earlier.select(key, "split").unique(), on=key)
        found.append(known.select(corpus.index[key].gather(known["id"] - 1), "split"))
    renamed, is_held_out = pl.concat(found, how="diagonal").sort("split"), pl.col("split").is_in(HELD_OUT)
    return pl.concat([renamed.filter(is_held_out), earlier, renamed.filter(~is_held_out)], how="diagonal")


def published_under_former_keys(
    ledger: pl.LazyFrame, pair: LanguagePair, skip: Collection[str]
) -> Iterator[pl.DataFrame]:
    """The former keys and the `split` of an earlier version's changed rows, in case they are changed otherwise now."""
    was_changed = pl.col("repairs").list.eval(pl.element().is_in([*HABIT_REPAIRS, REWRITE])).list.any()
    for rows in ledger.filter(KEPT, was_changed).select(*ORIGINALS, "repairs", "split").collect_batches():
        keys = keys_of(with_former_text(rows, pair, skip), pair)
        yield keys.select("_pair_key", *pair.key_columns, rows["split"], pl.lit(True).alias(IS_FORMER_TEXT))


def _former_keys(rows: pl.DataFrame, pair: LanguagePair, skip: Collection[str]) -> pl.DataFrame:
    rows = with_former_text(rows.filter(pl.col(FOUND_HABITS) != ""), pair, skip)
    return keys_of(rows, pair).select(rows["id"], "_pair_key", *pair.key_columns)
