"""OUT: claiming it, and changing it from the old result to the new in one step."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from corpustools.core import layout
from corpustools.core.errors import InputError

_PRIVATE = ".corpustools"


class OutFolder:
    """A run builds its result in `staging`, inside OUT's private folder, and then commits it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.private = path / _PRIVATE
        self.cache = self.private / "cache"
        self._work = self.private / "work"
        self._ready = self.private / "ready"
        self._replaced = self.private / "replaced"

    def read_card(self) -> str | None:
        card = self.path / layout.CARD
        try:
            return card.read_text("utf-8-sig") if card.exists() else None
        except UnicodeDecodeError:
            raise InputError(f"{card} is not UTF-8, so its text could not be kept. Save it as UTF-8.") from None

    def gitignore(self) -> bytes:
        """OUT's .gitignore, with the lines that keep rejected rows, private columns and reviewers' names out of git."""
        file = self.path / ".gitignore"
        own = file.read_bytes() if file.exists() else b""
        missing = b"".join(line + b"\n" for line in (b"/audit/", b"/reviews/") if line not in own.splitlines())
        return missing + own  # later lines win, so the maintainer can still make an exception

    def work_for(self, signature: str) -> Path:
        """The folder for a run's checkpoints. Those of runs with another signature are removed."""
        for stale in set(self._work.glob("*")) - {self._work / signature}:
            shutil.rmtree(stale)
        (self._work / signature).mkdir(parents=True, exist_ok=True)
        return self._work / signature

    def commit(self, staging: Path) -> None:
        """Put the result in place. After the first rename, the next run finishes this if it is cut short."""
        staging.rename(self._ready)
        self.finish_commit()
        self.discard_work()

    def finish_commit(self) -> None:
        entries = sorted(self._ready.glob("*"))
        # All of the old result leaves before any of the new arrives, so the two are never mixed.
        for entry in entries:
            self._replaced.mkdir(exist_ok=True)
            with suppress(FileNotFoundError):
                (self.path / entry.name).rename(self._replaced / entry.name)
        for entry in entries:
            entry.rename(self.path / entry.name)
        self._return_own_files()
        for folder in (self._ready, self._replaced):
            shutil.rmtree(folder, ignore_errors=True)

    def discard_work(self) -> None:
        shutil.rmtree(self._work, ignore_errors=True)

    def _return_own_files(self) -> None:
        """Move back what the maintainer had put among the generated files."""
        for old in sorted(self._replaced.rglob("*")):
            name = old.relative_to(self._replaced)
            place = self.path / name
            if layout.is_generated(name.as_posix()) or place.exists():
                continue
            if old.is_dir() and not old.is_symlink():
                place.mkdir()
            else:
                old.rename(place)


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
            folder.finish_commit()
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


def _check_usable(folder: OutFolder, for_data: bool) -> None:
    path = folder.path
    if os.fsencode(path) != str(path).encode(errors="replace"):  # Polars takes only UTF-8 paths
        raise InputError(f"{path}: this path is not UTF-8. Choose another -o, or use a UTF-8 locale.")
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, and the output is a folder. Choose another -o.")
    visible = {entry.name for entry in path.glob("*") if not entry.name.startswith(".")}
    has_result = (path / layout.SUMMARY).exists() and any(path.glob(layout.ledger_file()))
    # A clone of a published dataset has its data and its card, but no audit.
    is_clone = layout.data_files(path) and "# corpustools:metadata" in (folder.read_card() or "")
    if visible and not (has_result or is_clone) and not (folder.private / "ready").exists():
        raise InputError(
            f"{path} is not empty (it holds {min(visible)}), and is not the output of an earlier run. "
            "Choose a new or empty folder for -o."
        )
    if not for_data and "data" in visible:
        raise InputError(f"{path} holds a dataset, which a new audit would no longer describe. Choose another -o.")
