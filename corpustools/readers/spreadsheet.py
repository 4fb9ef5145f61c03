"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import chain
from statistics import median
from zipfile import ZipFile, is_zipfile

import fastexcel
import polars as pl

from corpustools.errors import InputError
from corpustools.progress import log
from corpustools.readers import grid
from corpustools.readers.formats import UnreadableError
from corpustools.readers.header import SAMPLE_ROWS, Row, find_header
from corpustools.readers.names import SPLIT_NAMES
from corpustools.readers.records import Record
from corpustools.readers.source import Source
from corpustools.settings import Settings

MAX_WORKBOOK_BYTES = 1 << 30


def read(source: Source, settings: Settings) -> Iterator[Record]:
    """Every sheet that holds the corpus, or the one that `--sheet` names. `line` is the row's number in its sheet."""
    sheets = _sheets(source, settings)
    if len(sheets) == 1:
        ((name, cells),) = sheets.items()
        yield from grid.read(enumerate(cells.iter_rows(), 1), f"{source}, sheet {name!r}", settings)
        return
    header: Row = ()
    skipped = []
    for name, cells in sheets.items():
        sample = cells.head(SAMPLE_ROWS).rows()
        rows: Iterator[tuple[int, Row]] = enumerate(cells.iter_rows(), 1)
        where = f"{source}, sheet {name!r} (see --sheet)"
        if (at := find_header(sample, settings) if cells.width > 1 or not settings.tgt else None) is not None:
            header, above = sample[at], sample[at + 1 :]
        elif header and _lengths_agree(sample, above):
            rows = chain([(0, header)], rows)  # the table goes on from the sheet before
        else:
            skipped.append(f"{where} has no header.")
            continue
        extra = {"sheet": name} | ({"input_split": name} if name.lower() in SPLIT_NAMES else {})
        try:
            yield from (record | extra for record in grid.read(rows, where, settings))
        except UnreadableError as error:
            skipped.append(str(error))
    if sheets and len(skipped) == len(sheets):
        raise InputError(f"{source} has several sheets: {', '.join(sheets)}. Choose one with --sheet.")
    for cause in skipped:
        log.warning("Skipped: %s", cause)


def _lengths_agree(rows: Sequence[Row], others: Sequence[Row]) -> bool:
    """Whether two tables have as many columns, with cells of like lengths in each. A sheet of notes has not."""
    lengths = [[median(map(len, column)) + 5 for column in zip(*table, strict=True)] for table in (rows, others)]
    return len(lengths[0]) == len(lengths[1]) and all(max(pair) <= 2 * min(pair) for pair in zip(*lengths, strict=True))


def _content(source: Source) -> bytes:
    """A workbook is held in memory whole, so its unpacked size is bounded."""
    with source.open() as stream:
        content = stream.read(MAX_WORKBOOK_BYTES + 1)
        members = ZipFile(BytesIO(content)).infolist() if is_zipfile(BytesIO(content)) else []
    if max(len(content), sum(member.file_size for member in members)) > MAX_WORKBOOK_BYTES:
        raise InputError(f"{source} is over the limit of {MAX_WORKBOOK_BYTES >> 20} MB unpacked. Save it as CSV.")
    return content


def _sheets(source: Source, settings: Settings) -> dict[str, pl.DataFrame]:
    """The visible sheets that are not empty, with every cell as text."""
    try:
        book = fastexcel.read_excel(_content(source))
        if settings.sheet and settings.sheet not in book.sheet_names:
            raise InputError(f"{source} has no sheet {settings.sheet!r}. It has: {', '.join(book.sheet_names)}.")
        names = [settings.sheet] if settings.sheet else book.sheet_names
        loaded = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
        shown = [sheet for sheet in loaded if sheet.height and (settings.sheet or sheet.visible == "visible")]
        return {sheet.name: sheet.to_polars().fill_null("") for sheet in shown}
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{source} is not a workbook that can be read ({cause}). Save it again as xlsx.") from error
