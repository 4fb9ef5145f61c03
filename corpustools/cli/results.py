"""What `clean` and `audit` print when they are done."""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal

from corpustools.cli.console import plain, say
from corpustools.core.summary import Summary
from corpustools.report import findings
from corpustools.report.wording import explain_repair, reasons_of, share

_WORST_REASONS = 6
_MOST_INPUTS = 8


def print_outcome(summary: Summary) -> None:
    """The closing table of `clean`, on stderr: what was kept, repaired and rejected, and why."""
    _print(
        say,
        _wrapped([findings.headline(summary), _listed("Splits", summary["splits"])]),
        _wrapped(findings.alarms(summary), "! "),
        _table(summary, "rejected", summary["reasons"]),
        _table(summary, "repaired", summary["repairs"]),
        _wrapped(_notes(summary), "- "),
    )


def print_verdict(summary: Summary) -> None:
    """The verdict of `audit`, on stdout: the worst problems first."""
    worst = dict(islice(summary["reasons"].items(), _WORST_REASONS))
    rest = dict(islice(summary["reasons"].items(), _WORST_REASONS, None))
    _print(
        lambda text: print(plain(text)),
        _wrapped([findings.headline(summary, "Would keep")]),
        _wrapped(findings.alarms(summary), "! "),
        [*_table(summary, "rejected", worst), *_wrapped([_listed("Also", rest)], "  ")],
        _wrapped([_listed(f"Repaired {summary['repaired']:,}", summary["repairs"]), *_notes(summary)], "- "),
    )


def _print(write: Callable[[str], None], *paragraphs: Iterable[str]) -> None:
    write("\n\n".join(filter(None, map("\n".join, paragraphs))))


def _notes(summary: Summary) -> Iterator[str]:
    if 1 < len(summary["inputs"]) <= _MOST_INPUTS:
        yield _listed("Kept from each input", {entry["origin"]: entry["kept"] for entry in summary["inputs"]})
    yield from findings.split_sources(summary)
    yield from findings.private_columns(summary)
    yield _listed("Dialects", summary["dialects"])
    if "shifted" in summary["reasons"] and not summary["settings"]["realign"]:
        yield "clean --realign pairs shifted lines again, in place of rejecting them."
    yield from findings.people(summary)
    yield from findings.limits(summary)


def _listed(label: str, counts: dict[str, int]) -> str:
    return f"{label}: {', '.join(f'{name} {count:,}' for name, count in counts.items())}." if counts else ""


def _table(summary: Summary, total: Literal["rejected", "repaired"], counts: dict[str, int]) -> Iterator[str]:
    if not counts:
        return
    name_width = max(map(len, [total, *summary["reasons"], *summary["repairs"]])) + 2
    count_width = len(f"{summary['read']:,}")

    def cells(name: str, count: int) -> str:
        return f"{name:<{name_width}}  {count:>{count_width},}  {share(count, summary['read']):>6}"

    yield cells(total.title(), summary[total])
    for name, count in counts.items():
        meaning = reasons_of(summary)[name].meaning if total == "rejected" else explain_repair(name)
        yield from _wrapped([meaning], cells(f"  {name}", count) + "  ")


def _wrapped(texts: Iterable[str], prefix: str = "") -> Iterator[str]:
    """Lines that fit the terminal. A log gets them whole."""
    width = max(shutil.get_terminal_size((1000, 0)).columns, len(prefix) + 30)
    for text in texts:
        yield from textwrap.wrap(
            text, width, initial_indent=prefix, subsequent_indent=" " * len(prefix), break_on_hyphens=False
        )
