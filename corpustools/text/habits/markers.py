"""Footnote marks and other signs or bracketed notes that are strewn through the text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from corpustools.text.edits import change_where
from corpustools.text.habits.habit import CLOSER, MOST, SPACED_LETTER, Habit, Side, pattern, share

# Not among these are punctuation, accents, and the signs that are read out as words.
_MAY_MARK = pattern(
    r"[[\p{S}\p{Po}^_]--[\p{Terminal_Punctuation}\p{Sc}\p{Quotation_Mark}[\p{Sk}--^]&%‰@/=<>°×±…¿¡·・\p{Tibetan}]]"
)
_NOTE = pattern(r"[\[({<【（][^\[\](){}<>【】（）\n]{1,30}[\])}>】）]|[⁰¹²³⁴-⁹]+")
_RAISED, _BRACKET = "[⁰¹²³⁴-⁹]+", r"[\p{Ps}<]"
_PUNCTUATION = rf"[\p{{Terminal_Punctuation}}{CLOSER}]"
_WORD = pattern(rf"{SPACED_LETTER}+|\p{{L}}")
_LAST_WORD = pattern(rf"(?r)({SPACED_LETTER}+|\p{{L}})\s?")
_SELDOM = 0.15


@dataclass(frozen=True)
class Marker(Habit):
    shape: str
    stray: str  # a pattern for the mark where it can go, with what stands before and after it in two groups
    is_shared: bool  # whether the other side is marked too. If not, a mark that it has means something.

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        def remove(marked: pl.Series) -> pl.Series:
            return marked.str.replace_all(self.stray, "${1}${2}").str.replace_all(self.stray, "${1}${2}")

        marked = texts.str.contains(self.shape)
        return change_where(texts, marked if self.is_shared else marked & ~others.str.contains(self.shape), remove)


def find_markers(side: Side) -> Iterator[Habit]:
    for sign in filter(_MAY_MARK.match, side.signs):
        run = Counter(pattern(f"{pl.escape_regex(sign)}+").findall(side.joined)).most_common(1)[0][0]
        if habit := _as_marker(side, run, pl.escape_regex(run), pl.escape_regex(sign)):
            yield habit
    notes = Counter(map(_shape_of, _NOTE.findall(side.joined)))
    for (shown, shape), count in sorted(notes.items()):
        if count >= side.least and (habit := _as_marker(side, shown, shape, None)):
            yield habit


def _shape_of(note: str) -> tuple[str, str]:
    """How to show a note, and a pattern for those like it: with any number, or with any single letter."""
    if pattern(_RAISED).match(note):
        return "¹", _RAISED
    if len(note) == 3 and note[0] == "[" and note[1].islower():
        return "[a]", r"\[\p{Ll}\]"
    parts = pattern(r"\d+").split(note)
    return "N".join(parts), r"\d+".join(map(pl.escape_regex, parts))


def _as_marker(side: Side, shown: str, shape: str, sign: str | None) -> Habit | None:
    """`sign` is the mark's one character, if it is no note."""
    marks = [(row, found) for row, text in enumerate(side.texts) for found in pattern(shape).finditer(text)]
    rows = sorted({row for row, _ in marks})
    befores = [side.texts[row][: found.start()] for row, found in marks]
    afters = [side.texts[row][found.end() :] for row, found in marks]
    if len(rows) < side.least or not _is_loose(side, befores, afters, shown):
        return None
    counterpart = pattern(sign or (_RAISED if shape == _RAISED else _BRACKET))
    is_shared = not side.is_paired or share(counterpart.search(side.others[row]) for row in rows) > 0.5
    if is_shared and not _is_placed_as_footnote(befores, shown):
        return None
    if sign:  # neither in a sum, nor at the start of a word, nor in a longer run of the sign
        stray = rf"(^|[^\s\d{sign}])\s?{shape}($|[^\d{sign}{SPACED_LETTER}])"
    else:
        stray = (
            rf"(^|[^\s\d]|\d\b)\s?{shape}($|[^\d{SPACED_LETTER}])"
            if shape != _RAISED
            else rf"(\S\S\S|\W)\s?{shape}($|[^\w])"
        )
    return Marker("markers", f"“{shown}” in the text", shape, stray, is_shared)


def _is_loose(side: Side, befores: list[str], afters: list[str], shown: str) -> bool:
    """Whether a mark is tied to no word. One that spells a sound or a name comes with the same words each time."""
    starts_word = pattern(rf"[\d{SPACED_LETTER}]")
    if share(map(starts_word.match, afters)) > _SELDOM or share(before[-1:].isdigit() for before in befores) > 0.5:
        return False
    if shown[0] == "(" and "N" not in shown and share(before[-1:].isalpha() for before in befores) > 0.5:
        return False  # an ending, as in "étudiant(e)"
    hosts = Counter(found[1] for before in befores if (found := _LAST_WORD.match(before)))
    words = Counter(_WORD.findall(side.joined))
    recurring = [word for word in hosts if words[word] > 1]
    tied = sum(hosts[word] for word in recurring if hosts[word] > MOST * words[word])
    ends_as_stop = share(before[-1:].isalpha() and not after for before, after in zip(befores, afters, strict=True))
    return tied <= len(befores) / 3 and max(hosts.values(), default=0) <= len(befores) / 2 and ends_as_stop < MOST


def _is_placed_as_footnote(befores: list[str], shown: str) -> bool:
    """With no other side to contradict it, a mark must cling to a word or follow a sentence, and be no placeholder."""
    clings = pattern(rf"(?r){SPACED_LETTER}|{_PUNCTUATION}|[\p{{Sentence_Terminal}}]\s|[*+†]")
    is_placeholder = shown[0] in "{<" or (shown[0] in "(（" and "N" not in shown)
    return not is_placeholder and share(map(clings.match, befores)) >= MOST
