"""Pass 1, on one shard: repair the text, apply people's verdicts, and run the checks that need no other row."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from corpustools.checks.contacts import has_contact
from corpustools.checks.dialect import label_dialects
from corpustools.checks.language import verify_languages
from corpustools.checks.rules import Finding, broken_rules, missing_text
from corpustools.ledger import APPROVED, KEPT, LEDGER, with_missing
from corpustools.reasons import REASONS, SWAP
from corpustools.review.verdicts import apply_verdicts
from corpustools.rows import add_keys, repair_sides
from corpustools.settings import Settings
from corpustools.sides import languages_of


@dataclass(frozen=True)
class Inspector:
    """All that decides a row's first verdict."""

    settings: Settings
    verdicts: pl.DataFrame
    custom_reasons: tuple[str, ...]

    def inspect(self, records: pl.DataFrame) -> pl.DataFrame:
        """The records as ledger rows, with keys. Their `source` and `target` are the text to start from."""
        rows = self._inspect_as_given(records)
        swapped = rows["_swapped"]
        if swapped.any():
            turned = records.filter(swapped).with_columns(source="target", target="source")
            mended = self._inspect_as_given(turned.with_columns(pl.col("repairs").list.concat(pl.lit([SWAP]))))
            rows = pl.concat([rows.filter(~swapped), mended.with_columns(_swapped=True)]).sort("id")
        return rows

    def _inspect_as_given(self, records: pl.DataFrame) -> pl.DataFrame:
        settings = self.settings
        rows = apply_verdicts(repair_sides(records, settings), self.verdicts)
        rows, scans = add_keys(rows, settings)
        rows = rows.with_columns(reason=pl.when(~APPROVED).then("reason"))
        rows = _reject(rows, {"reviewer_rejected": pl.col("review") == "rejected", **missing_text(settings)})

        languages = verify_languages(rows, scans, settings)
        rows = rows.with_columns(
            languages.select("source_language", "target_language", "foreign_share"),
        ).with_columns(_swapped=languages["swapped"] & settings.runs(SWAP))
        findings = broken_rules(rows, scans, settings)
        findings["wrong_language"] = languages["wrong_language"] | languages["swapped"]
        rows = self._check(rows, findings)

        dialects = label_dialects(rows, settings)
        rows = rows.with_columns(
            dialects["dialect_words"], dialect=pl.col("_reviewed_dialect").fill_null(dialects["dialect"])
        )
        rows = self._check(rows, {"wrong_dialect": dialects["wrong_dialect"]})
        if settings.runs("wrong_dialect"):
            rows = _reject(rows, {"wrong_dialect": _reviewed_as_other_dialect(settings)})
        if settings.runs("contact_details"):  # a reviewer's approval is of the translation, so it does not count here
            contacts = (has_contact(rows[side], scan) for side, scan in scans.items())
            rows = _reject(rows, {"contact_details": pl.any_horizontal(contacts)})
        return with_missing(rows, LEDGER)

    def _check(self, rows: pl.DataFrame, findings: Mapping[str, Finding]) -> pl.DataFrame:
        """Reject by the checks that are on, in the order of `REASONS`. A person's approval outranks them."""
        return _reject(
            rows,
            {name: ~APPROVED & findings[name] for name in REASONS if name in findings and self.settings.runs(name)},
        )


def _reviewed_as_other_dialect(settings: Settings) -> pl.Expr:
    asked = [language for language in languages_of(settings).values() if language.variant]
    fitting = [tag for language in asked for tag in (language.tag, language.code)]
    return ~pl.col("_reviewed_dialect").is_in(fitting) if asked else pl.lit(False)


def _reject(rows: pl.DataFrame, findings: Mapping[str, Finding]) -> pl.DataFrame:
    reasons = (pl.when(KEPT & found).then(pl.lit(name)) for name, found in findings.items())
    return rows.with_columns(reason=pl.coalesce("reason", *reasons))
