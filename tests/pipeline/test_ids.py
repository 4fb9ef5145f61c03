"""Ids that outlast a version, the count of versions, and `diff`."""

import json
import shutil

import polars as pl
import pytest

import corpustools
from corpustools.core.errors import InputError
from corpustools.review.answers import Answer
from corpustools.review.dispatcher import Dispatcher

OPTIONS = {"src": "en", "tgt": "fr", "adequacy": "off"}


def published(out):
    """Each published text's id."""
    rows = pl.read_parquet(out / "data/default/*.parquet").unnest("translation")
    return {(row["en"], row["fr"]): row["id"] for row in rows.iter_rows(named=True)}


def why(old, new):
    return corpustools.diff(old, new).summary["why"]


def without_audit(out, clone):
    return shutil.copytree(out, clone, ignore=shutil.ignore_patterns("audit", ".corpustools"))


@pytest.fixture(scope="module")
def first(tmp_path_factory, varied_pairs, write_pairs):
    """Version 1: sixty pairs, a copy of one of them, and a blank target."""
    folder = tmp_path_factory.mktemp("first")
    rows = [*varied_pairs[:60], varied_pairs[0], (varied_pairs[60][0], "")]
    corpustools.clean(write_pairs(folder / "news.tsv", rows), folder / "out", **OPTIONS)
    return folder / "out"


@pytest.fixture
def out(first, tmp_path):
    return shutil.copytree(first, tmp_path / "out")


@pytest.fixture
def clean(out, tmp_path, write_pairs):
    def run(into=out, options=None, **files):
        paths = [write_pairs(tmp_path / f"{name}.tsv", rows) for name, rows in files.items()]
        return corpustools.clean(paths, into, **OPTIONS | (options or {}))

    return run


def test_a_first_version_numbers_its_records_from_one(first):
    assert corpustools.scan_ledger(first).collect()["id"].to_list() == list(range(1, 63))
    assert "This is version 1." in (first / "README.md").read_text("utf-8")


def test_rows_keep_their_ids_when_a_source_comes_first_and_rows_are_reordered(first, out, clean, varied_pairs):
    loud = [(source.upper(), target) for source, target in varied_pairs[:5]]
    blog = [*loud, *varied_pairs[5:10], *varied_pairs[100:110]]
    summary = clean(blog=blog, news=varied_pairs[:60][::-1], options={"shard_rows": 25})
    assert published(first).items() <= published(out).items()
    assert summary["changes"] == why(first, out) == {"added": {"new_input": 10}}
    ledger = corpustools.scan_ledger(out).collect()
    assert ledger["id"].is_unique().all()
    assert ledger.filter(origin="blog.tsv")["duplicate_of"].drop_nulls().to_list() == list(range(1, 11))
    assert corpustools.explain(out, origin="blog.tsv", line=2)[0]["kept_copy"]["source"] == varied_pairs[1][0]
    assert "| 2 | 70 | 10 rows added (new_input 10) |" in (out / "README.md").read_text("utf-8")


def test_an_id_is_never_reused_and_returns_with_its_row(first, out, clean, varied_pairs):
    assert clean(news=varied_pairs[:40])["changes"] == {"removed": {"row_removed": 20}}
    clean(news=[*varied_pairs[100:110], *varied_pairs[:40]])
    assert [published(out)[pair] for pair in varied_pairs[100:110]] == list(range(63, 73))
    summary = clean(
        news=[pair[::-1] for pair in varied_pairs[:60]], options={"src": "fr", "tgt": "en", "resplit": True}
    )
    assert published(out) == published(first)
    assert [it["version"] for it in summary["versions"]] == [1, 2, 3, 4]


def test_a_row_keeps_its_id_when_only_its_copy_in_another_source_is_left(first, out, clean, varied_pairs):
    clean(news=varied_pairs[:60], blog=varied_pairs[:30])
    assert clean(blog=varied_pairs[:30])["changes"] == {"removed": {"input_removed": 30}}
    assert published(out).items() < published(first).items()


def test_an_edited_row_is_changed_and_one_from_another_source_is_new(first, out, clean, varied_pairs):
    edited, rival = ((source, f"Oui, {target}") for source, target in varied_pairs[:2])
    summary = clean(renamed=[edited, *varied_pairs[2:61]], blog=[rival])
    assert [published(out)[pair] for pair in (edited, varied_pairs[60], rival)] == [1, 62, 63]
    assert summary["changes"] == {
        "added": {"new_input": 1, "no_longer_rejected": 1},
        "removed": {"row_removed": 1},
        "changed": {"input_edited": 1},
    }
    *_, row = corpustools.diff(first, out).rows()
    assert (row["id"], row["old"]["text"]["fr"], row["new"]["text"]["fr"]) == (1, varied_pairs[0][1], edited[1])


def test_an_unchanged_rerun_is_no_new_version_but_other_normalized_text_is(first, out, clean, varied_pairs):
    news = [*varied_pairs[:60], varied_pairs[0], (varied_pairs[60][0], "")]
    summary = clean(news=news)
    assert (summary["version"], summary["changes"]) == (1, {})
    assert (out / "versions.json").read_bytes() == (first / "versions.json").read_bytes()
    assert corpustools.scan_ledger(out).collect().equals(corpustools.scan_ledger(first).collect())
    summary = clean(news=news, options={"tokenize": True})
    assert (summary["version"], summary["changes"]) == (2, {"changed": {"normalization": 60}})


