"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator

import fastexcel
import polars as pl

from corpustools.errors import InputError
from corpustools.progress import log
from corpustools.readers import grid
from corpustools.readers.header import SAMPLE_ROWS, find_header
from corpustools.readers.names import SPLIT_NAMES
from corpustools.readers.records import Record
from corpustools.readers.source import Source
from corpustools.settings import Settings


def read(source: Source, settings: Settings) -> Iterator[Record]:
    """Every sheet that holds the corpus, or the one that `--sheet` names. `line` is the row's number in its sheet."""
    sheets = _sheets(source, settings)
    if len(sheets) > 1:
        # Beside sheets with a header, one without is likely to hold notes.
        headed = [name for name, cells in sheets.items() if _header_of(cells, settings) is not None]
        if not headed:
            raise InputError(f"{source} has several sheets: {', '.join(sheets)}. Choose one with --sheet.")
        for name in [name for name in sheets if name not in headed]:
            log.warning("Skipped: sheet %r of %s has no header. To read it, add --sheet.", name, source)
            del sheets[name]
    for name, cells in sheets.items():
        extra = {} if len(sheets) == 1 else {"sheet": name, "input_split": SPLIT_NAMES.get(name.lower())}
        extra = {key: value for key, value in extra.items() if value}
        for record in grid.read(enumerate(cells.iter_rows(), 1), f"{source}, sheet {name!r} (see --sheet)", settings):
            yield record | extra


def _header_of(cells: pl.DataFrame, settings: Settings) -> int | None:
    rows = cells.head(SAMPLE_ROWS).rows()
    return find_header(rows, settings) if cells.width > 1 or not settings.tgt else None


def _sheets(source: Source, settings: Settings) -> dict[str, pl.DataFrame]:
    """The visible sheets that are not empty, with every cell as text."""
    try:
        with source.open() as stream:
            book = fastexcel.read_excel(stream.read())
        if settings.sheet and settings.sheet not in book.sheet_names:
            raise InputError(f"{source} has no sheet {settings.sheet!r}. It has: {', '.join(book.sheet_names)}.")
        names = [settings.sheet] if settings.sheet else book.sheet_names
        loaded = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
        shown = [sheet for sheet in loaded if sheet.height and (settings.sheet or sheet.visible == "visible")]
        return {sheet.name: sheet.to_polars().fill_null("") for sheet in shown}
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{source} is not a workbook that can be read ({cause}). Save it again as xlsx.") from error
