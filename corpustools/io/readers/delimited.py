"""TSV and CSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import cast

import polars as pl

from corpustools.io.readers.csv_syntax import DELIMITERS, MAX_RECORD_LINES, find_syntax
from corpustools.io.readers.decoding import line_list, line_series, require_bounded, text_blocks
from corpustools.io.readers.grid import TableLayout
from corpustools.io.readers.header import SAMPLE_ROWS
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import BATCH_ROWS, MAX_EMPTY_ROWS, SMALL_BYTES, Part, Record, frame_of
from corpustools.io.readers.source import Source

_HEAD_LINES = 5000
_LONG_GAP = re.compile(rb"(?:[ \t\r,;]*+\n){10,}+")  # at the top, it would fill the sample that shows the layout


def read(source: Source, options: ReadOptions) -> Iterator[Part]:
    """The regular lines of a large file are read in bulk. The others, and small files, are read row by row."""
    reader, skipped, lines = None, 0, pl.Series(dtype=pl.String)
    for block, following in pairwise(chain(text_blocks(source, options.encoding), [b""])):
        if reader is None and (gap := _LONG_GAP.match(block)):
            block, skipped = block[gap.end() :], skipped + gap[0].count(b"\n")
            if not block:
                continue
        if reader is None and len(block) < SMALL_BYTES and not following:
            reader = _Reader(head := line_list(block), skipped, source, options)
            yield from chain(reader.table.opening, reader.records(head, range(len(head))))
            return
        lines = pl.concat([lines, line_series(block)])
        if reader is None:
            reader = _Reader(lines.head(_HEAD_LINES).to_list(), skipped, source, options)
            yield from reader.table.opening
        # The last lines wait for the next block, so that a row's end and the rows after it are always in sight.
        near_end = lines.tail(MAX_RECORD_LINES).reverse().str.len_bytes().cum_sum() < (1 << 20)
        waiting = int(near_end.sum()) + 1 if following else 0
        while reader.position < len(lines) - waiting:
            yield reader.frame(lines.head(BATCH_ROWS + MAX_RECORD_LINES), min(len(lines) - waiting, BATCH_ROWS))
            lines = reader.drop_read(lines)
        require_bounded(int(lines[reader.position :].str.len_bytes().sum()), source)


class _Reader:
    """A file's syntax and layout. It reads a window of lines that starts `_offset` lines in, from `position` on."""

    def __init__(self, head: list[str], offset: int, source: Source, options: ReadOptions) -> None:
        self._syntax = find_syntax(head, source, options)
        rows = [(offset + start + 1, cells) for start, cells in islice(self._syntax.rows(head), SAMPLE_ROWS)]
        self.table = TableLayout(rows, self._syntax.width, source, options)
        if not self.table.start:  # without a header, each line has its row
            self.table.opening = [{"line": line + 1} for line in range(min(offset, MAX_EMPTY_ROWS))]
        self._offset, self.position = offset, 0
        for _ in range(self.table.start):
            self.position += self._syntax.row_at(head, self.position)[1]

    def drop_read(self, lines: pl.Series) -> pl.Series:
        """Move the window on. The last lines that were read stay, since they show how quotes were used."""
        done = max(0, self.position - SAMPLE_ROWS)
        self._offset, self.position = self._offset + done, self.position - done
        return lines[done:]

    def records(self, lines: Sequence[str], starts: Sequence[int]) -> Iterator[Record]:
        """The rows that start at some lines, unless an earlier row took that line."""
        for start in starts:
            if start >= self.position:
                self._syntax.width = len(self.table.names)
                cells, taken = self._syntax.row_at(lines, start)
                self.position = start + taken
                following = (row for _, row in self._syntax.rows(lines, self.position))
                text = "\n".join(lines[start : self.position])
                yield self.table.record(self._offset + start + 1, cells, following, text)

    def frame(self, lines: pl.Series, end: int) -> pl.DataFrame:
        """The rows that start from `position` up to `end`, or a little past the next change of layout."""
        start, offset, layout = self.position, self._offset, self._layout()
        rows = self._regular_rows(lines[start:end]).with_columns(pl.col("line") + (offset + start + 1))
        is_regular = pl.repeat(False, end, eager=True).scatter(rows["line"] - offset - 1, True)
        odd = (~is_regular[start:]).arg_true() + start
        texts = lines.to_list() if 50 * len(odd) > end else cast(Sequence[str], lines)  # a list is quicker to index
        records: list[Record] = []
        inner_lines: list[int] = []  # of cells with line breaks
        for record in self.records(texts, odd.to_list()):
            records.append(record)
            inner_lines += range(record["line"] + 1, offset + self.position + 1)
            if self._layout() != layout:
                # Going on row by row for a while bounds the work that frequent changes undo.
                rows = rows.filter(pl.col("line") < record["line"])
                end = min(end, self.position + MAX_RECORD_LINES)
                records += self.records(lines.head(end + MAX_RECORD_LINES).to_list(), range(self.position, end))
                break
        self.position = max(self.position, end)
        rows = _without(rows, inner_lines)
        return pl.concat([rows, frame_of(records)], how="diagonal").sort("line") if records else rows

    def _layout(self) -> tuple[object, ...]:
        return self._syntax.delimiter, self._syntax.quoted and self._syntax.delimiter == "\t", self.table.names

    def _regular_rows(self, lines: pl.Series) -> pl.DataFrame:
        """The lines that are whole rows with no sign of a change, and as `line` their positions."""
        syntax, names = self._syntax, self.table.names
        delimiter, line, width = syntax.delimiter, pl.col("text"), len(names)
        frame = lines.to_frame("text").with_columns(line=pl.int_range(pl.len()))
        if delimiter != "\t" and width > 1:  # another delimiter outside the quotes may start a part of a joined file
            other = "[{}][^ ]".format("".join(it for it in DELIMITERS if len(it) == 1 and it != delimiter))
            suspects = frame.filter(line.str.contains(other))
            frame = _without(frame, suspects.filter(line.str.replace_all('"[^"]*"', '"').str.contains(other))["line"])
        quote = '(?:^|\t) *"' if delimiter == "\t" and not syntax.quoted else '"'
        frame = frame.with_columns(has_quote=line.str.contains(quote) & syntax.may_quote)
        is_whole = line.str.count_matches(delimiter, literal=True) == width - 1
        rows = frame.filter(~pl.col("has_quote") & (is_whole | (line.str.strip_chars_start(f" \t{delimiter}") == "")))
        rows = rows.select(
            line.str.split_exact(delimiter, width - 1).struct.rename_fields(names).struct.unnest(), "line"
        )
        if quote == '"' and width < 200 and frame["has_quote"].any():
            quoted = frame.filter("has_quote").filter(line.str.contains(syntax.row_pattern(f"{{{width - 1}}}")))
            parsed = csv.reader(quoted["text"].to_list(), delimiter=delimiter)
            cells = pl.Series(list(chain.from_iterable(parsed)), dtype=pl.String)
            columns = {name: cells.gather_every(width, index) for index, name in enumerate(names)}
            rows = pl.concat([rows, pl.DataFrame(columns | {"line": quoted["line"]})]).sort("line")
        return _without(rows, self.table.lines_with_header_word(rows))


def _without(rows: pl.DataFrame, lines: Sequence[int] | pl.Series) -> pl.DataFrame:
    return rows.filter(~pl.col("line").is_in(list(lines))) if len(lines) else rows
