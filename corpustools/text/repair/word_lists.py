"""The word lists that packs name."""

import unicodedata
from functools import lru_cache
from pathlib import Path

from corpustools.core.errors import InputError

NO_TONES = str.maketrans("", "", "\u0300\u0301")


def read_words(path: Path) -> frozenset[str]:
    """A list's words, in lower case and without tone marks. It is read again only if it has changed."""
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _read(path: Path, _modified: int) -> frozenset[str]:
    try:
        lines = unicodedata.normalize("NFC", path.read_text("utf-8-sig")).lower().translate(NO_TONES).splitlines()
    except UnicodeError as error:
        raise InputError(f"{path}: {error}. Save the word list as UTF-8, a word a line.") from None
    return frozenset(line.strip() for line in lines if not line.startswith("#"))
