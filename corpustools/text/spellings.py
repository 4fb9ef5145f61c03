"""One spelling for all those of a sentence, by which its copies are found. It is never published."""

import polars as pl

from corpustools.languages.packs import Pack
from corpustools.text.edits import any_of

_ACCENT = r"[\u0300-\u0337\u0339-\u036F]"  # all but the stroke of ≠


def plain_spelling(texts: pl.Series, pack: Pack) -> pl.Series:
    """The text in lower case, without the differences that the pack's `keys` ignore."""
    rule, texts = pack.rules["keys"], texts.str.to_lowercase()
    if rule.get("ignore_marks"):
        texts = texts.str.normalize("NFD").str.replace_all(_ACCENT, "")
    for spelling, plain in rule.get("alike", {}).items():
        texts = texts.str.replace_all(spelling, plain, literal=True)
    return texts


def count_diacritics(texts: pl.Series, pack: Pack) -> pl.Series:
    """How many marks and special letters each text has, of which a plainer spelling of it has fewer."""
    letters = [any_of(pack.letters)] if pack.letters else []
    parts = texts.fill_null("").str.to_lowercase().str.normalize("NFD")
    return parts.str.count_matches("|".join([_ACCENT, *letters]))
