"""What is exported reads back the same."""

import json
import shutil
import zipfile

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corpustools.errors import InputError
from corpustools.outputs.export import export

FORMATS = ["moses", "tsv", "jsonl", "tmx", "xlsx"]
PIECES = [
    '"',
    '""',
    "=1+1",
    "a b",
    ",",
    ";",
    "&amp;",
    "<b>",
    "]]>",
    "\\",
    "ɛ",
    "ሰ",
    "007",
    "null",
    "_x000D_",
    "en",
    "fr",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


@pytest.fixture
def out_with(tmp_path):
    """An OUT that holds exactly these rows, which cleaning might not have kept."""

    def write(rows, target="fr"):
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        for folder in ("audit", "data/default"):
            (tmp_path / "out" / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / "out/audit/summary.json").write_text(json.dumps({"languages": {"source": "en", "target": target}}))
        texts = [{"translation": {"en": one, "fr": other}} if target else {"text": one} for one, other in rows]
        frame = pl.DataFrame(texts).with_columns(id=1, adequacy=0.5, topic=pl.lit("law"))
        frame.write_parquet(tmp_path / "out/data/default/train-00000.parquet")
        return tmp_path / "out"

    return write


@pytest.mark.parametrize("target", ["fr", None])
@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=20)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5))
@example([('"Open', "Ouvert"), ('shut"', '"fermé"'), ("en", "fr")])
def test_round_trip(out_with, read, tmp_path, format, target, rows):
    export(out_with(rows, target), tmp_path / "copy", format)
    back = read(["copy"], tgt=target)
    assert back.select("source_original", "target_original").rows() == [(one, target and other) for one, other in rows]
    assert format == "moses" or set(back["topic"]) == {"law"}


def test_a_cell_is_never_a_formula(out_with, tmp_path):
    (path,) = export(out_with([("=1+1", "{=A1}")]), tmp_path / "copy", "xlsx")
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet and b"<f" not in sheet


def test_nothing_is_overwritten_unasked(out_with, tmp_path):
    out = out_with([("One", "Un")])
    (tmp_path / "train.fr").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        export(out, tmp_path, "moses")
    assert (tmp_path / "train.fr").read_text() == "mine" and not (tmp_path / "train.en").exists()
    export(out, tmp_path, "moses", overwrite=True)
    assert (tmp_path / "train.fr").read_text() == "Un\n"


def test_the_command_exports_a_real_run(cli, ledger_of, good_pairs, read, tmp_path):
    kept = ledger_of(good_pairs[:300], tmp_path / "out", test_size="5").filter(pl.col("reason").is_null())
    assert cli("export", "out", "-o", "copy", "--format", "tmx").returncode == 0
    back = read(["copy"]).select("source_original", "target_original", "given_split")
    assert sorted(back.rows()) == sorted(kept.select("source", "target", "split").rows())
    refused = cli("export", "out", "-o", "other", "--split", "dev")
    assert refused.returncode == 2 and "no split 'dev'" in refused.stderr
