"""Turn noisy parallel text into clean, published translation datasets.

The public functions are imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corpustools.errors import InputError

if TYPE_CHECKING:
    from corpustools.api import audit, clean, score
    from corpustools.ledger import scan_ledger

__version__ = "0.1.0"
__all__ = ["InputError", "audit", "clean", "scan_ledger", "score"]

_MODULES = {"audit": "api", "clean": "api", "score": "api", "scan_ledger": "ledger"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'corpustools' has no attribute {name!r}")
    return getattr(import_module(f"corpustools.{_MODULES[name]}"), name)
