"""From flags, keywords and a TOML file to validated `Settings`."""

import dataclasses
import tomllib
import typing
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, NonNegativeFloat, TypeAdapter, ValidationError

from corpustools.core.amounts import count_of
from corpustools.core.errors import InputError, suggestion
from corpustools.core.ledger import ALL_HABITS, HABIT_REPAIRS, REWRITE, SWAP
from corpustools.core.settings import Settings, flag_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.languages.pair import LanguagePair
from corpustools.text.normalize import STEPS
from corpustools.text.repair import REPAIRS

if TYPE_CHECKING:
    from corpustools.stages.stage import Reason, Stage

SOURCES = "source"  # the key of a recipe's `[[source]]` tables

_FIELDS = {field.name: field for field in dataclasses.fields(Settings)}
_VALIDATOR = TypeAdapter(Settings)


def configure(config: str | Path | None = None, stages: Sequence["Stage"] = (), **options: Any) -> Settings:
    """The settings of the TOML file `config`, overridden by `options`, for a command that takes one pair."""
    stored = read_toml(Path(config)) if config else {}
    stored.pop(SOURCES, None)
    return check(validated(stored | options), stages)


def validated(given: Mapping[str, Any]) -> Settings:
    """Settings in which each value has the right type."""
    for name in given:
        require_known(name, _FIELDS, "setting")
    try:
        return _VALIDATOR.validate_python({name: _coerced(name, value) for name, value in given.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{flag_of(str(problem['loc'][0]))} {problem['input']!r}: {problem['msg']}.") from None


def check(settings: Settings, stages: Sequence["Stage"] = ()) -> Settings:
    """One pair's settings, ready to run with. `stages` are a user's own."""
    _check(settings)
    if settings.skip or settings.limit or stages:  # otherwise a small command need not import the stages
        _check_names(settings, stages)
    return settings.with_absolute_paths() if settings.executor == "ray" else settings


def files_read(options: Mapping[str, Any]) -> list[object]:
    """The files that some options name, which no output may replace."""
    return [options.get("config"), *configure(**options).paths]


def pair_of(settings: Settings) -> LanguagePair:
    return LanguagePair.of(settings.src, settings.tgt, settings.rules)


def read_options(settings: Settings) -> ReadOptions:
    names = (field.name for field in dataclasses.fields(ReadOptions))
    return ReadOptions(**{name: getattr(settings, name) for name in names if name in _FIELDS})


def limits_of(settings: Settings, reasons: Mapping[str, "Reason"]) -> dict[str, float]:
    """Each reason's limit: the one that `--limit` gave it, or else its default."""
    limits = {name: reason.limit for name, reason in reasons.items() if reason.limit is not None}
    for entry in settings.limit:
        name, _, value = entry.partition("=")
        require_known(name, limits, "name for --limit")
        try:
            limits[name] = TypeAdapter(NonNegativeFloat, config=ConfigDict(allow_inf_nan=False)).validate_python(value)
        except ValidationError:
            example = f"--limit {name}={reasons[name].limit:g}"
            raise InputError(f"--limit {entry}: give a number of 0 or more, as in {example}.") from None
    return limits


def read_toml(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path}: cannot read the settings: {error}. "
            "In TOML, text stands in straight double quotes, and paths are written with /."
        ) from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read the settings: {error}. Give a TOML file, saved as UTF-8.") from None
    return {setting_name(key): value for key, value in table.items()}


def setting_name(key: str) -> str:
    """A key of a TOML file, as people write it."""
    return key.replace("-", "_").lower().replace("licence", "license")


def _coerced(name: str, value: Any) -> Any:
    """Take a value as people write it. One value, a comma-separated text or a table can stand for a list."""
    if name == "header" and isinstance(value, bool):
        return "yes" if value else "no"
    if name in ("src", "tgt", "columns") and isinstance(value, list | tuple):
        return ",".join(map(str, value))
    if typing.get_origin(_FIELDS[name].type) is not tuple:
        return value
    if name == "rewrite":
        return _rewrite_tables(value)
    if isinstance(value, Mapping):
        return [f"{key}={entry}" for key, entry in value.items()]
    entries = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if name in ("skip", "limit"):
        return [part.strip().lower().replace("-", "_") for entry in entries for part in str(entry).split(",")]
    return entries


def _rewrite_tables(value: Any) -> list[Mapping[str, Any]]:
    tables = list(value) if isinstance(value, list | tuple) else [] if value is None else [value]
    if not all(isinstance(table, Mapping) for table in tables):
        raise InputError("Give each rewrite as a [[rewrite]] table, with a pattern and a replacement.")
    if tables:
        from corpustools.text.habits.rewrite import parse_rewrites

        parse_rewrites(tables)
    return tables


def _check(settings: Settings) -> None:
    if not settings.src:
        raise InputError("Name the source language with --src, such as --src en.")
    if "," in f"{settings.src}{settings.tgt}":
        raise InputError("This command takes one language pair. Give one language each to --src and --tgt.")
    tags = list(pair_of(settings).tags.values())
    if len(set(tags)) < len(tags):
        raise InputError(f"--src and --tgt are both '{tags[0]}'. For text in one language, leave --tgt out.")
    for name in ("keep_best", "test_size", "validation_size"):
        if (amount := getattr(settings, name)) is not None:
            count_of(amount, 0, flag_of(name))
    for name in ("jobs", "shard_rows"):
        if (count := getattr(settings, name)) is not None and count < 1:
            raise InputError(f"{flag_of(name)} {count}: give 1 or more.")
    if settings.min_adequacy is not None and not 0 <= settings.min_adequacy <= 1:
        raise InputError(f"--min-adequacy {settings.min_adequacy}: give a probability from 0 to 1.")
    for name in ("min_adequacy", "keep_best", "realign"):
        if getattr(settings, name) != _FIELDS[name].default and not settings.scores_adequacy:
            raise InputError(f"{flag_of(name)} needs adequacy scores: give --tgt, and leave out --adequacy off.")


def _check_names(settings: Settings, stages: Sequence["Stage"]) -> None:
    from corpustools.stages.pipeline import all_reasons

    reasons = all_reasons(stages)
    skippable = [*(name for name, reason in reasons.items() if reason.can_skip), *REPAIRS, SWAP, *STEPS]
    skippable += [ALL_HABITS, *HABIT_REPAIRS, REWRITE]
    for name in settings.skip:
        require_known(name, skippable, "name for --skip")
    limits_of(settings, reasons)


def require_known(name: str, known: Collection[str], kind: str) -> None:
    if name not in known:
        raise InputError(f"'{name}' is not a {kind}. {suggestion(name, known)}")
