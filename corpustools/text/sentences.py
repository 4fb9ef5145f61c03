"""Sentence splitting: Wikimedia's sentencex, corrected by what the language packs know."""

from functools import cache, lru_cache
from typing import Literal

import regex
import sentencex

from corpustools.languages.packs import Pack

_SMALL_WORD_STOP = regex.compile(r"(?<=\s)[a-z]{2,9}\. +(?=\p{Lu})")
_OPENERS = "\"'“‘«([ "


def split_sentences(text: str, pack: Pack) -> list[str]:
    """The sentences of a text, without the space between them. The end of a line always ends one."""
    for stop in _patterns(pack, "stop"):
        text = "\n".join(stop.sub("\\g<0>\n", line) for line in text.split("\n"))
    return [sentence for stretch in text.split("\n") for sentence in _split(stretch, pack)]


@lru_cache(maxsize=32)
def _patterns(pack: Pack, key: Literal["stop", "runs_on"]) -> list[regex.Pattern[str]]:
    return [regex.compile(rule[key]) for rule in pack.rules["sentences"] if key in rule]


def _split(text: str, pack: Pack) -> list[str]:
    sentences: list[list[str]] = []
    code = pack.language.code
    if _borrows_english_rules(code):  # by which Twi's "no." ("the") would be an abbreviation
        text = _SMALL_WORD_STOP.sub(lambda stop: stop[0] + "\n" * _is_english_abbreviation(stop[0]), text)
    for piece in (piece for stretch in text.split("\n") for piece in sentencex.segment(code, stretch)):
        if sentences and (_runs_on(sentences[-1][-1], pack) or not any(map(str.isalnum, piece))):
            sentences[-1].append(piece)
        else:
            sentences.append([piece])
    return [sentence for pieces in sentences if (sentence := "".join(pieces).strip())]


@cache
def _borrows_english_rules(code: str) -> bool:
    """Whether sentencex falls back on English abbreviations, as it does for a language without rules of its own."""
    probe = "Aa no. Bb ill. Cc calif. Dd blvd. Ee."
    return code != "en" and sentencex.segment(code, probe) == sentencex.segment("en", probe)


@lru_cache(maxsize=4096)
def _is_english_abbreviation(word: str) -> bool:
    return len(sentencex.segment("en", f"A b {word}Cc dd.")) == 1


def _runs_on(piece: str, pack: Pack) -> bool:
    ending = piece.rstrip()[-40:]
    is_abbreviation = ending.rpartition(" ")[2].lstrip(_OPENERS) in pack.non_breaking
    return is_abbreviation or any(pattern.search(ending) for pattern in _patterns(pack, "runs_on"))
