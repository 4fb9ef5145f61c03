"""From a command's inputs and settings, or from the `[[source]]` tables of its TOML file, to a recipe."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import TypeAdapter, ValidationError

from corpustools.config import SOURCES, read_toml, require_known, setting_name, validated
from corpustools.core.errors import InputError
from corpustools.core.settings import Settings
from corpustools.io.readers.names import SPLIT_NAMES

# The settings that a source can give for itself.
OWN_SETTINGS = ("src", "tgt", *(it.name for it in dataclasses.fields(Settings) if it.metadata["group"] == "Reading"))


@dataclass(frozen=True)
class RecipeSource:
    """Some inputs of one provenance. Each field but the last is a key of a `[[source]]` table."""

    __pydantic_config__: ClassVar = {"coerce_numbers_to_str": True, "str_strip_whitespace": True}

    files: tuple[Any, ...]  # from Python, frames too
    name: str | None = None
    url: str | None = None
    license: str | None = None
    citation: str | None = None
    domain: str | None = None
    split: Literal["train", "validation", "test", "none"] | None = None
    trusted: bool = False
    frozen: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)  # those of `OWN_SETTINGS` that it gives

    def __str__(self) -> str:
        return self.name or ", ".join(str(it) if isinstance(it, str | Path) else "a frame" for it in self.files[:3])


@dataclass(frozen=True)
class Recipe:
    """All that makes a dataset. Its `src` and `tgt` may each list several languages."""

    settings: Settings
    sources: Sequence[RecipeSource]
    file: Path | None = None  # the TOML file, if the sources came from it


KEYS = tuple(it.name for it in dataclasses.fields(RecipeSource))[:-1]
_VALIDATOR = TypeAdapter(RecipeSource)
_MISNAMED = {
    **dict.fromkeys(
        ("sources", "files", "inputs"), "Start each source with the line [[source]], and list its files there."
    ),
    **dict.fromkeys(("out", "output"), "Give the folder with -o."),
    **dict.fromkeys(("url", "domain", "split", "frozen"), "It belongs to a source, so move it below a [[source]]."),
}


def read_recipe(inputs: Sequence[Any], options: Mapping[str, Any], may_replace_sources: bool) -> Recipe:
    """`options` outrank the TOML file that their `config` names. Any `inputs` are the only source."""
    options = dict(options)
    file = Path(config) if (config := options.pop("config", None)) else None
    stored = read_toml(file) if file else {}
    tables = stored.pop(SOURCES, [])
    if misnamed := stored.keys() & _MISNAMED.keys():
        raise InputError(f"{file}: '{min(misnamed)}' is not a setting. {_MISNAMED[min(misnamed)]}")
    settings = validated(stored | options)
    if inputs and tables and not may_replace_sources:
        raise InputError(f"{file} lists the dataset's sources. Add the other inputs there, each as a [[source]].")
    if inputs:
        return Recipe(settings, [RecipeSource(tuple(inputs))])
    if not tables:
        raise InputError("Name the input files, or give --config a recipe that lists them as [[source]] tables.")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{file}: start each source with the line [[source]], in double brackets.")
    sources = []
    for number, table in enumerate(tables, 1):
        try:
            sources.append(_source_of(table))
        except InputError as error:
            raise InputError(f"{file}, source {number}: {error}") from None
    return Recipe(settings, sources, file)


def _source_of(table: Mapping[str, Any]) -> RecipeSource:
    given = {setting_name(key): value for key, value in table.items() if value != ""}
    for key in given:
        if key not in OWN_SETTINGS and key not in KEYS and hasattr(Settings, key):
            raise InputError(f"'{key}' holds for the whole dataset. Move it above the first [[source]].")
        require_known(key, (*KEYS, *OWN_SETTINGS), "key of a source")
    files = files if isinstance(files := given.get("files", []), list) else [files]
    if not files or not all(isinstance(name, str) and name for name in files):
        raise InputError('name its files, as in files = ["news.tsv"].')
    if escaped := [name for name in files if re.search(r"[\t\n\r\f\x08]", name)]:
        raise InputError(f"{escaped[0]!r}: in double quotes, a backslash starts an escape. Write paths with /.")
    own = {key: given.pop(key) for key in OWN_SETTINGS if key in given}
    checked = validated(own)
    if isinstance(split := given.get("split"), str):
        given["split"] = SPLIT_NAMES.get(split.lower(), split.lower())
    try:
        source = _VALIDATOR.validate_python(given | {"files": files, "settings": {k: vars(checked)[k] for k in own}})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{problem['loc'][0]} = {problem['input']!r}: {problem['msg']}.") from None
    if source.frozen and source.split in ("train", "none"):
        raise InputError('only a test or validation set can be frozen. Give it split = "test", or leave out frozen.')
    if source.url and not re.fullmatch(r"(?i)(https?|ftp)://\S+", source.url):
        raise InputError(
            f"url = {source.url!r}: the card links to it, "
            "so give one address that starts with https:// and has no spaces."
        )
    return source
