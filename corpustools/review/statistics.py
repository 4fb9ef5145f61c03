"""How far the review has come, how well reviewers agree, and what the random sample says."""

import math
from collections import Counter, defaultdict
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from corpustools.review.opinions import PASS_MARK
from corpustools.review.store import IS_JUDGED, store_path, transaction

_Z = 1.959964  # for 95% confidence
_FEWEST_PAIRS = 10  # for a kappa

# Agreement is measured only on the pairs drawn at random for two opinions. Others get a second opinion because they
# are borderline or disputed, and would make it look lower.
_OVERLAP = f"""
    WITH passes AS (
        SELECT key, reviewer, coalesce(score, 0) >= {PASS_MARK} AS passed
        FROM opinions JOIN pairs USING (key) WHERE overlap AND action != 'skipped'
    )
    SELECT a.reviewer, b.reviewer, a.passed, b.passed, count(*)
    FROM passes a JOIN passes b ON a.key = b.key AND a.reviewer < b.reviewer
    GROUP BY a.reviewer, b.reviewer, a.passed, b.passed
"""
# The judged pairs of the random sample, and those with errors. One that awaits a second opinion counts as correct.
_SAMPLE = f"SELECT count(*), count(*) FILTER (WHERE review != 'accepted') FROM pairs WHERE sampled AND {IS_JUDGED}"
_REVIEWERS = """
    SELECT reviewer, count(*), avg(score) FROM opinions WHERE action != 'skipped' GROUP BY reviewer ORDER BY 2 DESC
"""
_SECOND_LOOKS = f"SELECT count(*) FROM pairs WHERE wanted AND {IS_JUDGED}"


def read_statistics(out: Path) -> dict[str, Any] | None:
    """The figures of the progress page, ready for JSON. None where no review was begun."""
    if not store_path(out).exists():
        return None
    with transaction(out) as db:
        reviewers = db.execute(_REVIEWERS).fetchall()
        settled = dict(db.execute("SELECT review, count(*) FROM pairs GROUP BY review").fetchall())
        return {
            "verdicts": {review: settled.get(review, 0) for review in ("accepted", "corrected", "rejected")},
            "second_looks": db.execute(_SECOND_LOOKS).fetchone()[0],
            "reviewers": {name: count for name, count, _ in reviewers},
            "mean_scores": {name: mean for name, _, mean in reviewers},
            "agreement": _agreement(db),
            "sample": error_rate(*db.execute(_SAMPLE).fetchone()),
        }


def cohens_kappa(counts: Counter[tuple[bool, bool]]) -> float | None:
    """Agreement beyond chance, from the counts of (first passed it, second passed it). None where it says nothing."""
    total = counts.total()
    observed = (counts[True, True] + counts[False, False]) / total
    first, second = (sum(count for passed, count in counts.items() if passed[who]) / total for who in (0, 1))
    by_chance = first * second + (1 - first) * (1 - second)
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 and total >= _FEWEST_PAIRS else None


def error_rate(pairs: int, errors: int) -> dict[str, float] | None:
    """The share of errors, with Wilson's 95% interval."""
    if not pairs:
        return None
    centre = (errors + _Z**2 / 2) / (pairs + _Z**2)
    margin = _Z * math.sqrt(errors * (pairs - errors) / pairs + _Z**2 / 4) / (pairs + _Z**2)
    low, high = max(centre - margin, 0), min(centre + margin, 1)
    return {"pairs": pairs, "errors": errors, "rate": errors / pairs, "low": low, "high": high}


def _agreement(db: Connection) -> list[dict[str, Any]]:
    tables: dict[tuple[str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for first, second, first_passed, second_passed, count in db.execute(_OVERLAP):
        tables[first, second][bool(first_passed), bool(second_passed)] = count
    return [
        {"reviewers": [*who], "pairs": counts.total(), "kappa": cohens_kappa(counts)} for who, counts in tables.items()
    ]
