"""Choosing pairs for the encoder, and adding their cosines to the evidence."""

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.ledger import SIDES
from corpustools.core.progress import track
from corpustools.models.adequacy.calibration import separation
from corpustools.models.adequacy.evidence import Evidence
from corpustools.models.adequacy.negatives import lookalike_targets
from corpustools.models.adequacy.signals import usual_ratio_of
from corpustools.models.adequacy.similarity import cosine_features, fit_similarity
from corpustools.models.encoders import EncoderOptions
from corpustools.models.encoders.cosines import BLOCK, cosines_of
from corpustools.stages.corpus import Corpus
from corpustools.text.scan import Offsets

_SAMPLE = BLOCK // 2  # so that the mismatched pairs share the sample's block, and cost nothing
_FETCHED = 64 * BLOCK  # rows read from disk at once


class Embedder:
    """Row i of the evidence is the corpus's row `ids[i]`."""

    def __init__(self, corpus: Corpus, encoder: EncoderOptions, ids: Offsets, evidence: Evidence) -> None:
        self._corpus, self._encoder, self._ids, self._evidence = corpus, encoder, ids, evidence
        keys = corpus.index["_pair_key"].gather(ids - 1)
        self._sampled = np.flatnonzero(keys <= keys.bottom_k(_SAMPLE).max())[:_SAMPLE]
        self._sample = corpus.rows(ids[self._sampled], SIDES).select(SIDES)
        self._usual_ratio = usual_ratio_of(self._sample)

    def study(self, lexical_separation: float) -> None:
        """Learn what cosines mean in this corpus, from a sample chosen by hash and its sentences mismatched."""
        sample, evidence = self._sample, self._evidence
        distances = range(1, min(_SAMPLE // sample.height, sample.height) + 1)
        others = pl.concat(sample.with_columns(other=pl.col("target").shift(distance)) for distance in distances)
        pairs = pl.concat([sample, others.filter(pl.col("other") != pl.col("target")).select("source", target="other")])
        cosines, unrelated = np.split(self._trial_cosines(pairs), [sample.height])
        features = cosine_features(sample, cosines, self._usual_ratio)
        evidence.add_cosines(self._sampled, features)
        evidence.similarity = fit_similarity(
            features, unrelated, evidence.lexical_ratios[self._sampled], evidence.shares, lexical_separation
        )

    def separation_from_lookalikes(self) -> float:
        """How well cosines tell the sample from its sources paired with other targets of like length and ending."""
        others = self._sample.select("source", other=lookalike_targets(), own="target")
        pairs = others.filter(pl.col("other") != pl.col("own")).select("source", target="other")
        return separation(self._evidence.cosines, self._trial_cosines(pairs))

    def _trial_cosines(self, pairs: pl.DataFrame) -> Floats:
        with track("Trying the encoder", pairs.height) as advance:
            return cosines_of(pairs, self._encoder, self._corpus.executor, self._corpus.cache, advance)

    def embed(self, rows: Offsets) -> None:
        """Embed some rows of the evidence, in ascending order."""
        with track("Embedding", len(rows)) as advance:
            for start in range(0, len(rows), _FETCHED):
                part = rows[start : start + _FETCHED]
                pairs = self._corpus.rows(self._ids[part], SIDES)
                cosines = cosines_of(pairs, self._encoder, self._corpus.executor, self._corpus.cache, advance)
                self._evidence.add_cosines(part, cosine_features(pairs, cosines, self._usual_ratio))
