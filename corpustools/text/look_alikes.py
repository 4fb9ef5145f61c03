"""Letters, digits and signs that people type for the letters that their keyboard lacks."""

import unicodedata
from functools import lru_cache
from pathlib import Path

import polars as pl
import regex

from corpustools.errors import InputError
from corpustools.pack_schema import StandIns
from corpustools.packs import Pack
from corpustools.text.columns import rewrite

_LATIN = regex.compile(r"\p{Latin}")
_OTHER_SCRIPT = regex.compile(r"[^\p{Latin}\p{Common}\p{Inherited}]")
_EVERYDAY_LETTER = regex.compile("[Α-ώЀ-џא-ת]")  # of Greek, Cyrillic or Hebrew


def letter_table(pack: Pack) -> dict[str, str]:
    """Each look-alike, with the letter that it stands for."""
    rules = reversed(pack.rules.get("look_alikes", []))
    return {typed: meant for rule in rules for typed, meant in rule["letters"].items()}


def any_of(characters: dict[str, str]) -> str:
    """A pattern for any key of a table."""
    return f"[{pl.escape_regex(''.join(characters))}]"


def replace_look_alikes(texts: pl.Series, letters: dict[str, str]) -> pl.Series:
    """Replace look-alikes, but not in the words of another script, nor as a symbol such as the ε of a formula."""
    table = str.maketrans(letters)
    without = str.maketrans(dict.fromkeys(letters))

    def mend(word: str) -> str:
        if _OTHER_SCRIPT.search(word.translate(without)):
            return word
        is_foreign = not _LATIN.search(word) and all(map(_EVERYDAY_LETTER.match, word))
        return word if is_foreign else word.translate(table)

    return rewrite(texts, rf"[\p{{L}}\p{{M}}]*{any_of(letters)}[\p{{L}}\p{{M}}]*", mend)


def stand_in_suspects(rule: StandIns) -> str:
    """A pattern for a sign that touches a letter."""
    signs = any_of(rule["signs"])
    return rf"\p{{L}}{signs}|{signs}\p{{L}}"


class StandInReader:
    """Reads `s3` as sɛ and `k)` as kɔ, where the word list has the word and the sign cannot mean itself."""

    def __init__(self, rule: StandIns) -> None:
        self._table = str.maketrans(rule["signs"])
        self._words = _read_words(rule["words"], rule["words"].stat().st_mtime_ns)
        self._never = set(rule.get("never", []))
        # Digits and the signs of addresses are taken along, so that no part of a code or a URL passes for a word.
        part = rf"(?:[\p{{Lu}}\p{{Ll}}\p{{M}}\p{{N}}_@#/=]|{any_of(rule['signs'])})"
        self._token = regex.compile(rf"\(|{part}+")

    def __call__(self, text: str) -> str:
        """The line with its sure words mended. Its doubtful ones are mended only beside a sure one."""
        found: list[tuple[int, str, bool]] = []
        tokens = list(self._token.finditer(text))
        closers = sum(token[0].endswith(")") for token in tokens)
        depth, previous = 0, set[str]()
        for token in tokens:
            typed = token[0]
            depth += typed == "("
            if typed.endswith(")"):
                closers -= 1
                # The last brackets of a line close those that are open; an earlier one does unless it makes a word.
                if depth and (depth > closers or typed.endswith("))") or not self._is_sure(typed, text, token.start())):
                    depth -= 1
                    typed = typed[:-1]
                elif _is_list_marker(token.start(), typed, previous):
                    previous.add(typed.lower())
                    continue
            if word := self._word_for(typed, _starts_sentence(text, token.start())):
                found.append((token.start(), word, self._is_sure(typed, text, token.start())))
        if not any(sure for _, _, sure in found):
            return text
        characters = list(text)
        for start, word, _ in found:
            characters[start : start + len(word)] = word
        return "".join(characters)

    def _word_for(self, typed: str, starts_sentence: bool) -> str | None:
        word = typed.translate(self._table)
        if word == typed or typed.lower() in self._never or word.lower() not in self._words:
            return None
        capitals = sum(map(str.isupper, typed))
        if not any(map(str.islower, typed)) and not (capitals == 1 and starts_sentence):
            return None  # S3, MP3, or a sign alone
        return word[0].upper() + word[1:] if starts_sentence and word[0] != typed[0] else word

    def _is_sure(self, typed: str, text: str, start: int) -> bool:
        """A bracket may be the end of an aside that began on another line, and m3 a unit."""
        follows_number = text[max(start - 2, 0) : start].strip().isdigit() and typed[0] == "m"
        return not (follows_number or _DOUBTFUL.fullmatch(typed)) and self._word_for(typed, True) is not None


_DOUBTFUL = regex.compile(r"[\p{L}\p{M}]*[aeiouɛɔ]\)|[\p{L}\p{M}]{2,}[mnw]\)|\p{N}\p{L}")
_SENTENCE_END = regex.compile(r"(?:^|[.!?] )[\"“‘]?$")


def _starts_sentence(text: str, start: int) -> bool:
    return _SENTENCE_END.search(text, max(start - 3, 0), start) is not None


def _is_list_marker(start: int, typed: str, previous: set[str]) -> bool:
    """Whether this is the "b)" of a list: one that opens the line, or follows "a)"."""
    letter = typed[0].lower()
    opens = letter == "a" or (start == 0 and letter <= "j")
    return len(typed) == 2 and (opens or f"{chr(ord(letter[0]) - 1)})" in previous)


@lru_cache(maxsize=8)
def _read_words(path: Path, _modified: int) -> frozenset[str]:
    try:
        lines = unicodedata.normalize("NFC", path.read_text("utf-8-sig")).lower().splitlines()
    except UnicodeError as error:
        raise InputError(f"{path}: {error}. Save the word list as UTF-8, a word a line.") from None
    return frozenset(line.strip() for line in lines if not line.startswith("#"))
