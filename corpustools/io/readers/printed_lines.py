"""From the letters on a printed page to its lines. Distances are in ems, so any size of type will do."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from corpustools.io.readers.paragraphs import raised

BULLET = re.compile(r"[•◦▪■●○‣⁃\ue000-\uf8ff](?:\s+|$)|•")  # Word's bullets are private-use characters
LIST_MARK = re.compile(rf"{BULLET.pattern}|(?:[-–*]|\d{{1,2}}[.)]|[a-z]\))(?:\s|$)")

_NARROWEST_SPACE, _SURE_SPACE = 0.1, 0.22  # LibreOffice leaves 0.2 between Ethiopic letters and digits
_DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "EN": "0", "AN": "0", "CS": ","}  # by Unicode's bidirectional class
_WIDEST_SPACE = 1.5  # a wider one parts the cells of a table, unless the line is justified


class Letter(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    may_start_word: bool = False  # the file has no space before it, but its reader suspects one


@dataclass(eq=False)
class Line:
    """The letters that stand side by side in one column or one cell."""

    page: int
    text: str
    left: float
    right: float
    baseline: float
    size: float

    @property
    def width(self) -> float:
        return self.right - self.left


def lines_of(letters: Iterable[Letter], page: int) -> list[Line]:
    """In the order in which they are drawn, which is nearly always that of reading."""
    rows = [words for row in _rows(letters) if (words := _words(row, page))]
    edges = [max(word.right for word in words) for words in rows]
    lines = []
    for at, words in enumerate(rows):
        neighbours = [*edges[max(at - 2, 0) : at], *edges[at + 1 : at + 3]]
        is_flush = any(abs(edge - edges[at]) < 0.2 * words[0].size for edge in neighbours)
        lines += _cells(words, is_flush)
    return lines


def _rows(letters: Iterable[Letter]) -> Iterator[list[Letter]]:
    """Runs of letters that are level with each other. A mark becomes part of the letter that it is drawn with."""
    row: list[Letter] = []
    for letter in letters:
        if row:
            last = row[-1]
            size = max(last.size, letter.size)
            rise = abs(letter.baseline - last.baseline) / size
            is_near = _gap(last, letter) < size / 2 and rise < 0.8
            if is_near and _is_mark(letter) and last.text != " ":
                row[-1] = last._replace(text=last.text + letter.text, right=max(last.right, letter.right))
                continue
            if rise > 0.6:
                yield row
                row = []
        row.append(letter)
    if row:
        yield row


def _words(row: list[Letter], page: int) -> list[Line]:
    row = _in_reading_order(row)
    size, baseline = median_low((letter.size, letter.baseline) for letter in row)
    draws_spaces = any(letter.text == " " for letter in row[1:-1])
    words: list[Line] = []
    is_after_space = False
    for letter in row:
        if letter.size < 0.9 * size and letter.baseline > baseline + 0.2 * size:
            letter = letter._replace(text=raised(letter.text))
        space = _NARROWEST_SPACE if letter.may_start_word and not draws_spaces else _SURE_SPACE
        if draws_spaces and unicodedata.bidirectional(letter.text[0]) == "AL":
            space = _WIDEST_SPACE  # the places of joined Arabic letters are known only roughly
        if letter.text == " ":
            is_after_space = True
        elif words and _is_mark(letter):
            words[-1].text += letter.text
        elif not words or is_after_space or _gap(words[-1], letter) > space * size:
            words.append(Line(page, letter.text, letter.left, letter.right, baseline, size))
            is_after_space = False
        else:
            _extend(words[-1], letter, "")
    return words


def _in_reading_order(row: list[Letter]) -> list[Letter]:
    """By their places, since letters of a second font may be drawn after the rest, and Arabic from either end."""
    if any(unicodedata.bidirectional(letter.text[0]) == "AL" for letter in row):
        row = list(_with_spaces_beside_words(row))
    row = sorted(row, key=lambda letter: letter.left + letter.right)
    directions = "".join(_DIRECTIONS.get(unicodedata.bidirectional(letter.text[0]), ".") for letter in row)
    opposite = r"R(?:[^L]*R)?"
    if directions.count("R") > directions.count("L"):
        row, directions, opposite = row[::-1], directions[::-1], r"L(?:[^R]*L)?|0(?:[0,]*0)?"
    for run in re.finditer(opposite, directions):
        row[run.start() : run.end()] = reversed(row[run.start() : run.end()])
    return row


def _with_spaces_beside_words(row: list[Letter]) -> Iterator[Letter]:
    """Among Arabic letters, PDFium has a space in its right order but not in its right place."""
    for is_space, letters in groupby(row, lambda letter: letter.text == " "):
        if not is_space:
            yield from (word := list(letters))
            edge = min(letter.left for letter in word)
            yield word[0]._replace(text=" ", left=edge, right=edge)


def _cells(words: Sequence[Line], is_flush: bool) -> list[Line]:
    """A justified line ends where those around it do, and its spaces are all alike, however wide."""
    gaps = [_gap(word, following) / word.size for word, following in pairwise(words)]
    is_justified = is_flush and max(gaps, default=0) < 1.5 * median_low(gaps or [0])
    cells = [words[0]]
    for word in words[1:]:
        if is_justified or _gap(cells[-1], word) < _WIDEST_SPACE * word.size or LIST_MARK.fullmatch(cells[-1].text):
            _extend(cells[-1], word, " ")
        else:
            cells.append(word)
    return cells


def _is_mark(letter: Letter) -> bool:
    return unicodedata.category(letter.text[0]) == "Mn"


def _gap(one: Line | Letter, other: Line | Letter) -> float:
    return max(other.left - one.right, one.left - other.right)


def _extend(line: Line, more: Line | Letter, space: str) -> None:
    line.text += space + more.text
    line.left, line.right = min(line.left, more.left), max(line.right, more.right)
