"""The cells of Excel and OpenDocument workbooks, and which of them are hidden.

Calamine, behind fastexcel, reads the cells. It does not tell what is hidden, and it fills the whole rectangle round
them, so one far-off cell would exhaust memory. Each sheet is therefore surveyed first.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from zipfile import ZipFile, is_zipfile

import fastexcel
import polars as pl
from lxml import etree

from corpustools.core.errors import InputError
from corpustools.io.readers.header import Row
from corpustools.io.readers.records import MAX_EMPTY_ROWS

MAX_WORKBOOK_BYTES = 1 << 30
_MAX_AREA = 10_000_000  # cells in a mostly empty rectangle
_MAX_COLUMNS = 1 << 14  # of any sheet
_EMPTY_COLUMNS_KEPT = 100  # so that --columns counts as the user does
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Sheet:
    """Cells as text. Rows count from 1, as in the sheet, and columns from 0."""

    cells: pl.DataFrame = field(default_factory=pl.DataFrame)
    lines: list[int] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)  # not those that a filter hides, which is only a view

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Each row with its number."""
        return zip(self.lines, self.cells.iter_rows(), strict=True)


def read_sheets(content: bytes, where: object, names: Sequence[str] = ()) -> dict[str, Sheet]:
    """Of the named sheets, or else of the visible ones, those that are not empty."""
    try:
        surveyed = dict(_survey(content, where))
        book = fastexcel.read_excel(content)
        if missing := [name for name in names if name not in book.sheet_names]:
            raise InputError(f"{where} has no sheet {missing[0]!r}. It has: {', '.join(book.sheet_names)}.")
        loaded = (
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names or book.sheet_names
        )
        shown = (it for it in loaded if it.height and (names or it.visible == "visible"))
        return {it.name: _filled(surveyed.get(it.name, Sheet()), it) for it in shown}
    except InputError:
        raise
    except Exception as error:  # zipfile, lxml, xlrd and fastexcel each report damage in several ways
        cause = str(error).partition("\n")[0]
        raise InputError(f"{where} is not a workbook that can be read ({cause}). Save it again as xlsx.") from error


def _filled(sheet: Sheet, loaded: fastexcel.ExcelSheet) -> Sheet:
    """The sheet with its cells, less the empty rows and columns that lead to a stray one."""
    used = zip(loaded.selected_columns, loaded.to_polars(), strict=True)
    columns = {
        info.absolute_index: cells
        for info, cells in used
        if info.index < _EMPTY_COLUMNS_KEPT or cells.null_count() < len(cells)
    }
    cells = pl.DataFrame(list(columns.values()))
    is_empty = cells.select(pl.all_horizontal(pl.all().is_null())).to_series()
    kept = ~is_empty | (is_empty.rle().struct.field("len").gather(is_empty.rle_id()) <= MAX_EMPTY_ROWS)
    hidden = {position for position, index in enumerate(columns) if index in sheet.hidden_columns}
    return Sheet(cells.filter(kept).fill_null(""), (kept.arg_true() + 1).to_list(), hidden, sheet.hidden_rows)


def _survey(content: bytes, where: object) -> Iterator[tuple[str, Sheet]]:
    """What each sheet hides. A workbook is held in memory whole, so one that is too large is refused."""
    archive = ZipFile(BytesIO(content)) if content.startswith(b"PK") and is_zipfile(BytesIO(content)) else None
    if max(len(content), sum(it.file_size for it in archive.infolist()) if archive else 0) > MAX_WORKBOOK_BYTES:
        raise InputError(f"{where} is over the limit of {MAX_WORKBOOK_BYTES >> 20} MB unpacked. Save it as CSV.")
    if not archive:
        return _survey_xls(content, where)
    if "xl/workbook.bin" in archive.namelist():
        raise InputError(f"{where} is a binary workbook, whose hidden columns cannot be told. Save it as xlsx.")
    return (_survey_ods if "content.xml" in archive.namelist() else _survey_xlsx)(archive, where)


