"""Digits and signs typed for letters, as in `s3` for sɛ and `k)` for kɔ."""

from collections.abc import Iterator

import polars as pl
import regex

from corpustools.languages.packs import Pack
from corpustools.text.edits import any_of, change_where, each_row
from corpustools.text.repair.word_lists import NO_TONES, read_words

_MEASURE = r"\p{N}\p{L}|(?<=\p{N} )[kc]?m3"  # 3m, 20 km3
# A numbered verse, a product's name or a closing bracket. These prove nothing in a line that also has the real letter.
_LIKE_A_LABEL = regex.compile(r"\p{N}.*|\p{Lu}\p{N}|.*\)")
_SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?] )[\"“‘]?)")


def suspects(signs: dict[str, str]) -> str:
    """A pattern for a sign that touches a letter."""
    return rf"\p{{L}}{any_of(signs)}|{any_of(signs)}\p{{L}}"


def replace_stand_ins(texts: pl.Series, pack: Pack) -> pl.Series:
    """Replace the signs in words that the list confirms. A doubtful word changes only in a line with a sure one."""
    if "stand_ins" not in pack.rules or not (signs := pack.rules["stand_ins"]["signs"]):
        return texts
    return change_where(texts, suspects(signs), each_row(_Respeller(pack).mend))


class _Respeller:
    def __init__(self, pack: Pack) -> None:
        rule = pack.rules["stand_ins"]
        # A bracket after a whole word may end an aside that began on another line.
        self._is_doubtful = regex.compile(rf"(?:{pack.rules['whole_word']})\)|{_MEASURE}").fullmatch
        self._signs = rule["signs"]
        self._table = str.maketrans(self._signs)
        self._words = read_words(rule["words"])
        self._never = set(rule.get("never", []))
        # Digits and the marks of addresses are taken along, so that no part of a code or a URL passes for a word.
        sign, part = any_of(self._signs), r"[\p{Lu}\p{Ll}\p{M}\p{N}_@#/=]"
        self._token = regex.compile(rf"\(|(?<!{part}|{sign})(?={part}*?(?:{sign}|\)))(?:{part}|{sign}|\))+")

    def mend(self, text: str) -> str:
        unneeded = {sign for sign, letter in self._signs.items() if letter in text}
        characters, any_sure = list(text), False
        for start, end in self._candidates(text):
            if word := self._word_at(text, start, end):
                characters[start:end] = word
                typed = text[start:end]
                looks_real = not unneeded.isdisjoint(typed) and _LIKE_A_LABEL.fullmatch(typed)
                any_sure |= not (looks_real or self._is_doubtful(text, start, end))
        return "".join(characters) if any_sure else text

    def _candidates(self, text: str) -> Iterator[tuple[int, int]]:
        """The spans of the words with signs, less the brackets that close an aside or mark an item of a list."""
        tokens = list(self._token.finditer(text))
        closers_left = sum(token[0].endswith(")") for token in tokens)
        depth, next_item = 0, "a)"
        for token in tokens:
            typed, (start, end) = token[0].lower(), token.span()
            depth += typed == "("
            closers_left -= typed.endswith(")")
            if typed == next_item or (len(typed) == 2 and start <= depth and "a)" <= typed <= "j)" and typed[1] == ")"):
                depth, next_item = max(depth - 1, 0), f"{chr(ord(typed[0]) + 1)})"
            elif depth and typed.endswith(")") and (depth > closers_left or self._closes(text, start, end)):
                depth -= 1
                yield start, end - 1
            else:
                yield start, end

    def _closes(self, text: str, start: int, end: int) -> bool:
        """Whether a bracket ends its aside although a later one could."""
        is_label = text[start - 1] == "(" and end - start == 2
        return is_label or not self._word_at(text, start, end) or bool(self._is_doubtful(text, start, end))

    def _word_at(self, text: str, start: int, end: int) -> str | None:
        typed = text[start:end]
        word = typed.translate(self._table)
        if word == typed or typed.lower() in self._never or word.lower().translate(NO_TONES) not in self._words:
            return None
        opens_sentence = _SENTENCE_START.match(text, start) is not None
        if not (typed[1:] == typed[1:].lower() and (typed != typed.upper() or (typed.isupper() and opens_sentence))):
            return None  # MP3, the Galaxy S3, a verse number before a capital, or a sign alone
        return word.capitalize() if opens_sentence and typed[0] in self._signs else word
