"""Which of an input's own columns are published. Any column that is not known to be harmless stays in the ledger."""

import re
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
_QUALIFIERS = frozenset("id input source src target tgt article page publication published of".split())  # noqa: SIM905
# For each public format, a column and the pattern of its values that mark a row of it; then the format's columns.
_FORMATS = {
    "Europarl": ("file_id", r"ep-\d\d-\d\d", "file_id chapter_id speaker_id speaker_name language affiliation"),
    "WMT": ("segid", "", "segid origlang testsuite"),
    "TMX": ("tuid", "", "tuid"),
    "web pages": ("url", "", "title headline"),
    "align": ("confidence", r"^[\d.]+$", "confidence source_sentences target_sentences"),
}
_CONTACT = r"[^\s/']+@[^\s/']+|\+?\d[\d ()-]{6,}\d"
_LOCAL_PATH = r"""(?:^|[\s"'(=])(?:file:/|[A-Za-z]:[\\/]|\\\\\w|~/|/(?:home|Users|root|mnt|media|tmp|Volumes)/)"""


def private_columns(rows: pl.DataFrame) -> set[str]:
    """The input's columns that these rows give a reason not to publish."""
    private = {name for name in metadata_columns(rows.columns) if not _is_public(rows, name)}
    return private | ({"origin"} if _may_be_personal(rows["origin"].unique()).any() else set())


def withheld_columns(filled: Sequence[str], private: set[str], keep_columns: Sequence[str]) -> list[str]:
    """The private columns that `--keep-columns` does not name."""
    kept = {find_column(name, filled, "--keep-columns") for name in columns_asked(keep_columns, filled)}
    return [name for name in filled if name in private - kept]


def columns_asked(keep_columns: Sequence[str], filled: Sequence[str]) -> list[str]:
    """An entry may list several, unless it is a column's name with a comma in it."""
    return [name.strip() for entry in keep_columns for name in ([entry] if entry in filled else entry.split(","))]


def _is_public(rows: pl.DataFrame, name: str) -> bool:
    values = rows[name].drop_nulls().unique()
    if values.is_empty():
        return True
    is_known = _describes_the_text(name) or _belongs_to_a_format(rows, name)
    return is_known and not _may_be_personal(values).any()


def without_contacts(text: str) -> str:
    """A file's name or a command line, fit for the card."""
    return each_without_contacts([text])[0]


def each_without_contacts(texts: Sequence[str]) -> list[str]:
    found = zip(texts, _may_be_personal(pl.Series(texts, dtype=pl.String)), strict=True)
    return [re.sub(_CONTACT, "…", text) if is_personal else text for text, is_personal in found]


def _may_be_personal(values: pl.Series) -> pl.Series:
    """True for a contact, a local path, or a JSON object, whose keys may be anything."""
    spaced = values.zip_with(values.str.contains("://"), values.str.replace_all("_", " "))  # rec_0240000000.wav
    return values.str.contains(rf'{_LOCAL_PATH}|\{{"') | has_contact(spaced)


def _describes_the_text(name: str) -> bool:
    words = set(words_of(name)) - _QUALIFIERS
    return bool(words) and words_of(name)[0] != "id" and words <= _ABOUT_THE_TEXT


def _belongs_to_a_format(rows: pl.DataFrame, name: str) -> bool:
    """A speaker's name is public in Europarl, and not in a table of field recordings."""
    return any(
        rows[mark].filter(rows[name].is_not_null()).unique().str.contains(pattern).fill_null(False).all()
        for mark, pattern, columns in _FORMATS.values()
        if name in columns.split() and mark in rows
    )
