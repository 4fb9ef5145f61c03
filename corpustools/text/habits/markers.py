"""Footnote marks and other signs or bracketed notes that are strewn through the text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from corpustools.text.habits.habit import (
    CLOSER,
    MOST,
    NEARLY_ALL,
    NEIGHBOURS,
    RAISED,
    SPACED_LETTER,
    Habit,
    Rule,
    Side,
    Substitution,
    pattern,
    share,
    twice,
)

# Not among these are punctuation, accents, and the signs that are read out as words.
_MAY_MARK = pattern(
    r"[[\p{S}\p{Po}^_]--[\p{Terminal_Punctuation}\p{Sc}\p{Quotation_Mark}[\p{Sk}--^]&%‰@™®℠№/=<>°×±…¿¡·・]]"
)
_NOTE = pattern(r"[\[({<【（][^\[\](){}<>【】（）\n]{1,30}[\])}>】）]|" + RAISED)
_BRACKET = r"[\p{Ps}<]"
_CLINGS = pattern(rf"(?r){SPACED_LETTER}|[\p{{Terminal_Punctuation}}*+†]|{CLOSER}|\p{{Sentence_Terminal}}\s")
_STARTS_WORD = pattern(rf"({SPACED_LETTER}+)")
_WORD = pattern(rf"{SPACED_LETTER}+|\p{{L}}")
_LAST_WORD = pattern(rf"(?r)({SPACED_LETTER}+|\p{{L}})\s?")
_SELDOM = 0.15


@dataclass(frozen=True)
class Marker(Substitution):
    is_shared: bool = False  # whether the other side is marked too. If not, a mark that it has means something.

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        unmarked = super().undo(texts, others)
        return unmarked if self.is_shared else texts.zip_with(others.str.contains(self.shown_by), unmarked)


def find_markers(side: Side) -> Iterator[Habit]:
    for sign in filter(_MAY_MARK.match, side.signs):
        run = Counter(pattern(f"{pl.escape_regex(sign)}+").findall(side.joined)).most_common(1)[0][0]
        if habit := _as_marker(side, run, pl.escape_regex(run), pl.escape_regex(sign)):
            yield habit
    notes = Counter(map(_shape_of, _NOTE.findall(side.joined)))
    for (shown, shape), count in sorted(notes.items()):
        if count >= side.least and (habit := _as_marker(side, shown, shape, "")):
            yield habit


def _shape_of(note: str) -> tuple[str, str]:
    """How to show a note, and a pattern for those like it: with any number, or with any single letter."""
    if pattern(RAISED).match(note):
        return "¹", RAISED
    if len(note) == 3 and note[0] == "[" and note[1].islower():
        return "[a]", r"\[\p{Ll}\]"
    parts = pattern(r"\d+").split(note)
    return "N".join(parts), r"\d+".join(map(pl.escape_regex, parts))


def _as_marker(side: Side, shown: str, shape: str, sign: str) -> Habit | None:
    """`sign` is the mark's one character, and is empty for a note."""
    marks = [(row, found) for row, text in enumerate(side.texts) for found in pattern(shape).finditer(text)]
    rows = sorted({row for row, _ in marks})
    places = [(side.texts[row][: found.start()], side.texts[row][found.end() :]) for row, found in marks]
    if len(rows) < side.least or not _is_loose(side, places):
        return None
    counterpart = pattern(sign or (RAISED if shape == RAISED else _BRACKET))
    is_shared = not side.is_paired or share(counterpart.search(side.others[row]) for row in rows) > 0.5
    opens_words = share(_STARTS_WORD.match(after) for _, after in places) > _SELDOM
    clings = share(_CLINGS.match(before) for before, _ in places) >= MOST
    is_ambiguous = shown[0] in "{<" or not (clings or pattern(r"[\p{Po}--\p{ASCII}]").match(shown))
    is_aside = shown[0] in "(（"
    if is_aside and clings != ("N" in shown):  # an ending, as in "étudiant(e)", or a figure, as in "eight (8)"
        return None
    if (opens_words and (is_shared or shown == "#")) or (is_shared and is_ambiguous):  # a tag or a placeholder
        return None
    rules = _removal(shape, sign, opens_words, is_shared)
    return Marker("markers", f"“{shown}” in the text", tuple(rules), shape, is_shared=is_shared)


def _removal(shape: str, sign: str, opens_words: bool, is_shared: bool) -> list[Rule]:
    """A sign stays in a sum and in a longer run of itself. With no other side to go by, so does the ² of km²."""
    before = rf"[^\s\d{sign}]" if sign else r"\S"
    if shape == RAISED and is_shared:
        before = r"\S\S\S|[^\w\s]"
    rules = twice(rf"(^|{before})\s?{shape}($|[^\d{sign}{SPACED_LETTER}])", NEIGHBOURS)
    return [*rules, (rf"(^|[^\w{sign}]){shape}(\p{{L}})", NEIGHBOURS)] if opens_words else rules


def _is_loose(side: Side, places: list[tuple[str, str]]) -> bool:
    """Whether a mark is tied to no word or number. One that spells a sound comes with the same words each time."""
    in_numbers = share(before[-1:].isdigit() or after[:1].isdigit() for before, after in places)
    in_words = share(
        pattern(SPACED_LETTER).match(before[-1:]) and _STARTS_WORD.match(after) for before, after in places
    )
    as_stop = share(before[-1:].isalpha() and not after for before, after in places)
    joins = share(before[-1:].isalpha() and after[:1].isalpha() for before, after in places)  # as in a Chinese name
    if joins >= NEARLY_ALL or in_numbers > 0.5 or in_words > _SELDOM or as_stop >= MOST:
        return False
    neighbours = (
        [found[1] for before, _ in places if (found := _LAST_WORD.match(before))],
        [found[1] for _, after in places if (found := _STARTS_WORD.match(after))],
    )
    opens_words = len(neighbours[1]) >= len(places) / 2
    hosts = Counter(neighbours[opens_words])
    words = Counter(_WORD.findall(side.joined))
    tied = sum(count for word, count in hosts.items() if words[word] > 1 and count > MOST * words[word])
    return tied <= len(places) / 3 and max(hosts.values(), default=0) <= max(2, len(places) / 3)
