"""Letters that people type for the letters that their keyboard lacks."""

import polars as pl
import regex

from corpustools.languages.packs import Pack
from corpustools.text.edits import any_of, rewrite

_OTHER_SCRIPT = regex.compile(r"[^\p{Latin}\p{Common}\p{Inherited}]")
_FOREIGN_WORD = regex.compile("[Α-ώ]+|[Ѐ-џ]+|[א-ת]+")  # in the everyday letters of Greek, Cyrillic or Hebrew


def letter_table(pack: Pack) -> dict[str, str]:
    """Each look-alike, with the letter that it stands for."""
    rules = reversed(pack.rules.get("look_alikes", []))
    return {typed: meant for rule in rules for typed, meant in rule["letters"].items()}


def replace_look_alikes(texts: pl.Series, letters: dict[str, str]) -> pl.Series:
    """Replace look-alikes, but not in the words of another script, nor as a symbol such as the ε of a formula."""
    table = str.maketrans(letters)
    without = str.maketrans(dict.fromkeys(letters))

    def mend(word: str) -> str:
        is_foreign = _FOREIGN_WORD.fullmatch(word) or _OTHER_SCRIPT.search(word.translate(without))
        return word if is_foreign else word.translate(table)

    return rewrite(texts, rf"[\p{{L}}\p{{M}}]*{any_of(letters)}[\p{{L}}\p{{M}}]*", mend)
