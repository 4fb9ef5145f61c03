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

# An edge is a run of tokens: words, single signs, and these, which stand for any of their kind.
CODE, ROMAN, NUMBER, ANY_WORD = "<code>", "<roman>", "<number>", "<word>"
_WILDCARDS = {
    CODE: "[0-9A-Za-z]*[0-9][0-9A-Za-z]{2,}|[0-9A-Za-z]{2,}[0-9][0-9A-Za-z]*",
    ROMAN: "[IVXL]+",
    NUMBER: r"\p{N}+",
    ANY_WORD: f"{SPACED_LETTER}+",
}
_TOKEN = pattern(
    r"\s*(?:((?=[a-zA-Z]*\d+[a-zA-Z]+\d)[0-9a-zA-Z]{6,})|([IVXL]+(?=[.)]))"  # in the order of the wildcards
    rf"|(\p{{N}}+)|({SPACED_LETTER}+)|(\S))"
)
_KINDS = (None, *_WILDCARDS, None)  # by the group of `_TOKEN`
_MOST_TOKENS = 60
_RUNS_ON = 0.8  # where this share of an edge's rows go on alike, the edge is not yet whole

_LETTER, _WORD = pattern(r"\p{L}"), pattern(rf"{SPACED_LETTER}+|\p{{L}}")
_OF_THE_START, _OF_THE_END = pattern(OPENER), pattern(f"{STOP}|{CLOSER}")
_ENDS_SENTENCE = pattern(rf"(?r)(?<!\d){STOP}\s*(?:{CLOSER}\s*)*$")
_EARLY_NUMBER = pattern(r"\W*\w*\W*\d")
_JOINS = pattern(rf"{COMMA}|['’]")
_GOES_ON = pattern(r"[\p{Terminal_Punctuation}\p{Pe}\p{Pd}%/]")

_Tokens = tuple[str, ...]
_Place = tuple[int, tuple[int, ...]]  # a row, and where each of the edge's tokens ends in it


@dataclass(frozen=True)
class Edge:
    """Tokens in reading order. For each of the `rows`, `labels` has them as written, and `rests` what they leave."""

    side: Side
    at_end: bool
    tokens: _Tokens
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
    def numbers(self) -> int:
        return sum(token in (CODE, ROMAN, NUMBER) for token in self.tokens)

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
        """A full stop after a number or one recurring word may be an ordinal's or an abbreviation's."""
        endings = {rest.rstrip()[-4:] if rest.rstrip().endswith(".") else rest for rest in self.rests}
        return share(map(_ENDS_SENTENCE.match, self.rests)) >= MOST and len(endings) > 3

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
        firsts = Counter(map(_first_word, self.rests))
        are_varied = max(firsts.values()) / firsts.total() <= max(usual.values()) / usual.total() + 0.4
        return are_varied and share(word in usual for word in firsts.elements()) >= expected / 2

    @property
    def precedes_sentence(self) -> bool:
        return self.capitals is None or self.capitals >= MOST

    @property
    def precedes_names(self) -> bool:
        """Whether the rests start with words that the side seldom has in lower case, as after "Mr" or "My name is"."""
        words = set(_WORD.findall(self.side.joined))
        return share(_first_word(rest).lower() in words for rest in self.rests) < 1 - MOST

    @property
    def shape(self) -> str:
        """A pattern for the labels, with or without spaces between their tokens."""
        return r"\s*".join(f"(?:{_WILDCARDS.get(token) or pl.escape_regex(token)})" for token in self.tokens)

    def describe(self) -> str:
        """The commonest label, with N for each number that varies."""
        labels = self.labels
        if len(set(labels)) > 1 and CODE not in self.tokens:
            labels = [pattern(r"\p{N}+").sub("N", label) for label in labels]
        label = Counter(labels).most_common(1)[0][0]
        if has_contact(pl.Series([label])).item():  # the card is published
            return f"contact details at the {'end' if self.at_end else 'start'}"
        like = "labels like " if {CODE, ROMAN, ANY_WORD}.intersection(self.tokens) else ""
        return f"{like}“{label}” at the {'end' if self.at_end else 'start'}"

    def cut(self, neighbour: str = r"\S") -> str:
        """A pattern for the label with the sentence's nearest character, which is in group 1 or 2."""
        glued = f"[{self._touching()}&&{neighbour}]"
        if self.at_end:
            return rf"(?:({neighbour})\s+|({glued})){self.shape}$"
        return rf"^{self.shape}(?:\s+({neighbour})|({glued}))"

    def _touching(self) -> str:
        """The characters of a sentence that may touch the label, with no space between."""
        in_word = self.inner in _WILDCARDS or pattern(SPACED_LETTER).match(self.inner)
        if self.at_end and in_word:
            return rf"[{STOP}{CLOSER}\p{{Ll}}]" if self.inner.istitle() and not self.is_spaced else f"[{STOP}{CLOSER}]"
        if self.at_end:
            return r"[^\w\s]" if self.is_spaced and pattern(r"\p{Pd}").match(self.inner) else r"\S"
        if self.inner == NUMBER:
            return r"\s" if self.is_spaced else rf"[\p{{L}}{OPENER}]"
        if in_word:
            return rf"[\p{{L}}--{SPACED_LETTER}]"
        return rf"[\p{{Lu}}\p{{Lo}}{OPENER}<]" if self.is_spaced else r"\S"


