import subprocess

import polars as pl
import pytest

import corpustools


@pytest.fixture
def published(ledger_of, good_pairs, tmp_path):
    """The input's own columns that reach the data files."""

    def run(columns, **options):
        rows = pl.DataFrame(good_pairs[:300], ["en", "fr"], orient="row")
        rows = rows.with_columns(pl.Series(name, ([*values] * 300)[:300]) for name, values in columns.items())
        ledger = ledger_of(rows, tmp_path, shard_rows=100, **options)
        assert [name.removeprefix("private_") for name in ledger.columns[-len(columns) :]] == list(columns)
        return pl.read_parquet(tmp_path / "data/*/*.parquet").columns[2:]

    return run


def test_only_what_describes_the_text_is_published(published, tmp_path):
    about_text = {"Document ID": ["a1"], "domain": ["news"], "source_url": ["https://example.org/1"], "Date": ["2020"]}
    about_people = {
        "Name": ["Ama"],
        "Date of birth": ["1990-02-01"],
        "speaker_name": ["Kofi"],
        "Remark": ["fine"],
        "ID document": ["passport"],
    }
    assert published(about_people | about_text) == list(about_text)
    assert corpustools.read_summary(tmp_path)["private_columns"] == list(about_people)


@pytest.mark.parametrize(
    "value",
    [
        "from ama@example.org",
        "+233 24 000 0000",
        r"C:\Users\ama\a.docx",
        "/home/ama/a",
        "rec_0240000000.wav",
        '[{"author": "Ama"}]',
        "https://example.org/?to=ama%40example.org",
    ],
)
def test_one_personal_value_keeps_a_column_back(published, value):
    assert published({"document": ["report"] * 290 + [value]}) == []


@pytest.mark.parametrize(("file_id", "expected"), [("ep-09-01-12", ["file_id", "speaker_name"]), ("tape-1", [])])
def test_speakers_are_public_only_in_europarl(published, file_id, expected):
    assert published({"file_id": [file_id], "speaker_name": ["Ama"]}) == expected


def test_more_columns_can_be_asked_for(published):
    columns = {"Remark": ["fine"], "score": ["9"], "Name": ["Ama"], "Email": ["ama@example.org"]}
    assert published(columns, keep_columns="remark, Score") == ["Remark", "score"]
    with pytest.raises(corpustools.InputError, match="--keep-columns Note: there is no such column"):
        published(columns, keep_columns=["Note"])


def test_git_leaves_out_the_audit_and_the_reviews(ledger_of, good_pairs, tmp_path):
    (tmp_path / ".gitignore").write_text("mine.txt")
    for _ in range(2):
        ledger_of(good_pairs[:5], tmp_path)
    assert (tmp_path / ".gitignore").read_text() == "/audit/\n/reviews/\nmine.txt"
    (tmp_path / "reviews").mkdir()
    (tmp_path / "reviews/notes.txt").touch()
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    added = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=tmp_path, text=True)
    published = {".gitignore", "README.md", "data", "normalization", "versions.json"}
    assert {name.split("/")[0] for name in added.split()} == published


def test_contacts_in_the_names_of_files_are_not_published(ledger_of, good_pairs, write_pairs, tmp_path):
    names = ("ama@example.org.tsv", "Kofi 0240000000.tsv")
    ledger_of([write_pairs(tmp_path / name, good_pairs[at::400]) for at, name in enumerate(names)], tmp_path / "out")
    assert pl.read_parquet(tmp_path / "out/data/*/*.parquet").columns == ["id", "translation"]
    card = (tmp_path / "out/README.md").read_text("utf-8")
    assert "ama@" not in card and "0240000000" not in card


def test_an_export_does_not_replace_the_raw_corpus(ledger_of, good_pairs, write_pairs, tmp_path):
    raw = write_pairs(tmp_path / "train.tsv", good_pairs[:5])
    before = raw.read_bytes()
    ledger_of(raw, tmp_path / "out")
    with pytest.raises(corpustools.InputError, match="may be an input"):
        corpustools.export(tmp_path / "out", tmp_path, overwrite=True)
    assert raw.read_bytes() == before
