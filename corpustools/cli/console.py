"""The terminal: messages and progress go to stderr, and users' text stays text."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from corpustools.core.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

# Control characters, and the marks that reverse the direction of what follows.
_ACTS_ON_TERMINAL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """The text with its terminal escapes spelled out."""
    return _ACTS_ON_TERMINAL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Advance]:
    """A bar that disappears when its step is done."""
    bars = _bars()
    bars.start()
    task = bars.add_task(plain(label), total=total)
    try:
        yield lambda amount: bars.advance(task, amount)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@cache
def _bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,}"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
