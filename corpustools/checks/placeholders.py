"""What spreadsheets and programs write in place of a missing text."""

import polars as pl

# A spreadsheet's error value in any language (#N/A, #VALEUR!, #¿NOMBRE?), or a program's mark for no value.
_NEVER_TEXT = (
    r"^(?:#[¡¿]?\p{Lu}[\p{Lu}\d/._ ]{1,15}[!?]|#\p{Lu}{1,2}[/.]\p{Lu}{1,2}|#NV|#N/A N/A|Err:\d+"
    r"|<NA>|<null>|\(null\)|\\N|\[object Object\]|NaN|NaT)$"
)
# These are also words: "nan" is Twi for leg.
_MAY_BE_TEXT = ["nan", "null", "NULL", "None", "NA", "N/A", "n/a", "nil", "undefined", "TODO", "TBD", "Loading..."]
_SENTENCE = r"\S+ \S+ \S|\S \S.*\p{Sentence_Terminal}$"
_LONGEST = 40  # bytes


def is_placeholder(side: str, other_side: str | None) -> pl.Expr:
    """True where a side is such a mark. One that is also a word counts only opposite a sentence."""
    text = pl.when(pl.col(side).str.len_bytes() <= _LONGEST).then(side)
    found = text.str.contains(_NEVER_TEXT)
    if other_side:
        found |= pl.when(text.is_in(_MAY_BE_TEXT)).then(other_side).str.contains(_SENTENCE)
    return found.fill_null(False)
