"""From the lines of printed pages to paragraphs. Distances are in ems, so any size of type will do."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median_low

from corpustools.io.readers.paragraphs import ends_a_sentence
from corpustools.io.readers.printed_lines import BULLET, LIST_MARK, Line

_NARROWEST_COLUMN = 12.0  # shorter lines are labels or items, unless their words show that they run on
_LIKE_SIZE = 0.93  # the ratio of two sizes that count as one
_ROWS_AT_AN_EDGE = 2  # that may be running heads
_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(rf"[-–—(\[| ]*(?:\d{{1,4}}(?: ?/ ?\d+)?|{_ROMAN}|[፩-፼]+)[-–—)\]| ]*")


def running_heads(pages: Sequence[Sequence[Line]]) -> set[Line]:
    """Lines at the top or the foot that are a page number, or that recur in the same place within two pages."""
    body_size = _usual_size(line for page in pages for line in page)
    heads: set[Line] = set()
    alike: dict[str, list[Line]] = defaultdict(list)
    for page in pages:
        rows = sorted({round(line.baseline) for line in page})
        for line in page:
            row = round(line.baseline)
            is_alone = sum(round(other.baseline) == row for other in page) == 1 if row in (rows[0], rows[-1]) else False
            if is_alone and _PAGE_NUMBER.fullmatch(line.text):
                heads.add(line)
            if row in rows[:_ROWS_AT_AN_EDGE] + rows[-_ROWS_AT_AN_EDGE:] and line.size < 1.15 * body_size:
                alike[re.sub(r"\d+", "0", line.text)].append(line)
    for lines in alike.values():
        for at, line in enumerate(lines):
            heads.update(it for other in lines[at + 1 : at + 9] if _recurs(line, other) for it in (line, other))
    return heads


def join_paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    """The lines of each paragraph, which may run on in the next column or page, past any footnotes."""
    paragraphs: list[list[Line]] = []
    widths: dict[Line, float] = {}  # of each line's column
    for block in _blocks(lines):
        widths |= dict.fromkeys(block, max(line.right for line in block) - min(line.left for line in block))
        first = block[0]
        paragraph = next((it for it in reversed(paragraphs[-20:]) if it[-1].size > _LIKE_SIZE * first.size), [])
        if not paragraph or not _resumes(paragraph[-1], first, max(widths[paragraph[-1]], widths[first])):
            paragraphs.append(paragraph := [])
        paragraph.append(first)
        for above, line in pairwise(block):
            if not _runs_on(above, line, widths[line]):
                paragraphs.append(paragraph := [])
            paragraph.append(line)
    for first, *_ in paragraphs:
        first.text = first.text[bullet.end() :] if (bullet := BULLET.match(first.text)) else first.text
    return [paragraph for paragraph in paragraphs if any(line.text for line in paragraph)]


def _usual_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def _recurs(line: Line, later: Line) -> bool:
    """Their numbers must be the same, or count the pages."""
    pages = later.page - line.page
    numbers = zip(*(map(int, re.findall(r"\d{1,9}", it.text)) for it in (line, later)), strict=False)
    is_in_place = 0 < pages <= 2 and abs(line.baseline - later.baseline) < line.size / 2
    return is_in_place and all(second - first in (0, pages) for first, second in numbers)


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Runs of lines of one size, each right below the last."""
    steps = {line: step for above, line in pairwise(lines) if (step := _step_down(above, line))}
    within_sentences = [
        steps[line] for above, line in pairwise(lines) if line in steps and not ends_a_sentence(above.text)
    ]
    widest_step = 1.25 * max(median_low(within_sentences or [1.2]), 1.0)
    blocks: list[list[Line]] = []
    for line in lines:
        if steps.get(line, 2 * widest_step) > widest_step:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _step_down(above: Line, line: Line) -> float | None:
    overlaps = line.left < above.right and above.left < line.right
    step = (above.baseline - line.baseline) / line.size
    return step if line.page == above.page and overlaps and _same_size(above, line) and 0 < step < 3.5 else None


def _same_size(line: Line, other: Line) -> bool:
    return _LIKE_SIZE < line.size / other.size < 1 / _LIKE_SIZE


def _runs_on(above: Line, line: Line, column: float) -> bool:
    """Whether a line goes on from one that had no room for its first word, or that broke off before a small letter."""
    if LIST_MARK.match(line.text) and (line.text[0] not in "-–" or column - above.width > line.size):
        return False
    is_wide = column > _NARROWEST_COLUMN * line.size
    if ends_a_sentence(above.text):
        is_indented = line.left > above.left + line.size / 2
        return is_wide and not is_indented and column - above.width - _first_word(line) < line.size / 2
    is_full = _is_full(above, line, column)
    return (is_wide or is_full) if line.text[0].islower() else (is_wide and is_full)


def _is_full(above: Line, line: Line, column: float) -> bool:
    """With a margin for an indent, and for letters' unequal widths."""
    return column - above.width < 1.3 * _first_word(line) + 2 * line.size


def _first_word(line: Line) -> float:
    return line.width * (len(line.text.partition(" ")[0]) + 1) / len(line.text)


def _resumes(last: Line, line: Line, column: float) -> bool:
    """Whether a block takes up a sentence that broke off at the foot of a page or a column."""
    is_elsewhere = line.page > last.page or line.baseline > last.baseline + 6 * line.size
    is_open = _same_size(last, line) and not ends_a_sentence(last.text) and _is_full(last, line, column)
    return is_elsewhere and is_open and column > _NARROWEST_COLUMN * line.size and _runs_on(last, line, column)
