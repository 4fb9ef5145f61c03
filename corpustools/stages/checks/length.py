"""Sides that are too long, in themselves or beside the other side."""

import math

import polars as pl

from corpustools.core.ledger import KEPT
from corpustools.languages.scripts import density
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Decisions, Limits, Reason, RowStage, Scores

# Added to both lengths, since "Yes" may well become a phrase. In characters of English.
_SLACK = 12
# What the scripts suggest counts as this many pairs, so that a tiny corpus has a ratio too.
_PRIOR_PAIRS = 5


class TooLong(RowStage):
    reads = ("_source_length", "_target_length")
    reasons = (Reason("too_long", "A side is far longer than any sentence.", limit=3000),)  # characters

    def decide(self, limits: Limits) -> Decisions:
        return {"too_long": pl.max_horizontal("^_(source|target)_length$") > limits["too_long"]}


class LengthMismatch(CorpusStage):
    """Scores how many times longer one side is than the kept rows' median ratio predicts."""

    reads = ("_source_length", "_target_length")
    writes = ("_length_ratio",)
    reasons = (
        Reason("length_mismatch", "One side is much longer than the other, by this corpus's own standard.", limit=2.5),
    )
    needs_target = True

    def measure(self, corpus: Corpus) -> Scores:
        source, target = (
            pl.col(f"_{side}_length").cast(pl.Float32) * density(language)
            for side, language in corpus.pair.languages.items()
        )
        median, pairs = corpus.index.select((target / source).filter(KEPT).log().median(), KEPT.sum()).row(0)
        half_ratio = math.exp((median or 0) * pairs / (pairs + _PRIOR_PAIRS) / 2)
        ratio = (target / half_ratio + _SLACK) / (source * half_ratio + _SLACK)
        return {"_length_ratio": pl.max_horizontal(ratio, 1 / ratio)}

    def decide(self, limits: Limits) -> Decisions:
        return {"length_mismatch": pl.col("_length_ratio") > limits["length_mismatch"]}
