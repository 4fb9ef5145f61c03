"""Showing pairs to the encoder, and judging them again with what it finds."""

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Mask
from corpustools.core.ledger import SIDES
from corpustools.core.progress import Advance, track
from corpustools.models.adequacy.calibration import separation
from corpustools.models.adequacy.cosine_scale import SAMPLE, CosineScale
from corpustools.models.adequacy.evidence import Evidence
from corpustools.models.adequacy.judge import Judge
from corpustools.models.adequacy.negatives import lookalike_targets
from corpustools.models.encoders import EncoderOptions
from corpustools.models.encoders.comparisons import BLOCK, compare_pairs
from corpustools.stages.corpus import Corpus
from corpustools.text.scan import Offsets

_FETCHED = 16 * BLOCK  # rows read from disk at once


class Embedder:
    """Row i of its arrays, and of the evidence, is the corpus's row `ids[i]`."""

    def __init__(self, corpus: Corpus, encoder: EncoderOptions, ids: Offsets) -> None:
        self._corpus, self._encoder, self._ids = corpus, encoder, ids
        keys = corpus.index["_pair_key"].gather(ids - 1)
        self.sampled = np.flatnonzero(keys <= keys.bottom_k(SAMPLE).max())[:SAMPLE]
        self._sample = corpus.rows(ids[self.sampled], SIDES).select(SIDES)
        self.embedded: Mask = np.zeros(len(ids), bool)
        self.cosines: Floats = np.zeros(len(ids), np.float32)  # takes memory only where written
        self.scale: CosineScale | None = None
        self.separation = 0.0  # how well cosines tell the sample from its own sentences mismatched

    def study(self) -> None:
        """Learn what cosines mean in this corpus, from a sample chosen by hash and its sentences mismatched."""
        sample = self._sample
        distances = range(1, min(SAMPLE // sample.height, sample.height) + 1)
        others = pl.concat(sample.with_columns(other=pl.col("target").shift(distance)) for distance in distances)
        cosines, unrelated = self._against(others)
        self.scale, self.separation = CosineScale.of(cosines, unrelated), separation(cosines, unrelated)

    def separation_from_lookalikes(self) -> float:
        """How well cosines tell the sample from its sources paired with other targets of like length and ending."""
        return separation(*self._against(self._sample.with_columns(other=lookalike_targets())))

    def embed(self, rows: Offsets, judged: tuple[Judge, Evidence] | None) -> None:
        """Embed some rows, in ascending order. If cosines mean something here, the evidence is brought up to date."""
        with track("Embedding", len(rows)) as advance:
            for start in range(0, len(rows), _FETCHED):
                part = rows[start : start + _FETCHED]
                pairs = self._corpus.rows(self._ids[part], SIDES)
                found = self._compare(pairs, advance)
                self.cosines[part], self.embedded[part] = found[:, 0], True
                if judged and self.scale:
                    judge, evidence = judged
                    evidence.update(part, judge.log_ratios(pairs, evidence.inputs[part], self.scale.features(found)))

    def _against(self, others: pl.DataFrame) -> list[Floats]:
        """The cosines of the sample, and of sources with an `other` target. In one block, those cost nothing more."""
        mismatched = others.filter(pl.col("other") != pl.col("target")).select("source", target="other")
        pairs = pl.concat([self._sample, mismatched])
        with track("Trying the encoder", pairs.height) as advance:
            return np.split(self._compare(pairs, advance)[:, 0], [self._sample.height])

    def _compare(self, pairs: pl.DataFrame, advance: Advance) -> Floats:
        return compare_pairs(pairs, self._encoder, self._corpus.executor, self._corpus.cache, advance)
