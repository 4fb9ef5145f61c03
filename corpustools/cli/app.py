"""The `corpustools` program: its commands, messages and exit codes."""

import atexit
import gc
import io
import logging
import os
import sqlite3
import sys
from typing import Annotated

import typer

from corpustools import __version__
from corpustools.cli.console import MessageHandler, progress_bar, say
from corpustools.cli.dataset_commands import diff, explain, export, publish, review
from corpustools.cli.parsing import Command
from corpustools.cli.pipeline_commands import audit, clean, score
from corpustools.cli.text_commands import align, draft, evaluate, identify, mine, normalize
from corpustools.core import progress
from corpustools.core.errors import InputError

_COMMANDS = (
    *(clean, audit, explain, score, identify, normalize, align, mine),
    *(diff, export, publish, review, draft, evaluate),
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"corpustools {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Turn noisy parallel text into clean, published translation datasets."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in _COMMANDS:
        app.command(cls=Command)(command)
    return app


def main() -> None:
    """Run a command. Exit 0: done. 1: a `--fail-on` limit was passed. 2: bad usage or input."""
    # Imports make very many objects and no garbage. Searching them, as we go and at exit, is a fifth of a small run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    if isinstance(sys.stdout, io.TextIOWrapper):  # a locale's encoding, such as cp1252, lacks most letters
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    progress.log.addHandler(MessageHandler())
    progress.log.setLevel(logging.INFO)
    if sys.stderr.isatty():  # a log file gets no bars
        progress.display = progress_bar
    try:
        build_app()(prog_name="corpustools")
    except InputError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except (OSError, sqlite3.OperationalError) as error:
        say(f"Error: {error}. Mend that and run the command again; finished work is kept.")
        sys.exit(2)
