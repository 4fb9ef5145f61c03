"""Writing files so that a reader never sees half of one."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device, or a descriptor that the shell opened, which may lead to a file."""
    return (path.exists() and not path.is_file()) or path.as_posix().startswith(_DESCRIPTORS)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file to write, which takes the place of `path` only if all goes well.

    A link stays a link, and a stream is written through: /dev/stdout must not become a file.
    """
    if is_stream(path):
        yield path
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def remove_scratch_files(folder: Path) -> None:
    """Remove what a killed `replacing` left behind."""
    for scratch in folder.rglob(".*.part"):
        scratch.unlink()
