"""What spreadsheets and programs write in place of a missing text."""

import polars as pl

from corpustools.stages.stage import Batch, Group, Reason, RowStage, Scores

# A spreadsheet's error value in any language (#N/A, #VALEUR!, #¿NOMBRE?), or a program's mark for no value.
_NEVER_TEXT = (
    r"^(?:#[¡¿]?\p{Lu}[\p{Lu}\d/._ ]{1,15}[!?]|#\p{Lu}{1,2}[/.]\p{Lu}{1,2}|#NV|#N/A N/A|Err:\d+"
    r"|<NA>|<null>|\(null\)|\\N|\[object Object\]|NaN|NaT)$"
)
# These are also words: "nan" is Twi for leg.
_MAY_BE_TEXT = ["nan", "null", "NULL", "None", "NA", "N/A", "n/a", "nil", "undefined", "TODO", "TBD", "Loading..."]
_SENTENCE = r"\S+ \S+ \S|\S \S.*\p{Sentence_Terminal}$"
_LONGEST = 40  # bytes


class Placeholder(RowStage):
    """A mark that is also a word counts only opposite a sentence."""

    reasons = (
        Reason(
            "placeholder",
            "A side is a spreadsheet's or a program's mark for a missing value, such as #N/A.",
            Group.UNREADABLE,
        ),
    )

    def measure(self, batch: Batch) -> Scores:
        def is_placeholder(side: str) -> pl.Expr:
            text = pl.when(pl.col(side).str.len_bytes() <= _LONGEST).then(side)
            opposite = pl.when(text.is_in(_MAY_BE_TEXT)).then("target" if side == "source" else "source")
            return text.str.contains(_NEVER_TEXT) | opposite.str.contains(_SENTENCE)

        return {"_placeholder": batch.on_any_side(is_placeholder)}
