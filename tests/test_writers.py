import csv
import io
import resource
from pathlib import Path

import polars as pl
import pytest

from corpustools.io.readers import read
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.writers import write_table

TEXTS = ["=1+1", "+233 is Ghana", "- Hello", "@ama", " =A1", "＝A1", "'=quoted", "'Tis late", "a = b"]
ROWS = pl.DataFrame({"en": TEXTS, "fr": TEXTS[::-1], "drafted_by": "t5", "=note": "-"})


def written(format):
    write_table([ROWS[:2], ROWS[2:]], stream := io.BytesIO(), format)
    return stream.getvalue()


def test_no_cell_of_a_csv_runs_as_a_formula():
    header, *rows = csv.reader(io.StringIO(written("csv").decode("utf-8-sig")))
    assert header == ["en", "fr", "drafted_by", "'=note"]
    assert [row[0] for row in rows] == [f"'{text}" for text in TEXTS[:-2]] + TEXTS[-2:]


@pytest.mark.parametrize("copies", [1, 3000])
def test_clean_reads_the_original_text_back(tmp_path, copies):
    rows = pl.concat([ROWS] * copies)
    with (tmp_path / "drafts.csv").open("wb") as stream:
        write_table([rows], stream, "csv")
    back = pl.concat(read([tmp_path / "drafts.csv"], ReadOptions("en", "fr")))
    assert back["source_original", "target_original"].rows() == rows["en", "fr"].rows()


def test_a_draft_saved_again_by_a_spreadsheet_is_read_back(tmp_path):
    (tmp_path / "drafts.csv").write_bytes(b'Drafts;;\r\n"Drafted by";"EN";"FR"\r\n"t5";"\'- Hello";"\'- Salut"\r\n')
    (back,) = read([tmp_path / "drafts.csv"], ReadOptions("en", "fr"))
    assert back["source_original", "target_original"].rows() == [("- Hello", "- Salut")]


def test_an_apostrophe_in_a_users_csv_stays(tmp_path):
    (tmp_path / "mine.csv").write_text("en,fr\n'- Hello',Bonjour\n")
    (back,) = read([tmp_path / "mine.csv"], ReadOptions("en", "fr"))
    assert back["source_original"].item() == "'- Hello'"


def test_other_formats_stay_exact():
    assert pl.read_ndjson(written("jsonl")).equals(ROWS)
    assert all(pl.read_csv(written(format), separator="\t").equals(ROWS) for format in ("plain", "tsv"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's always-full device")
@pytest.mark.parametrize("format", ["plain", "tsv", "csv", "jsonl", "parquet", "xlsx"])
def test_a_full_disk_is_an_oserror(format):
    with Path("/dev/full").open("wb", buffering=0) as stream, pytest.raises(OSError, match="No space"):
        write_table([ROWS], stream, format)


@pytest.mark.parametrize("size", [100, 4000])
def test_no_room_for_a_workbooks_parts_is_a_plain_error(cli, ledger_of, good_pairs, tmp_path, size):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    ledger_of(good_pairs[: 200 if size == 100 else 2], tmp_path / "out")
    done = cli("export", tmp_path / "out", "-o", tmp_path / "copy", "--format", "xlsx", preexec_fn=limit_files)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert not any((tmp_path / "copy").iterdir())
