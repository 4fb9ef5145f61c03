"""Changing OUT from the old result to the new. It takes several renames, and can be finished after any of them."""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from corpustools.core import layout
from corpustools.core.pairs import PAIRS

_MOVES = ".moves.json"
_RESULT = ("data", "normalization", "audit", layout.VERSIONS)  # of one pair


class Commit:
    """The new result waits in `ready`, and the old one leaves for `replaced`. Reviews are part of neither."""

    def __init__(self, out: Path, private: Path) -> None:
        self._out, self._ready, self._replaced = out, private / "ready", private / "replaced"

    @property
    def is_begun(self) -> bool:
        return self._ready.exists()

    def begin(self, staging: Path, moves: Mapping[Path, Path | None]) -> None:
        """`moves` gives the new folder, or None, for each pair that leaves its old one."""
        names = [[path and path.relative_to(self._out).as_posix() for path in move] for move in moves.items()]
        (staging / _MOVES).write_text(json.dumps(names))
        staging.rename(self._ready)

    def finish(self) -> None:
        # All of the old result leaves before any of the new arrives, so the two are never mixed.
        if (self._ready / _MOVES).exists():
            for old, new in json.loads((self._ready / _MOVES).read_text()):
                self._vacate(Path(old), new and Path(new))
            (self._ready / _MOVES).unlink()
        entries = [*self._ready.glob("*"), *self._ready.glob(f"{PAIRS}/*/*")]
        names = sorted(entry.relative_to(self._ready) for entry in entries if entry != self._ready / PAIRS)
        for name in names:
            _move(self._out / name, self._replaced / name)
        for name in names:
            _move(self._ready / name, self._out / name)
        self._return_own_files()
        for folder in (self._ready, self._replaced):
            shutil.rmtree(folder, ignore_errors=True)

    def _vacate(self, old: Path, new: Path | None) -> None:
        for name in _RESULT:
            _move(self._out / old / name, self._replaced / old / name)
        if new and not (self._out / new / "reviews").exists():
            _move(self._out / old / "reviews", self._out / new / "reviews")
        for emptied in (old, old.parent) if old.parts else ():
            with suppress(OSError):
                (self._out / emptied).rmdir()

    def _return_own_files(self) -> None:
        """Move back what the maintainer had put among the generated files."""
        for old in sorted(self._replaced.rglob("*")):
            name = old.relative_to(self._replaced)
            holds_files = old.is_dir() and not old.is_symlink() and any(old.iterdir())
            if not (holds_files or layout.is_generated(name.as_posix()) or (self._out / name).exists()):
                _move(old, self._out / name)


def _move(path: Path, place: Path) -> None:
    """Rename a file or a folder, if it is there."""
    if path.exists() or path.is_symlink():
        place.parent.mkdir(parents=True, exist_ok=True)
        path.rename(place)