def _survey_xlsx(archive: ZipFile, where: object) -> Iterator[tuple[str, Sheet]]:
    """Regular expressions find the few tags that matter, many times sooner than a parser visits every cell."""
    parts = {name.lower(): name for name in archive.namelist()}
    parser = etree.XMLParser(resolve_entities=False)
    book, links = (
        etree.fromstring(archive.read(parts[name]), parser)
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {
        link.get("Id"): "xl/" + link.get("Target", "").lower().removeprefix("/").removeprefix("xl/") for link in links
    }
    for entry in book.iter("{*}sheet"):
        link = next((value for key, value in entry.items() if key.endswith("}id")), None)
        xml = archive.read(parts[targets[link]]).decode(errors="replace")
        filled = pl.Series([xml]).str.extract_all(r"""<(?:\w+:)?c\s[^>]*[^/]>\s*<[^/]""").explode()
        places = filled.str.extract_groups(r"""\sr=["']([A-Z]+)(\d+)""").struct.unnest().drop_nulls()
        if places.height:
            letters = max(places["1"].unique(), key=lambda it: (len(it), it))
            width = sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
            _require_compact(places["2"].cast(pl.Float64).sort()[-1], width, places.height, entry.get("name"), where)
        sheet = Sheet()
        hiding = r"""<(?:\w+:)?(?:col|row)\s[^>]*\b(?:hidden=["'](?:1|true)|(?:width|ht)=["']0["'])[^>]*"""
        is_filtered = "filterColumn " in xml
        for tag in pl.Series([xml]).str.extract_all(hiding)[0]:
            numbers = {key: int(value) for key, value in re.findall(r"""(\w+)=["'](\d+)["']""", tag)}
            if "min" in numbers:
                sheet.hidden_columns.update(range(numbers["min"] - 1, min(numbers["max"], _MAX_COLUMNS)))
            elif not is_filtered:
                sheet.hidden_rows.add(numbers.get("r", 0))
        yield entry.get("name", ""), sheet


def _survey_ods(archive: ZipFile, where: object) -> Iterator[tuple[str, Sheet]]:
    """An element may stand for many rows or columns, and the last ones usually pad the sheet to its full size."""
    sheet, column, row, height, width, count = Sheet(), 0, 0, 0, 0, 0
    table, row_tag, column_tag = tags = [_ODS_TABLE + name for name in ("table", "table-row", "table-column")]
    for _, element in etree.iterparse(archive.open("content.xml"), tag=tags, resolve_entities=False, huge_tree=True):
        is_hidden = element.get(_ODS_TABLE + "visibility") == "collapse"
        if element.tag == column_tag:
            first, column = column, column + _repeats(element, "columns")
            sheet.hidden_columns.update(range(first, min(column, _MAX_COLUMNS)) if is_hidden else ())
        elif element.tag == row_tag:
            first, row, end = row, row + _repeats(element, "rows"), 0
            for cell in element:
                end += _repeats(cell, "columns")
                if len(cell) or any(key.endswith("value") for key in cell.attrib):
                    height, width, count = row, max(width, end), count + 1
            if height == row:
                _require_compact(height, width, count, element.getparent().get(_ODS_TABLE + "name"), where)
                sheet.hidden_rows.update(range(first + 1, row + 1) if is_hidden else ())
        elif element.tag == table:
            yield element.get(_ODS_TABLE + "name", ""), sheet
            sheet, column, row, height, width, count = Sheet(), 0, 0, 0, 0, 0
        element.clear()


def _survey_xls(content: bytes, where: object) -> Iterator[tuple[str, Sheet]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=StringIO())
    for it in book.sheets():
        _require_compact(it.nrows, it.ncols, sum(map(it.row_len, range(it.nrows))), it.name, where)
        columns = {index for index, info in it.colinfo_map.items() if info.hidden or not info.width}
        rows = {index + 1 for index, info in it.rowinfo_map.items() if info.hidden}
        yield it.name, Sheet(hidden_columns=columns, hidden_rows=rows)


def _repeats(element: etree.Element, what: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{what}-repeated", 1))


def _require_compact(height: float, width: int, cells: int, name: str | None, where: object) -> None:
    if height * width > max(_MAX_AREA, 2 * cells):
        raise InputError(
            f"{where} has cells as far as row {height:,.0f} and column {width:,} of sheet {name!r}, which is over the "
            f"limit of {_MAX_AREA:,} mostly empty cells. Delete the stray cell (Ctrl+End leads to it), and save again."
        )
