"""Which version a run succeeds, and the history that it leaves."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.layout import VERSIONS, data_files
from corpustools.core.summary import Version, VersionFacts
from corpustools.dataset.versions.changes import count_changes, find_changes
from corpustools.dataset.versions.history import History
from corpustools.dataset.versions.ids import Ids
from corpustools.dataset.versions.snapshot import Snapshot
from corpustools.stages.corpus import Corpus


def earlier_version(out: Path, keep_splits: Path | None) -> Snapshot | None:
    """The dataset that `--keep-splits` names, unless `out` holds a later version of it. Or else that in `out`."""
    held, named = _version_in(out), _version_in(keep_splits) if keep_splits else None
    if held and named:
        own, theirs = versions_of(held), versions_of(named)
        return held if len(own) > len(theirs) and own[: len(theirs)] == theirs else named
    return held or named


def _version_in(folder: Path) -> Snapshot | None:
    if data_files(folder):
        return Snapshot(folder)
    with suppress(InputError):  # no row was kept, or the data was deleted, and the ledger may still have the ids
        return Snapshot(folder) if (folder / VERSIONS).exists() else None
    return None


def versions_of(snapshot: Snapshot) -> list[Version]:
    """A dataset from before versions were counted is version 1."""
    if snapshot.history.versions:
        return snapshot.history.versions
    rows = sum(pl.scan_parquet(it, glob=False).select(pl.len()).collect().item() for it in data_files(snapshot.folder))
    return [Version(version=1, rows=rows, changes={})]


class NextVersion(NamedTuple):
    number: int
    drops_pair: bool  # then it is a new version even of the pairs that stay as they were


def record_version(staging: Path, corpus: Corpus, earlier: Snapshot | None, ids: Ids, new: NextVersion) -> VersionFacts:
    """Write the history beside a pair's new files. It gains the `new` version, unless nothing has changed."""
    versions, changes, number = [], None, new.number
    if earlier or number > 1:  # or else the whole dataset is new, and not only this pair
        versions = versions_of(earlier) if earlier else []
        changes = count_changes([find_changes(earlier, Snapshot(staging, corpus.pair.data_keys))])
    if changes or new.drops_pair or not versions:
        rows = corpus.index["reason"].null_count()
        number -= changes == {} and not new.drops_pair  # a new pair that has no rows changes nothing
        versions = [*versions, Version(version=number, rows=rows, changes=changes or {})]
    History(ids.last, versions).write(staging)
    ids.write_former(staging)
    return {"version": versions[-1]["version"], "versions": versions, "changes": changes}
