"""Text typed in a font that drew a language's letters in the places of others, as in `qasar` for ƙasar."""

from typing import TYPE_CHECKING

import polars as pl
import regex

from corpustools.text.edits import any_of, each_row
from corpustools.text.repair.word_lists import read_words

if TYPE_CHECKING:
    from corpustools.languages.pack_schema import LegacyFont

_WORD = regex.compile(r"(?<![\w@#=])\p{L}++(?:['’]\p{L}++)*+(?![\w@=])")  # but no part of a code or a handle
_ADDRESS = regex.compile(r"(?<!\S)\S*?(?:://|\w\.[a-z]{2,4}\b)\S*")
# The fewest letters with which a word proves the font: xi is also a numeral, and Qin is a name.
_LEAST_LETTERS, _LEAST_IN_NAME = 3, 4


def suspects(rule: "LegacyFont") -> str:
    """A pattern for a letter that the font drew as another."""
    return f"(?i:{any_of(rule['letters'])})"


def replace_legacy_letters(texts: pl.Series, rule: "LegacyFont") -> pl.Series:
    """Respell the words that the list confirms. In a line with one, also respell those shaped like the language's."""
    return each_row(_Respeller(rule).mend)(texts)


class _Respeller:
    def __init__(self, rule: "LegacyFont") -> None:
        letters = rule["letters"]
        self._table = str.maketrans(letters | {typed.upper(): meant.upper() for typed, meant in letters.items()})
        self._words = read_words(rule["words"])
        self._foreign = {
            *rule.get("never", []),
            *(read_words(rule["foreign_words"]) if "foreign_words" in rule else ()),
        }
        self._has_shape = regex.compile(rule.get("shape", "(?!)")).fullmatch

    def mend(self, text: str) -> str:
        words = list(_WORD.finditer(_ADDRESS.sub(lambda address: " " * len(address[0]), text)))
        if not any(self._is_proof(word[0]) for word in words):
            return text
        characters = list(text)
        for place, word in enumerate(words):
            around = [near[0] for near in words[max(place - 1, 0) : place + 2]]
            if self._is_listed(word[0]) or (word[0].islower() and self._are_native(around)):
                characters[word.start() : word.end()] = word[0].translate(self._table)
        return "".join(characters)

    def _is_listed(self, typed: str) -> bool:
        word = typed.translate(self._table)
        return word != typed and word.lower() in self._words and typed.lower() not in self._foreign

    def _is_proof(self, typed: str) -> bool:
        return len(typed) >= (_LEAST_LETTERS if typed.islower() else _LEAST_IN_NAME) and self._is_listed(typed)

    def _are_native(self, words: list[str]) -> bool:
        """Whether all but the names are shaped like the language's words, which those of a foreign phrase are not."""
        return all(
            word not in self._foreign and self._has_shape(word.translate(self._table))
            for word in words
            if word.islower()
        )
