"""What recurs at the start or the end of a side's rows, and whether a whole sentence is left without it."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from corpustools.text.contacts import has_contact
from corpustools.text.habits.habit import (
    CLOSER,
    COMMA,
    LEAST_ROWS,
    MOST,
    OPENER,
    SPACED_LETTER,
    STOP,
    Side,
    pattern,
    share,
)

# An edge is a run of tokens: words, single signs, and these two, which stand for any number and any word.
NUMBER, ANY_WORD = "<number>", "<word>"
_WILDCARDS = {NUMBER: r"\p{N}+", ANY_WORD: rf"{SPACED_LETTER}+"}
_TOKEN = pattern(rf"\s*(?:(\p{{N}}+)|({SPACED_LETTER}+)|(\S))")
_MOST_TOKENS = 60
_RUNS_ON = 0.8  # where this share of an edge's rows go on alike, the edge is not yet whole

_LETTER, _WORD = pattern(r"\p{L}"), pattern(rf"{SPACED_LETTER}+|\p{{L}}")
_OF_THE_START, _OF_THE_END = pattern(OPENER), pattern(f"{STOP}|{CLOSER}")
_ENDS_SENTENCE = pattern(rf"(?r){STOP}\s*(?:{CLOSER}\s*)*$")
_JOINS = pattern(rf"{COMMA}|['’]")
_GOES_ON = pattern(r"[\p{Terminal_Punctuation}\p{Pe}\p{Pd}%/]")

_Place = tuple[int, tuple[int, ...]]  # a row, and where each of the edge's tokens ends in it


@dataclass(frozen=True)
class Edge:
    """Tokens in reading order. For each of the `rows`, `labels` has them as written, and `rests` what they leave."""

    side: Side
    at_end: bool
    tokens: tuple[str, ...]
    rows: list[int]
    labels: list[str]
    rests: list[str]

    @property
    def prevalence(self) -> float:
        return len(self.rows) / len(self.side.texts)

    @property
    def words(self) -> list[str]:
        return [token for token in self.tokens if token == ANY_WORD or _LETTER.match(token)]

    @property
    def signs(self) -> str:
        return "".join(token for token in self.tokens if is_sign(token))

    @property
    def inner(self) -> str:
        """The token that borders on the sentence."""
        return self.tokens[0 if self.at_end else -1]

    @property
    def others(self) -> list[str]:
        return [self.side.others[row] for row in self.rows]

    @cached_property
    def other_rows(self) -> list[int]:
        """The rows without the edge."""
        return sorted(set(range(len(self.side.texts))) - set(self.rows))

    @cached_property
    def is_spaced(self) -> bool:
        """Whether a space usually stands between the edge and the sentence."""
        return share(rest[-1 if self.at_end else 0].isspace() for rest in self.rests) >= 0.5

    @cached_property
    def follows_sentence(self) -> bool:
        return share(map(_ENDS_SENTENCE.match, self.rests)) >= MOST

    @cached_property
    def capitals(self) -> float | None:
        """The share of the rests that start with a capital. None where the script or the file has none."""
        firsts = [_first_word(rest)[0] for rest in self.rests]
        cased = [first for first in firsts if first.lower() != first.upper()]
        if 2 * len(cased) < len(firsts) or self.side.joined.islower():
            return None
        return share(first.isupper() for first in cased)

    @cached_property
    def leaves_usual_starts(self) -> bool:
        """Whether the rests start with the words that start the other rows, about as often as those do."""
        usual = Counter(_first_word(self.side.texts[row]) for row in self.other_rows)
        if self.prevalence >= MOST or usual.total() < 2 * LEAST_ROWS:
            return True
        expected = share(usual[word] > 1 for word in usual.elements())
        firsts = [_first_word(rest) for rest in self.rests]
        return share(word in usual for word in firsts) >= expected / 2 and 4 * len(set(firsts)) > min(len(firsts), 40)

    @property
    def precedes_sentence(self) -> bool:
        return self.capitals is None or self.capitals >= MOST

    @property
    def shape(self) -> str:
        """A pattern for the labels, with or without spaces between their tokens."""
        return r"\s*".join(_WILDCARDS.get(token) or pl.escape_regex(token) for token in self.tokens)

    def describe(self) -> str:
        """The commonest label, with N for each number that varies."""
        labels = self.labels
        if len(set(labels)) > 1:
            labels = [pattern(r"\p{N}+").sub("N", label) for label in labels]
        label = Counter(labels).most_common(1)[0][0]
        if has_contact(pl.Series([label])).item():  # the card is published
            return f"contact details at the {'end' if self.at_end else 'start'}"
        like = "labels like " if ANY_WORD in self.tokens else ""
        return f"{like}“{label}” at the {'end' if self.at_end else 'start'}"

    def cut(self, neighbour: str = r"\S") -> str:
        """A pattern for the label with the sentence's nearest character, which is in group 1 or 2.

        Where the edge is usually spaced, it is still found without the space if it cannot be part of a word or number.
        """
        if not is_sign(self.inner) and pattern(rf"{SPACED_LETTER}|<").match(self.inner):
            glued = rf"[{STOP}{CLOSER}]" if self.at_end else rf"[\p{{L}}--{SPACED_LETTER}]"
            if self.inner == NUMBER and not self.at_end:
                glued = r"[^\s\S]" if self.is_spaced else rf"[\p{{L}}{OPENER}]"
        elif self.at_end:
            glued = r"[^\p{L}\p{M}\p{N}]" if self.is_spaced and pattern(r"\p{Pd}").match(self.inner) else r"\S"
        else:
            glued = rf"[\p{{Lu}}\p{{Lo}}{OPENER}<]" if self.is_spaced else r"\S"
        glued = f"[{glued}&&{neighbour}]"
        if self.at_end:
            return rf"(?:({neighbour})\s+|({glued})){self.shape}$"
        return rf"^{self.shape}(?:\s+({neighbour})|({glued}))"


def is_sign(token: str) -> bool:
    return token not in _WILDCARDS and not _LETTER.match(token)


def recurring_edges(side: Side, at_end: bool) -> Iterator[Edge]:
    """Each run of tokens that enough rows have at one edge, and after which they go their own ways. Short ones first.

    Those in which any word may stand, as in "Gen 1:5" and "Exod 3:2", come last.
    """
    texts = [text[::-1] for text in side.texts] if at_end else side.texts
    for any_word in (False,) if at_end else (False, True):
        for tokens, places in _branches(texts, side.least, any_word):
            of_sentence = _OF_THE_END if at_end else _OF_THE_START
            while tokens and is_sign(tokens[-1]) and of_sentence.match(tokens[-1]):
                tokens = tokens[:-1]
            is_new = ANY_WORD in tokens[:-1] if any_word else bool(tokens)
            if is_new and (at_end or not _JOINS.match(tokens[-1])):
                edge = _edge(side, at_end, tokens, places)
                if len(edge.rows) >= side.least:
                    yield edge


def _branches(texts: list[str], least: int, any_word: bool) -> Iterator[tuple[tuple[str, ...], list[_Place]]]:
    """A walk through the tree of the texts' first tokens. With `any_word`, the first word is free and the only one."""
    waiting: deque[tuple[tuple[str, ...], list[_Place]]] = deque([((), [(row, (0,)) for row in range(len(texts))])])
    while waiting:
        tokens, places = waiting.popleft()
        onward: defaultdict[str, list[_Place]] = defaultdict(list)
        for row, ends in places:
            if found := _TOKEN.match(texts[row], ends[-1]):
                if any_word and found[2] and ANY_WORD in tokens:
                    continue
                token = NUMBER if found[1] else ANY_WORD if any_word and found[2] else found[2] or found[3]
                onward[token].append((row, (*ends, found.end())))
        if max(map(len, onward.values()), default=0) < _RUNS_ON * len(places):
            yield tokens, places
        if len(tokens) < _MOST_TOKENS:
            waiting += [((*tokens, token), rows) for token, rows in sorted(onward.items()) if len(rows) >= least]


def _edge(side: Side, at_end: bool, tokens: tuple[str, ...], places: list[_Place]) -> Edge:
    """A row counts only if words are left, and if the edge is not the start of something longer, as 3 is of 3.5."""
    rows, labels, rests = [], [], []
    for row, ends in places:
        text, length = side.texts[row], ends[len(tokens)]
        label, rest = (text[-length:], text[:-length]) if at_end else (text[:length], text[length:])
        if _LETTER.search(rest) and (at_end or is_sign(tokens[-1]) or not _GOES_ON.match(rest.lstrip())):
            rows.append(row)
            labels.append(label)
            rests.append(rest)
    if at_end:
        tokens = tuple(token if token in _WILDCARDS else token[::-1] for token in reversed(tokens))
    return Edge(side, at_end, tokens, rows, labels, rests)


def _first_word(text: str) -> str:
    return found[0] if (found := _WORD.search(text)) else ""
