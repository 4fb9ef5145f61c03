"""What `clean`, `audit` and `explain` print."""

import re
import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Literal

from corpustools.cli.console import plain, say
from corpustools.core.ledger import SIDES, metadata_columns
from corpustools.core.summary import PairsSummary, Summary, has_pairs
from corpustools.report import findings
from corpustools.report.habits import habit_notes
from corpustools.report.pairs import about_pairs
from corpustools.report.versions import version_notes
from corpustools.report.wording import explain_repair, reasons_of, share

_WORST_REASONS = 6
_MOST_INPUTS = 8
# What a terminal would not show, or would show as layout. Joiners are spelling.
_UNSEEN = re.compile(r"[\t\n\xad\u200b\u200e\u200f\u2028\u2029\u2060\ufeff]")
_FACTS = (
    "frozen",
    "flag",
    "source_language",
    "target_language",
    "target_line",
    "given_split",
    "review",
    "drafted_by",
    "article",
)


def print_outcome(summary: Summary | PairsSummary) -> None:
    """The closing table of `clean`, on stderr: what was kept, repaired and rejected, and why."""
    if has_pairs(summary):
        _print_pairs(say, summary, "Kept")
        return
    _print(
        say,
        _wrapped([findings.headline(summary), _listed("Splits", summary["splits"])]),
        _wrapped(findings.alarms(summary), "! "),
        _table(summary, "rejected", summary["reasons"]),
        _table(summary, "repaired", summary["repairs"]),
        _wrapped(_notes(summary), "- "),
    )


def print_verdict(summary: Summary | PairsSummary) -> None:
    """The verdict of `audit`, on stdout: the worst problems first."""
    if has_pairs(summary):
        _print_pairs(lambda text: print(plain(text)), summary, "Would keep")
        return
    worst = dict(islice(summary["reasons"].items(), _WORST_REASONS))
    rest = dict(islice(summary["reasons"].items(), _WORST_REASONS, None))
    _print(
        lambda text: print(plain(text)),
        _wrapped([findings.headline(summary, "Would keep")]),
        _wrapped(findings.alarms(summary), "! "),
        [*_table(summary, "rejected", worst), *_wrapped([_listed("Also", rest)], "  ")],
        _wrapped([_listed(f"Repaired {summary['repaired']:,}", summary["repairs"]), *_notes(summary)], "- "),
    )


def print_row(row: dict[str, Any], summary: Summary) -> None:
    """All that is known of one ledger row, a field a line."""
    heading = f"{row['origin']}, line {row['line']} (id {row['id']})"
    for line in (heading, *(f"  {label:<16} {text}" for label, text in _fields(row, summary)), ""):
        print(plain(_UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), line)))


def _print(write: Callable[[str], None], *paragraphs: Iterable[str]) -> None:
    write("\n\n".join(filter(None, map("\n".join, paragraphs))))


def _print_pairs(write: Callable[[str], None], summary: PairsSummary, verb: str) -> None:
    table = [["Pair", "Read", "Kept", *map(str.title, summary["splits"]), "Most often rejected as"]]
    for name, pair in summary["pairs"].items():
        splits = (f"{rows:,}" for rows in pair["splits"].values())
        worst = ", ".join(f"{reason} {rows:,}" for reason, rows in islice(pair["reasons"].items(), 2))
        table.append([name, f"{pair['read']:,}", share(pair["kept"], pair["read"]), *splits, worst])
    first, *widths, _ = (max(map(len, column)) for column in zip(*table, strict=True))
    _print(
        write,
        _wrapped([findings.headline(summary, verb)]),
        ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths), row[-1]]).rstrip() for row in table),
        _wrapped(about_pairs(summary, findings.alarms), "! "),
        _wrapped(about_pairs(summary, _notes_in_short), "- "),
    )


def _notes_in_short(summary: Summary) -> Iterator[str]:
    yield from version_notes(summary)
    yield from habit_notes(summary)
    yield from filter(None, [" ".join(findings.split_sources(summary))])
    yield from findings.private_columns(summary)
    yield from findings.limits(summary)


def _notes(summary: Summary) -> Iterator[str]:
    if 1 < len(summary["inputs"]) <= _MOST_INPUTS:
        yield _listed("Kept from each input", {entry["origin"]: entry["kept"] for entry in summary["inputs"]})
    yield from version_notes(summary)
    yield from habit_notes(summary)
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


def _fields(row: dict[str, Any], summary: Summary) -> Iterator[tuple[str, object]]:
    reason = row["reason"]
    yield ("rejected", f"{reason}: {row['why']}") if reason else ("kept", f"in {row['split']}")
    for side in summary["tags"]:
        original, text = row[f"{side}_original"], row[side]
        if original is not None and original != text:
            yield f"{side} as read", f"“{original}”"
        yield side, text or "(empty)"
    for name, meaning in row["repairs_explained"].items():
        yield "repair", f"{name}: {meaning}"
    yield from _scores(row, summary["adequacy"]["cutoff"] if summary["adequacy"] else None)
    if copy := row["kept_copy"]:
        yield "repeats", f"{copy['origin']}, line {copy['line']} (id {copy['id']})"
        yield from (("", copy[side]) for side in summary["tags"] if copy[side] != row[side])
    own_columns = metadata_columns(row.keys() - {"why", "repairs_explained", "kept_copy"})
    yield from ((name, row[name]) for name in (*_FACTS, *sorted(own_columns)) if row[name] not in (None, ""))
    if reason and (about := reasons_of(summary)[reason]).can_skip:
        yield "to change", f"--skip {reason}" + ("" if about.limit is None else f", or --limit {reason}=VALUE")


def _scores(row: dict[str, Any], cutoff: float | None) -> Iterator[tuple[str, object]]:
    if row["source"] and row["target"]:
        yield "lengths", f"{len(row['source']):,} and {len(row['target']):,} characters"
    if row["adequacy"] is not None:
        yield "adequacy", f"{row['adequacy']:.3f}" + ("" if cutoff is None else f" (cut-off {cutoff:.3f})")
    yield from ((name, f"{row[name]:.3f}") for name in ("labse", "foreign_share") if row[name] is not None)
    for side in SIDES:
        if phrases := row[f"{side}_unmatched"]:
            yield f"only in {side}", ", ".join(f"“{phrase}”" for phrase in phrases)
    if row["dialect"]:
        yield "dialect", row["dialect"] + (f", by {', '.join(row['dialect_words'])}" if row["dialect_words"] else "")
