"""Learning the lexical scorer from a bounded sample of a corpus, and scoring every pair with it."""

import numpy as np
import polars as pl

from corpustools.core.checkpoints import remembered
from corpustools.core.ledger import APPROVED, KEPT, SIDES
from corpustools.core.progress import track
from corpustools.models.adequacy.scorer import Scorer, fit_scorer
from corpustools.models.lexical.lexicon import Floats
from corpustools.models.lexical.tokens import MAX_CHARACTERS
from corpustools.stages.corpus import Corpus
from corpustools.text.scan import Offsets

_SAMPLE_PAIRS = 40_000
_SAMPLE_WORK = 8e8  # source characters times target characters
_RUN = 16  # rows drawn together, so that the sample has neighbours
_MOST_TRUSTED, _MOST_REVIEWED = 20_000, 2000


def look_first(corpus: Corpus, ids: Offsets, trusted: pl.DataFrame) -> tuple[Scorer, Floats]:
    """The scorer, and its log ratios for `ids`, which are the rows still kept."""
    with track("Learning the languages"):
        scorer = remembered(corpus.work / "scorer", _fit, corpus, ids, trusted)
    return scorer, np.concatenate(list(corpus.map("Scoring", _score_shard, scorer, columns=SIDES)))


def _fit(corpus: Corpus, ids: Offsets, trusted: pl.DataFrame) -> Scorer:
    keys = corpus.index["_pair_key"].gather(ids[::_RUN] - 1).to_numpy()
    runs = np.argsort(keys, kind="stable")[: _SAMPLE_PAIRS // _RUN]
    rows = (runs[:, None] * _RUN + np.arange(_RUN)).ravel()
    drawn = ids[rows[rows < len(ids)]]
    source, target = (corpus.index[f"_{side}_length"].gather(drawn - 1).clip(0, MAX_CHARACTERS) for side in SIDES)
    drawn = drawn[np.cumsum(source.to_numpy().astype(np.int64) * target.to_numpy()) <= _SAMPLE_WORK]

    approved = corpus.ids(KEPT & APPROVED).head(_MOST_REVIEWED).to_numpy()
    sample = corpus.rows(np.concatenate([drawn, approved]), [*SIDES, "review"]).with_columns(approved=APPROVED)
    rejected = corpus.rows(corpus.ids(pl.col("review") == "rejected").head(_MOST_REVIEWED), SIDES).drop_nulls(SIDES)
    return fit_scorer(sample, trusted.gather_every(trusted.height // _MOST_TRUSTED + 1), rejected, corpus.executor)


def _score_shard(rows: pl.DataFrame, scorer: Scorer) -> Floats:
    return scorer.log_ratios(rows.filter(KEPT))
