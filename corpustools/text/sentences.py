"""Sentence splitting: Wikimedia's sentencex, corrected by what the language packs know."""

from functools import cache, lru_cache

import regex
import sentencex

from corpustools.languages.packs import Pack

# ። is also typed as two word spaces or two colons. Sentences often follow it without a space.
_ETHIOPIC_STOP = regex.compile(r"(?:[።፧]|፡ ?፡|(?<=[ሀ-ፚ]) ?::)[።፡]*+(?! ?[”»’›)\]]|[\"'](?:\s|$))")
# An initial. In Ethiopic script, any dot; and a quotation, which the verb of speaking follows.
_OPEN_END = regex.compile(r"(?:^|[\s.(])[A-ZÀ-ÞƐƆ]\.$|[ሀ-ፚ][.…]+$|[ሀ-ፚ][።፡?!.…]+ ?[\"”»]$")
_SMALL_WORD_STOP = regex.compile(r"(?<=\s)[a-z]{2,9}\. +(?=\p{Lu})")
_OPENERS = "\"'“‘«([ "


def split_sentences(text: str, pack: Pack) -> list[str]:
    """The sentences of a text, without the space between them. The end of a line always ends one."""
    sentences: list[str] = []
    for line in text.split("\n"):
        for stretch in _ETHIOPIC_STOP.sub("\\g<0>\n", line).split("\n"):
            sentences += _split(stretch, pack)
    return sentences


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
    """As sentencex has a language do when it has no rules of its own."""
    probe = "Aa no. Bb ill. Cc calif. Dd blvd. Ee."
    return code != "en" and sentencex.segment(code, probe) == sentencex.segment("en", probe)


@lru_cache(maxsize=4096)
def _is_english_abbreviation(word: str) -> bool:
    return len(sentencex.segment("en", f"A b {word}Cc dd.")) == 1


def _runs_on(piece: str, pack: Pack) -> bool:
    ending = piece.rstrip()[-40:]
    return ending.rpartition(" ")[2].lstrip(_OPENERS) in pack.non_breaking or bool(_OPEN_END.search(ending))
