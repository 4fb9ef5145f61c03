"""Flags, made from the fields of `Settings`."""

import dataclasses
import functools
import inspect
import os
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from corpustools.core.settings import Settings, flag_of

Callback = Callable[..., None]
InputPaths = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, globs, hf:// paths or -.")]
InputsOrRecipe = Annotated[
    list[str] | None,
    typer.Argument(metavar="INPUT", help="Files, folders, globs, hf:// paths or -, unless --config lists them."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a file that this command did not write.")]


def with_settings(*wanted: str) -> Callable[[Callback], Callback]:
    """Give a command `--config` and the flags of some fields or groups. Those that were typed reach it as `options`."""
    flags = [_flag(it) for it in dataclasses.fields(Settings) if it.name in wanted or it.metadata["group"] in wanted]
    config = typer.Option(metavar="FILE", help="A TOML file of settings, or a recipe. Flags outrank it.")
    flags.append(_parameter("config", Annotated[Path | None, config]))

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            given = {flag.name: arguments.pop(flag.name) for flag in flags}
            if (given.get("jobs") or 0) > 0:  # Polars sizes its own pool when it is imported
                os.environ["POLARS_MAX_THREADS"] = str(given["jobs"])
            command(**arguments, options={name: value for name, value in given.items() if value not in (None, [])})

        own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "options"]
        run.__dict__["__signature__"] = inspect.Signature([*own, *flags])
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *flags]}
        return run

    return decorate


def _flag(field: dataclasses.Field[Any]) -> inspect.Parameter:
    kind: Any = field.type
    if typing.get_origin(kind) is tuple:
        kind = list[typing.get_args(kind)[0]]  # type: ignore[misc]
    default = f" Default: {field.default}." if field.default else ""
    option = typer.Option(
        flag_of(field.name),
        help=field.metadata["help"] + default,
        metavar=field.metadata["metavar"],
        rich_help_panel=field.metadata["group"],
    )
    return _parameter(field.name, Annotated[kind | None, option])


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
