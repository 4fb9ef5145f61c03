r"""The escapes that JSON and Python write for characters beyond ASCII: \u00e9, \xe9 and \xc3\xa9."""

import re

import polars as pl

from corpustools.text.edits import change_where, rewrite

_HEX = "[0-9a-fA-F]"
_SURROGATES = rf"\\u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"
_NO_SURROGATE = rf"\\u(?:[0-9a-cA-Ce-fE-F]{_HEX}|[dD][0-7]){_HEX}{{2}}"
_ESCAPE = rf"{_SURROGATES}|{_NO_SURROGATE}|\\x[89a-fA-F]{_HEX}"
IN_WORD = rf"\p{{L}}(?:{_ESCAPE})|(?:{_ESCAPE})(?:\p{{L}}|{_ESCAPE})"  # one that stands alone may be spoken of
# A program that escapes one such character escapes all. Other backslashes belong to a path, a pattern or LaTeX.
_NOT_ESCAPED = r"""[^\p{ASCII}]|\\(?:[^uxnrt"'/]|[ux][^0-9a-fA-F])|\b[A-Z]:\\"""


def decode_escapes(texts: pl.Series) -> pl.Series:
    """Escaped bytes become Latin-1, which the repair of mojibake then reads as UTF-8."""
    return change_where(texts, ~texts.str.contains(_NOT_ESCAPED), lambda rows: rewrite(rows, _ESCAPE, _decode))


def _decode(escape: str) -> str:
    units = "".join(chr(int(digits, 16)) for digits in re.findall(r"\\[ux](\w+)", escape))
    return units.encode("utf-16", "surrogatepass").decode("utf-16")
