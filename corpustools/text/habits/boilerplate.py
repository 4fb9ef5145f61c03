"""A credit, a menu, a label or a bullet at an edge."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

import polars as pl

from corpustools.text.habits.edges import ANY_WORD, Edge, is_sign
from corpustools.text.habits.habit import (
    CLOSER,
    COMMA,
    MOST,
    NEIGHBOURS,
    OPENER,
    QUOTE,
    SIGN,
    SPACED_LETTER,
    STOP,
    Habit,
    pattern,
    share,
)
from corpustools.text.scan import UNSPACED

# What sentences do not hold: a symbol, a bracket, a dash between spaces, or a web address.
_LAYOUT = pattern(r"[\p{S}[[\p{Ps}\p{Pe}]--\p{Quotation_Mark}]•·*#_\\/¶§†‡»›]|(?:^|\s)\p{Pd}+(?:\s|$)|\w\.\p{Ll}{2}")
_PLACEHOLDER = pattern(r"[{}%\p{Sc}]|<\w")
_PUNCTUATION = pattern(rf"(?:{OPENER}|{CLOSER}|{STOP})+")
_ENDS_IN_STOP = pattern(rf"{STOP}{CLOSER}*$")
_FINISHES_SENTENCE = pattern(r"\W*\p{Ll}.*\p{Sentence_Terminal}")
_REPLY = pattern(rf"\p{{Pd}}\s?(?:[\w\s'’¿¡]|{COMMA})+{STOP}+")  # of a second speaker, as in subtitles
_TERM = pattern(rf"({SPACED_LETTER}{{1,5}}){SPACED_LETTER}*|([^\s\p{{N}}.።।۔。{COMMA}])")
_LINKED = 0.3  # how much likelier than elsewhere a term of the other side is, in the rows of an edge that it translates
_PHRASE = 3  # words


@dataclass(frozen=True)
class Boilerplate(Habit):
    cut: str
    counterpart: str | None  # a pattern for another side that gives the edge a meaning, if nothing else does
    longest: int | None = None  # the most characters that may go

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        cut = texts.str.replace(self.cut, NEIGHBOURS)
        is_extra = cut.str.contains(r"\p{L}")
        if self.longest:
            is_extra &= texts.str.len_chars() <= cut.str.len_chars() + self.longest
        if self.counterpart:
            is_extra &= ~others.str.contains(self.counterpart) | cut.str.contains(self.counterpart)
        return cut.zip_with(is_extra, texts)


def as_boilerplate(edge: Edge) -> Habit | None:
    """The habit, if the edge stands outside the sentences and the other side does not translate it."""
    if edge.numbers and not edge.words and len(set(edge.labels)) >= 3:
        return None
    if not edge.words and not edge.numbers:
        return _as_marker(edge)
    if ANY_WORD in edge.tokens or not _is_outside_sentence(edge) or not _is_only_at_edge(edge):
        return None
    copies = pattern(f"{edge.shape}$" if edge.at_end else f"^{edge.shape}")
    if not edge.side.is_paired or share(map(copies.search, edge.others)) >= MOST:
        is_extra = _is_no_sentence(edge)
    else:
        is_plain = edge.prevalence < MOST and not _has_layout(edge)
        extras = dict(zip(edge.rows, map(len, edge.labels), strict=True))
        is_extra = not _is_translated(edge) and (not is_plain or edge.side.is_longer_by(extras))
    return Boilerplate("boilerplate", edge.describe(), edge.cut(), None) if is_extra else None


def is_reply(words: str) -> bool:
    """Whether a dash opens a sentence. A credit after a dash has no full stop."""
    return bool(_REPLY.fullmatch(words))


def _as_marker(edge: Edge) -> Habit | None:
    """Signs alone, such as a bullet. A dash may open speech, which the other side may mark in another way."""
    may_mark = pattern(SIGN).search(edge.signs) and not _PUNCTUATION.fullmatch(edge.signs)
    if not may_mark or not (edge.follows_sentence if edge.at_end else edge.precedes_sentence):
        return None
    is_dash = bool(pattern(r"\p{Pd}").fullmatch(edge.signs))
    counterpart = rf"[^\w\s{STOP}{CLOSER}]$" if edge.at_end else r"^[^\w\s]"
    stands_alone, is_common = edge.at_end or edge.is_spaced, edge.prevalence >= MOST
    if edge.side.is_paired and share(map(pattern(counterpart).search, edge.others)) <= 1 - MOST:
        is_extra = stands_alone or edge.leaves_usual_starts
    else:
        is_extra = stands_alone and not _PLACEHOLDER.search(edge.signs) and (is_common or not is_dash)
    guard = counterpart if is_dash and not is_common else None
    return Boilerplate("markers", edge.describe(), edge.cut(), guard) if is_extra else None


def _is_outside_sentence(edge: Edge) -> bool:
    is_set_off = is_sign(edge.inner) and not pattern(f"{STOP}|{COMMA}").match(edge.inner)
    if edge.at_end and edge.inner.islower() and not is_sign(edge.inner) and not edge.is_spaced:  # as in "example.net"
        return False
    if edge.at_end:
        has_own_place = is_set_off and edge.is_spaced and bool(_LAYOUT.match(edge.labels[0]))
        return edge.follows_sentence or (has_own_place and not _FINISHES_SENTENCE.fullmatch(edge.labels[0]))
    is_typed_letter = edge.inner == ")" and "(" not in edge.tokens and not edge.numbers  # as for ɔ in Twi
    if not edge.precedes_sentence or _is_speech(edge) or is_typed_letter:
        return False
    if is_set_off and (edge.is_spaced or not pattern(r"\p{Pd}").match(edge.inner)):
        return True
    if edge.capitals is None:
        leaves_more = median(map(len, edge.rests)) > len(edge.labels[0])  # unlike the frame of a drill or a template
        is_telling = _has_layout(edge) or (leaves_more and (_length(edge) >= _PHRASE or edge.prevalence >= MOST))
    else:
        is_telling = _has_layout(edge) or not edge.precedes_names
    return is_telling and edge.leaves_usual_starts


def _is_speech(edge: Edge) -> bool:
    """Whether the edge is quoted, or leads up to a quotation as "She said:" does."""
    quote = pattern(rf"\s*{QUOTE}")
    return bool(quote.match(edge.tokens[0])) or share(map(quote.match, edge.rests)) > 0.5


def _is_only_at_edge(edge: Edge) -> bool:
    """Words of the language, such as an article, also stand within sentences."""
    anywhere = pattern(rf"(?i)(?<!{SPACED_LETTER}){edge.shape}(?!{SPACED_LETTER})").findall(edge.side.joined)
    return len(edge.rows) >= MOST * len(anywhere)


def _is_no_sentence(edge: Edge) -> bool:
    """With no translation to go by, the edge must look like nothing that an author would say again and again."""
    if _PLACEHOLDER.search(edge.labels[0]) or is_reply(edge.labels[0]):
        return False
    if edge.at_end:
        return _has_layout(edge) or not _ENDS_IN_STOP.search(edge.labels[0]) or _length(edge) > _PHRASE
    return _has_layout(edge) or (
        edge.prevalence >= MOST and (edge.capitals is not None or is_sign(edge.inner) or _length(edge) >= _PHRASE)
    )


def _is_translated(edge: Edge) -> bool:
    """Whether a term of the other side goes with the edge. If most rows have the edge, that term must recur as much."""
    if len(edge.other_rows) < (1 - MOST) * len(edge.side.texts):
        words = [found for other in edge.others if (found := pattern(r"[\w--\d]{1,5}").findall(other))]
        at_edges = Counter((end, each[end]) for each in words for end in (0, -1))
        terms = _terms(edge.others).items()
        everywhere = (count > 0.95 * len(words) for term, count in terms if pattern(f"..|{UNSPACED}").match(term))
        if max(at_edges.values(), default=0) >= MOST * len(words) or (not _has_layout(edge) and any(everywhere)):
            return True
        if len(edge.other_rows) < edge.side.least:
            return False
    within, without = _terms(edge.others), _terms([edge.side.others[row] for row in edge.other_rows])
    link = (
        max(count / len(edge.rows) - without[term] / len(edge.other_rows) for term, count in within.items())
        if within
        else 0
    )
    by_chance = min(len(edge.rows), len(edge.other_rows)) ** -0.5 * (1 if _has_layout(edge) else 0.7)
    return bool(link >= _LINKED + by_chance)


def _terms(texts: list[str]) -> Counter[str]:
    """In how many texts each word's first letters stand, and each sign but full stops and commas."""
    return Counter(found for text in texts for found in {word or sign for word, sign in _TERM.findall(text.lower())})


def _has_layout(edge: Edge) -> bool:
    return bool(_LAYOUT.search(edge.labels[0]))


def _length(edge: Edge) -> float:
    """In words. A letter of a script without spaces is half a word."""
    return sum(1 if pattern(SPACED_LETTER).match(word) else 0.5 for word in edge.words)
