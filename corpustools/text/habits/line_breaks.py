"""What is left of the line breaks of a page or a subtitle: words cut by a hyphen, and signs for the break itself."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from corpustools.text.edits import rewrite
from corpustools.text.habits.habit import MOST, SPACED_LETTER, Habit, Side, pattern, share, twice
from corpustools.text.habits.markers import Marker

_WORD = pattern(rf"{SPACED_LETTER}+")
_CUT_WORD = rf"({SPACED_LETTER}{{2,}})(- |¬ ?)(\p{{Ll}}{SPACED_LETTER}+)"  # OCR writes ¬ for a hyphen at a line's end
_BREAKS = {r"\n": r"(?:\\r)?\\n", "|": r"\|"}
_ATTESTED = 0.2  # the least share of the cut words that the side also has whole


@dataclass(frozen=True)
class Hyphenation(Habit):
    words: frozenset[str] = field(repr=False)  # those that the side has whole, in lower case

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        return rewrite(texts, _CUT_WORD, self._join)

    def _join(self, cut: str) -> str:
        """A hyphen before a word of its own may be the author's, as in "pre- and post-war" or "well- known"."""
        first, hyphen, last = pattern(_CUT_WORD).findall(cut)[0]
        is_one_word = "¬" in hyphen or (first + last).lower() in self.words or last.lower() not in self.words
        return first + last if is_one_word else cut


def find_line_breaks(side: Side) -> Iterator[Habit]:
    if habit := _hyphenation(side):
        yield habit
    for sign, typed in _BREAKS.items():
        if _breaks_lines(side, sign, typed):
            rules = tuple(twice(rf"(\S){typed}(\S)", "${1} ${2}"))
            yield Marker("wrong_character", f"“{sign}” for a line break", rules, typed)


def _hyphenation(side: Side) -> Habit | None:
    cuts = pattern(_CUT_WORD).findall(side.joined) if "- " in side.joined or "¬" in side.joined else []
    if len(cuts) < side.least:
        return None
    uncut = pattern(_CUT_WORD).sub("", side.joined).lower()
    words = frozenset(_WORD.findall(uncut))
    whole = share((first + last).lower() in words for first, _, last in cuts)
    hyphenated = share(f"{first}-{last}".lower() in uncut for first, _, last in cuts)
    leaves_pieces = share(last in words for _, _, last in cuts) < 0.5  # unlike a hyphen that marks a word's tone
    is_cut = leaves_pieces and (
        whole >= max(_ATTESTED, 2 * hyphenated) or share("¬" in it for _, it, _ in cuts) >= MOST
    )
    return Hyphenation("tokenization", "words cut at the end of a line", words) if is_cut else None


def _breaks_lines(side: Side, sign: str, typed: str) -> bool:
    """It stands between two words, and the other side lacks it. A program's strings have it on both sides."""
    rows = side.rows_with(sign)
    if len(rows) < side.least or not side.is_paired or share(sign in side.others[row] for row in rows) > 1 - MOST:
        return False
    sides_of_it = pattern(rf"({SPACED_LETTER}+)\p{{P}}*{typed}\p{{P}}*({SPACED_LETTER}+)").findall(side.joined.lower())
    words = set(_WORD.findall(pattern(rf"\S*{typed}\S*").sub("", side.joined.lower())))
    # A sign that spells a sound, as | does in Khoekhoe, leaves pieces that are no words.
    are_words = share(len(it) > 1 and it in words for both in sides_of_it for it in both) >= 0.5
    return are_words and len(sides_of_it) >= MOST * side.joined.count(sign)