def is_sign(token: str) -> bool:
    return token not in _WILDCARDS and not _LETTER.match(token)


def recurring_edges(side: Side, at_end: bool) -> Iterator[Edge]:
    """Each run of tokens that enough rows have at one edge, and after which they go their own ways. Short ones first.

    Those in which any word may stand, as in "Gen 1:5" and "Exod 3:2", come last.
    """
    texts = [text[::-1] for text in side.texts] if at_end else side.texts
    of_sentence = _OF_THE_END if at_end else _OF_THE_START
    for any_word in (False,) if at_end else (False, True):
        passed: dict[_Tokens, list[_Place]] = {}
        for tokens, places, runs_on in _branches(texts, side.least, any_word):
            passed[tokens] = places
            while tokens and of_sentence.match(tokens[-1]):
                tokens = tokens[:-1]
            if tokens and not runs_on and _may_be_label(tokens, passed, at_end, any_word):
                edge = _edge(side, at_end, tokens, passed[tokens])
                if len(edge.rows) >= side.least:
                    yield edge


def _may_be_label(tokens: _Tokens, passed: dict[_Tokens, list[_Place]], at_end: bool, any_word: bool) -> bool:
    """A sentence's first word is no label for having a comma or a footnote mark after it."""
    if at_end:
        return True
    if _JOINS.match(tokens[-1]):
        return tokens == (NUMBER, ",")
    if any_word:
        return (
            ANY_WORD in tokens[:-1] and tokens.count(NUMBER) > 1 and not pattern(r"\p{Ps}").search("".join(tokens[1:]))
        )
    starts_with_only_word = _LETTER.match(tokens[0]) and not any(map(_LETTER.match, tokens[1:]))
    return not starts_with_only_word or 2 * len(passed[tokens]) > len(passed[tokens[:1]])


def _branches(texts: list[str], least: int, any_word: bool) -> Iterator[tuple[_Tokens, list[_Place], bool]]:
    """A walk through the tree of the texts' first tokens. With `any_word`, the first word is free and the only one."""
    rows = [row for row, text in enumerate(texts) if not any_word or _EARLY_NUMBER.match(text)]
    waiting: deque[tuple[_Tokens, list[_Place]]] = deque([((), [(row, (0,)) for row in rows])])
    while waiting:
        tokens, places = waiting.popleft()
        onward: defaultdict[str, list[_Place]] = defaultdict(list)
        for row, ends in places:
            if found := _TOKEN.match(texts[row], ends[-1]):
                kind = _KINDS[found.lastindex]
                if kind == ANY_WORD and ANY_WORD in tokens:
                    continue
                token = kind if kind and (any_word or kind != ANY_WORD) else found[found.lastindex]
                onward[token].append((row, (*ends, found.end())))
        yield tokens, places, max(map(len, onward.values()), default=0) >= _RUNS_ON * len(places)
        if len(tokens) < _MOST_TOKENS:
            waiting += [((*tokens, token), each) for token, each in sorted(onward.items()) if len(each) >= least]


def _edge(side: Side, at_end: bool, tokens: _Tokens, places: list[_Place]) -> Edge:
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
