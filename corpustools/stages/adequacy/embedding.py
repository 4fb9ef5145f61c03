"""Showing a corpus's pairs to the encoder."""

import numpy as np
import polars as pl

from corpustools.core.ledger import SIDES
from corpustools.core.progress import track
from corpustools.models.adequacy.calibration import separation
from corpustools.models.adequacy.evidence import Evidence
from corpustools.models.adequacy.features import usual_ratio_of
from corpustools.models.adequacy.negatives import lookalike_targets
from corpustools.models.adequacy.similarity import fit_similarity, sightings
from corpustools.models.encoders import EncoderOptions
from corpustools.models.encoders.cosines import BLOCK, cosines_of
from corpustools.stages.corpus import Corpus
from corpustools.text.scan import Offsets

_SAMPLE = BLOCK // 2  # so that the mismatched pairs share the sample's block, and cost nothing
_FETCHED = 64 * BLOCK


class Embedder:
    """Adds cosines to the evidence about the rows `ids`."""

    def __init__(self, corpus: Corpus, encoder: EncoderOptions, ids: Offsets, evidence: Evidence) -> None:
        self._corpus, self._encoder, self._ids, self._evidence = corpus, encoder, ids, evidence
        keys = corpus.index["_pair_key"].gather(ids - 1)
        self._sampled = np.flatnonzero(keys <= keys.bottom_k(_SAMPLE).max())[:_SAMPLE]
        self._sample = corpus.rows(ids[self._sampled], SIDES).select(SIDES)
        self._usual_ratio = usual_ratio_of(self._sample)

    def study(self, first_separation: float) -> None:
        """Learn what cosines mean in this corpus, from a sample chosen by hash and its sentences mismatched."""
        sample, evidence = self._sample, self._evidence
        distances = range(1, min(_SAMPLE // sample.height, sample.height) + 1)
        others = pl.concat(sample.with_columns(other=pl.col("target").shift(distance)) for distance in distances)
        pairs = pl.concat([sample, others.filter(pl.col("other") != pl.col("target")).select("source", target="other")])
        with track("Trying the encoder", pairs.height) as advance:
            cosines = cosines_of(pairs, self._encoder, self._corpus.executor, self._corpus.cache, advance)
        seen, unrelated = sightings(sample, cosines[: sample.height], self._usual_ratio), cosines[sample.height :]
        evidence.add_sightings(self._sampled, seen)
        evidence.similarity = fit_similarity(
            seen, unrelated, evidence.first_look[self._sampled], evidence.shares, first_separation
        )

    def separation_from_lookalikes(self) -> float:
        """How far cosines set the sample above its sources paired with other targets of the same form."""
        others = self._sample.select("source", other=lookalike_targets(), own="target")
        pairs = others.filter(pl.col("other") != pl.col("own")).select("source", target="other")
        with track("Trying the encoder", pairs.height) as advance:
            cosines = cosines_of(pairs, self._encoder, self._corpus.executor, self._corpus.cache, advance)
        return separation(self._evidence.cosines, cosines)

    def embed(self, rows: Offsets) -> None:
        """Embed some rows of the evidence, in ascending order."""
        with track("Embedding", len(rows)) as advance:
            for start in range(0, len(rows), _FETCHED):
                part = rows[start : start + _FETCHED]
                pairs = self._corpus.rows(self._ids[part], SIDES)
                cosines = cosines_of(pairs, self._encoder, self._corpus.executor, self._corpus.cache, advance)
                self._evidence.add_sightings(part, sightings(pairs, cosines, self._usual_ratio))
