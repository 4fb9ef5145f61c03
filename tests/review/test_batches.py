import zipfile

import polars as pl
import pytest
import xlsxwriter

from corpustools.core.errors import InputError
from corpustools.review.batches import export_batch, import_batch
from corpustools.review.dispatcher import Dispatcher
from corpustools.review.statistics import read_statistics


def fill_in(file, *answers):
    """Type into a batch's first rows and save it again, as a spreadsheet program would. Gives their sources."""
    sheets = pl.read_excel(file, sheet_id=0, has_header=False, drop_empty_cols=False, infer_schema_length=0)
    sheets = {name: [list(row) for row in sheet.rows()] for name, sheet in sheets.items()}
    header, *rows = sheets["Pairs"]
    for row, answer in zip(rows, answers, strict=False):
        for name, value in answer.items():
            row[header.index(name)] = value
    with xlsxwriter.Workbook(file) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)
    return [row[1] for row in rows]


@pytest.fixture
def batch(out, tmp_path, twi_pairs, ledger_of):
    ledger_of(twi_pairs, out, tgt="tw")
    assert export_batch(out, tmp_path / "ama.xlsx", "Ama", size=5, overlap=0) == 5
    return tmp_path / "ama.xlsx"


def test_a_batch_goes_out_and_comes_back(batch, out, twi_pairs, ledger_of, cli):
    sources = fill_in(
        batch,
        {"Score": 10, "Dialect": "Asante Twi"},
        {"Score": "5/10", "Correction": "Ԑyε papa. "},
        {"Target": "Ɛyɛ fɛ."},
        {"Score": 2.0, "Reject": "X"},
    )
    assert Dispatcher(out).next("Kofi", "priority")["source"] not in sources
    assert Dispatcher(out).next("Esi", "priority") is None
    assert "2 corrected" in cli("review", out, "--import", batch).stderr
    assert import_batch(out, batch) == {"accepted": 1, "corrected": 2, "rejected": 1, "untouched": 1}
    assert read_statistics(out)["reviewers"] == {"Ama": 4}
    assert Dispatcher(out).next("Esi", "priority")["source"] == sources[4]

    rows = ledger_of(twi_pairs, out, tgt="tw").rows_by_key("source", named=True, unique=True)
    assert rows[sources[0]]["dialect"] == "tw-asante"
    assert [rows[source]["target"] for source in sources[1:3]] == ["Ɛyɛ papa.", "Ɛyɛ fɛ."]
    assert rows[sources[3]]["reason"] == "reviewer_rejected"


def test_a_bad_row_costs_only_itself(batch, out):
    moved = {"Source": "Another row's source.", "Target": "Another row's target."}
    fill_in(batch, {"Score": 5}, {"Score": 9}, {"Score": 8.5}, {"Id": 12, "Score": 9}, moved)
    with pytest.raises(
        InputError, match=r"(?s)saved: 1.*row 2: .*correction.*row 4: .*8\.5.*row 5: .*Id.*row 6: .*sorted"
    ):
        import_batch(out, batch)
    assert read_statistics(out)["verdicts"]["accepted"] == 1


def test_files_that_are_not_batches_or_hold_work(batch, out):
    with pytest.raises(InputError, match="exists"):
        export_batch(out, batch, "Ama")
    with pytest.raises(InputError, match="cannot read the batch"):
        import_batch(out, out / "README.md")


def test_text_is_never_a_formula(out, tmp_path, ledger_of):
    ledger_of([("=SUM(A1) adds the cells.", "{=SOMME(A1) fait la somme des cellules}")], out)
    export_batch(out, tmp_path / "batch.xlsx", "=Ama")
    with zipfile.ZipFile(tmp_path / "batch.xlsx") as book:
        assert not any(b"<f>" in book.read(name) or b"<f " in book.read(name) for name in book.namelist())
    assert import_batch(out, tmp_path / "batch.xlsx") == {"untouched": 1}
