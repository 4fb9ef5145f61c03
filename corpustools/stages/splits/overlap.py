"""Sentences that stand in two splits."""

from collections.abc import Sequence
from itertools import combinations

import polars as pl

from corpustools.core.ledger import HELD_OUT, KEPT, SPLITS
from corpustools.core.summary import Leak
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Scores

# A corpus that is all "train" has yet to be split, unless its recipe says that it is train.
GIVEN_SPLIT = pl.when((pl.col("given_split").n_unique() > 1) | pl.col("_split_is_declared").any()).then("given_split")


def shares_sentence(keys: Sequence[str], others: pl.Expr) -> pl.Expr:
    """True for rows with a sentence that one of the `others` has on the same side."""
    return pl.any_horizontal(pl.col(key).is_in(pl.col(key).filter(others).implode()) for key in keys)


def kept_in(*splits: str) -> pl.Expr:
    return (KEPT & pl.col("split").is_in(splits)).fill_null(False)


def count_given_splits(index: pl.DataFrame) -> int:
    """How many of test and validation the input fills, so that they are not drawn."""
    return sum(index.select((KEPT & (split == GIVEN_SPLIT)).any()).item() for split in HELD_OUT)


class Leakage(CorpusStage):
    """Reports the sentences that the input's own splits share."""

    reads = ("given_split", "_source_key", "_target_key")

    def measure(self, corpus: Corpus) -> Scores:
        corpus.findings.leakage = _leaks(corpus.index, corpus.pair.key_columns)
        return {}


def _leaks(index: pl.DataFrame, keys: Sequence[str]) -> list[Leak] | None:
    """For each two splits that the input came in, how many rows of the second share a sentence with the first."""
    present = [split for split in SPLITS if (index["given_split"] == split).any()]
    if len(present) < 2:
        return None
    has_text = pl.col("reason").is_in(["malformed", "empty", "markup_only"]).not_().fill_null(True)
    given = {split: has_text & (pl.col("given_split") == split) for split in present}
    leaks: list[Leak] = []
    for first, second in combinations(present, 2):
        leaking = given[second] & shares_sentence(keys, given[first])
        leaks.append({"splits": [first, second], "rows": index.select(leaking.sum()).item()})
    return leaks
