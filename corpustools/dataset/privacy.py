"""Which of an input's own columns are published. Any column that is not known to be harmless stays in the ledger."""

from collections.abc import Sequence

import polars as pl

from corpustools.core.ledger import find_column, metadata_columns
from corpustools.io.readers.names import words_of
from corpustools.text.contacts import has_contact

# A name describes the text if it has one of these words, and no others but the qualifiers: "Document ID", "source_url".
_ABOUT_THE_TEXT = frozenset(
    """document doc docid domain genre topic category url link date year book chapter verse dialect license licence
    corpus""".split()  # noqa: SIM905
)
_QUALIFIERS = frozenset("id no number input source src target tgt article page publication published of".split())  # noqa: SIM905
# For each public format, a column and the pattern of its values that mark a row of it; then the format's columns.
_FORMATS = {
    "Europarl": ("file_id", r"ep-\d\d-\d\d", "file_id chapter_id speaker_id speaker_name language affiliation"),
    "WMT": ("segid", "", "segid origlang testsuite"),
    "TMX": ("tuid", "", "tuid"),
    "web pages": ("url", "", "title headline"),
    "align": ("confidence", r"^[\d.]+$", "confidence source_sentences target_sentences"),
}
_LOCAL_PATH = r"""(?:^|[\s"'(=])(?:file:/|[A-Za-z]:[\\/]|\\\\\w|~/|/(?:home|Users|root|mnt|media|tmp|Volumes)/)"""


def private_columns(rows: pl.DataFrame) -> set[str]:
    """The metadata columns that these rows give a reason not to publish."""
    return {name for name in metadata_columns(rows.columns) if not _is_public(rows, name)}


def withheld_columns(filled: Sequence[str], private: set[str], keep_columns: Sequence[str]) -> list[str]:
    """The private columns that `--keep-columns` does not name."""
    asked = (name for entry in keep_columns for name in ([entry] if entry in filled else entry.split(",")))
    kept = {find_column(name.strip(), filled, "--keep-columns") for name in asked}
    return [name for name in filled if name in private - kept]


def _is_public(rows: pl.DataFrame, name: str) -> bool:
    values = rows[name].drop_nulls().unique()
    if values.is_empty():
        return True
    is_known = _describes_the_text(name) or _belongs_to_a_format(rows, name)
    return is_known and not (values.str.contains(_LOCAL_PATH) | has_contact(values)).any()


def _describes_the_text(name: str) -> bool:
    words = set(words_of(name)) - _QUALIFIERS
    return bool(words) and words <= _ABOUT_THE_TEXT


def _belongs_to_a_format(rows: pl.DataFrame, name: str) -> bool:
    """A speaker's name is public in Europarl, and not in a table of field recordings."""
    return any(
        rows[mark].filter(rows[name].is_not_null()).unique().str.contains(pattern).fill_null(False).all()
        for mark, pattern, columns in _FORMATS.values()
        if name in columns.split() and mark in rows
    )
