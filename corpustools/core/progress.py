"""Progress and notices. The library only announces them; the CLI draws them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Advance = Callable[[int], None]

log = logging.getLogger("corpustools")
display: Callable[[str, int | None], AbstractContextManager[Advance]] | None = None  # the CLI sets it


def track(label: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Announce a step. Call what the `with` gives with each amount of work done."""
    return display(label, total) if display else nullcontext(lambda _amount: None)


@contextmanager
def each_notice_once() -> Iterator[None]:
    """For work that looks at the same inputs several times, as a run of several pairs does."""
    given: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        was_given = record.getMessage() in given
        given.add(record.getMessage())
        return not was_given

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)
