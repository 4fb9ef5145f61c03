"""Which of a corpus's pairs the encoder sees, and showing them to it."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from corpustools.adequacy.calibration import Mask
from corpustools.adequacy.cosines import BLOCK, cosines_of
from corpustools.adequacy.features import Numbers
from corpustools.adequacy.lexicon import Floats
from corpustools.adequacy.similarity import Similarity, fit_similarity
from corpustools.ledger import SIDES
from corpustools.pipeline.corpus import Corpus
from corpustools.progress import track
from corpustools.settings import Settings
from corpustools.text.scan import Offsets

_SAMPLE = BLOCK // 2  # so that the mismatched pairs share the sample's block, and cost nothing
_FETCHED = 64 * BLOCK
# A cosine seldom overturns the first look's log odds of noise outside this range.
_SURELY_GOOD, _SURELY_BAD = -5.0, 9.0
_SUSPECTED_SHARE = 0.02
_MANY_NEAR_MISSES = 0.03
_BUDGET_PAIRS, _BUDGET_SHARE = 3500, 0.02


def study_encoder(
    corpus: Corpus, settings: Settings, ids: Offsets, first_look: Floats, shares: Numbers
) -> tuple[Similarity, Offsets, Floats]:
    """What cosines mean in this corpus, by a sample chosen by hash; and that sample's places in `ids` and cosines."""
    keys = corpus.index["_pair_key"].gather(ids - 1)
    rows = np.flatnonzero(keys <= keys.bottom_k(_SAMPLE).max())[:_SAMPLE]
    sample = corpus.rows(ids[rows], SIDES).select(SIDES)
    distances = range(1, _SAMPLE // sample.height + 1)
    others = (sample.with_columns(other=pl.col("target").shift(distance)) for distance in distances)
    mismatched = pl.concat(others).filter(pl.col("other") != pl.col("target")).select("source", target="other")
    pairs = pl.concat([sample, mismatched])
    with track("Trying the encoder", pairs.height) as advance:
        cosines, unrelated = np.split(cosines_of(pairs, settings, corpus.executor, corpus.cache, advance), [len(rows)])
    return fit_similarity(cosines, unrelated, first_look[rows], shares), rows, cosines


def choose_doubtful(log_ratios: Iterable[Numbers], shares: Numbers, near_misses: float) -> tuple[Mask, int]:
    """The pairs whose verdict the encoder can change, up to a budget; and how many more there are."""
    suspected = np.maximum(shares, _SUSPECTED_SHARE)
    odds = np.concatenate([np.log((np.exp(part) * suspected).sum(axis=1)).astype(np.float32) for part in log_ratios])
    # Near misses look good at first, so where they are many no pair is surely good.
    doubtful = (odds < _SURELY_BAD) & ((odds > _SURELY_GOOD) | (near_misses > _MANY_NEAR_MISSES))
    count, budget = int(doubtful.sum()), max(_BUDGET_PAIRS, int(_BUDGET_SHARE * len(odds)))
    if count > budget:
        sureness = np.abs(odds - (_SURELY_GOOD + _SURELY_BAD) / 2)
        doubtful &= sureness <= np.partition(sureness[doubtful], budget)[budget]
    return doubtful, count - int(doubtful.sum())


def embed_rows(corpus: Corpus, settings: Settings, ids: Offsets) -> Floats:
    """The cosines of some rows, whose ids ascend."""
    cosines = np.empty(len(ids), np.float32)
    with track("Embedding", len(ids)) as advance:
        for start in range(0, len(ids), _FETCHED):
            part = slice(start, start + _FETCHED)
            cosines[part] = cosines_of(corpus.rows(ids[part], SIDES), settings, corpus.executor, corpus.cache, advance)
    return cosines
