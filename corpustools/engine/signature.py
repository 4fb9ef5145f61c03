"""What a result depends on, as a hash and as a command. Neither holds a local path."""

import dataclasses
import hashlib
import json
import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from corpustools import __version__
from corpustools.core.settings import Settings, flag_of, is_path
from corpustools.languages.pair import LanguagePair
from corpustools.recipe.paths import readable
from corpustools.recipe.reading import Recipe


def public_settings(settings: Settings) -> dict[str, Any]:
    """The settings that bear on the result, with files by name only."""
    fields = (field.name for field in dataclasses.fields(Settings) if field.metadata["group"] != "Running")
    return {name: _public(name, getattr(settings, name)) for name in fields}


def command_for(verb: str, recipe: Recipe) -> str:
    """The command line that repeats the run."""
    if recipe.file:
        return f"corpustools {verb} --config dataset.toml -o out"
    settings, words = recipe.settings, ["corpustools", verb, *map(_input_name, recipe.sources[0].files)]
    defaults = public_settings(Settings())
    for name, value in public_settings(settings).items():
        if name == "rewrite":
            words += ["--config", "dataset.toml"] if value else []
        elif value != defaults[name]:
            for entry in value if isinstance(value, list) else [value]:
                words += [flag_of(name)] if entry is True else [flag_of(name), str(entry)]
    return shlex.join([*words, "-o", "out"])


def sign(*parts: Any) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def sign_settings(settings: Settings, pair: LanguagePair) -> str:
    """A hash of the version, the settings, the packs, and the files that the settings name."""
    packs = [pack.digest for pack in pair.packs.values()]
    named = dataclasses.replace(settings, rules=None, test=(), keep_splits=None).paths  # those are signed as read
    return sign(__version__, public_settings(settings), packs, [_sign_files(path) for path in named])


def sign_rows(index: pl.DataFrame, *columns: str) -> str:
    """A hash of some of the index's columns that is the same in every release of Polars."""
    digest = hashlib.sha256()
    for name in columns:
        digest.update((index[name].to_physical() + 1).fill_null(0).to_numpy().data)
    return digest.hexdigest()


def sign_frames(frames: Iterable[pl.DataFrame]) -> str:
    """A quick hash of frames' contents, for checkpoints only: Polars may hash otherwise in another release."""
    digest = hashlib.sha256(pl.__version__.encode())
    for frame in frames:
        digest.update(repr(frame.schema).encode())
        digest.update(frame.hash_rows().to_numpy().tobytes() if frame.width else b"")
    return digest.hexdigest()[:16]


def _sign_files(path: Path) -> list[str]:
    digests = []
    for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return digests


def _input_name(given: object) -> str:
    """A Hub path whole, a local one by its name, and a frame as if it came from stdin."""
    if isinstance(given, str) and given.startswith("hf://"):
        return given
    return readable(Path(given).absolute().name) if isinstance(given, str | os.PathLike) else "-"


def _public(name: str, value: Any) -> Any:
    if isinstance(value, tuple):
        return [_public(name, entry) for entry in value]
    if is_path(name, value):
        value = Path(value).resolve().name
    return readable(value) if isinstance(value, str) else value
