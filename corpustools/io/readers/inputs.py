"""From what users name (files, folders, globs, archives, pipes, the Hub) to single files."""

import glob
import os
import re
import shutil
import sys
import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import IO

from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.readers.formats import format_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.repository import NOT_DATA, download, folder_files
from corpustools.io.readers.source import Source, UnreadableError, local_file

MAX_ARCHIVE_DEPTH = 3
_ARCHIVE = re.compile(r"\.(zip|tgz|tar(\.\w+)?)$")


class Finder(AbstractContextManager["Finder"]):
    """Lists inputs' files. What can be read only once, or only in order, is copied to a temporary folder."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._scratch = TemporaryDirectory(prefix="corpustools-")
        self._zip = lru_cache(maxsize=4)(zipfile.ZipFile)

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def find(self, given: str | os.PathLike[str]) -> list[Source]:
        """The files that an input stands for, each with its format."""
        sources = [source for file in self.files(os.fspath(given)) for source in self._unpack(file, 0)]
        if not sources:
            raise InputError(f"{given} holds no file that can be read as a corpus. See docs/formats.md.")
        return [replace(source, given=os.fspath(given)) for source in sources]

    def files(self, given: str) -> Iterator[Source]:
        """The files that an input stands for, unopened."""
        if given == "-":
            yield local_file("stdin", self._copy(sys.stdin.buffer))
        elif given.startswith("hf:/"):
            yield from download(given, self._options)
        elif (path := Path(os.path.expanduser(given))).is_dir():  # noqa: PTH111, as Path raises on "~name"
            yield from folder_files(path, self._options)
        elif path.is_file():
            yield local_file(path.as_posix(), path)
        elif path.exists():
            with path.open("rb") as pipe:
                yield local_file(path.name, self._copy(pipe))
        elif matches := sorted(glob.glob(str(path), recursive=True)):  # noqa: PTH207, as Path takes no absolute pattern
            for match in map(Path, matches):
                if match.is_dir() and "**" not in given:
                    yield from folder_files(match, self._options)
                elif match.is_file() and not NOT_DATA.search(match.name):
                    yield local_file(match.as_posix(), match, found=True)
        else:
            start = "" if path.is_absolute() else f", which starts from the working folder, {Path.cwd()}"
            advice = "Download it first." if "://" in given else f"Check the path{start}."
            raise InputError(f"{given} does not exist. {advice}")

    def _unpack(self, source: Source, depth: int) -> Iterator[Source]:
        try:
            kind = source.format or format_of(source, self._options)
        except UnreadableError as error:
            if not source.found:
                raise
            log.warning("Skipped: %s", error)
            return
        if kind not in ("zip", "tar"):
            yield replace(source, format=kind)
        elif depth == MAX_ARCHIVE_DEPTH:
            raise InputError(f"{source}: archives are nested more than {MAX_ARCHIVE_DEPTH} deep. Unpack it first.")
        else:
            for member in sorted(self._members(source, kind), key=str):
                if not NOT_DATA.search(member.path.removeprefix(source.path)):
                    yield from self._unpack(member, depth + 1)

    def _members(self, source: Source, kind: str) -> Iterator[Source]:
        with source.open() as stream:
            if kind == "tar":
                with tarfile.open(fileobj=stream, mode="r|") as archive:
                    for entry in archive:
                        if entry.isfile() and (file := archive.extractfile(entry)):
                            yield local_file(f"{source}/{PurePosixPath(entry.name)}", self._copy(file), True)
                return
            path = Path(source.path) if Path(source.path).is_file() and source.suffix == "zip" else self._copy(stream)
            for it in self._zip(path).infolist():
                if not it.filename.endswith("/"):
                    yield Source(f"{source}/{PurePosixPath(it.filename)}", partial(self._open_member, path, it), True)

    def _open_member(self, path: Path, member: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return self._zip(path).open(member)
        except RuntimeError as error:
            raise InputError(f"{path.name} has a password or a rare compression method. Unpack it first.") from error

    def _copy(self, stream: IO[bytes]) -> Path:
        with NamedTemporaryFile(dir=self._scratch.name, delete=False) as copy:
            shutil.copyfileobj(stream, copy, 1 << 20)
        return Path(copy.name)


def with_origins(sources: Sequence[Source]) -> list[Source]:
    """Name each file with as few folders as tell it from the others, and never with the home or working folder."""
    whole = {it.path: Path(os.path.abspath(it.path)).as_posix() for it in sources}  # noqa: PTH100, as links keep their names
    here, home = (f"{folder.as_posix()}/" for folder in (Path.cwd(), Path.home()))
    parts = {
        given: tuple(path.removeprefix(here).removeprefix(home).strip("/").split("/")) for given, path in whole.items()
    }
    endings = Counter("/".join(path[start:]) for path in set(parts.values()) for start in range(len(path)))

    def origin(path: Sequence[str]) -> str:
        file = next((at for at, part in enumerate(path) if _ARCHIVE.search(part)), len(path) - 1)
        candidates = ["/".join(path[start:]) for start in range(file, -1, -1)]
        name = next((ending for ending in candidates if endings[ending] == 1), candidates[-1])
        return name.encode(errors="replace").decode()

    return [replace(source, origin=source.origin or origin(parts[source.path])) for source in sources]
