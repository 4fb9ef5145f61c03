"""A dataset of several pairs: its summary, and the report that compares the pairs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from corpustools.core.layout import REPORT
from corpustools.core.ledger import SPLITS
from corpustools.core.pairs import PAIRS
from corpustools.core.summary import Counts, PairsSummary, Summary
from corpustools.report.charts import funnel
from corpustools.report.findings import alarms
from corpustools.report.html import asset
from corpustools.report.templating import environment
from corpustools.stages.stage import Group


def summarize_pairs(pairs: Mapping[str, Summary]) -> PairsSummary:
    summaries = list(pairs.values())
    first, signatures = summaries[0], "".join(it["signature"] for it in summaries)
    return {
        "format_version": first["format_version"],
        "corpustools": first["corpustools"],
        "command": first["command"],
        "recipe": first["recipe"],
        "signature": hashlib.sha256(signatures.encode()).hexdigest()[:16],
        "version": max(it["version"] or 0 for it in summaries) or None,
        "sampled_from": sum(it["sampled_from"] or 0 for it in summaries) or None,
        "read": sum(it["read"] for it in summaries),
        "kept": sum(it["kept"] for it in summaries),
        "rejected": sum(it["rejected"] for it in summaries),
        "repaired": sum(it["repaired"] for it in summaries),
        "reasons": _added(it["reasons"] for it in summaries),
        "repairs": _added(it["repairs"] for it in summaries),
        "splits": {split: sum(it["splits"][split] for it in summaries) for split in SPLITS},
        "pairs": dict(pairs),
    }


def render_comparison(summary: PairsSummary) -> str:
    """The HTML of the whole dataset's report. It links to each pair's own."""
    funnels = {name: list(funnel(pair)) for name, pair in summary["pairs"].items()}
    template = environment(html=True).get_template("report_pairs.html")
    return template.render(
        summary=summary,
        reports={name: f"../{PAIRS}/{name}/{REPORT}" for name in summary["pairs"]},
        alarms=list(about_pairs(summary, alarms)),
        funnels=funnels,
        groups=list(Group),
        found_groups={group for steps in funnels.values() for group, _, _ in steps},
        style=asset("report.css"),
    )


def about_pairs(summary: PairsSummary, findings: Callable[[Summary], Iterable[str]]) -> Iterator[str]:
    """Each finding once, after the names of the pairs that it is about."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    for name, pair in summary["pairs"].items():
        for text in findings(pair):
            names[text].append(name)
    for text, listed in names.items():
        yield f"{'All pairs' if len(listed) == len(summary['pairs']) else ', '.join(listed)}: {text}"


def _added(counts: Iterable[Counts]) -> Counts:
    return dict(sum(map(Counter, counts), Counter[str]()).most_common())
