"""What was found to recur in the inputs, as the report, the card and the terminal tell it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from corpustools.core.ledger import REWRITE
from corpustools.core.summary import FoundHabit, Summary
from corpustools.report.wording import counted, language_name
from corpustools.text.habits.rewrite import describe_rewrite

_MOST_HABITS, _MOST_NAMED = 20, 3


class HabitLine(NamedTuple):
    inputs: str
    language: str
    repair: str
    found: str
    rows: int


def habit_lines(summary: Summary) -> list[HabitLine]:
    """The commonest habits. One that several inputs share has one line."""
    shared: defaultdict[tuple[str, str, str], list[FoundHabit]] = defaultdict(list)
    for habit in summary["habits"]:
        shared[habit["side"], habit["repair"], habit["found"]].append(habit)
    lines = []
    for (side, repair, found), habits in shared.items():
        origins = sorted(habit["origin"] for habit in habits)
        inputs = ", ".join(origins) if len(origins) <= _MOST_NAMED else counted(len(origins), "input")
        rows = sum(habit["rows"] for habit in habits)
        lines.append(HabitLine(inputs, language_name(summary["tags"][side]), repair, found, rows))
    return sorted(lines, key=lambda line: -line.rows)[:_MOST_HABITS]


def habit_notes(summary: Summary) -> Iterator[str]:
    for line in habit_lines(summary):
        where = f" of {line.inputs}" if len(summary["inputs"]) > 1 else ""
        yield f"{line.repair}, in {counted(line.rows, f'{line.language} row')}{where}: {line.found}."
    settings, made = summary["settings"], {habit["found"] for habit in summary["habits"]}
    for number, _ in enumerate(() if REWRITE in settings["skip"] else settings.get("rewrite", ()), 1):
        if describe_rewrite(number) not in made:
            yield f"Rewrite {number} changed no row. Check its pattern, side and input."
