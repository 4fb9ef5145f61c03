"""Scoring whether each pair is a translation, and rejecting those that score too low."""

from dataclasses import dataclass

import polars as pl

from corpustools.models.encoders import EncoderOptions
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Decisions, Group, Limits, Reason, Scores

_CUTOFF = 0.5


@dataclass
class Adequacy(CorpusStage):
    adequacy: str  # the mode
    min_adequacy: float | None
    trusted: pl.DataFrame
    encoder: EncoderOptions
    skip: tuple[str, ...]

    reads = ("_pair_key", "_source_length", "_target_length")
    writes = ("adequacy", "labse", "_is_shifted", "_is_partial")
    reasons = (
        Reason("shifted", "The row lies in a stretch where one side has slipped by some lines.", Group.SHIFTED),
        Reason("partial_translation", "One side translates only a part of the other.", Group.TRANSLATION),
        Reason("not_translation", "The two sides do not say the same thing.", Group.TRANSLATION),
    )
    needs_target = True

    @property
    def is_on(self) -> bool:
        return self.adequacy != "off"

    @property
    def cutoff(self) -> float:
        return _CUTOFF if self.min_adequacy is None else self.min_adequacy

    def measure(self, corpus: Corpus) -> Scores:
        from corpustools.stages.adequacy.scoring import Scoring  # with the models, which take a while to import

        return Scoring(corpus, self.adequacy, self.encoder, self.skip, self.cutoff).scores(self.trusted)

    def decide(self, limits: Limits) -> Decisions:
        is_inadequate = pl.col("adequacy") < self.cutoff
        return {
            "shifted": is_inadequate & pl.col("_is_shifted"),
            "partial_translation": is_inadequate & pl.col("_is_partial"),
            "not_translation": is_inadequate & ~pl.col("_is_partial"),
        }
