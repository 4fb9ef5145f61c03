"""Progress and notices. The library only announces them; the CLI draws them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

log = logging.getLogger("corpustools")
_displays: list[Display] = []


@contextmanager
def showing(display: Display) -> Iterator[None]:
    """Send the progress of all threads to `display` for a while."""
    _displays.append(display)
    try:
        yield
    finally:
        _displays.remove(display)


@contextmanager
def track(label: str, total: int | None = None) -> Iterator[Advance]:
    """Announce a step. Call the result with each amount of work done."""
    if not _displays:
        yield lambda _amount: None
        return
    with _displays[-1](label, total) as advance:
        yield advance
