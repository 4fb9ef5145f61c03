"""The error that users can act on."""

import difflib
from collections.abc import Collection
from importlib.util import find_spec


class InputError(Exception):
    """Bad usage or input. The message names the file, the line, the cause and the way out; the CLI exits with 2."""


def suggestion(name: str, known: Collection[str]) -> str:
    """The way out for a name that is not known."""
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(sorted(known))}."


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Refuse, with the line that installs it, when an optional dependency is missing."""
    if find_spec(module) is None:
        raise InputError(
            f"{purpose} needs the '{extra}' extra. In the corpustools source folder, run: pip install '.[{extra}]'"
        )
