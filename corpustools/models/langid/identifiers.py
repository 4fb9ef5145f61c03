"""The identifier of a run: the built-in one, or the user's."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Protocol, cast

import polars as pl

from corpustools.core.errors import InputError
from corpustools.models.langid.builtin import MODEL_PATH, BuiltinIdentifier
from corpustools.models.langid.labels import LabelMask, Labels
from corpustools.models.langid.ngram_model import NgramModel
from corpustools.text.scan import Scan

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_loading = Lock()  # a user's model can take gigabytes, so shards must not each load their own


class Identifier(Protocol):
    labels: Labels

    def guess(self, texts: pl.Series) -> pl.DataFrame:
        """The likeliest `language` of each text, and as `confidence` the probability of it and its close kin."""

    def verify(self, texts: pl.Series, scan: Scan, own: LabelMask, other: LabelMask) -> pl.DataFrame:
        """Check texts against the labels of their `own` language and of the `other` side's. Either may have none.

        `found` is the language where it is clearly not their own, `reads_as_other` is true where the other side's
        fits and theirs does not, and `foreign_share` is of the words that are in the other side's.
        """


def load_identifier(path: Path | None) -> Identifier:
    """The model in a file, or else the one in the package. It is loaded once."""
    path = path or MODEL_PATH
    if not path.is_file():
        raise InputError(f"--lid-model {path}: there is no such file. Give a fastText model (.bin or .ftz).")
    with _loading:
        return _load(path, path.stat().st_mtime_ns)


def builtin_identifier() -> BuiltinIdentifier:
    return cast(BuiltinIdentifier, load_identifier(None))


@lru_cache(maxsize=2)
def _load(path: Path, _version: int) -> Identifier:
    with path.open("rb") as file:
        if file.read(len(_FASTTEXT_MAGIC)) != _FASTTEXT_MAGIC:
            return BuiltinIdentifier(NgramModel.load(path))
    from corpustools.models.langid.external import ExternalIdentifier

    return ExternalIdentifier(path)
