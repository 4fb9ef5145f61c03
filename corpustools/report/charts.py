"""The numbers behind the report's charts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from corpustools.core.summary import Summary
from corpustools.report.digest import SCORE_BINS, Digest, grouped, stretch_rows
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
    rows = grouped(digest.tallies["lengths"])[side] or {(0,): 1}
    return int(np.quantile([length for (length,) in rows], fraction, weights=[*rows.values()], method="inverted_cdf"))


def funnel(summary: Summary) -> Iterator[tuple[Group, int, int]]:
    """Each group of reasons in turn, with the rows that it removed and those left after it."""
    reasons, left = reasons_of(summary), summary["read"]
    for group in Group:
        if removed := sum(count for name, count in summary["reasons"].items() if reasons[name].group == group):
            left -= removed
            yield group, removed, left


def _scores(summary: Summary, digest: Digest) -> Chart | None:
    if not (scores := digest.tallies["scores"]):
        return None
    kept, rejected = ([scores[number, is_kept] for number in range(SCORE_BINS)] for is_kept in (True, False))
    return {"kept": kept, "rejected": rejected, "cutoff": summary["adequacy"] and summary["adequacy"]["cutoff"]}


def _stretches(summary: Summary, digest: Digest) -> Chart | None:
    """For each stretch of the input, the share of its rows that each group of reasons rejected."""
    reasons = reasons_of(summary)
    # A last stretch of a few rows would look like a spike, so it joins the one before.
    count = max(1, round(summary["read"] / stretch_rows(summary["read"])))
    rows: Counter[int] = Counter()
    rejected: dict[str, Counter[int]] = defaultdict(Counter)
    for (number, reason), its_rows in digest.tallies["stretches"].items():
        rows[min(number, count - 1)] += its_rows
        if reason:
            rejected[reasons[reason].group][min(number, count - 1)] += its_rows
    if not rejected:
        return None
    return {
        "starts": [{"origin": digest.stretches[n][0], "line": digest.stretches[n][1]} for n in range(count)],
        "stages": [
            {"name": group, "index": index, "percents": [100 * rejected[group][n] / rows[n] for n in range(count)]}
            for index, group in enumerate(Group)
            if group in rejected
        ],
    }


def _lengths(summary: Summary, digest: Digest) -> Chart | None:
    """A histogram of each side's lengths, in bins of a round width. The last bin takes the longest 1% of rows."""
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
