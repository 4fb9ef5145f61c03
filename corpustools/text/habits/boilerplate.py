"""A credit, a menu, a label or a bullet at an edge."""

from collections import Counter
from dataclasses import dataclass

import polars as pl

from corpustools.text.habits.edges import ANY_WORD, NUMBER, Edge, is_sign
from corpustools.text.habits.habit import CLOSER, COMMA, MOST, OPENER, SPACED_LETTER, STOP, Habit, pattern, share

# What sentences do not hold: a symbol, a bracket, a dash between spaces, or a web address.
_LAYOUT = pattern(r"[\p{S}\p{Ps}\p{Pe}•·*#_\\/¶§†‡»›]|(?:^|\s)\p{Pd}+(?:\s|$)|\w\.\p{Ll}{2}")
_PLACEHOLDER = pattern(r"[{}%\p{Sc}]|<\w")
_PUNCTUATION = pattern(rf"(?:{OPENER}|{CLOSER}|{STOP})+")
_ENDS_IN_STOP = pattern(rf"{STOP}{CLOSER}*$")
_LINKED = 0.3  # how much likelier than elsewhere a term of the other side is, in the rows of an edge that it translates
_PHRASE = 3  # words


@dataclass(frozen=True)
class Boilerplate(Habit):
    cut: str
    counterpart: str | None  # a pattern for another side that gives the edge a meaning

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        cut = texts.str.replace(self.cut, "${1}${2}")
        is_extra = cut.str.contains(r"\p{L}")
        return cut.zip_with(is_extra & ~others.str.contains(self.counterpart) if self.counterpart else is_extra, texts)


def as_boilerplate(edge: Edge) -> Habit | None:
    """The habit, if the edge stands outside the sentences and the other side does not translate it."""
    if NUMBER in edge.tokens and not edge.words and len(set(edge.labels)) >= 3:
        return None
    if not edge.words and NUMBER not in edge.tokens:
        return _as_marker(edge)
    if ANY_WORD in edge.tokens:
        return _as_label(edge)
    if not _is_outside_sentence(edge) or not _is_only_at_edge(edge):
        return None
    copies = pattern(f"{edge.shape}$" if edge.at_end else f"^{edge.shape}")
    if not edge.side.is_paired or share(map(copies.search, edge.others)) >= MOST:
        is_extra = _is_no_sentence(edge)
    else:
        is_extra = not _is_translated(edge)
    return Boilerplate("boilerplate", edge.describe(), edge.cut(), None) if is_extra else None


def _as_marker(edge: Edge) -> Habit | None:
    """Signs alone, such as a bullet. A dash may open speech, which the other side may mark in another way."""
    if _PUNCTUATION.fullmatch(edge.signs) or not (edge.follows_sentence if edge.at_end else edge.precedes_sentence):
        return None
    is_dash = bool(pattern(r"\p{Pd}").fullmatch(edge.signs))
    counterpart = rf"[^\w\s{STOP}{CLOSER}]$" if edge.at_end else r"^[^\w\s]"
    if edge.side.is_paired and share(map(pattern(counterpart).search, edge.others)) <= 1 - MOST:
        is_sentences = edge.at_end or edge.is_spaced or edge.leaves_usual_starts
        return (
            Boilerplate("markers", edge.describe(), edge.cut(), counterpart if is_dash else None)
            if is_sentences
            else None
        )
    is_common = edge.prevalence >= MOST
    is_extra = not _PLACEHOLDER.search(edge.signs) and (edge.at_end or edge.is_spaced) and (is_common or not is_dash)
    return Boilerplate("markers", edge.describe(), edge.cut(), None) if is_extra else None


def _as_label(edge: Edge) -> Habit | None:
    """Any word with its signs, such as a speaker's name and a colon, where the other side has no such thing."""
    counterpart = r"^[^\w\s]|^(?:\S+\s+){0,3}\S*(?:[:：፦፥)\]|]|\s\p{Pd})"
    is_set_off = is_sign(edge.inner) and edge.is_spaced and not pattern(STOP).match(edge.inner)
    if not (is_set_off and edge.side.is_paired and edge.precedes_sentence and edge.leaves_usual_starts):
        return None
    if share(map(pattern(counterpart).search, edge.others)) > 1 - MOST or _names_are_copied(edge):
        return None
    return Boilerplate("boilerplate", edge.describe(), edge.cut(), counterpart)


def _names_are_copied(edge: Edge) -> bool:
    names = (pattern(r"\w+").findall(label)[0] for label in edge.labels)
    return share(len(name) > 2 and name in other for name, other in zip(names, edge.others, strict=True)) > 1 - MOST


def _is_outside_sentence(edge: Edge) -> bool:
    is_set_off = is_sign(edge.inner) and not pattern(f"{STOP}|{COMMA}").match(edge.inner)
    if edge.at_end:
        return edge.follows_sentence or (is_set_off and edge.is_spaced and bool(_LAYOUT.match(edge.labels[0])))
    if not edge.precedes_sentence:
        return False
    if is_set_off and (edge.is_spaced or not pattern(r"\p{Pd}").match(edge.inner)):
        return True
    is_telling = edge.capitals is not None or _length(edge) >= _PHRASE or edge.prevalence >= MOST or _has_layout(edge)
    return is_telling and edge.leaves_usual_starts


def _is_only_at_edge(edge: Edge) -> bool:
    """Words of the language, such as an article, also stand within sentences."""
    anywhere = pattern(rf"(?i)(?<!{SPACED_LETTER}){edge.shape}(?!{SPACED_LETTER})").findall(edge.side.joined)
    return len(edge.rows) >= MOST * len(anywhere)


def _is_no_sentence(edge: Edge) -> bool:
    """With no translation to go by, the edge must look like nothing that an author would say again and again."""
    if _PLACEHOLDER.search(edge.labels[0]):
        return False
    if edge.at_end:
        return _has_layout(edge) or not _ENDS_IN_STOP.search(edge.labels[0]) or _length(edge) > _PHRASE
    return _has_layout(edge) or (edge.prevalence >= MOST and (edge.capitals is not None or is_sign(edge.inner)))


def _is_translated(edge: Edge) -> bool:
    """Whether some term of the other side goes with the edge. If all rows have the edge, only an edge can be that."""
    if len(edge.other_rows) < (1 - MOST) * len(edge.side.texts):
        words = [found for other in edge.others if (found := pattern(r"\w{1,5}").findall(other))]
        at_edges = Counter((end, each[end]) for each in words for end in (0, -1))
        if max(at_edges.values(), default=0) >= MOST * len(edge.rows):
            return True
        if len(edge.other_rows) < edge.side.least:
            return False
    within, without = _terms(edge.others), _terms([edge.side.others[row] for row in edge.other_rows])
    link = max(count / len(edge.rows) - without[term] / len(edge.other_rows) for term, count in within.items())
    by_chance = min(len(edge.rows), len(edge.other_rows)) ** -0.5
    return bool(link >= _LINKED + by_chance)


def _terms(texts: list[str]) -> Counter[str]:
    """In how many texts each sign and each word's first letters stand."""
    term = pattern(rf"({SPACED_LETTER}{{1,5}}){SPACED_LETTER}*|([^\s\p{{N}}])")
    return Counter(found for text in texts for found in {word or sign for word, sign in term.findall(text.lower())})


def _has_layout(edge: Edge) -> bool:
    return bool(_LAYOUT.search(edge.labels[0]))


def _length(edge: Edge) -> float:
    """In words. A letter of a script without spaces is half a word."""
    return sum(1 if pattern(SPACED_LETTER).match(word) else 0.5 for word in edge.words)
