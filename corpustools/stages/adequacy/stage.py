"""Scoring whether each pair is a translation, and rejecting those that score too low."""

from dataclasses import dataclass

import polars as pl

from corpustools.core.ledger import UNMATCHED
from corpustools.models.adequacy.faults import Fault
from corpustools.models.encoders import EncoderOptions
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Decisions, Group, Limits, Reason, Scores

_CUTOFF = 0.5
_MEANINGS = {
    "stock_line": "One side is a line that stands beside many unrelated sentences.",
    "partial_translation": "One side translates only a part of the other.",
    "not_translation": "The two sides do not say the same thing.",
    "near_miss": "One side seems to translate another, similar sentence.",
    "clause_differs": "A part of one side says something else than the other side.",
    "number_conflict": "The sides give different numbers.",
    "name_conflict": "The sides give different names.",
    "partly_copied": "A part of one side is copied from the other, and not translated.",
    "glued_words": "A side has lost the spaces between its words.",
    "word_order": "A side's words are jumbled.",
    "garbled": "A side has broken letters, or is partly in a third language.",
}
# An inadequate pair gets the reason of its likeliest fault, which for the others is the fault's own name.
_REASONS = {
    Fault.UNRELATED: "not_translation",
    Fault.PARTIAL: "partial_translation",
    Fault.DROPPED_CLAUSE: "partial_translation",
    Fault.OTHER_CLAUSE: "clause_differs",
    Fault.MINED_MISMATCH: "near_miss",
}


@dataclass
class Adequacy(CorpusStage):
    adequacy: str  # the mode
    min_adequacy: float | None
    trusted: pl.DataFrame
    no_word_tables: bool
    encoder: EncoderOptions
    skip: tuple[str, ...]

    reads = ("_pair_key", "_source_key", "_target_key", "_source_length", "_target_length")
    writes = ("adequacy", "labse", *UNMATCHED, "_is_shifted", "_is_stock", "_fault")
    reasons = (
        Reason("shifted", "The row lies in a stretch where one side has slipped by some lines.", Group.SHIFTED),
        *(Reason(name, meaning, Group.TRANSLATION) for name, meaning in _MEANINGS.items()),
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

        scoring = Scoring(corpus, self.adequacy, self.encoder, self.skip, self.cutoff)
        return scoring.scores(self.trusted, not self.no_word_tables)

    def decide(self, limits: Limits) -> Decisions:
        holds = {"shifted": pl.col("_is_shifted"), "stock_line": pl.col("_is_stock")}
        for fault in Fault:
            reason = _REASONS.get(fault, fault.name.lower())
            holds[reason] = holds.get(reason, pl.lit(False)) | (
                (pl.col("_fault") == fault.value) & ~pl.col("_is_stock")
            )
        if "not_translation" in self.skip:  # the finer reasons are kinds of it
            holds |= dict.fromkeys(holds.keys() - {"shifted", "partial_translation"}, pl.lit(False))
        return {name: (pl.col("adequacy") < self.cutoff) & own for name, own in holds.items()}


SCORED_REASONS = [reason.name for reason in Adequacy.reasons]
