"""What a workbook hides, and cells far from its table."""

import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from corpustools.core.errors import InputError
from corpustools.review.batches import import_batch

PAIRS = [("It is cold.", "Il fait froid."), ("It is late.", "Il est tard.")]
ROWS = [("domain", "French", "English", "French"), *(("news", "Un vieux brouillon.", *pair) for pair in PAIRS)]


def xlsx(rows, change):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
        change(sheet)
    return {"a.xlsx": content.getvalue()}


def ods(columns="", last_row=""):
    def cells(row):
        return "".join(
            f'<table:table-cell office:value-type="string"><text:p>{it}</text:p></table:table-cell>' for it in row
        )

    spaces = (f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table", "text"))
    rows = "".join(f"<table:table-row>{cells(row)}</table:table-row>" for row in ROWS)
    padding = '<table:table-cell table:number-columns-repeated="1000"/>'
    rows += f'<table:table-row table:number-rows-repeated="1000000">{padding}</table:table-row>'
    rows += f"<table:table-row>{padding}{cells(last_row)}</table:table-row>"
    body = f'<office:spreadsheet><table:table table:name="s">{columns}{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document {' '.join(spaces)}><office:body>{body}</office:body></office:document>"
        )
    return {"a.ods": content.getvalue()}


@pytest.mark.parametrize(
    "files",
    [
        xlsx(ROWS, lambda sheet: sheet.set_column(1, 2, None, None, {"hidden": True})),
        xlsx(ROWS, lambda sheet: sheet.set_column(1, 2, 0)),
        ods('<table:table-column table:number-columns-repeated="2" table:visibility="collapse"/>'),
        {"a.xls": Path(__file__).with_name("hidden-columns.xls").read_bytes()},
    ],
)
def test_hidden_columns_are_private_and_not_the_text(read, pairs, files):
    assert pairs(files) == PAIRS
    assert read(files).columns[-2:] == ["private_domain", "private_French"]


def test_text_in_a_hidden_column_must_be_asked_for(pairs):
    rows = [("English", "French", "Remarks"), *((*pair, "I am not sure of this one.") for pair in PAIRS)]
    files = xlsx(rows, lambda sheet: sheet.set_column(2, 2, None, None, {"hidden": True}))
    with pytest.raises(InputError, match=r"'French' is hidden.*--columns"):
        pairs(files)
    assert pairs(files, columns="English,French") == PAIRS


def test_hidden_rows_are_rejected_unless_a_filter_hides_them(read):
    def hide(sheet):
        sheet.set_row(1, None, None, {"hidden": True})

    def filter_out(sheet):
        sheet.autofilter("B1:C3")
        sheet.filter_column("B", "x == *late*")
        hide(sheet)

    rows = [("en", "fr"), *PAIRS]
    assert read(xlsx(rows, hide))["reason"].to_list() == ["hidden_row", None]
    assert read(xlsx(rows, hide), skip=("hidden_row",))["reason"].to_list() == [None, None]
    assert read(xlsx(rows, filter_out))["reason"].to_list() == [None, None]


@pytest.mark.parametrize("cell", ["XFD2", "F200000"])
def test_a_stray_cell_costs_one_row_at_most(read, pairs, cell):
    files = xlsx([("en", "fr"), *PAIRS], lambda sheet: sheet.write(cell, "x"))
    assert pairs(files) == PAIRS
    assert read(files).height <= 3


@pytest.mark.parametrize("files", [xlsx(ROWS, lambda sheet: sheet.write("XFD1048576", "x")), ods(last_row="x")])
def test_a_cell_far_off_both_ways_is_refused(read, files):
    with pytest.raises(InputError, match="limit of 10,000,000"):
        read(files)
    with pytest.raises(InputError, match="limit of 10,000,000"):
        import_batch("out", *files)


def test_escapes_and_errors_are_not_garbled(read):
    def fill(sheet):
        sheet.write_row(1, 1, ["Two\r\nlines.", "Keep _x000D_ as typed."])
        sheet.write(2, 1, "Lost.")
        sheet.write_formula(2, 2, "=NA()", None, "#N/A")

    rows = read(xlsx([("en", "fr")], fill)).select("source_original", "target_original").rows()
    assert rows == [("Two\r\nlines.", "Keep _x000D_ as typed."), ("Lost.", "")]
