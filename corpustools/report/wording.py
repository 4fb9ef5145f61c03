"""The words that report, card and terminal share."""

from corpustools.core.ledger import HABIT_REPAIRS, OWN_REPAIRS, ROW_REPAIRS
from corpustools.core.summary import Summary
from corpustools.languages.tags import find_language
from corpustools.stages.checks.custom import MEANING
from corpustools.stages.pipeline import all_reasons
from corpustools.stages.stage import Group, Reason
from corpustools.text.repair import REPAIRS


def reasons_of(summary: Summary) -> dict[str, Reason]:
    """Every reason that a run's rows can have. A summary of 0.1 has only the names of the user's own."""
    named = {name: Reason(name, MEANING) for name in (*summary["reasons"], *summary["custom_checks"])}
    own = {
        name: Reason(name, it["meaning"], Group(it["group"]), it["limit"])
        for name, it in summary["custom_reasons"].items()
    }
    return named | all_reasons() | own


def explain_repair(name: str) -> str:
    return (REPAIRS | HABIT_REPAIRS | OWN_REPAIRS | ROW_REPAIRS).get(name, "")


def language_name(tag: str) -> str:
    language = find_language(tag)
    return language.name if language else tag


def share(part: float, whole: float) -> str:
    """A percentage that never rounds something to nothing, or nearly all to all."""
    fraction = part / whole if whole else 0
    if 0 < fraction < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < fraction < 1 else f"{fraction:.1%}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
