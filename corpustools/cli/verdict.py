"""What `clean` and `audit` print when they are done."""

import sys
from typing import Any


def print_outcome(summary: dict[str, Any]) -> None:
    """The closing table of `clean`."""
    print({name: summary[name] for name in ("read", "kept", "reasons", "repairs")}, file=sys.stderr)


def print_verdict(summary: dict[str, Any]) -> None:
    """The verdict of `audit`."""
    print_outcome(summary)
