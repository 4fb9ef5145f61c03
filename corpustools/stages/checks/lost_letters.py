"""Text that was saved in an encoding without its letters, each of which became a question mark or U+FFFD."""

import langcodes
import polars as pl

from corpustools.languages.packs import Pack
from corpustools.stages.stage import Batch, Decisions, Group, Limits, Reason, RowStage, Scores
from corpustools.text.edits import any_of

_LOST = r"\?"
_REPLACEMENT = "\ufffd|ï¿½"  # the replacement character, and its mojibake
_URL = r"\S*(?:://|www\.|[?&]\w+=)\S*"

# Places where no question ends. Words of these languages end in a vowel, m, n or w.
_SURELY_A_LETTER = (
    rf"(?:^|\s|\p{{L}}['’]){_LOST}+\p{{Ll}}",  # ?ba, n'?ho
    rf"(?:[bcdfghjklprstyz]|(?:^|\s)\p{{L}}){_LOST}+(?:\p{{Ll}}|,? \p{{Ll}}|\.)",  # as?m, M?ba, kyer? me
    rf"(?:^|[\s'’])[mn]?(?:[bdfhjklpstwy][ywr]?|gy|gw){_LOST}",  # nky?
    rf"\p{{Ll}}{_LOST}+\p{{Ll}}+{_LOST}+(?:\p{{Ll}}|\.| \p{{Ll}})",  # m?g?w
    rf"\p{{Ll}}{_LOST}+(?:[mnw]|ma|sa)(?:$|[\s.,])|\p{{Ll}}[eo]{_LOST}\.$",  # nne?ma, awiee?.
)


class LostLetters(RowStage):
    writes = ("_lost_letters",)
    reasons = (
        Reason(
            "lost_letters",
            "Letters were saved as question marks or replacement characters, and cannot be brought back.",
            Group.UNREADABLE,
        ),
    )

    def measure(self, batch: Batch) -> Scores:
        return {"_lost_letters": batch.on_any_side(lambda side: lost_letters(side, batch.pair.packs[side]))}

    def decide(self, limits: Limits) -> Decisions:
        return {"lost_letters": pl.col("_lost_letters")}


def lost_letters(column: str, pack: Pack) -> pl.Expr:
    """True where a character was replaced. A question mark counts only if no letter of the kind survives in the row."""
    text = pl.col(column)
    if _script_of(pack) != "Latn":
        lost = text.str.contains(rf"(?:^|[^\p{{L}}?]){_LOST}{{2}}|{_LOST}{{4}}") & ~text.str.contains(
            r"[\p{L}--\p{Latin}]"
        )
    else:
        lost = text.str.contains(rf"(?:^|\s){_LOST}+ {_LOST}{{2,}} {_LOST}+")
    if fragile := "".join(letter for letter in pack.letters if not letter.encode("cp1252", "ignore")):
        intact = text.str.contains(any_of(fragile + fragile.upper()))
        lost |= ~intact & text.str.replace_all(_URL, "").str.contains("|".join(_SURELY_A_LETTER))
    return (lost | text.str.contains(_REPLACEMENT)).fill_null(False)


def _script_of(pack: Pack) -> str | None:
    return pack.language.script or langcodes.Language.make(pack.language.code).maximize().script
