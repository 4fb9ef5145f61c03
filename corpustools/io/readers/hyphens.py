"""Whether a hyphen at the end of a printed line belongs to its word. The document's own words tell."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from corpustools.io.readers.paragraphs import join_lines

_LETTERS = r"[\p{L}\p{M}]+"
_BEFORE = regex.compile(rf"(?r)({_LETTERS})[-‐]$")
_AFTER = regex.compile(_LETTERS)
_COMPOUND = regex.compile(rf"{_LETTERS}(?:[-‐]{_LETTERS})*")
_ENDS_IN_HYPHEN = regex.compile(r"(?r)\S[-‐]$")


class LineEndHyphens:
    """Joins lines. A hyphen stays unless the document shows that the typesetter put it there."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: Counter[str] = Counter()
        self._compounds: Counter[tuple[str, str]] = Counter()
        breaks = [_halves(above, line) for above, line in pairwise(["", *lines, ""])]
        for line, (before, after) in zip(lines, pairwise(breaks), strict=True):
            whole = line[len(before[1]) if before else 0 : -len(after[0]) - 1 if after else None]
            for word in _COMPOUND.findall(whole.lower()):
                parts = regex.split("[-‐]", word)
                self._words.update(parts)
                self._compounds.update(pairwise(parts))
        self._firsts = {first for first, _ in self._compounds}
        votes = [self._evidence(first.lower(), second.lower()) for first, second in filter(None, breaks)]
        self._breaks_words = sum(vote > 0 for vote in votes) > sum(vote < 0 for vote in votes)

    def join(self, lines: Sequence[str]) -> str:
        joined = list(lines[:1])
        for above, line in pairwise(lines):
            if above.endswith("\xad") or ((halves := _halves(above, line)) and self._is_one_word(*halves)):
                joined[-1] = joined[-1][:-1] + line
            elif _ENDS_IN_HYPHEN.search(above):
                joined[-1] += line
            else:
                joined.append(line)
        return join_lines(joined).replace("\xad", "")

    def _evidence(self, first: str, second: str) -> int:
        """How much more often the word stands whole than with a hyphen."""
        return self._words[first + second] - self._compounds[first, second]

    def _is_one_word(self, first: str, second: str) -> bool:
        changes_case = second[0].isupper() != first[-1].isupper() and (second[0].isupper() or len(first) > 1)
        first, second = first.lower(), second.lower()
        if evidence := self._evidence(first, second):
            return evidence > 0
        are_words = first in self._words and second in self._words and len(first + second) > 4
        is_compound = are_words or (first in self._firsts and len(first) > 3)
        return self._breaks_words and len(first) > 1 and not changes_case and not is_compound


def _halves(above: str, line: str) -> tuple[str, str] | None:
    first, second = _BEFORE.search(above), _AFTER.match(line)
    return (first[1], second[0]) if first and second else None