def test_a_clone_goes_on_with_the_ids_and_the_count_of_versions(first, out, clean, varied_pairs, tmp_path):
    clean(news=varied_pairs[:50])
    clone = without_audit(out, tmp_path / "clone")
    assert why(first, clone) == {"removed": {"unknown": 10}}
    assert clean(clone, news=[varied_pairs[100], *varied_pairs[:50]])["version"] == 3
    assert published(clone) == published(out) | {varied_pairs[100]: 63}

    shutil.copytree(without_audit(clone, tmp_path / "pulled"), out, dirs_exist_ok=True)  # leaves an older ledger
    assert clean(news=[*varied_pairs[:50], varied_pairs[100]])["changes"] == {}
    assert published(out) == published(clone)


def test_a_clone_keeps_its_ids_when_one_side_of_every_row_changes(first, clean, varied_pairs, tmp_path):
    clone = without_audit(first, tmp_path / "clone")
    edited = [(f"{source} Really.", target) for source, target in varied_pairs[:60]]
    assert clean(clone, news=edited)["changes"] == {"changed": {"unknown": 60}}
    assert published(clone) == {row: number for number, row in enumerate(edited, 1)}


def test_a_clone_says_that_it_lacks_the_reviews(out, clean, varied_pairs, tmp_path, caplog):
    dispatcher = Dispatcher(out)
    (shown,) = dispatcher.lend("Ama", "sample", 1)
    dispatcher.record("Ama", Answer(int(shown["key"]), score=10))
    clean(news=varied_pairs[:60])
    assert "no verdicts" not in caplog.text
    clone = without_audit(out, tmp_path / "clone")
    shutil.rmtree(clone / "reviews")
    clean(clone, news=varied_pairs[:60])
    assert "Reviewers judged 1 row of" in caplog.text


def test_an_input_that_shares_a_few_rows_with_a_removed_one_is_new(first, clean, varied_pairs):
    changes = clean(blog=[*varied_pairs[:5], *varied_pairs[100:120]])["changes"]
    assert changes == {"added": {"new_input": 20}, "removed": {"input_removed": 55}}


def test_ids_survive_damaged_or_deleted_data(first, out, clean, varied_pairs):
    (out / "data/normalized/train-00000.parquet").write_bytes(b"PAR1")
    clean(news=varied_pairs[:60])
    shutil.rmtree(out / "data")
    clean(news=varied_pairs[:60][::-1])
    assert published(out) == published(first)


def test_keep_splits_brings_the_ids_along(first, clean, varied_pairs, tmp_path):
    new = tmp_path / "new"
    clean(new, {"keep_splits": first}, news=[varied_pairs[100], *varied_pairs[:60]])
    clean(new, {"keep_splits": first}, news=[varied_pairs[101], varied_pairs[100], *varied_pairs[:60]])
    assert published(new) == published(first) | {varied_pairs[100]: 63, varied_pairs[101]: 64}


def test_diff_matches_separate_runs_by_text_and_tells_why(first, clean, varied_pairs, tmp_path):
    train = corpustools.scan_ledger(first).filter(split="train").select("source", "target").collect().rows()
    other = tmp_path / "other"
    (tmp_path / "benchmark.txt").write_text(train[0][0], "utf-8")
    clean(other, {"exclude": tmp_path / "benchmark.txt"}, train=train[::-1][1:], test=train[-1:])
    assert why(first, other) == {"removed": {"row_removed": 12, "excluded": 1}, "moved": {"given_split": 1}}
    *_, moved = corpustools.diff(first, other).rows()
    assert (moved["old"]["split"], moved["new"]["split"], moved["new"]["origin"]) == ("train", "test", "test.tsv")
    assert len(list(corpustools.diff(first, other).rows(max_rows=2))) == 4


def test_a_second_pair_makes_a_new_version_and_leaves_the_first_pairs_ids(samples, tmp_path):
    options = {"src": "en", "adequacy": "off"}
    corpustools.clean(samples / "phrases.csv", tmp_path / "out", tgt="tw", **options)
    old = shutil.copytree(tmp_path / "out", tmp_path / "old")
    for _ in range(2):
        summary = corpustools.clean(samples / "phrases.csv", tmp_path / "out", tgt="tw,am", **options)
        assert summary["version"] == 2
    assert not (tmp_path / "out/versions.json").exists()
    added = summary["pairs"]["en-am"]["kept"]
    found = corpustools.diff(old, tmp_path / "out")
    assert {name: it["why"] for name, it in found.summary["pairs"].items()} == {
        "en-am": {"added": {"new_pair": added}},
        "en-tw": {},
    }
    assert [row["old"] for row in found.rows()] == [None] * added
    assert why(tmp_path / "out", old) == {"removed": {"pair_removed": added}}
    assert corpustools.diff(old, tmp_path / "out", pair="en-tw").summary["added"] == 0
    assert "- `en-tw`: no change." in (tmp_path / "out/README.md").read_text("utf-8")


def test_the_command_prints_text_or_one_json_object(first, out, clean, varied_pairs, cli):
    clean(news=varied_pairs[5:60])
    text = cli("diff", first, out).stdout
    assert text.startswith("From version 1 to version 2: 0 added, 5 removed, 0 changed, 0 moved.")
    assert f"en: {varied_pairs[0][0]}" in text
    assert "and 2 more" in text
    found = json.loads(cli("diff", first, out, "--json").stdout)
    assert (found["removed"], [row["id"] for row in found["rows"]]) == (5, [1, 2, 3, 4, 5])


def test_diff_refuses_what_is_not_two_versions_of_a_dataset(first, out, samples, tmp_path):
    with pytest.raises(InputError, match="holds no dataset"):
        corpustools.diff(first, samples)
    with pytest.raises(InputError, match="two versions of one dataset"):
        corpustools.diff(first, samples.parent / "tests/stored/v1")
    (out / "versions.json").write_text("<<<<<<< HEAD")
    with pytest.raises(InputError, match=r"versions\.json is damaged"):
        corpustools.diff(first, out)
