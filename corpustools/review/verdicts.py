"""What `clean` takes from the review store. Verdicts find their rows by content, never by line."""

from pathlib import Path

import polars as pl

from corpustools.ledger import RECORD, with_missing
from corpustools.review.store import has_store, transaction
from corpustools.text.scan import Scan, pair_keys

ALIGNED_ORIGIN = "aligned in review"

_TEXTS = ("source_original", "target_original", "source", "target")
_OUTCOME = ("review", "new_source", "new_target", "dialect")
VERDICT = pl.Schema(dict.fromkeys((*_TEXTS, *_OUTCOME), pl.String()))

# Where two verdicts fit one row, the first counts: so those on pairs come before those that alignment implies.
_SETTLED = """
    SELECT source_original, target_original, source, target, review, new_source, new_target, dialect
    FROM pairs WHERE review IS NOT NULL ORDER BY key
"""
_ALIGNED = """
    SELECT source, target, source, target,
        iif(max(replaced_by IS NULL AND state = 'accepted'), 'accepted', 'rejected') AS review, NULL, NULL, NULL
    FROM beads WHERE source != '' AND target != '' GROUP BY source, target
    HAVING review = 'accepted' OR (max(made_by IS NULL) AND NOT max(replaced_by IS NULL AND state = 'open'))
"""
_ACCEPTED_BEADS = """
    SELECT iif(source_code = :source, source, target), iif(source_code = :source, target, source)
    FROM beads JOIN documents ON documents.id = document
    WHERE replaced_by IS NULL AND state = 'accepted' AND source != '' AND target != ''
        AND (source_code, target_code) IN (VALUES (:source, :target), (:target, :source))
    ORDER BY document, position
"""


def load_verdicts(out: Path) -> pl.DataFrame:
    """The settled verdict on each reviewed pair, with the text that it was given on."""
    if not has_store(out):
        return VERDICT.to_frame()
    with transaction(out) as db:
        rows = [tuple(row) for query in (_SETTLED, _ALIGNED) for row in db.execute(query)]
    return pl.DataFrame(rows, VERDICT, orient="row")


def aligned_records(out: Path, source_code: str, target_code: str) -> pl.DataFrame:
    """The pairs accepted in the alignment view, as records that `clean` reads after its inputs."""
    if not has_store(out):
        return RECORD.to_frame()
    with transaction(out) as db:
        beads = db.execute(_ACCEPTED_BEADS, {"source": source_code, "target": target_code})
        rows = [(ALIGNED_ORIGIN, line, *bead) for line, bead in enumerate(beads, 1)]
    return with_missing(pl.DataFrame(rows, list(RECORD.items())[:4], orient="row"), RECORD)


def apply_verdicts(rows: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Set `review` and `_reviewed_dialect` on repaired rows, and put in the text that reviewers wrote."""
    if verdicts.is_empty() or rows.is_empty():
        return rows.with_columns(review=pl.lit(None, pl.String), _reviewed_dialect=pl.lit(None, pl.String))
    found = _matches(rows, verdicts)
    has_target = pl.col("target").is_not_null()
    return rows.with_columns(
        source=pl.coalesce(found["new_source"], "source"),
        target=pl.when(has_target).then(pl.coalesce(found["new_target"], "target")),
        review=found["review"],
        _reviewed_dialect=found["dialect"],
    )


def _matches(rows: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Each row's outcome, from the closest verdict that fits it."""
    corrections = verdicts.filter(pl.col("new_source").is_not_null()).with_columns(
        source="new_source", target="new_target"
    )
    either_way = pl.concat([verdicts, corrections, _mirrored(verdicts), _mirrored(corrections)])
    # A near copy was held back only as a duplicate, and must not take the place of a pair that was found wrong.
    faulted = verdicts.filter(pl.col("review") != "accepted", pl.col("target") != "")

    originals, repaired = ["source_original", "target_original"], ["source", "target"]
    texts = rows.select(pl.col(*originals, *repaired).fill_null(""))
    closest_first = [
        _look_up(texts, verdicts, originals),
        _look_up(texts, either_way, repaired),
        _look_up(_with_loose_key(texts), _with_loose_key(faulted), ["loose"]),
    ]
    outcomes = [pl.when(found["review"].is_not_null()).then(found.to_struct()) for found in closest_first]
    return pl.select(outcome=pl.coalesce(outcomes)).unnest("outcome")


def _look_up(texts: pl.DataFrame, verdicts: pl.DataFrame, on: list[str]) -> pl.DataFrame:
    known = verdicts.select(*on, *_OUTCOME).unique(on, keep="first")
    return texts.select(on).join(known, on=on, how="left", maintain_order="left").select(_OUTCOME)


def _mirrored(verdicts: pl.DataFrame) -> pl.DataFrame:
    """The verdicts for a run with --src and --tgt the other way round."""
    return verdicts.with_columns(source="target", target="source", new_source="new_target", new_target="new_source")


def _with_loose_key(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(loose=pl.Series(pair_keys(Scan(pairs["source"]).keys(), Scan(pairs["target"]).keys())))
