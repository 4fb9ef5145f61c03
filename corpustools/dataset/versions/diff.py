"""`diff`: the rows that differ between two versions of a dataset."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import SIDES
from corpustools.core.pairs import find_pair, pair_folders, pair_name
from corpustools.core.summary import CHANGE_KINDS, Changes
from corpustools.dataset.versions.changes import count_changes, find_changes
from corpustools.dataset.versions.history import version_of
from corpustools.dataset.versions.snapshot import Snapshot

_SHOWN = ("id", "origin", "line", "split", "reason")
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class _PairDiff:
    old: Snapshot | None
    new: Snapshot | None
    changes: pl.DataFrame


class Diff:
    """`summary` has the counts. `rows()` reads the rows' text from the two folders as it goes."""

    def __init__(self, pairs: dict[str, _PairDiff], old_version: int, new_version: int) -> None:
        self._pairs = pairs
        self.summary: dict[str, Any] = {
            "old_version": old_version or None,
            "new_version": new_version or None,
            **_counts(count_changes(pair.changes for pair in pairs.values())),
            "pairs": {name: _counts(count_changes([pair.changes])) for name, pair in pairs.items()},
        }

    def rows(self, max_rows: int | None = None) -> Iterator[dict[str, Any]]:
        """Each change, with the row as it is in `old` and in `new`. `max_rows` limits those of each pair and cause."""
        for name, pair in self._pairs.items():
            changes = pair.changes.sort("change", pl.col("why").cast(pl.String), maintain_order=True)
            if max_rows is not None:
                changes = changes.filter(pl.int_range(pl.len()).over("change", "why") < max_rows)
            for part in changes.iter_slices(_ROWS_AT_ONCE):
                shown = part.select(
                    "change", "why", old=_shown(pair.old, part["old"]), new=_shown(pair.new, part["new"])
                )
                for row in shown.iter_rows(named=True):
                    yield {"pair": name, "id": (row["new"] or row["old"])["id"], **row}


def diff(old: str | Path, new: str | Path, pair: str | None = None) -> Diff:
    """Which published rows were added, removed, changed or moved from one version to another, and why.

    Each is a folder that `clean` wrote, or a clone of one. Rows are matched by their text, so the two may come from
    separate runs. `pair` picks one of several language pairs.
    """
    before, after = _snapshots(Path(old)), _snapshots(Path(new))
    versions = [max(version_of(it.folder) for it in held.values()) for held in (before, after)]
    matched = _match_pairs(before, after)
    if not any(one and other for one, other in matched.values()):
        raise InputError(
            f"{old} holds {', '.join(before)} and {new} holds {', '.join(after)}. Give two versions of one dataset."
        )
    if pair is not None:
        pair = find_pair(pair, matched, f"Neither {old} nor {new} has a pair")
    chosen = {name: both for name, both in matched.items() if pair in (None, name)}
    return Diff({name: _PairDiff(*both, find_changes(*both)) for name, both in chosen.items()}, *versions)


def _snapshots(out: Path) -> dict[str, Snapshot]:
    if folders := pair_folders(out):
        return {name: Snapshot(folder) for name, folder in folders.items()}
    only = Snapshot(out)
    return {pair_name(only.tags.values()): only}


def _match_pairs(
    before: dict[str, Snapshot], after: dict[str, Snapshot]
) -> dict[str, tuple[Snapshot | None, Snapshot | None]]:
    """By name, or else by languages: their order or a dialect's name may have changed."""
    left = {name: it for name, it in before.items() if name not in after}
    matched: dict[str, tuple[Snapshot | None, Snapshot | None]] = {}
    for name, new in after.items():
        alike = next((other for other, it in left.items() if _have_same_languages(it, new)), None)
        matched[name] = (before.get(name) or left.pop(alike or name, None), new)
    return matched | {name: (it, None) for name, it in left.items()}


def _have_same_languages(one: Snapshot, other: Snapshot) -> bool:
    if len(one.languages) == len(other.languages) == 1 and not (one.has_ledger and other.has_ledger):
        return True  # the data files of a single language do not name it
    return set(one.languages.values()) == set(other.languages.values())


def _counts(changes: Changes) -> dict[str, Any]:
    return {kind: sum(changes.get(kind, {}).values()) for kind in CHANGE_KINDS} | {"why": changes}


def _shown(snapshot: Snapshot | None, positions: pl.Series) -> pl.Expr | pl.Series:
    if snapshot is None:
        return pl.lit(None)
    text = pl.struct(pl.col(side).alias(language) for side, language in snapshot.languages.items())
    shown = pl.when(pl.col("id").is_not_null()).then(pl.struct(*_SHOWN, text=text))
    return snapshot.take(positions, [*_SHOWN, *SIDES]).select(shown).to_series()
