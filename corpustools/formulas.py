"""The apostrophe that keeps a spreadsheet from running a CSV's cell as a formula, as OWASP advises."""

import re

import polars as pl

# A cell that already has apostrophes there gets one more, so that taking one off always restores the text.
_FORMULA = r"('*(?:[\t\r\n]|\s*[-=+@－＝＋＠]))"


def escape_formulas(rows: pl.DataFrame) -> pl.DataFrame:
    """The table with an apostrophe before each text, in a cell or the header, that starts as a formula does."""
    cells = pl.col(pl.String).str.replace(f"^{_FORMULA}", "'$1")
    return rows.with_columns(cells).rename(lambda name: re.sub(f"^{_FORMULA}", r"'\1", name))
