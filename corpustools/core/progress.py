"""Progress and notices. The library only announces them; the CLI draws them."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[int], None]

log = logging.getLogger("corpustools")
display: Callable[[str, int | None], AbstractContextManager[Advance]] | None = None  # the CLI sets it


def track(label: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Announce a step. Call what the `with` gives with each amount of work done."""
    return display(label, total) if display else nullcontext(lambda _amount: None)
