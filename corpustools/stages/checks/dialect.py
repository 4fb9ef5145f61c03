"""Which dialect each row is in, and whether that is the one the user asked for."""

from dataclasses import dataclass

import polars as pl

from corpustools.core.ledger import APPROVED, KEPT
from corpustools.io.dialect_models import load_dialects
from corpustools.stages.stage import Batch, Decisions, Group, Limits, Reason, RowStage, Scores


@dataclass
class Dialect(RowStage):
    """Against a dialect that the user named, one unusual word is too little: such a row counts as fitting both.

    Where both sides have dialects, either can be wrong, and the label is the target's.
    """

    limits: Limits

    reads = ("_reviewed_dialect",)
    writes = ("dialect", "dialect_words", "_against_dialect", "_reviewed_as_other")
    reasons = (
        Reason(
            "wrong_dialect",
            "A side is clearly in another dialect than the one asked for.",
            Group.LANGUAGE,
            limit=5,  # nats of evidence
            yields_to_review=False,  # a reviewer may approve a pair and still say that it is in another dialect
        ),
    )

    def measure(self, batch: Batch) -> Scores:
        label = words = pl.lit(None)
        against = [pl.lit(None, pl.Float64)]
        for side, pack in batch.pair.packs.items():
            if dialects := load_dialects(pack):
                language, texts = pack.language, batch.rows.select(pl.when(KEPT).then(side)).to_series()
                found = dialects.label(texts, language).select(pl.when(texts.is_not_null()).then(pl.all()).name.keep())
                is_other = ~found["dialect"].is_in([language.tag, language.code]) & (language.tag in dialects.tags)
                is_unclear = is_other & (found["against"] < self.limits["wrong_dialect"])
                label = pl.when(is_unclear).then(pl.lit(language.code)).otherwise(found["dialect"])
                words = pl.lit(found["dialect_words"])
                against.append(pl.when(is_other).then(found["against"]))
        asked = [language for language in batch.pair.languages.values() if language.variant]
        fitting = [tag for language in asked for tag in (language.tag, language.code)]
        return {
            "dialect": pl.coalesce("_reviewed_dialect", label),
            "dialect_words": words,
            "_against_dialect": pl.max_horizontal(against),
            "_reviewed_as_other": ~pl.col("_reviewed_dialect").is_in(fitting) if asked else pl.lit(False),
        }

    def decide(self, limits: Limits) -> Decisions:
        is_clear = pl.col("_against_dialect") >= limits["wrong_dialect"]
        return {"wrong_dialect": (is_clear & ~APPROVED) | pl.col("_reviewed_as_other")}
