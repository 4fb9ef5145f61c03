"""Naming local files in public."""

import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from corpustools.dataset.privacy import each_without_contacts
from corpustools.io.readers.inputs import with_origins
from corpustools.io.readers.names import SPLIT_NAMES
from corpustools.io.readers.path_languages import words_in
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import local_file


def public_names(paths: Sequence[str], are_typed: bool) -> dict[str, str]:
    """A name for each path that says nothing of this machine.

    It is the file's own, with only the folders that tell it from the others or that give its language or split. A
    path that was not typed but stands in a recipe stays as it is, if it lies inside the working folder.
    """
    local = [it for it in dict.fromkeys(paths) if it != "-" and not it.startswith("hf://")]
    whole = [Path(os.path.abspath(os.path.expanduser(it))) for it in local]  # noqa: PTH100, PTH111
    shortest = with_origins([local_file(path.as_posix(), path) for path in whole])
    shared = len(Path(os.path.commonpath([path.parent for path in whole])).parts) if whole else 0
    names = {path: path for path in paths}
    for given, path, short in zip(local, whole, shortest, strict=True):
        if are_typed or Path(given).is_absolute() or given.startswith("~") or ".." in Path(given).parts:
            telling = len(list(takewhile(_tells, reversed(path.parts[shared:-1])))) + 1
            patterned = next((len(path.parts) - at for at, part in enumerate(path.parts) if "*" in part), 0)
            count = max(short.origin.count("/") + 1, telling, patterned)
            names[given] = "/".join(path.parts[1:][-count:])
    return dict(zip(names, each_without_contacts([*map(readable, names.values())]), strict=True))


def readable(argument: str) -> str:
    """An argument may hold bytes that are not text."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _tells(folder: str) -> bool:
    """Whether a folder's name is made of languages and splits alone, as `en-hau` and `test` are."""
    words = words_in(folder, ReadOptions())
    return bool(words) and all(word.language or word.text in SPLIT_NAMES for word in words)
