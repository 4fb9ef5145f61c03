"""What `clean` takes from the review store."""

from pathlib import Path

import polars as pl

from corpustools.core.ledger import ORIGINALS, RECORD, SIDES, with_missing
from corpustools.core.progress import log
from corpustools.review.store import codes_of, store_path, transaction
from corpustools.stages.verdicts import OUTCOME

ALIGNED_ORIGIN = "aligned in review"

VERDICT = pl.Schema(dict.fromkeys(("source_code", "target_code", *ORIGINALS, *SIDES, *OUTCOME), pl.String()))

_ON_PAIRS = f"SELECT {', '.join(VERDICT)} FROM pairs WHERE review IS NOT NULL ORDER BY key"
# From the alignment view. A bead is accepted if a person accepted it, and rejected if the aligner proposed it and
# people skipped, merged or split it.
_ON_BEADS = """
    SELECT source_code, target_code, source, target, source, target,
        iif(max(replaced_by IS NULL AND state = 'accepted'), 'accepted', 'rejected') AS review, NULL, NULL, NULL
    FROM beads JOIN documents ON documents.id = document
    WHERE source != '' AND target != ''
    GROUP BY source_code, target_code, source, target
    HAVING review = 'accepted' OR (max(made_by IS NULL) AND NOT max(replaced_by IS NULL AND state = 'open'))
    ORDER BY min(document), min(position)
"""


def load_verdicts(out: Path, src: str, tgt: str | None) -> pl.DataFrame:
    """The settled verdict on each reviewed pair in a run's languages, with its sides in that run's order."""
    verdicts = _read(out, _ON_PAIRS, _ON_BEADS)  # where two verdicts fit one row, the first counts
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


def _read(out: Path, *queries: str) -> pl.DataFrame:
    if not store_path(out).exists():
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
