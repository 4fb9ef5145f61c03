"""From a digest of the ledger to the summary."""

import operator
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from typing import Any

from corpustools.core.layout import VARIANTS
from corpustools.core.ledger import FORMAT_VERSION, SPLITS
from corpustools.core.summary import InputSummary, RunFacts, Summary, WordCount
from corpustools.report.digest import Digest, Tally, grouped
from corpustools.report.writing import lasting_faults
from corpustools.text.contacts import CONTACTS

_MOST_OVERLAPS = 100


def summarize(digest: Digest, facts: RunFacts) -> Summary:
    """The summary, ready for JSON. `facts` are what the ledger cannot tell: version, settings, fitted limits."""
    tallies = digest.tallies
    read, reasons = tallies["outcomes"].total(), _totals(tallies["outcomes"], 1)
    rejected, sides = sum(reasons.values()), list(facts["languages"])
    splits = _ranked((split, count) for (_, reason, split), count in tallies["outcomes"].items() if reason is None)
    gendered, writing, characters = (grouped(tallies[name]) for name in ("gendered", "writing", "characters"))
    return {
        "format_version": FORMAT_VERSION,
        "read": read,
        "kept": read - rejected,
        "rejected": rejected,
        "repaired": tallies["repaired"].total(),
        "repaired_and_kept": tallies["repaired"][True,],
        "reasons": reasons,
        "repairs": _totals(tallies["repairs"]),
        "habits": [
            {"origin": origin, "side": side, "repair": repair, "found": found, "rows": count}
            for (origin, side, repair, found), count in _ranked(tallies["habits"].items()).items()
        ],
        "splits": {split: splits.get(split, 0) for split in SPLITS},
        "frozen": _totals(tallies["frozen"]),
        "flags": _totals(tallies["frozen"], 1),
        "words": {it: {side: _words(digest, it, side) for side in sides} for it in VARIANTS} if read > rejected else {},
        "dialects": _totals(grouped(tallies["dialects"])[True], 1),
        "dialects_read": _totals(tallies["dialects"], 2),
        "other_languages": {side: _totals(tallies[f"{side}_languages"]) for side in sides},
        "mixed_language": tallies["mixed"].total(),
        "contacts": {kind: tallies["contacts"][kind,] for kind in CONTACTS},
        "gendered_words": {side: _totals(gendered[side]) for side in sides if side in gendered},
        "reviews": _totals(tallies["reviews"]),
        "reviewed_splits": _totals(tallies["reviews"], 1),
        "drafts": _drafts(tallies["drafts"]),
        **facts,
        "inputs": _inputs(digest),
        "overlap": [
            {"origin": origin, "repeats": other, "rows": count}
            for (origin, other), count in list(_ranked(tallies["overlap"].items()).items())[:_MOST_OVERLAPS]
        ],
        "lasting_faults": [
            fault
            for side, pack in digest.packs.items()
            for fault in lasting_faults(side, writing[side], pack, "".join(_totals(characters[side])))
        ],
    }


def _ranked(counts: Iterable[tuple[Any, int]]) -> dict[Any, int]:
    """The total for each name but None, largest first."""
    totals: Counter[Any] = Counter()
    for name, count in counts:
        if name is not None:
            totals[name] += count
    return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))


def _totals(tally: Tally, part: int = 0) -> dict[str, int]:
    """The counts by one part of the tally's keys."""
    return _ranked((key[part], count) for key, count in tally.items())


def _words(digest: Digest, variant: str, side: str) -> dict[str, WordCount]:
    counts: dict[str, WordCount] = {}
    for name in (*SPLITS, "all"):
        keys = [(variant, side, split) for split in SPLITS if name in (split, "all")]
        unique = reduce(operator.or_, (digest.unique_words[key] for key in keys))
        words = sum(digest.tallies["words"][key] for key in keys)
        counts[name] = {"words": words, "unique": len(unique), "unique_is_exact": unique.is_exact}
    return counts


def _drafts(tally: Tally) -> dict[str, dict[str, int]]:
    return {model: {"rows": count, "unreviewed": tally[model, None]} for model, count in _totals(tally).items()}


def _inputs(digest: Digest) -> list[InputSummary]:
    """What each input gave, in the order read."""
    outcomes, given, repeats = (grouped(digest.tallies[name]) for name in ("outcomes", "given_splits", "overlap"))
    kept_dialects = grouped(grouped(digest.tallies["dialects"])[True])
    return [
        {
            "origin": origin,
            "read": own.total(),
            "kept": grouped(own)[None].total(),
            "reasons": _totals(own),
            "in_other_inputs": repeats[origin].total(),
            "dialects": _totals(kept_dialects[origin]),
            "given_splits": dict(sorted(_totals(given[origin]).items())),
        }
        for origin, own in outcomes.items()
    ]
