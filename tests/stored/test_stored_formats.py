"""What a release stored must open in every later one. The fixtures, made from samples/, are never regenerated.

The review store's fixture is in tests/review.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest

import corpustools
from corpustools.report import findings
from corpustools.text.normalize.homophones import load_tables


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(Path(__file__).parent / "v1", tmp_path / "v1")


def test_the_ledger_and_summary_open_whole(out):
    ledger, summary = corpustools.scan_ledger(out).collect(), corpustools.read_summary(out)
    assert ledger.height == summary["read"] == 25
    assert ledger["reason"].null_count() == summary["kept"]
    assert not any(findings.lasting_faults(summary))
    assert ledger.select("line", "target", "repairs").row(1) == (3, "ፍ/ቤቱ ውሳኔውን ነገ ይሰጣል።", ["punctuation"])
    assert len(corpustools.explain(out, line=3)) == 1


def test_the_homophone_table_normalizes_as_it_did(out, tmp_path):
    stored = {
        name: pl.read_parquet(out / "data" / name)["translation"].struct["am"] for name in ("default", "normalized")
    }
    (tmp_path / "text.am").write_text("\n".join(stored["default"]), "utf-8")
    assert list(corpustools.normalize_file(tmp_path / "text.am", "am", out)) == stored["normalized"].to_list()


def test_a_new_run_keeps_the_splits_and_the_licence(out, ledger_of):
    before = corpustools.scan_ledger(out).drop_nulls("split").select("source", "split").collect()
    after = ledger_of(shutil.copytree(out, out.with_name("copy")), out, tgt="am", keep_splits=out, resplit=True)
    assert sorted(after.select("source", "split").rows()) == sorted(before.rows())
    assert "license: cc0-1.0" in (out / "README.md").read_text("utf-8")


def test_a_new_run_keeps_the_homophone_table_and_says_how_to_replace_it(out):
    stored, corpus = load_tables(out), shutil.copytree(out, out.with_name("copy"))
    options = {"src": "en", "tgt": "am", "adequacy": "off"}
    assert any("--homophones standard" in note for note in corpustools.clean(corpus, out, **options)["notes"])
    assert load_tables(out) == stored
    corpustools.clean(corpus, out, homophones="standard", **options)
    assert not any("--homophones" in note for note in corpustools.clean(corpus, out, **options)["notes"])


def test_a_newer_ledger_is_refused(out):
    part = out / "audit/ledger/part-00000.parquet"
    pl.read_parquet(part.read_bytes()).write_parquet(part, metadata={"corpustools_format_version": "99"})
    with pytest.raises(corpustools.InputError, match="later corpustools"):
        corpustools.scan_ledger(out)


def test_a_new_run_keeps_the_ids_and_is_version_two(out, tmp_path):
    old = shutil.copytree(out, tmp_path / "old")
    before = corpustools.scan_ledger(old).select("id", en="source_original", am="target_original").collect()
    new = pl.DataFrame({"en": ["The rain has stopped."], "am": ["ዝናቡ ቆሟል።"]})
    rows = pl.concat([new, before.drop("id").reverse()])
    summary = corpustools.clean(rows, out, src="en", tgt="am", adequacy="off")
    after = corpustools.scan_ledger(out).select("id", en="source_original", am="target_original").collect()
    assert set(after.rows()) == {*before.rows(), (26, *new.row(0))}
    assert [it["version"] for it in summary["versions"]] == [1, 2]
    found = corpustools.diff(old, out)
    assert (found.summary["old_version"], found.summary["moved"]) == (1, 0)
    assert found.summary["why"] == summary["changes"]
    assert 26 in [row["id"] for row in found.rows() if row["change"] == "added"]
