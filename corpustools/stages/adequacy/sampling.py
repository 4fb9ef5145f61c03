"""Fitting the judge to a bounded sample of a corpus."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.core.arrays import Integers
from corpustools.core.ledger import APPROVED, KEPT, SIDES
from corpustools.models.adequacy.judge import Judge
from corpustools.models.adequacy.scorer import fit_scorer
from corpustools.models.lexical.tokens import MAX_CHARACTERS
from corpustools.stages.corpus import Corpus
from corpustools.text.scan import Offsets

_SAMPLE_PAIRS = 40_000
_SAMPLE_WORK = 8e8  # source characters times target characters
_RUN = 16  # rows drawn together, so that the sample has neighbours
_FIRST_RUNS = 64  # of each input, are drawn before any input's others, so that a small input is learned from too
_MOST_TRUSTED, _MOST_REVIEWED = 20_000, 2000


@dataclass(frozen=True)
class InputNumbers:
    """Which input each row comes from."""

    starts: Offsets  # the first id of each run of rows
    numbers: Integers  # of each run's input, from 0

    @classmethod
    def of(cls, corpus: Corpus) -> "InputNumbers":
        return cls(
            corpus.origins["id"].to_numpy(), corpus.origins["origin"].rank("dense").cast(pl.Int32).to_numpy() - 1
        )

    def at(self, ids: Integers | pl.Series) -> Integers:
        return self.numbers[np.searchsorted(self.starts, ids, "right") - 1]


def fit_judge(
    corpus: Corpus, ids: Offsets, trusted: pl.DataFrame, table: pl.DataFrame | None, has_word_vectors: bool
) -> Judge:
    """Train on some of the rows `ids`, chosen by hash, and on the rows that reviewers have judged."""
    inputs, key = InputNumbers.of(corpus), pl.col("key")
    firsts = pl.DataFrame({"key": corpus.index["_pair_key"].gather(ids[::_RUN] - 1), "input": inputs.at(ids[::_RUN])})
    runs = firsts.select(pl.arg_sort_by(key.rank("ordinal").over("input") > _FIRST_RUNS, key, maintain_order=True))
    rows = (runs.to_numpy()[: _SAMPLE_PAIRS // _RUN].astype(np.int64) * _RUN + np.arange(_RUN)).ravel()
    drawn = ids[rows[rows < len(ids)]]
    source, target = (corpus.index[f"_{side}_length"].gather(drawn - 1).clip(0, MAX_CHARACTERS) for side in SIDES)
    drawn = drawn[np.cumsum(source.to_numpy().astype(np.int64) * target.to_numpy()) <= _SAMPLE_WORK]

    approved = corpus.ids(KEPT & APPROVED).head(_MOST_REVIEWED).to_numpy()
    sample = corpus.rows(np.concatenate([drawn, approved]), [*SIDES, "review"])
    sample = sample.with_columns(approved=APPROVED, input=inputs.at(sample["id"]))
    rejected = corpus.rows(corpus.ids(pl.col("review") == "rejected").head(_MOST_REVIEWED), SIDES).drop_nulls(SIDES)
    trusted = trusted.gather_every(trusted.height // _MOST_TRUSTED + 1)
    return Judge(sample, corpus.pair, fit_scorer(sample, trusted, rejected, table, corpus.executor), has_word_vectors)
