"""Where a command's `-o FILE` leads."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from corpustools.errors import InputError
from corpustools.files import replacing

STDOUT = Path("-")


def check_output(out: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse, before any work, an output that would cost the user an input."""
    if out.is_dir() or (out.is_file() and any(Path(given).exists() and out.samefile(given) for given in inputs)):
        raise InputError(f"-o {out} is a folder or an input. Name a file to write.")


@contextmanager
def open_output(out: Path) -> Iterator[IO[bytes]]:
    if out == STDOUT:
        yield sys.stdout.buffer
        return
    with replacing(out) as scratch, scratch.open("wb") as stream:
        yield stream
