"""Text that was saved in an encoding without its letters, each of which became a question mark or U+FFFD."""

import langcodes
import polars as pl

from corpustools.languages.packs import Pack
from corpustools.stages.stage import Batch, Group, Reason, RowStage, Scores
from corpustools.text.edits import any_of

_REPLACEMENT = "\ufffd|ï¿½"  # the replacement character, and its mojibake
_URL = r"\S*(?:://|www\.|[?&]\w+=)\S*"


class LostLetters(RowStage):
    reasons = (
        Reason(
            "lost_letters",
            "Letters were saved as question marks or replacement characters, and cannot be brought back.",
            Group.UNREADABLE,
        ),
    )

    def measure(self, batch: Batch) -> Scores:
        return {"_lost_letters": batch.on_any_side(lambda side: lost_letters(side, batch.pair.packs[side]))}


def lost_letters(column: str, pack: Pack) -> pl.Expr:
    """True where a character was replaced. A question mark counts only if no letter of the kind survives in the row."""
    text = pl.col(column)
    if (pack.language.script or langcodes.Language.make(pack.language.code).maximize().script) != "Latn":
        lost = text.str.contains(r"(?:^|[^\p{L}?])\?{2}|\?{4}") & ~text.str.contains(r"[\p{L}--\p{Latin}]")
    else:  # whole words of another script
        lost = text.str.contains(r"(?:^|\s)\?+ \?{2,} \?+")
    if fragile := "".join(letter for letter in pack.letters if not letter.encode("cp1252", "ignore")):
        intact = text.str.contains(any_of(fragile + fragile.upper()))
        within_word = "|".join(f"(?:{rule['pattern']})" for rule in pack.rules["lost_letters"])
        lost |= ~intact & text.str.replace_all(_URL, "").str.contains(within_word)
    return (lost | text.str.contains(_REPLACEMENT)).fill_null(False)
