"""The files that users name as output, and which of them may be replaced.

Beside each file that a command writes lies a hidden receipt with its checksum. By it a later run tells its own
output, which it may replace, from a file that someone else wrote or has edited since.
"""

import glob
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from isal import isal_zlib

from corpustools.core.errors import InputError
from corpustools.core.files import is_stream, replacing

STDOUT = Path("-")
Receipt = dict[str, str]


def check_destination(path: Path, command: str, inputs: Iterable[object], overwrite: bool) -> None:
    """Refuse, before any work, to replace an input, or to replace unasked what `command` did not write."""
    if path == STDOUT:
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if not path.is_file():
        return
    output = path.stat()
    if any(os.path.samestat(output, found) for given in inputs for found in _stats(given)):
        raise InputError(f"{path} is an input, or lies in a folder that is one. Choose another -o.")
    if output.st_size and not overwrite and not is_stream(path) and read_receipt(path).get("command") != command:
        raise InputError(
            f"{path} exists, and `{command}` did not write it as it is now. Choose another -o, or add --overwrite."
        )


@contextmanager
def open_destination(path: Path, command: str, **facts: str) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace the file if all goes well. `facts` go on the receipt."""
    if path == STDOUT:
        yield sys.stdout.buffer
    elif is_stream(path):
        with path.open("ab") as stream:  # the shell may have opened it with >>
            yield stream
    else:
        with replacing(path) as scratch:
            with scratch.open("wb") as stream:
                yield stream
            receipt = {"command": command, "checksum": checksum(scratch), **facts}
            with replacing(_receipt_path(path)) as receipt_scratch:
                receipt_scratch.write_text(json.dumps(receipt) + "\n", "utf-8")


def read_receipt(path: Path) -> Receipt:
    """What is known of a file that a command wrote. It is empty for any other file, and for one that has changed."""
    with suppress(OSError, ValueError):
        receipt = json.loads(_receipt_path(path).read_bytes())
        if isinstance(receipt, dict) and receipt.get("checksum") == checksum(path):
            return receipt
    return {}


def remove_with_receipt(path: Path) -> None:
    _receipt_path(path).unlink()
    path.unlink()


def checksum(path: Path) -> str:
    """The size and CRC-32. That shows an edit, and SHA-256 would take longer than writing the file did."""
    crc = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 18):
            crc = isal_zlib.crc32(block, crc)
        return f"{stream.tell()}-{crc:08x}"


def _receipt_path(path: Path) -> Path:
    file = Path(os.path.realpath(path))
    return file.with_name(f".{file.name}.corpustools")


def _stats(given: object) -> Iterator[os.stat_result]:
    """The files that an input may stand for, by identity, so that no link or other spelling hides one."""
    if not isinstance(given, str | os.PathLike):
        return
    name = "/dev/stdin" if os.fspath(given) == "-" else os.path.expanduser(given)  # noqa: PTH111, as Path raises on "~name"
    for match in map(Path, {name, *glob.glob(name, recursive=True)}):  # noqa: PTH207, as Path takes no absolute pattern
        for file in match.rglob("*") if match.is_dir() else [match]:
            with suppress(OSError):
                yield file.stat()
