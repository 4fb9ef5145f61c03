"""The local files and folders that a run's settings name."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpustools.core.settings import Settings

_PATH_OR_NAME = ("encoder", "homophones")


def named_paths(settings: Settings) -> list[Path]:
    """The paths of all fields, whether a flag or the TOML file gave them."""
    return [
        Path(entry)
        for name, value in vars(settings).items()
        for entry in (value if isinstance(value, tuple) else [value])
        if is_path(name, entry)
    ]


def with_absolute_paths(settings: Settings) -> Settings:
    """The settings for a process that has another working folder, such as a cluster's worker."""

    def absolute(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(absolute(name, entry) for entry in value)
        return type(value)(os.path.abspath(value)) if is_path(name, value) else value  # noqa: PTH100, as ".." must go

    return replace(settings, **{name: absolute(name, value) for name, value in vars(settings).items()})


def is_path(name: str, value: Any) -> bool:
    if name in _PATH_OR_NAME and value not in (None, "counted", "standard"):
        return Path(value).exists()
    return isinstance(value, Path)
