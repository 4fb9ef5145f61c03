"""The numbers behind the report's charts."""

from collections import Counter, defaultdict
from itertools import accumulate
from typing import Any

from corpustools.core.summary import Summary
from corpustools.report.digest import SCORE_BINS, Digest
from corpustools.report.wording import language_name, reasons_of
from corpustools.stages.stage import Group

Chart = dict[str, Any]

_LENGTH_BINS = 40


def charts(summary: Summary, digest: Digest) -> dict[str, Chart]:
    """Each chart that has something to show, by the id of its canvas."""
    drawn = {
        "scores": _scores(summary, digest),
        "stretches": _stretches(summary, digest),
        "lengths": _lengths(summary, digest),
    }
    return {name: chart for name, chart in drawn.items() if chart}


def length_quantile(digest: Digest, side: str, fraction: float) -> int:
    """The length, in characters, that this fraction of a side's kept rows do not pass."""
    counts = sorted(
        (length, rows) for (its_side, length), rows in digest.tallies["lengths"].items() if its_side == side
    )
    totals = list(accumulate(rows for _, rows in counts))
    return next(
        (length for (length, _), total in zip(counts, totals, strict=True) if total >= fraction * totals[-1]), 0
    )


def _scores(summary: Summary, digest: Digest) -> Chart | None:
    if not (scores := digest.tallies["scores"]):
        return None
    kept, rejected = ([scores[number, is_kept] for number in range(SCORE_BINS)] for is_kept in (True, False))
    return {"kept": kept, "rejected": rejected, "cutoff": summary["adequacy"] and summary["adequacy"]["cutoff"]}


def _stretches(summary: Summary, digest: Digest) -> Chart | None:
    reasons, total = reasons_of(summary), digest.tallies["stretches"].total()
    # A last stretch of a few rows would look like a spike, so it joins the one before.
    count = max(1, round(total / digest.stretch_rows))
    rows: Counter[int] = Counter()
    rejected: dict[str, Counter[int]] = defaultdict(Counter)
    for (number, reason), its_rows in digest.tallies["stretches"].items():
        rows[min(number, count - 1)] += its_rows
        if reason:
            rejected[reasons[reason].group][min(number, count - 1)] += its_rows
    if not rejected:
        return None
    return {
        "starts": [{"origin": digest.stretches[n][1], "line": digest.stretches[n][2]} for n in range(count)],
        "stages": [
            {"name": group, "index": index, "percents": [100 * rejected[group][n] / rows[n] for n in range(count)]}
            for index, group in enumerate(Group)
            if group in rejected
        ],
    }


def _lengths(summary: Summary, digest: Digest) -> Chart | None:
    if not summary["kept"]:
        return None
    longest = max(length_quantile(digest, side, 0.99) for side in summary["tags"])
    width = next(width for width in (2, 5, 10, 20, 50, 100, 200) if width * _LENGTH_BINS > longest)
    last = longest // width + 1
    counts = {side: [0] * (last + 1) for side in summary["tags"]}
    for (side, length), rows in digest.tallies["lengths"].items():
        counts[side][min(length // width, last)] += rows
    sides = [{"name": language_name(tag), "rows": counts[side]} for side, tag in summary["tags"].items()]
    return {"width": width, "sides": sides}
