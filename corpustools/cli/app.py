"""The `corpustools` program: its commands, messages and exit codes."""

import atexit
import functools
import gc
import io
import logging
import os
import sqlite3
import sys
from typing import Annotated, Any

import typer

from corpustools import __version__
from corpustools.cli.align import align
from corpustools.cli.audit import audit
from corpustools.cli.clean import clean
from corpustools.cli.console import MessageHandler, progress_bar, say
from corpustools.cli.draft import draft
from corpustools.cli.evaluate import evaluate
from corpustools.cli.explain import explain
from corpustools.cli.export import export
from corpustools.cli.identify import identify
from corpustools.cli.normalize import normalize
from corpustools.cli.options import Command
from corpustools.cli.parsing import Parser
from corpustools.cli.publish import publish
from corpustools.cli.review import review
from corpustools.cli.score import score
from corpustools.core.errors import InputError
from corpustools.core.progress import log, showing

_COMMANDS = (clean, audit, explain, score, identify, normalize, align, export, publish, review, draft, evaluate)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"corpustools {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Turn noisy parallel text into clean, published translation datasets."""


def _ending_quietly(command: Command) -> Command:
    """A reader that closes the pipe has all it wants. Typer would exit with 1, which is `--fail-on`'s code."""

    @functools.wraps(command)
    def run(*arguments: Any, **keywords: Any) -> None:
        try:
            command(*arguments, **keywords)
            sys.stdout.flush()
        except OSError as error:
            # Python flushes stdout again at exit, where a second failure would print a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                raise

    return run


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
        app.command(cls=Parser)(_ending_quietly(command))
    return app


def main() -> None:
    """Run a command. Exit 0: done. 1: a `--fail-on` limit was passed. 2: bad usage or input."""
    # Imports make very many objects and no garbage. Searching them, as we go and at exit, is a fifth of a small run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    if isinstance(sys.stdout, io.TextIOWrapper):  # a locale's encoding, such as cp1252, lacks most letters
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    log.addHandler(MessageHandler())
    log.setLevel(logging.INFO)
    try:
        with showing(progress_bar):
            build_app()(prog_name="corpustools")
    except (InputError, OSError, sqlite3.OperationalError) as error:
        way_out = (
            "" if isinstance(error, InputError) else ". Mend that and run the command again; finished work is kept."
        )
        say(f"Error: {error}{way_out}")
        sys.exit(2)
