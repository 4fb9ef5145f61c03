"""TSV and CSV."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

import polars as pl

from corpustools.readers.csv_syntax import MAX_RECORD_LINES, CsvSyntax, find_delimiter, is_quoted, usual_width
from corpustools.readers.decoding import line_list, line_series, require_bounded, text_blocks
from corpustools.readers.header import SAMPLE_ROWS, Row, find_header
from corpustools.readers.records import SMALL_BYTES, TEXTS, Part, Record, frame_of, malformed
from corpustools.readers.source import Source
from corpustools.readers.text_columns import is_europarl, name_columns
from corpustools.settings import Settings

_HEAD_LINES = 5000


def read(source: Source, settings: Settings) -> Iterator[Part]:
    """Polars splits the regular lines of a large file. Python takes the others, and small files."""
    blocks = pairwise(chain(text_blocks(source, settings.encoding), [b""]))
    first, second = next(blocks, (b"\n", b""))
    if len(first) < SMALL_BYTES and not second:
        head = line_list(first)
        table = _Table(head, source, settings)
        yield from table.records(head, range(len(head)), 0)
        return
    table = _Table(line_series(first).head(_HEAD_LINES).to_list(), source, settings)
    offset, rest = 0, pl.Series(dtype=pl.String)
    for block, following in chain([(first, second)], blocks):
        lines = pl.concat([rest, line_series(block)])
        yield table.frame(lines, offset, is_last=not following)
        rest, offset, table.position = lines[table.position :], offset + table.position, 0
        require_bounded(int(rest.str.len_bytes().sum()), source)


class _Table:
    """A file's layout, learned from its first lines, and how far its current lines have been read."""

    def __init__(self, head: list[str], source: Source, settings: Settings) -> None:
        self._source, self._settings = source, settings
        self._syntax = CsvSyntax(find_delimiter(head, source, settings), quoted=False)
        self._knows_quoting = False
        self._learn_quoting(head)
        rows, ends = zip(*islice(self._syntax.rows(head), SAMPLE_ROWS), strict=True)
        at = find_header(rows, settings)
        self.position = 0 if at is None else ends[at]
        sample = rows if at is None else rows[at + 1 :]
        header = [""] * (8 if is_europarl(rows) else usual_width(rows)[0]) if at is None else rows[at]
        self._header = None if at is None else header
        self._names = name_columns(header, sample, source, settings)
        self._needed = 1 + max(index for index, name in enumerate(self._names) if name in TEXTS)

    def records(self, lines: Sequence[str], starts: Sequence[int], offset: int) -> Iterator[Record]:
        """The rows that start at some lines, unless an earlier row took that line."""
        width = len(self._names)
        for start in starts:
            if start >= self.position:
                cells, taken = self._syntax.row_at(lines, start, width)
                self.position = start + taken
                if self._fits(cells):
                    yield dict(zip(self._names, cells, strict=False), line=offset + start + 1)
                else:
                    yield malformed(offset + start + 1, "\n".join(lines[start : self.position]))

    def frame(self, lines: pl.Series, offset: int, is_last: bool) -> pl.DataFrame:
        """The rows from `position` on. Lines that may belong to a row of the next block are left."""
        if not self._knows_quoting and len(quotes := lines.str.contains('"', literal=True).arg_true()):
            self._learn_quoting(lines.slice(max(0, quotes[0] - SAMPLE_ROWS), _HEAD_LINES).to_list())
        delimiter, quoted, width = self._syntax.delimiter, self._syntax.quoted, len(self._names)
        start, end = self.position, len(lines)
        if not quoted:
            regular = lines.str.count_matches(delimiter, literal=True) == width - 1
        elif delimiter.isascii() and width < 200:
            regular = lines.str.contains(self._syntax.row_pattern(width)) & (lines != "")
        else:
            regular = pl.repeat(False, end, eager=True)
        if self._header:
            regular &= ~lines.str.ends_with(delimiter.join(self._header))
        if quoted and not is_last:
            near_end = lines.reverse().head(MAX_RECORD_LINES).str.len_bytes().cum_sum() < (1 << 20)
            end = max(start, end - int(near_end.sum()) - 1)

        odd = [index for index in (~regular).arg_true() if start <= index < end]
        texts = lines.to_list() if odd else []
        records: list[Record] = []
        inner: list[int] = []
        for record in self.records(texts, odd, offset):
            records.append(record)
            inner += range(record["line"] - offset, self.position)
        self.position = max(self.position, end)
        regular = regular.scatter(inner, False)[start:end] if inner else regular[start:end]
        rows = self._split(lines[start:end].filter(regular)).with_columns(
            line=regular.arg_true().cast(pl.Int64) + (offset + start + 1)
        )
        return pl.concat([rows, frame_of(records)], how="diagonal").sort("line") if records else rows

    def _split(self, lines: pl.Series) -> pl.DataFrame:
        schema = dict.fromkeys(self._names, pl.String)
        if lines.is_empty():
            return pl.DataFrame(schema=schema)
        if not self._syntax.quoted:
            cells = lines.str.split_exact(self._syntax.delimiter, len(schema) - 1)
            return cells.struct.rename_fields(self._names).struct.unnest()
        text = f"\n{lines.str.join(chr(10)).item()}\n".encode()
        return pl.read_csv(text, has_header=False, skip_lines=1, separator=self._syntax.delimiter, schema=schema)

    def _fits(self, cells: Row) -> bool:
        """A row may lack metadata at its end, but a cell too many means that its text was cut at a delimiter."""
        if len(cells) == len(self._names):
            # The header stands again where files were joined, and their byte order mark with it.
            return [cells[0].removeprefix("\ufeff"), *cells[1:]] != self._header
        surplus = cells if len(cells) < self._needed else cells[len(self._names) :]
        return not "".join(surplus).strip()

    def _learn_quoting(self, lines: list[str]) -> None:
        if any('"' in line for line in lines):
            delimiter = self._syntax.delimiter
            self._syntax = CsvSyntax(delimiter, is_quoted(lines, delimiter, self._source, self._settings))
            self._knows_quoting = True
