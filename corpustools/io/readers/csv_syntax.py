"""How a table in a text file separates and quotes its cells. Both may change where files were joined."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import MAX_RECORD_BYTES
from corpustools.io.readers.header import SAMPLE_ROWS, Row, find_header, names_the_sides
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source

MAX_RECORD_LINES = 2000
DELIMITERS = ("\t", " ||| ", ";", "|", ",")  # sentences are the likeliest to hold the last
_NO_DELIMITER = "\x1f"
_ENCLOSED = '"(?:[^"]|"")*"'
_LINES_FOR_A_CHANGE = 3
_CELLS_FOR_A_WRITER = 20  # enclosed ones in a stretch, with at most one stray quote among them

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


@dataclass
class CsvSyntax:
    """The syntax in force at some line of a file. Reading a row brings it up to date."""

    options: ReadOptions
    delimiter: str
    quoted: bool  # whether a CSV writer made the quotes, so that they are not part of the text
    width: int = 0  # the usual number of cells; 0 while it is unknown

    @property
    def may_quote(self) -> bool:
        return len(self.delimiter) == 1 and self.delimiter not in '"\r\n' and self.options.quoting != "none"

    def rows(self, lines: Sequence[str], start: int = 0) -> Iterator[tuple[int, Row]]:
        """A look ahead at each row and its first line, which leaves the syntax as it is."""
        ahead = replace(self)
        while start < len(lines):
            cells, taken = ahead.row_at(lines, start)
            yield start, cells
            start += taken

    def row_at(self, lines: Sequence[str], start: int) -> tuple[Row, int]:
        """The cells of the row that starts at a line, and how many lines it takes. No cells: it cannot be split."""
        line = lines[start]
        if self.width > 1 and not self.options.delimiter and not self._follow_delimiter(lines, start):
            return [], 1
        plain = line.split(self.delimiter)
        if '"' not in line or not self.may_quote:
            return plain, 1
        cells, taken = self._parse(lines, start)
        if taken > 1 and self.width:  # a quotation that runs over several rows must not swallow them
            whole = sum(len(_cut(it, self.delimiter)) == self.width for it in lines[start : start + taken])
            are_rows = whole == taken and self.delimiter == "\t" if self.quoted else whole > 1
            if are_rows or any(cells[self.width :]):
                cells = []
        if self.options.quoting == "auto":
            if not cells or (cells == plain and self.quoted):  # a writer leaves no stray quote
                self.quoted = self.quoted and self._is_by_csv_writer(lines, start + 1)
            elif cells != plain and not self.quoted:
                self.quoted = self._is_by_csv_writer(lines, start)
        quotes_enclose = self.quoted or self.delimiter != "\t" or taken > 1 or len(plain) > len(cells) == self.width
        return (cells, taken) if cells and quotes_enclose else (plain, 1)

    def row_pattern(self, repeats: str = "*") -> str:
        """A regular expression for a line that is a whole row by RFC 4180."""
        delimiter = f"\\u{ord(self.delimiter):04x}"
        cell = f'(?:{_ENCLOSED}|[^"\\r{delimiter}]*)'
        return f"^{cell}(?:{delimiter}{cell}){repeats}$"

    def _parse(self, lines: Sequence[str], start: int) -> tuple[Row, int]:
        """No cells where a quote does not close as it should. A space is skipped only for the sake of a quote."""
        is_padded = ' "' in lines[start] and not re.match(self.row_pattern(), lines[start])
        rest = (lines[index] + "\n" for index in range(start, min(start + MAX_RECORD_LINES, len(lines))))
        reader = csv.reader(rest, delimiter=self.delimiter, strict=True, skipinitialspace=is_padded)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return [], 1

    def _is_by_csv_writer(self, lines: Sequence[str], start: int) -> bool:
        """Whether the lines from here on are quoted in one of the ways of CSV writers, too often for chance."""
        gap = re.escape(self.delimiter)
        enclosed = ' *"(?:[^"\t]|"")*+"'  # without tabs, or the quotation marks round a row would pass for a cell's
        styles = [
            f"{enclosed}|[-+.\\d]*",  # all text
            f'(?="[^"]*(?:[,\n]|"")){enclosed}|[^",\n{gap}]*',  # also what has a comma, as Excel does
            f'(?="[^"]*(?:[\n{gap}]|"")){enclosed}|[^"\n{gap}]*',  # only where it is needed
        ]
        before = self._joined(lines[max(1, start - SAMPLE_ROWS) : start])
        after = self._joined(lines[start : start + 2 * SAMPLE_ROWS])
        if not self.quoted and re.search(f'(?m)(?:^|{gap})"[^"\n]*""', before):
            return False  # such quotes were text a moment ago, in a file that mixes both kinds of row
        for cell in styles:
            rows = f"(?:(?:{cell})(?:{gap}(?:{cell}))*\n)*+"
            run = re.findall(f"\\A({rows})(.*\n{rows})?", after)[0]  # and what follows one stray quote
            count = len(re.findall(_ENCLOSED, "".join(run)))
            is_whole = not run[1] and (count > _LINES_FOR_A_CHANGE or re.fullmatch(rows, before))
            if is_whole or (count >= _CELLS_FOR_A_WRITER and run[0]):
                return True
        return False

    def _joined(self, lines: Sequence[str]) -> str:
        """In a line with a tab too many, an enclosed tab is text. It needs its quotes, so a line break stands in."""
        mask = partial(re.sub, _ENCLOSED, lambda cell: cell[0].replace("\t", "\n"))
        return "\n".join([mask(it) if '"' in it and 0 < self.width <= it.count("\t") else it for it in lines] + [""])

    def _follow_delimiter(self, lines: Sequence[str], start: int) -> bool:
        """Take up a delimiter that fits a header or the next lines better. False if one fits just this line better."""
        line = lines[start]
        if (self.delimiter == "\t" and "\t" in line) or (
            self.may_quote and line.count('"') % 2 and self._parse(lines, start)[1] > 1
        ):
            return True
        is_readable = True
        for other in (it for it in DELIMITERS if it != self.delimiter and it in line):
            cells = _cut(line, other)
            ahead = list(islice(filter(None, lines[start : start + 20]), _LINES_FOR_A_CHANGE + 2))
            fit, old_fit = ([len(_cut(it, each)) == self.width for it in ahead] for each in (other, self.delimiter))
            is_header = len(cells) > 1 and not old_fit[0] and names_the_sides(cells, self.options)
            if is_header or (all(fit) and len(fit) >= _LINES_FOR_A_CHANGE and (other == "\t" or not all(old_fit))):
                self.delimiter, self.width = other, len(cells)
                self.quoted = other != "\t" or self.options.quoting == "csv"
                return True
            is_readable &= old_fit[0] or not fit[0]
        return is_readable


def find_syntax(lines: Sequence[str], source: Source, options: ReadOptions) -> CsvSyntax:
    """The syntax at the top of a file: the delimiter that gives a header, or else the most rows of one width."""
    given = "\t" if (options.delimiter or "").lower() in ("tab", "\\t") else options.delimiter
    head = "\n".join(lines[:SAMPLE_ROWS])
    ranked = []
    for delimiter in [given] if given else [it for it in DELIMITERS if it in head]:
        syntax = CsvSyntax(options, delimiter, quoted=delimiter != "\t" or options.quoting == "csv")
        rows = [cells for _, cells in islice(syntax.rows(lines), SAMPLE_ROWS) if len(cells) > 1 or cells[0].strip()]
        widths = Counter(map(len, rows))
        syntax.width = max(widths, key=lambda width: (width > 1, widths[width], -width), default=1)
        share = widths[syntax.width] / max(len(rows), 1)
        if given or (delimiter == "\t" and syntax.width > 1 and share > 0.5):
            return syntax
        at = find_header(rows, options)
        has_header = at is not None and len(rows[at]) > 1 and options.header != "yes"
        is_punctuation = sum(len(_cut(line, delimiter)) > 1 for line in lines[:SAMPLE_ROWS]) < 0.1 * len(rows)
        fits_suffix = source.format == ("tsv" if delimiter == "\t" else "csv")
        if options.tgt:
            is_likely = share > (0.8 if is_punctuation else 0.4 * (delimiter != "\t")) and (
                fits_suffix or not is_punctuation
            )
        else:
            is_likely = share > 0.8 and fits_suffix and not is_punctuation
        if syntax.width > 1 and (has_header or is_likely):
            ranked.append(((has_header, not is_punctuation, share), syntax))
    if not ranked and options.tgt:
        raise InputError(
            f"{source} has one column, so it holds no pairs. Give the other language's file too"
            f"{' and add --input-format text' * (source.suffix in ('csv', 'tsv'))}, "
            "name the separator with --delimiter, or leave out --tgt for text in one language."
        )
    lone = CsvSyntax(options, _NO_DELIMITER, source.format == "csv", 1)
    return max(ranked, key=lambda it: it[0])[1] if ranked else lone


def _cut(line: str, delimiter: str) -> Row:
    """A line cut outside its quotes. Nothing if the delimiter is punctuation there, as a space after it shows."""
    if delimiter != "\t":
        line = re.sub(f" *{_ENCLOSED}", lambda match: match[0].strip().replace(delimiter, ""), line)
    return [] if delimiter in ",;" and f"{delimiter} " in line else line.replace('"', "").split(delimiter)
