"""Scripture in USFM, as Paratext saves it: a file for each book."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from usfmtc import USX
from usfmtc.usfmparser import Grammar

from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.readers.decoding import whole_text
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source, UnreadableError

_BESIDE_THE_TEXT = ("header", "introduction", "title", "sectionpara", "otherpara", "attribute")
_LEFT_OUT = {
    *(marker for marker, category in Grammar.marker_categories.items() if category in _BESIDE_THE_TEXT),
    *("id", "rem", "d", "qd", "rq", "fm", "fig", "esb"),
} - {"p1", "p2", "pb"}
_PARTS_WORDS = ("para", "cell", "optbreak")
_NUMBERS = re.compile(r"(\d{1,3})[a-z]?(?:\W{1,3}(\d{1,3})[a-z]?)?")


@dataclass
class _Verse:
    line: int
    book: str
    chapter: str
    number: str  # as it is written: "4", "4a" or "4-6"
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return re.sub(r"[ \t\n]+", " ", "".join(self.pieces)).strip()

    @property
    def numbers(self) -> range:
        """Empty where the verse or its chapter has no readable number."""
        found = _NUMBERS.fullmatch(self.number) if self.chapter.isdecimal() else None
        return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)


def paragraphs(source: Source, options: ReadOptions) -> Iterator[Record]:
    return (_row([verse], []) for verse in _verses(source, options))


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each verse. Among pairs, this is a book that the other side lacks."""
    for verse in _verses(source, options):
        yield _row([], [verse]) if source.side == "target" else _row([verse], [])


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[Record]:
    """Verses pair up by book, chapter and number. One without a partner has an empty side."""
    chapters: dict[tuple[str, int], tuple[list[_Verse], list[_Verse]]] = defaultdict(lambda: ([], []))
    unnumbered = []
    for side, file in enumerate((source, target)):
        for verse in _verses(file, options):
            if verse.numbers:
                chapters[verse.book, int(verse.chapter)][side].append(verse)
            else:
                unnumbered.append(_row([], [verse]) if side else _row([verse], []))
    shared = {name: sides for name, sides in chapters.items() if all(sides)}
    if not shared and not source.found:
        raise InputError(f"{source} and {target} share no chapter. Give the same book in both languages.")
    if uneven := [f"{book} {n}" for (book, n), sides in shared.items() if len({max(_numbers(it)) for it in sides}) > 1]:
        log.warning(
            "%s and %s may number their verses differently, as these chapters end at different verses: %s.",
            *(source, target, ", ".join(uneven[:10]) + (" and more" if uneven[10:] else "")),
        )
    for sides in chapters.values():
        yield from _pair_verses(*sides)
    yield from unnumbered


def _pair_verses(sources: list[_Verse], targets: list[_Verse]) -> Iterator[Record]:
    """Where one side joins some verses, the other's are joined too, if it has them all."""
    groups: list[tuple[list[_Verse], list[_Verse]]] = []
    end = 0
    both = [(side, verse) for side, verses in enumerate((sources, targets)) for verse in verses]
    for side, verse in sorted(both, key=lambda it: it[1].numbers.start):
        if verse.numbers.start >= end:
            groups.append(([], []))
        groups[-1][side].append(verse)
        end = max(end, verse.numbers.stop)
    for first, second in groups:
        if _numbers(first) == _numbers(second):
            yield _row(first, second)
        else:
            yield from [*(_row([verse], []) for verse in first), *(_row([], [verse]) for verse in second)]


def _numbers(verses: list[_Verse]) -> set[int]:
    return {number for verse in verses for number in verse.numbers}


def _row(sources: list[_Verse], targets: list[_Verse]) -> Record:
    first, numbers = (sources or targets)[0], _numbers(sources or targets)
    texts = {
        column: " ".join(filter(None, (verse.text for verse in verses)))
        for column, verses in (("source_original", sources), ("target_original", targets))
        if verses
    }
    return {
        "line": first.line,
        **texts,
        "reason": None if numbers else "malformed",
        "book": first.book,
        "chapter": first.chapter,
        "verse": "-".join(map(str, sorted({min(numbers), max(numbers)}))) if numbers else first.number,
    }


def _verses(source: Source, options: ReadOptions) -> Iterator[_Verse]:
    """Several books may have been joined in one file."""
    lines_before = 0
    for text in re.split(r"(?m)^\ufeff?(?=\\id\s)", whole_text(source, options.encoding)):
        if re.search(r"\\v\s", text):
            try:
                book = USX.fromUsfm(io.StringIO(text + "\n")).xml
            except Exception as error:  # the parser has no error of its own
                raise UnreadableError(f"{source} is not valid USFM. Check its markers in Paratext.") from error
            yield from _verses_of(book, lines_before)
        lines_before += text.count("\n")


def _verses_of(root: Any, lines_before: int) -> list[_Verse]:
    verses: list[_Verse] = []
    book, chapter = "", ""
    pieces: list[str] = []
    left_out: set[Any] = set()  # the open elements whose text is no part of the verse
    for element, opens in _events(root):
        if not opens:
            left_out.discard(element)
        elif element.tag == "book":
            book = element.get("code", "").upper()
        elif element.tag == "chapter":
            chapter, pieces = element.get("number", ""), []
        elif element.tag == "verse":
            verses.append(_Verse(lines_before + element.pos.l + 1, book, chapter, element.get("number", "")))
            pieces = verses[-1].pieces
            left_out.clear()  # a note that was never closed ends here
        elif element.tag == "note" or element.get("style") in _LEFT_OUT:
            left_out.add(element)
        if not left_out:
            pieces += [" " * (element.tag in _PARTS_WORDS), (element.text if opens else element.tail) or ""]
    return verses


def _events(root: Any) -> Iterator[tuple[Any, bool]]:
    """Each element as it opens and as it closes. Markers that were never closed nest too deep for recursion."""
    stack = [(root, True)]
    while stack:
        element, opens = stack.pop()
        yield element, opens
        if opens:
            stack += [(element, False), *((child, True) for child in reversed(element))]
