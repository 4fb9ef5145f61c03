"""Repairs of letters and their marks: look-alikes, and marks that are wrong or typed twice."""

import unicodedata
from collections.abc import Iterator
from functools import cache, partial

import polars as pl
import regex

from corpustools.languages.alphabets import look_alikes_by_script
from corpustools.languages.packs import Pack
from corpustools.text.edits import TextEdit, any_of, change_where, rewrite

MARK = r"[\u0300-\u036F]"
_WORD_PART = r"[\p{L}\p{M}]*"
_OTHER_SCRIPT = regex.compile(r"[^\p{Latin}\p{Common}\p{Inherited}]")
_FOREIGN_WORD = regex.compile("[Α-ώ]+|[Ѐ-џ]+|[א-ת]+")  # in the everyday letters of Greek, Cyrillic or Hebrew


@cache
def look_alike_edits(pack: Pack) -> list[tuple[str, TextEdit]]:
    """Each change with a pattern for the rows that it concerns: first the pack's rules, then the alphabet's."""
    return [*_listed_edits(pack), *_alphabet_edits(pack)]


def _listed_edits(pack: Pack) -> Iterator[tuple[str, TextEdit]]:
    rules = pack.rules.get("look_alikes", [])[::-1]  # the most particular rule stands first, and must win
    rule_for = {typed: rule for rule in rules for typed in rule["letters"]}
    letters = {typed: rule["letters"][typed] for typed, rule in rule_for.items()}
    in_names = {typed: letters[typed] for typed, rule in rule_for.items() if not rule.get("not_in_names")}
    if letters:
        yield any_of(letters), partial(_replace_listed, letters=letters, in_names=in_names)


def _replace_listed(texts: pl.Series, letters: dict[str, str], in_names: dict[str, str]) -> pl.Series:
    """Replace look-alikes, but not in the words of another script, nor as a symbol such as the ε of a formula."""
    table, name_table = str.maketrans(letters), str.maketrans(in_names)
    without = str.maketrans(dict.fromkeys(letters))

    def mend(word: str) -> str:
        is_foreign = _FOREIGN_WORD.fullmatch(word) or _OTHER_SCRIPT.search(word.translate(without))
        return word if is_foreign else word.translate(table if word.islower() else name_table)

    return rewrite(texts, f"{_WORD_PART}{any_of(letters)}{_WORD_PART}", mend)


def _alphabet_edits(pack: Pack) -> Iterator[tuple[str, TextEdit]]:
    for script, letters in look_alikes_by_script(pack).items():
        own, typed = rf"\p{{sc={script}}}", any_of(letters)
        # A line in Latin letters seldom has any of the typed ones, but a line in another script often has.
        suspects = typed if script == "Latn" else f"{own}{typed}|{typed}{own}"
        if letters:
            yield suspects, partial(_unmix_scripts, own=own, letters=letters)


def _unmix_scripts(texts: pl.Series, own: str, letters: dict[str, str]) -> pl.Series:
    """Mend the words that are in the language's `own` script but for look-alikes, in lines that are mostly in it."""
    table, typed = str.maketrans(letters), any_of(letters)
    # Three foreign letters that open a word are a name, which a suffix may follow: Macта.
    is_mixed = regex.compile(rf"(?!{typed}{{3}})(?=.*(?!{typed}){own})(?:{own}|{typed}|\p{{M}})+").fullmatch

    def mend(word: str) -> str:
        mended = word.translate(table)
        return mended if is_mixed(word) and (mended.islower() or mended.istitle()) else word  # but not IFNγ

    in_script = 2 * texts.str.count_matches(own) >= texts.str.count_matches(r"\p{L}")
    return change_where(texts, in_script, lambda rows: rewrite(rows, f"{_WORD_PART}{typed}{_WORD_PART}", mend))


def mend_marks(texts: pl.Series, typed: dict[str, str]) -> pl.Series:
    """Replace the marks that were `typed` for others, and keep one of a mark that a letter has several times."""
    table = str.maketrans(typed)

    def mend(letter: str) -> str:
        parts = unicodedata.normalize("NFD", letter)
        mended = "".join(dict.fromkeys(parts.translate(table)))
        return letter if mended == parts else unicodedata.normalize("NFC", mended)

    return rewrite(texts, rf"\p{{Latin}}{MARK}+", mend)
