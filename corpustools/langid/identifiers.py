"""The identifier of a run: the built-in one, or the user's."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Protocol

import polars as pl

from corpustools.langid.builtin import BuiltinIdentifier
from corpustools.langid.labels import Labels, Mask
from corpustools.text.scan import Scan

_loading = Lock()  # a user's model can take gigabytes, so shards must not each load their own


class Identifier(Protocol):
    labels: Labels

    def guess(self, texts: pl.Series) -> pl.DataFrame:
        """The likeliest `language` of each text, and its probability as `confidence`."""

    def verify(self, texts: pl.Series, scan: Scan, own: Mask, other: Mask) -> pl.DataFrame:
        """Check texts against the labels of their `own` language and of the `other` side's. Either may have none.

        `found` is the language where it is clearly not their own, `reads_as_other` is true where the other side's
        fits and theirs does not, and `foreign_share` is of the words that are in the other side's.
        """


def load_identifier(path: Path | None) -> Identifier:
    """The model in a file, or else the one in the package. It is loaded once."""
    with _loading:
        return _load(path, path.stat().st_mtime_ns if path and path.exists() else 0)


@lru_cache(maxsize=2)
def _load(path: Path | None, _version: int) -> Identifier:
    if path is None:
        return BuiltinIdentifier()
    from corpustools.langid.external import ExternalIdentifier

    return ExternalIdentifier(path)
