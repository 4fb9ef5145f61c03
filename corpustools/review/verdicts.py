"""What `clean` takes from the review store. Verdicts find their rows by content, never by line."""

from pathlib import Path

import polars as pl

from corpustools.languages import parse_language
from corpustools.ledger import RECORD, SIDES, with_missing
from corpustools.packs import load_pack
from corpustools.progress import log
from corpustools.review.store import codes_of, has_store, transaction
from corpustools.text.scan import Scan, pair_keys

ALIGNED_ORIGIN = "aligned in review"

_ORIGINALS = ("source_original", "target_original")
_OUTCOME = ("review", "new_source", "new_target", "dialect")
VERDICT = pl.Schema(dict.fromkeys(("source_code", "target_code", *_ORIGINALS, *SIDES, *_OUTCOME), pl.String()))

_ON_PAIRS = f"SELECT {', '.join(VERDICT)} FROM pairs WHERE review IS NOT NULL ORDER BY key"
# Pairs that people accepted, and pairs that the aligner proposed and people skipped or took apart.
_ON_BEADS = """
    SELECT source_code, target_code, source, target, source, target,
        iif(max(replaced_by IS NULL AND state = 'accepted'), 'accepted', 'rejected') AS review, NULL, NULL, NULL
    FROM beads JOIN documents ON documents.id = document
    WHERE source != '' AND target != ''
    GROUP BY source_code, target_code, source, target
    HAVING review = 'accepted' OR (max(made_by IS NULL) AND NOT max(replaced_by IS NULL AND state = 'open'))
    ORDER BY min(document), min(position)
"""


def load_verdicts(out: Path, src: str | None = None, tgt: str | None = None) -> pl.DataFrame:
    """The settled verdict on each reviewed pair. Given a run's languages, only those in them, turned its way."""
    verdicts = _read(out, _ON_PAIRS, _ON_BEADS)  # where two verdicts fit one row, the first counts
    if src is None:
        return verdicts
    usable = _in_languages(verdicts, src, tgt)
    if unused := verdicts.height - usable.height:
        log.warning(
            f"Verdicts in {out / 'reviews'} on text in other languages than this run's were left aside: {unused}."
        )
    return usable


def aligned_records(out: Path, src: str, tgt: str) -> pl.DataFrame:
    """The pairs accepted in the alignment view, as records that `clean` reads after its inputs."""
    accepted = _in_languages(_read(out, _ON_BEADS), src, tgt).filter(review="accepted")
    records = accepted.with_columns(origin=pl.lit(ALIGNED_ORIGIN), line=pl.int_range(1, pl.len() + 1))
    return with_missing(records, RECORD).select(*RECORD)


def apply_verdicts(rows: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Set `review` and `_reviewed_dialect` on repaired rows, and put in the text that reviewers wrote."""
    if verdicts.is_empty() or rows.is_empty():
        return rows.with_columns(review=pl.lit(None, pl.String), _reviewed_dialect=pl.lit(None, pl.String))
    found = _matches(rows, verdicts)
    return rows.with_columns(
        source=pl.coalesce(found["new_source"], "source"),
        target=pl.when(pl.col("target").is_not_null()).then(pl.coalesce(found["new_target"], "target")),
        review=found["review"],
        _reviewed_dialect=found["dialect"],
    )


def _read(out: Path, *queries: str) -> pl.DataFrame:
    if not has_store(out):
        return VERDICT.to_frame()
    with transaction(out) as db:
        return pl.DataFrame([tuple(row) for query in queries for row in db.execute(query)], VERDICT, orient="row")


def _in_languages(verdicts: pl.DataFrame, src: str, tgt: str | None) -> pl.DataFrame:
    if verdicts.is_empty():
        return verdicts
    codes = codes_of(src, tgt)
    if codes["source_code"] != codes["target_code"]:
        others = {name: name.replace("source", "target") for name in VERDICT if "source" in name}
        turned = verdicts.rename(others | {target: source for source, target in others.items()})
        verdicts = pl.concat([verdicts, turned.select(*VERDICT)])
    return verdicts.filter(**codes)


def _matches(rows: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Each row's outcome, from the closest verdict that fits it."""
    as_corrected = verdicts.drop_nulls("new_source").with_columns(source="new_source", target="new_target")
    # A near copy was held back only as a duplicate, and must not take the place of a pair that was found wrong.
    faulted = verdicts.filter(pl.col("review") != "accepted", (pl.col("target") != "") | (pl.col("target_code") == ""))

    texts = rows.select(pl.col(*_ORIGINALS, *SIDES).fill_null(""))
    closest_first = [
        _look_up(texts, verdicts, *_ORIGINALS),
        _look_up(texts, pl.concat([verdicts, as_corrected]), *SIDES),
    ]
    if not faulted.is_empty():
        codes = faulted.select("source_code", "target_code").row(0)
        folds = [load_pack(parse_language(code)).key_fold if code else {} for code in codes]
        closest_first.append(_look_up(_with_loose_key(texts, folds), _with_loose_key(faulted, folds), "loose"))
    outcomes = [pl.when(found["review"].is_not_null()).then(found.to_struct()) for found in closest_first]
    return pl.select(outcome=pl.coalesce(outcomes)).unnest("outcome")


def _look_up(texts: pl.DataFrame, verdicts: pl.DataFrame, *on: str) -> pl.DataFrame:
    known = verdicts.select(*on, *_OUTCOME).unique(on, keep="first")
    return texts.select(on).join(known, on=on, how="left", maintain_order="left").select(_OUTCOME)


def _with_loose_key(pairs: pl.DataFrame, folds: list[dict[str, str]]) -> pl.DataFrame:
    keys = (Scan(pairs[side], fold).keys() for side, fold in zip(SIDES, folds, strict=True))
    return pairs.with_columns(loose=pl.Series(pair_keys(*keys)))
