"""What `diff` prints."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from corpustools.cli.console import plain
from corpustools.core.summary import CHANGE_KINDS
from corpustools.dataset.versions.diff import Diff
from corpustools.report.versions import CAUSES
from corpustools.stages.pipeline import all_reasons


def print_json(found: Diff, max_rows: int | None) -> None:
    """One object, written a row at a time, since the rows may not fit in memory."""
    print(json.dumps(found.summary)[:-1] + ', "rows": [', end="")
    for number, row in enumerate(found.rows(max_rows)):
        print("," if number else "", json.dumps(row), sep="\n", end="")
    print("]}")


def print_text(found: Diff, max_rows: int) -> None:
    summary = found.summary
    totals = ", ".join(f"{summary[kind]:,} {kind}" for kind in CHANGE_KINDS) if summary["why"] else "no row differs"
    old, new = (f"version {it}" if it else "an audit" for it in (summary["old_version"], summary["new_version"]))
    print(f"From {old} to {new}: {totals}.")
    meanings = {name: reason.meaning for name, reason in all_reasons().items()} | CAUSES
    for (pair, kind, why), rows in groupby(found.rows(max_rows), lambda row: (row["pair"], row["change"], row["why"])):
        count, place = summary["pairs"][pair]["why"][kind][why], f"{pair}: " if len(summary["pairs"]) > 1 else ""
        print(plain(f"\n{place}{count:,} {kind} ({why}). {meanings.get(why, '')}".rstrip()))
        for row in rows:
            print(*map(plain, _lines(row)), sep="\n")
        if count > max_rows:
            print(f"  and {count - max_rows:,} more, which --max-rows or --json shows")


def _lines(row: dict[str, Any]) -> Iterator[str]:
    old, new = row["old"], row["new"]
    latest = new or old
    where = f", {latest['origin']} line {latest['line']}" if latest["line"] else ""
    former_id = f" (was {old['id']})" if old and old["id"] != row["id"] else ""
    states = dict.fromkeys(it["split"] or f"rejected as {it['reason']}" for it in (old, new) if it)
    yield f"  id {row['id']}{former_id}{where}: {', then '.join(states)}"
    for language, text in latest["text"].items():
        if old and new and (before := old["text"].get(language, text)) != text:
            yield f"    {language} was: {before}"
        yield f"    {language}: {text}"
