"""OUT: claiming it for a run, and the folders that the run works in."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from corpustools.core import layout
from corpustools.core.errors import InputError
from corpustools.core.pairs import PAIRS, pair_folders
from corpustools.engine.commit import Commit

_PRIVATE = ".corpustools"


@dataclass(frozen=True)
class PairFolder:
    """What one pair has of OUT."""

    path: Path  # holds its earlier version and its reviews, if it has any
    card: str | None  # the whole dataset's
    work: Path
    cache: Path

    def work_for(self, signature: str) -> Path:
        """The folder for a run's checkpoints. Those of runs with another signature are removed."""
        for stale in set(self.work.glob("*")) - {self.work / signature}:
            shutil.rmtree(stale)
        (self.work / signature).mkdir(parents=True, exist_ok=True)
        return self.work / signature


class OutFolder:
    """A run builds its result in a staging folder, inside OUT's private folder, and then commits it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.private = path / _PRIVATE
        self.cache = self.private / "cache"
        self.pending = Commit(path, self.private)
        self._work = self.private / "work"

    def read_card(self) -> str | None:
        card = self.path / layout.CARD
        try:
            return card.read_text("utf-8-sig") if card.exists() else None
        except UnicodeDecodeError:
            raise InputError(f"{card} is not UTF-8, so its text could not be kept. Save it as UTF-8.") from None

    def gitignore(self, has_pairs: bool) -> bytes:
        """OUT's .gitignore, with the lines that keep rejected rows, private columns and reviewers' names out of git."""
        file = self.path / ".gitignore"
        own = file.read_bytes() if file.exists() else b""
        folders = ("", f"/{PAIRS}/*") if has_pairs else ("",)
        lines = [f"{folder}/{name}/".encode() for folder in folders for name in ("audit", "reviews")]
        missing = b"".join(line + b"\n" for line in lines if line not in own.splitlines())
        return missing + own  # later lines win, so the maintainer can still make an exception

    def for_pair(self, name: str, earlier: Path | None = None) -> PairFolder:
        return PairFolder(earlier or self.path / PAIRS / name, self.read_card(), self._work / name, self.cache)

    def scratch(self, name: str) -> Path:
        """An empty folder, for what a later run must not find."""
        folder = self._work / "scratch" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def commit(self, staging: Path, moves: Mapping[Path, Path | None]) -> None:
        """Put the result in place. After the first rename, the next run finishes this if it is cut short."""
        self.pending.begin(staging, moves)
        self.pending.finish()
        self.discard_work()

    def discard_work(self) -> None:
        shutil.rmtree(self._work, ignore_errors=True)


@contextmanager
def claim(path: Path, *, for_data: bool) -> Iterator[OutFolder]:
    """Lock OUT for one run. If the input proves bad, a folder that held nothing is left as it was."""
    folder, existed = OutFolder(path), path.exists()
    _check_usable(folder, for_data)
    was_unused, is_spare = not folder.private.exists(), False
    try:
        folder.private.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}. Choose another -o.") from None
    try:
        with FileLock(folder.private / "lock", timeout=0):
            (folder.private / ".gitignore").write_text("*\n")
            folder.pending.finish()
            try:
                yield folder
            except InputError:
                folder.discard_work()
                is_spare = was_unused and not any(folder.cache.glob("*"))
                raise
    except Timeout:
        raise InputError(f"{path}: another run is writing to it. Wait for that one, or choose another -o.") from None
    finally:
        if is_spare:
            shutil.rmtree(folder.private)
            if not existed and not any(path.iterdir()):
                path.rmdir()


def _has_own_card(path: Path) -> bool:
    card = path / layout.CARD
    return card.is_file() and b"# corpustools:metadata" in card.read_bytes()


def _check_usable(folder: OutFolder, for_data: bool) -> None:
    path = folder.path
    if os.fsencode(path) != str(path).encode(errors="replace"):  # Polars takes only UTF-8 paths
        raise InputError(f"{path}: this path is not UTF-8. Choose another -o, or use a UTF-8 locale.")
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, and the output is a folder. Choose another -o.")
    above = path.resolve().parent
    if above.name == PAIRS and pair_folders(above.parent) and _has_own_card(above.parent):
        raise InputError(
            f"{path} lies among the pairs of {above.parent}, which share their splits and their card. "
            f"Clean all the pairs with -o {above.parent}, or choose a folder outside it."
        )
    visible = {entry.name for entry in path.glob("*") if not entry.name.startswith(".")}
    pairs = list(pair_folders(path).values()) or [path]
    has_result = (path / layout.SUMMARY).exists() and (any(path.glob(layout.ledger_file())) or path not in pairs)
    # A clone of a published dataset has its data and its card, but no audit.
    is_clone = any(map(layout.data_files, pairs)) and _has_own_card(path)
    if visible and not (has_result or is_clone) and not folder.pending.is_begun:
        raise InputError(
            f"{path} is not empty (it holds {min(visible)}), and is not the output of an earlier run. "
            "Choose a new or empty folder for -o."
        )
    if not for_data and any((pair / "data").exists() for pair in pairs):
        raise InputError(f"{path} holds a dataset, which a new audit would no longer describe. Choose another -o.")
