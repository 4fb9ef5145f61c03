"""One input file, wherever it lies and however it is compressed."""

import bz2
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Any

from isal import igzip, isal_zlib

from corpustools.core.errors import InputError

_COMPRESSED_NAME = re.compile(r"\.(gz|bz2|xz|zst|zstd)$", re.IGNORECASE)
_DAMAGE: Any = (EOFError, lzma.LZMAError, zlib.error, isal_zlib.error, zipfile.BadZipFile, tarfile.TarError)


class UnreadableError(InputError):
    """A file that holds no corpus. It is passed over when it merely lies in a folder or an archive."""


@dataclass(frozen=True)
class Source:
    """A file, a member of an archive, or what came down a pipe. It can be opened any number of times."""

    path: str  # for messages, and for what folders' names tell
    open_raw: Callable[[], IO[bytes]]
    found: bool = False  # in a folder or an archive, so the user may not have meant it
    origin: str = ""  # the name that is published
    format: str = ""
    split: str | None = None  # as a dataset's card names it
    is_cleaned: bool = False  # a data file of an earlier OUT
    given: str = ""  # the input that it was found in
    side: str | None = None  # that of a file which is read among pairs although it has no partner

    def __str__(self) -> str:
        return self.path

    @property
    def suffix(self) -> str:
        """The extension under that of the compression: "tsv" for a.TSV.gz."""
        return PurePosixPath(_COMPRESSED_NAME.sub("", self.path)).suffix[1:].lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed."""
        damage = (*_DAMAGE, OSError)
        try:
            with self.open_raw() as raw:
                magic = raw.read(10)
                raw.seek(0)
                codec: Any = None
                if magic.startswith(b"\x1f\x8b"):
                    codec = igzip
                elif magic.startswith(b"BZh") and magic[4:] in (b"1AY&SY", b"\x17rE8P\x90"):
                    codec = bz2
                elif magic.startswith(b"\xfd7zXZ"):
                    codec = lzma
                elif magic.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
                    codec = zstd()
                    damage += (codec.ZstdError,)
                with codec.open(raw) if codec else raw as stream:
                    yield stream
        except damage as error:
            if getattr(error, "errno", None):  # the decompressors' own OSErrors have no number
                raise InputError(f"{self} cannot be read: {error}. Check the file and its permissions.") from error
            raise InputError(f"{self} is cut off or damaged ({error}). Download or copy it again.") from error

    def read(self, limit: int) -> bytes:
        """The first bytes."""
        with self.open() as stream:
            return stream.read(limit)


def local_file(name: str, path: Path, found: bool = False) -> Source:
    return Source(name, lambda: path.open("rb"), found)


def shared_folders(sources: Sequence[Source]) -> int:
    """The length of the folder names that all the paths start with. Those tell nothing about any one file."""
    return os.path.commonprefix([source.path for source in sources]).rfind("/") + 1  # noqa: RUF071


def zstd() -> Any:
    """The module that joined the standard library in Python 3.14."""
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
