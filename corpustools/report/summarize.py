"""From a digest of the ledger to the summary."""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any

from corpustools.core.layout import VARIANTS
from corpustools.core.ledger import FORMAT_VERSION, SIDES, SPLITS
from corpustools.core.summary import InputSummary, RunFacts, Summary, WordCount
from corpustools.report.digest import Digest, Tally
from corpustools.report.unique_words import UniqueWords
from corpustools.text.contacts import CONTACTS

_MOST_OVERLAPS = 100


def summarize(digest: Digest, facts: RunFacts) -> Summary:
    """The summary, ready for JSON. `facts` are what the ledger cannot tell: version, settings, fitted limits."""
    tallies = digest.tallies
    outcomes = tallies["outcomes"].items()
    reasons = _ranked((reason, count) for (_, reason, _), count in outcomes)
    splits = _ranked((split, count) for (_, reason, split), count in outcomes if reason is None)
    read, rejected = tallies["outcomes"].total(), sum(reasons.values())
    sides = [side for side in SIDES if side in facts["languages"]]
    return {
        "format_version": FORMAT_VERSION,
        "read": read,
        "kept": read - rejected,
        "rejected": rejected,
        "repaired": tallies["repaired"].total(),
        "repaired_and_kept": tallies["repaired"][True,],
        "reasons": reasons,
        "repairs": _by_first(tallies["repairs"]),
        "splits": {split: splits.get(split, 0) for split in SPLITS},
        "words": {variant: {side: _words(digest, variant, side) for side in sides} for variant in _variants(digest)},
        "dialects": _ranked((dialect, count) for (_, dialect, kept), count in tallies["dialects"].items() if kept),
        "dialects_read": _ranked((dialect, count) for (_, dialect, _), count in tallies["dialects"].items()),
        "other_languages": {side: _by_first(tallies[f"{side}_languages"]) for side in sides},
        "mixed_language": tallies["mixed"].total(),
        "contacts": {kind: tallies["contacts"][kind,] for kind in CONTACTS},
        "gendered_words": {side: counts for side in sides if (counts := _gendered(tallies["gendered"], side))},
        "reviews": _by_first(tallies["reviews"]),
        "reviewed_splits": _ranked((split, count) for (_, split), count in tallies["reviews"].items()),
        "drafts": _drafts(tallies["drafts"]),
        **facts,
        "inputs": _inputs(digest),
        "overlap": [
            {"origin": origin, "repeats": other, "rows": count}
            for (origin, other), count in list(_ranked(tallies["overlap"].items()).items())[:_MOST_OVERLAPS]
        ],
    }


def _ranked(counts: Iterable[tuple[Any, int]]) -> dict[Any, int]:
    """The total for each name but None, largest first."""
    totals: Counter[Any] = Counter()
    for name, count in counts:
        if name is not None:
            totals[name] += count
    return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))


def _by_first(tally: Tally) -> dict[str, int]:
    return _ranked((key[0], count) for key, count in tally.items())


def _variants(digest: Digest) -> list[str]:
    counted = {variant for variant, _, _ in digest.unique_words}
    return [variant for variant in VARIANTS if variant in counted]


def _words(digest: Digest, variant: str, side: str) -> dict[str, WordCount]:
    def count(keys: list[tuple[str, str, str]]) -> WordCount:
        vocabulary = reduce(operator.or_, (digest.unique_words[key] for key in keys), UniqueWords())
        words = sum(digest.tallies["words"][key] for key in keys)
        return {"words": words, "unique": len(vocabulary), "unique_is_exact": vocabulary.is_exact}

    keys = [key for key in digest.unique_words if key[:2] == (variant, side)]
    return {split: count([key for key in keys if split in (key[2], "all")]) for split in (*SPLITS, "all")}


def _gendered(tally: Tally, side: str) -> dict[str, int]:
    return _ranked((gender, count) for (its_side, gender, _), count in tally.items() if its_side == side)


def _drafts(tally: Tally) -> dict[str, dict[str, int]]:
    rows = _by_first(tally)
    return {model: {"rows": count, "unreviewed": tally[model, None]} for model, count in rows.items()}


def _inputs(digest: Digest) -> list[InputSummary]:
    """What each input gave, in the order read."""
    outcomes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for (origin, reason, _), count in digest.tallies["outcomes"].items():
        outcomes[origin][reason] += count
    dialects: dict[str, Tally] = defaultdict(Counter)
    for (origin, dialect, kept), count in digest.tallies["dialects"].items():
        if kept:
            dialects[origin][dialect,] = count
    given: dict[str, dict[str, int]] = defaultdict(dict)
    for (origin, split), count in sorted(digest.tallies["given_splits"].items()):
        given[origin][split] = count
    repeats = _by_first(digest.tallies["overlap"])
    return [
        {
            "origin": origin,
            "read": counts.total(),
            "kept": counts[None],
            "reasons": _ranked(counts.items()),
            "in_other_inputs": repeats.get(origin, 0),
            "dialects": _by_first(dialects[origin]),
            "given_splits": given[origin],
        }
        for origin, counts in outcomes.items()
    ]
