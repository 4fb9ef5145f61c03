"""Pass 1, on one shard: repair the text, apply people's verdicts, and run the checks that need no other row."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.checks.dialect import label_dialects
from corpustools.checks.language import verify_languages
from corpustools.checks.rules import Finding, broken_rules, missing_text
from corpustools.errors import InputError
from corpustools.ledger import APPROVED, KEPT, LEDGER, RECORD, SIDES, with_missing
from corpustools.reasons import REASONS, SWAP
from corpustools.review.verdicts import apply_verdicts
from corpustools.settings import Settings
from corpustools.sides import languages_of, packs_of
from corpustools.text.repair import repair
from corpustools.text.scan import Scan, pair_keys


@dataclass(frozen=True)
class Inspector:
    """All that decides a row's first verdict."""

    settings: Settings
    verdicts: pl.DataFrame
    custom_checks: Mapping[str, pl.Expr]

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
        return with_missing(self._run_custom_checks(rows), LEDGER)

    def _check(self, rows: pl.DataFrame, findings: Mapping[str, Finding]) -> pl.DataFrame:
        """Reject by the checks that are on, in the order of `REASONS`. A person's approval outranks them."""
        return _reject(
            rows,
            {name: ~APPROVED & findings[name] for name in REASONS if name in findings and self.settings.runs(name)},
        )

    def _run_custom_checks(self, rows: pl.DataFrame) -> pl.DataFrame:
        for name, check in self.custom_checks.items():
            try:
                rows = _reject(rows, {name: ~APPROVED & check})
            except pl.exceptions.PolarsError as error:
                raise InputError(f"The check '{name}' failed: {error}") from error
        return rows


def as_records(batch: pl.DataFrame) -> pl.DataFrame:
    """A reader's rows, ready to be repaired."""
    return with_missing(batch, RECORD).with_columns(
        source="source_original", target="target_original", repairs=pl.lit([], pl.List(pl.String))
    )


def repair_sides(records: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Repair `source` and `target`, and add the repairs' names to `repairs`."""
    repaired = {side: repair(records[side], pack, settings) for side, pack in packs_of(settings).items()}
    names = pl.concat_list("repairs", *(found["repairs"].fill_null([]) for found in repaired.values()))
    texts = {side: found["text"].fill_null("") for side, found in repaired.items()}
    return records.with_columns(**texts, repairs=names.list.unique(maintain_order=True))


def add_keys(rows: pl.DataFrame, settings: Settings) -> tuple[pl.DataFrame, dict[str, Scan]]:
    """The rows with their hashes and lengths, and the scans that gave them."""
    scans = {side: Scan(rows[side], pack.key_fold) for side, pack in packs_of(settings).items()}
    keys = {side: scan.keys() for side, scan in scans.items()}
    exact = {side: scan.exact_keys() for side, scan in scans.items()}
    nothing = np.zeros(rows.height, np.uint64)
    return rows.with_columns(
        *(pl.Series(f"_{side}_key", values) for side, values in keys.items()),
        *(pl.Series(f"_{side}_length", scan.lengths, pl.UInt32) for side, scan in scans.items()),
        _pair_key=pair_keys(*(keys.get(side, nothing) for side in SIDES)),
        _exact_key=pair_keys(*(exact.get(side, nothing) for side in SIDES)),
    ), scans


def _reviewed_as_other_dialect(settings: Settings) -> pl.Expr:
    asked = [language for language in languages_of(settings).values() if language.variant]
    fitting = [tag for language in asked for tag in (language.tag, language.code)]
    return ~pl.col("_reviewed_dialect").is_in(fitting) if asked else pl.lit(False)


def _reject(rows: pl.DataFrame, findings: Mapping[str, Finding]) -> pl.DataFrame:
    reasons = (pl.when(KEPT & found).then(pl.lit(name)) for name, found in findings.items())
    return rows.with_columns(reason=pl.coalesce("reason", *reasons))
