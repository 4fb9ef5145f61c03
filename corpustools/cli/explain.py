"""`corpustools explain`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import corpustools
from corpustools.cli.console import plain, say
from corpustools.core.errors import InputError

if TYPE_CHECKING:
    from corpustools.core.summary import Summary

# What a terminal would not show, or would show as layout. Joiners are spelling.
_UNSEEN = re.compile(r"[\t\n\xad\u200b\u200e\u200f\u2028\u2029\u2060\ufeff]")
_FACTS = ("source_language", "target_language", "target_line", "given_split", "review", "drafted_by", "article")


def explain(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder that clean or audit wrote.")],
    line: Annotated[int | None, typer.Option(metavar="N", max=2**62, help="The row on this line of an input.")] = None,
    id: Annotated[int | None, typer.Option(metavar="N", max=2**62, help="The row with this id.")] = None,
    grep: Annotated[str | None, typer.Option(metavar="TEXT", help="Rows that hold this text, in any case.")] = None,
    reason: Annotated[str | None, typer.Option(metavar="NAME", help="Rows rejected for this reason.")] = None,
    origin: Annotated[str | None, typer.Option(metavar="NAME", help="Only rows of this input.")] = None,
    max_rows: Annotated[int, typer.Option(metavar="N", min=1, max=2**31, help="The most rows to show.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each row.")] = False,
) -> None:
    """Show a row's original text, its repairs, its scores and why it was kept or rejected."""
    summary = corpustools.read_summary(out)
    rows = corpustools.explain(out, line=line, id=id, grep=grep, reason=reason, origin=origin, max_rows=max_rows + 1)
    if not rows:
        inputs = ", ".join(entry["origin"] for entry in summary["inputs"][:5])
        raise InputError(
            f"{out}: no row matches. The ledger has ids 1 to {summary['read']:,}, from {inputs}, "
            f"and the reasons: {', '.join(summary['reasons']) or 'none'}."
        )
    for row in rows[:max_rows]:
        if as_json:
            print(json.dumps(row))
        else:
            fields = (f"  {label:<16} {_visible(text)}" for label, text in _fields(row, summary))
            print(_visible(f"{row['origin']}, line {row['line']} (id {row['id']})"), *fields, "", sep="\n")
    if len(rows) > max_rows:
        say(f"More rows match. --max-rows shows more than {max_rows}.")


def _visible(text: object) -> str:
    return plain(_UNSEEN.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text)))


def _fields(row: dict[str, Any], summary: "Summary") -> Iterator[tuple[str, object]]:
    from corpustools.core.ledger import metadata_columns
    from corpustools.report.wording import reasons_of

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
    if row["dialect"]:
        yield "dialect", row["dialect"] + (f", by {', '.join(row['dialect_words'])}" if row["dialect_words"] else "")
