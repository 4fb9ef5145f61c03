"""What is exported reads back the same."""

import json
import shutil
import zipfile

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corpustools.core.errors import InputError
from corpustools.dataset.export import export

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

    def write(rows, target="fr", splits=("train",), name="out"):
        out = tmp_path / name
        shutil.rmtree(out, ignore_errors=True)
        for folder in ("audit", "data/default"):
            (out / folder).mkdir(parents=True)
        tags = {"source": "en", "target": target} if target else {"source": "en"}
        codes = {side: tag.partition("-")[0] for side, tag in tags.items()}
        summary = {"format_version": 1, "inputs": [], "signature": repr((rows, splits))}
        summary |= {"languages": codes, "tags": tags}
        (out / "audit/summary.json").write_text(json.dumps(summary))
        texts = [{"translation": {"en": a, codes["target"]: b}} if target else {"text": a} for a, b in rows]
        frame = pl.DataFrame(texts).with_columns(id=1, adequacy=0.5, topic=pl.lit("law"))
        for split in splits:
            frame.write_parquet(out / f"data/default/{split}-00000.parquet")
        return out

    return write


@pytest.mark.parametrize("target", ["fr", None])
@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=20)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5))
@example([('"Open', "Ouvert"), ('shut"', '"fermé"'), ("en", "fr")])
def test_round_trip(out_with, read, tmp_path, format, target, rows):
    export(out_with(rows, target), tmp_path / "copy", format, overwrite=True)
    back = read(["copy"], tgt=target)
    assert back.select("source_original", "target_original").rows() == [(one, target and other) for one, other in rows]
    assert format == "moses" or set(back["topic"]) == {"law"}


@pytest.mark.parametrize("tag", ["zh-Hant", "pt-BR", "tw-akuapem"])
@pytest.mark.parametrize("format", FORMATS)
def test_the_full_tag_is_kept_and_read_back(out_with, read, tmp_path, format, tag):
    path = export(out_with([("One", "Um")], tag), tmp_path / "copy", format)[-1]
    content = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml") if format == "xlsx" else path.read_bytes()
    assert tag in path.name + content.decode()
    assert read(["copy"], tgt=tag).select("source_original", "target_original").rows() == [("One", "Um")]


def names(folder):
    return {path.name for path in folder.glob("[!.]*")}


@pytest.mark.parametrize(
    ("name", "target", "format", "splits", "left"),
    [
        ("out", "fr", "moses", (), {"train.en", "train.fr"}),
        ("out", "fr", "tmx", (), {"train.tmx"}),
        ("out", "fr", "moses", ("train",), {"train.en", "train.fr"}),
        ("other", "de", "moses", (), {"train.en", "train.de"}),
        ("other", "fr", "moses", ("train",), {"train.en", "train.fr", "test.en", "test.fr"}),
    ],
)
def test_an_earlier_exports_stale_files_go(out_with, tmp_path, name, target, format, splits, left):
    copy = tmp_path / "copy"
    export(out_with([("One", "Un")], splits=("train", "test")), copy, "moses")
    (copy / "test.py").write_text("mine")
    out = out_with([("Two", "Deux")], target, name=name)
    with pytest.raises(InputError, match="--overwrite"):
        export(out, copy, format, splits=splits)
    export(out, copy, format, splits=splits, overwrite=True)
    assert names(copy) == {*left, "test.py"}


def test_exports_of_one_version_lie_side_by_side(out_with, tmp_path):
    out = out_with([("One", "Un")], splits=("train", "test"))
    for format, splits in [("tsv", ("train",)), ("tsv", ("test",)), ("tmx", ())]:
        export(out, tmp_path / "copy", format, splits=splits, overwrite=True)
    assert names(tmp_path / "copy") == {"train.tsv", "test.tsv", "train.tmx", "test.tmx"}


def test_an_edited_split_is_neither_removed_nor_left_to_mislead(out_with, tmp_path):
    train, test = export(out_with([("One", "Un")], splits=("train", "test")), tmp_path / "copy")
    test.write_text("corrected")
    out = out_with([("Two", "Deux")])
    with pytest.raises(InputError, match=r"test\.tsv would pass for"):
        export(out, tmp_path / "copy", overwrite=True)
    assert "One" in train.read_text()
    export(out, tmp_path / "copy", splits=("train",), overwrite=True)
    assert "Two" in train.read_text() and test.read_text() == "corrected"


def test_a_link_into_the_dataset_is_not_written_through(out_with, tmp_path):
    out = out_with([("One", "Un")])
    (tmp_path / "train.tsv").symlink_to(out / "data/default/train-00000.parquet")
    with pytest.raises(InputError, match="is an input"):
        export(out, tmp_path, overwrite=True)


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
