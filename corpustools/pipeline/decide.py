"""Pass 2: the verdicts that need the whole corpus, reached on its index and on bounded samples."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from corpustools.amounts import count_of
from corpustools.checks.duplicates import reject_duplicates
from corpustools.checks.length import lengths_disagree
from corpustools.errors import InputError
from corpustools.ledger import APPROVED, KEPT
from corpustools.pipeline.inspector import Inspector
from corpustools.pipeline.intake import Tally, amend
from corpustools.pipeline.side_inputs import SideInputs
from corpustools.reasons import REALIGN
from corpustools.settings import Settings
from corpustools.shards.corpus import Corpus
from corpustools.sides import key_columns

Findings = dict[str, Any]


def decide(
    corpus: Corpus,
    tally: Tally,
    inspector: Inspector,
    given: SideInputs,
    checks: Mapping[str, pl.Expr],
    *,
    refuse: bool,
) -> tuple[Corpus, Findings | None]:
    """The corpus with the verdicts on its rows' quality, and what adequacy found."""
    settings = inspector.settings
    as_inspected = replace(corpus) if settings.realign else None
    _run_custom_checks(corpus, checks)
    findings = _judge(corpus, tally, settings, given, refuse=refuse and not settings.realign)
    if as_inspected and findings and findings["shifts"]:
        from corpustools.pipeline.realign import realign

        changes = realign(corpus, findings["shifts"], settings, given.trusted)
        corpus = amend(
            as_inspected, changes.with_columns(repairs=pl.when(KEPT).then([REALIGN]).otherwise([])), inspector
        )
        _run_custom_checks(corpus, checks)
        mended = findings["shifts"]
        findings = (_judge(corpus, tally, settings, given, refuse=refuse) or {}) | {"realigned": mended}

    if settings.exclude:
        in_benchmark = (pl.col(key).is_in(given.excluded.implode()) for key in key_columns(settings))
        corpus.reject(pl.any_horizontal(in_benchmark), "excluded")
    if settings.keep_best:
        _keep_best(corpus, settings.keep_best)
    return corpus, findings


def _run_custom_checks(corpus: Corpus, checks: Mapping[str, pl.Expr]) -> None:
    """Each sees the corpus as one table, so that one which compares rows does not depend on the shards."""
    for name, check in checks.items():
        rows = pl.concat([pl.scan_ipc(shard.path, glob=False) for shard in corpus.shards], how="diagonal_relaxed")
        try:
            found = rows.select((~APPROVED & check).fill_null(False)).collect(engine="streaming")
        except pl.exceptions.PolarsError as error:
            raise InputError(f"The check '{name}' failed: {error}") from error
        corpus.reject(found.to_series(), name)


def _judge(corpus: Corpus, tally: Tally, settings: Settings, given: SideInputs, *, refuse: bool) -> Findings | None:
    if "article" in tally.filled:
        from corpustools.checks.articles import reject_repeated_text

        reject_repeated_text(corpus, settings)
    if settings.tgt and settings.runs("length_mismatch"):
        corpus.reject(lengths_disagree(corpus.index, settings) & ~APPROVED, "length_mismatch")
    reject_duplicates(corpus, settings)
    corpus.index = corpus.index.drop("_exact_key")
    if not settings.scores_adequacy:
        return None
    from corpustools.pipeline.scoring import score_adequacy

    return score_adequacy(corpus, settings, given.trusted, refuse=refuse)


def _keep_best(corpus: Corpus, amount: str) -> None:
    """Approved pairs come first. The hash settles ties."""
    kept = corpus.index.lazy().with_row_index("id", 1).filter(KEPT)
    total = corpus.index["reason"].null_count()
    count = count_of(amount, total, "--keep-best")
    if count < total and corpus.index["adequacy"].is_null().all():
        raise InputError("--keep-best: these pairs are too few to be scored. Add --trusted pairs, or leave it out.")
    ranked = kept.sort(APPROVED, "adequacy", "_pair_key", descending=True, nulls_last=True)
    corpus.update(ranked.slice(count).select("id", reason=pl.lit("not_among_best")).collect())
