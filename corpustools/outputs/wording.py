"""The words that report, card and terminal share."""

from corpustools.languages import find_language
from corpustools.reasons import REASONS, ROW_REPAIRS
from corpustools.text.repair import REPAIRS


def explain_reason(name: str) -> str:
    return REASONS.get(name, "A check of the maintainer's own rejected the row.")


def explain_repair(name: str) -> str:
    return (REPAIRS | ROW_REPAIRS).get(name, "")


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
