"""A recipe as a TOML file: with its paths as they were typed for the maintainer, and without them for the card."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from corpustools.config import SOURCES
from corpustools.core.settings import Settings, is_path
from corpustools.recipe.paths import public_names, readable
from corpustools.recipe.plan import PairPlan
from corpustools.recipe.reading import KEYS, Recipe, RecipeSource
from corpustools.recipe.separating import separate_sources

_HOW_TO = """\
# The recipe of the last run. Copy it out of this folder, where the next run replaces it. Then add each source's name,
# url, license, citation and domain, and run it from the same working folder:
#     corpustools clean --config dataset.toml -o OUT

"""


class Retold(NamedTuple):
    """How to repeat a run. Only the last has local paths."""

    command: str
    recipe: str
    own_recipe: str


def retell(command: str, recipe: Recipe, plans: Sequence[PairPlan]) -> Retold:
    sources = recipe.sources if recipe.file or len(plans) > 1 else separate_sources(plans[0].parts[0])
    inputs = (os.fspath(it) for source in sources for it in source.files if isinstance(it, str | os.PathLike))
    names = public_names([*inputs, *map(str, recipe.settings.paths)], are_typed=not recipe.file)
    public = _toml(recipe.settings, sources, lambda path: names[os.fspath(path)])
    return Retold(command, public, _HOW_TO + _toml(recipe.settings, sources, os.fspath))


def _toml(settings: Settings, sources: Sequence[RecipeSource], name_of: Callable[[Any], str]) -> str:
    def written(key: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return [written(key, entry) for entry in value]
        if key == "files":  # a frame is written as if it came from stdin
            return name_of(value) if isinstance(value, str | os.PathLike) else "-"
        return name_of(Path(value)) if is_path(key, value) else value

    fields = (it for it in dataclasses.fields(Settings) if it.metadata["group"] != "Running")
    table = {it.name: written(it.name, value) for it in fields if (value := getattr(settings, it.name)) != it.default}
    table[SOURCES] = [
        {key: written(key, value) for key in KEYS if (value := getattr(source, key))} | dict(source.settings)
        for source in sources
    ]
    return readable(tomlkit.dumps(table))
