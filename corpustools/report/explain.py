"""What became of a row, and why."""

import unicodedata
from pathlib import Path
from typing import Any

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import ORIGINALS, SIDES, scan_ledger
from corpustools.core.summary import read_summary
from corpustools.report.wording import explain_repair, reasons_of


def explain(
    out: str | Path,
    *,
    pair: str | None = None,
    line: int | None = None,
    id: int | None = None,
    grep: str | None = None,
    reason: str | None = None,
    origin: str | None = None,
    max_rows: int = 10,
) -> list[dict[str, Any]]:
    """The first `max_rows` ledger rows that meet all the conditions given. `grep` is plain text, in any case.

    Each also has `why` (the reason in words), `repairs_explained`, and `kept_copy` (the row that a duplicate repeats).
    """
    reasons = reasons_of(read_summary(out, pair))
    given = {"line": line, "id": id, "reason": reason, "origin": origin}
    conditions = [pl.col(name) == value for name, value in given.items() if value is not None]
    if grep:
        pattern = "(?i)" + "|".join(pl.escape_regex(text) for text in {grep, unicodedata.normalize("NFC", grep)})
        conditions.append(pl.any_horizontal(pl.col(*SIDES, *ORIGINALS).str.contains(pattern)))
    if not conditions:
        raise InputError("Say which rows to explain, with --line N, --id N, --grep TEXT or --reason NAME.")

    ledger = scan_ledger(out, pair)
    rows = ledger.filter(conditions).head(max_rows).collect(engine="streaming").to_dicts()
    copies = ledger.filter(pl.col("id").is_in([row["duplicate_of"] for row in rows if row["duplicate_of"]]))
    copy_of = {copy["id"]: copy for copy in copies.select("id", "origin", "line", *SIDES).collect().to_dicts()}
    for row in rows:
        row["why"] = row["reason"] and reasons[row["reason"]].meaning
        row["repairs_explained"] = {name: explain_repair(name) for name in row["repairs"] or []}
        row["kept_copy"] = copy_of.get(row["duplicate_of"])
    return rows
