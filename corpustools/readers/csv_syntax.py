"""How a table in a text file separates and quotes its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from corpustools.errors import InputError
from corpustools.readers.decoding import MAX_RECORD_BYTES
from corpustools.readers.header import SAMPLE_ROWS, Row, find_header
from corpustools.readers.source import Source
from corpustools.settings import Settings

MAX_RECORD_LINES = 2000
_DELIMITERS = ("\t", " ||| ", ";", "|", ",")  # sentences are the likeliest to hold the last
_NO_DELIMITER = "\x1f"

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


@dataclass(frozen=True)
class CsvSyntax:
    """A delimiter, and whether quotes enclose cells or are part of the text."""

    delimiter: str
    quoted: bool

    def row_at(self, lines: Sequence[str], start: int, width: int | None = None) -> tuple[Row, int]:
        """The cells of the row that starts at a line, and how many lines it takes.

        A quote that does not close as it should is text, so it never swallows the rows after it.
        """
        line = lines[start]
        if self.quoted and '"' in line:
            rest = (lines[index] + "\n" for index in range(start, min(start + MAX_RECORD_LINES, len(lines))))
            reader = csv.reader(rest, delimiter=self.delimiter, strict=True, skipinitialspace=self.delimiter != " ")
            try:
                cells = next(reader)
                taken = lines[start : start + reader.line_num]
                if len(taken) == 1 or width is None or not (any(cells[width:]) or self._are_rows(taken, width)):
                    return cells, reader.line_num
            except csv.Error:
                pass
        return line.split(self.delimiter), 1

    def rows(self, lines: Sequence[str]) -> Iterator[tuple[Row, int]]:
        """Each row, with the position of the line after it."""
        position = 0
        while position < len(lines):
            cells, taken = self.row_at(lines, position)
            position += taken
            yield cells, position

    def sample(self, lines: Sequence[str]) -> list[Row]:
        """The first rows."""
        return [cells for cells, _ in islice(self.rows(lines), SAMPLE_ROWS)]

    def _are_rows(self, lines: Sequence[str], width: int) -> bool:
        """Cells hardly ever hold tabs, so lines that each have a row's worth are rows."""
        return self.delimiter == "\t" and all(line.count("\t") == width - 1 for line in lines)

    def row_pattern(self, width: int) -> str:
        """Matches a line that is a whole row of `width` cells, and that all CSV parsers read alike."""
        delimiter = f"\\x{ord(self.delimiter):02x}"
        cell = f'(?:"(?:[^"]|"")*"|[^"\\r{delimiter}]*)'
        return f"^{cell}(?:{delimiter}{cell}){{{width - 1}}}$"


def usual_width(rows: Sequence[Row]) -> tuple[int, float]:
    """The commonest number of cells, rows of one cell aside, and the share of rows that have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1 or row[0].strip())
    width = max(widths, key=lambda cells: (cells > 1, widths[cells], -cells), default=1)
    return width, widths[width] / max(widths.total(), 1)


def find_delimiter(lines: Sequence[str], source: Source, settings: Settings) -> str:
    """The delimiter that gives a header, or else rows of the most even width."""
    if settings.delimiter:
        return "\t" if settings.delimiter.lower() in ("tab", "\\t") else settings.delimiter
    head = "\n".join(lines[:SAMPLE_ROWS])
    scores = {}
    for delimiter in (it for it in _DELIMITERS if it in head):
        readings = (CsvSyntax(delimiter, quoted).sample(lines) for quoted in (len(delimiter) == 1, False))
        rows = min(readings, key=_count_uneven) if '"' in head else next(readings)
        width, share = usual_width(rows)
        if delimiter == "\t" and width > 1 and share > 0.5:
            return delimiter
        if width == 1 or (share < 0.3 and delimiter != "\t"):
            continue
        header = find_header(rows, settings)
        has_header = header is not None and len(rows[header]) > 1 and settings.header != "yes"
        in_prose = delimiter in ",;" and _is_punctuation(delimiter, head)
        if delimiter == "\t":
            is_likely = bool(settings.tgt) and source.format == "tsv"
        elif settings.tgt:
            is_likely = share > 0.8 if in_prose and source.format == "csv" else share > 0.4 and not in_prose
        else:
            is_likely = share > 0.8 and source.format == "csv" and not in_prose
        if is_likely or has_header:
            scores[delimiter] = (has_header, not in_prose, share)
    if not scores and settings.tgt:
        raise InputError(
            f"{source} has one column, so it holds no pairs. Give the other language's file too"
            f"{' and add --input-format text' * (source.suffix in ('csv', 'tsv'))}, "
            "name the separator with --delimiter, or leave out --tgt for text in one language."
        )
    return max(scores, key=scores.__getitem__, default=_NO_DELIMITER)


def is_quoted(lines: Sequence[str], delimiter: str, source: Source, settings: Settings) -> bool:
    """Whether a CSV writer made the quotes in these lines. In a TSV they are text until the file shows otherwise."""
    if len(delimiter) > 1 or delimiter in '"\r\n' or settings.quoting != "auto":
        return settings.quoting == "csv" and len(delimiter) == 1 and delimiter not in '"\r\n'
    first = next(index for index, line in enumerate(lines) if '"' in line)
    spans_lines = _quotes_mend_rows(lines[max(0, first - 20) : first + 2 * SAMPLE_ROWS], delimiter)
    edge = re.escape(delimiter) + "\n"
    cell = re.compile(f'(?<![^{edge}]) *"((?:[^"]+|"")*+)"(?![^{edge}])')
    text = "\n".join(line for line in lines if '"' in line)
    enclosed = cell.findall(text)
    stray = sum('"' in line for line in cell.sub("", text).split("\n"))
    if source.format == "csv" and delimiter != "\t":
        return spans_lines or len(enclosed) >= stray
    # A writer leaves no stray quote, so more than a slip of the hand means that the file was joined from raw text.
    if 20 * stray >= len(enclosed):
        return False
    if spans_lines or any('""' in content for content in enclosed):
        return True
    # Writers that quote without need do so for all text, or, as Excel does, for all that has a comma.
    bare = cell.sub("", "\n".join(lines[len(lines) > 5 : SAMPLE_ROWS]))
    return not re.search(r"[^\W\d_]", bare) or (all("," in content for content in enclosed) and "," not in bare)


def _quotes_mend_rows(lines: Sequence[str], delimiter: str) -> bool:
    """Whether heeding quotes leaves fewer uneven rows, and does not do so by swallowing even ones."""
    plain, quoted = ([cells for cells, _ in CsvSyntax(delimiter, choice).rows(lines)] for choice in (False, True))
    mended = _count_uneven(plain) - _count_uneven(quoted)
    return mended > 0 and mended >= len(plain) - len(quoted)


def _count_uneven(rows: Sequence[Row]) -> int:
    width = usual_width(rows)[0]
    return sum(len(row) != width for row in rows)


def _is_punctuation(delimiter: str, text: str) -> bool:
    """Whether, outside quotes, a space follows it nearly every time."""
    bare = re.sub(r'"[^"]*"', '"', text)
    return bare.count(f"{delimiter} ") - bare.count(f'{delimiter} "') > 0.9 * bare.count(delimiter)
