"""The sources that a card credits."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from corpustools.core.summary import SourceSummary, Summary
from corpustools.dataset.licences import find_licence
from corpustools.dataset.privacy import without_contacts

_MOST_FILES = 3


@dataclass
class Credit:
    """A source, over all the pairs that it is part of."""

    name: str
    url: str | None
    licence: str | None  # the Hub's id, where it has one
    citation: str | None
    domain: str | None
    is_trusted: bool
    is_frozen: bool
    kept: int = 0
    pairs: list[str] = field(default_factory=list)


def credits_of(pairs: Mapping[str, Summary]) -> list[Credit]:
    """Sources of which the recipe says the same are credited together."""
    credits: dict[tuple[object, ...], Credit] = {}
    for pair, summary in pairs.items():
        kept = {entry["origin"]: entry["kept"] for entry in summary["inputs"]}
        for source in summary["sources"]:
            licence = source["license"] and (find_licence(source["license"]) or source["license"])
            facts = _name_of(source), source["url"], licence, source["citation"], source["domain"]
            key = (*facts, source["trusted"], source["frozen"])
            credit = credits.setdefault(key, Credit(*key))
            credit.kept += sum(kept.pop(origin, 0) for origin in source["origins"])
            credit.pairs += [] if pair in credit.pairs else [pair]
    return list(credits.values())


def _name_of(source: SourceSummary) -> str:
    files = source["origins"]
    return source["name"] or without_contacts(", ".join(files[:_MOST_FILES]) + (", …" if files[_MOST_FILES:] else ""))
