"""The apostrophe that keeps a spreadsheet from running a CSV's cell as a formula, as OWASP advises."""

import codecs
import re
from typing import Any

import polars as pl

# A cell that already has apostrophes there gets one more, so that taking one off always restores the text.
_FORMULA = r"('*(?:[\t\r\n]|\s*[-=+@－＝＋＠]))"
_ESCAPED = re.compile(f"^'{_FORMULA}")
# A column that only our tables have, as a whole cell. Someone may have rearranged the table in a spreadsheet.
_OWN_COLUMN = re.compile(rb'(?im)(^|[,;\t])[ "]*(drafted.?by|source.?sentences|labse)[ "]*($|[,;\t\r])')

Rows = pl.DataFrame | dict[str, Any]


def escape_formulas(rows: pl.DataFrame) -> pl.DataFrame:
    """The table with an apostrophe before each text, in a cell or the header, that starts as a formula does."""
    cells = pl.col(pl.String).str.replace(f"^{_FORMULA}", "'$1")
    return rows.with_columns(cells).rename(lambda name: re.sub(f"^{_FORMULA}", r"'\1", name))


def is_escaped(start: bytes) -> bool:
    """Whether a CSV that starts so came from `align`, `draft` or `score`. In any other, an apostrophe is text."""
    return bool(_OWN_COLUMN.search(start.removeprefix(codecs.BOM_UTF8)))


def unescape_formulas(rows: Rows) -> Rows:
    """A table's or a single record's text as it was before `escape_formulas`."""
    if isinstance(rows, pl.DataFrame):
        return rows.with_columns(pl.col(pl.String).str.replace(_ESCAPED.pattern, "$1"))
    return {name: _ESCAPED.sub(r"\1", cell) if isinstance(cell, str) else cell for name, cell in rows.items()}
