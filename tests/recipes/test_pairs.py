"""Several language pairs in one dataset."""

import json
import shutil
from pathlib import Path

import datasets
import polars as pl
import pytest

import corpustools
from corpustools import InputError, clean
from corpustools.cli.results import print_outcome
from corpustools.engine.folder import claim
from corpustools.review.answers import Answer
from corpustools.review.dispatcher import Dispatcher

BOTH = {"src": "en", "tgt": "fr,es", "adequacy": "off"}


@pytest.fixture(scope="module")
def out(wide, tmp_path_factory):
    """A finished dataset from one wide table. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("wide")
    clean(wide, folder, **BOTH)
    return folder


def contents(out):
    files = (path for path in Path(out).rglob("*") if path.is_file() and ".corpustools" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


def leaks(splits):
    first, second = splits.values()
    return [text for text in first.keys() & second.keys() if first[text] != second[text]]


def test_a_wide_table_has_one_split_for_each_sentence(out, splits_of):
    splits = splits_of(out)
    assert splits["en-es"] == splits["en-fr"]
    assert len(splits["en-es"]) == 200 and list(splits["en-es"].values()).count("test") == 20
    assert "es" not in corpustools.scan_ledger(out, "en-fr").collect_schema()


def test_datasets_opens_each_config(out, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    assert datasets.get_dataset_config_names(str(out)) == ["en-es", "en-es-normalized", "en-fr", "en-fr-normalized"]
    loaded = datasets.load_dataset(str(out), "en-fr-normalized", cache_dir=tmp_path)
    assert loaded.num_rows == corpustools.read_summary(out, "en-fr")["splits"]
    assert loaded["test"].features["translation"] == datasets.Translation(["en", "fr"])


def test_one_card_report_and_upload_cover_the_pairs(out, capsys):
    files = corpustools.publish(out, "team/corpus", dry_run=True).files
    assert {name for name in contents(out) if "audit/" not in name} - set(files) == {".gitignore"}
    assert not any("audit" in name for name in files) and "/pairs/*/reviews/" in (out / ".gitignore").read_text()
    assert "| `en-es` | English–Spanish | 160 | 20 | 20 | 200 | 100.0% |" in (out / "README.md").read_text("utf-8")
    assert 'href="../pairs/en-fr/audit/report.html"' in (out / "audit/report.html").read_text("utf-8")
    print_outcome(json.loads((out / "audit/summary.json").read_bytes()))
    assert "en-fr   200  100.0%    160          20    20" in capsys.readouterr().err


def test_commands_take_a_pair(out, wide):
    assert corpustools.explain(out, pair="en-es", line=1)[0]["target"] == wide["es"][0]
    assert [it.name for it in corpustools.export(out, "x", "moses", splits=("test",), pair="en-es")] == [
        "test.en",
        "test.es",
    ]
    copy = shutil.copytree(out, "copy")
    assert corpustools.export_batch(copy, "batch.xlsx", "Ama", pair="en-fr", size=2) == 2
    assert corpustools.import_batch(copy, "batch.xlsx", pair="en-fr") == {"untouched": 2}
    with pytest.raises(InputError, match=r"en-es, en-fr\. Choose one with --pair"):
        corpustools.explain(out, line=1)
    with pytest.raises(InputError, match="Choose from: en-es, en-fr"):
        corpustools.export(out, "y", pair="en-fra")
    assert corpustools.explain(out, pair="fr-en", line=1)[0]["target"] == wide["fr"][0]
    assert list(corpustools.diff(out, out, pair="fr-en").summary["pairs"]) == ["en-fr"]


@pytest.mark.parametrize("name", ["en-fr", "en-de"])
def test_a_pair_is_not_cleaned_apart_from_the_others(out, wide, name):
    copy = shutil.copytree(out, "copy")
    with pytest.raises(InputError, match="lies among the pairs of"):
        clean(wide[:50], f"copy/pairs/{name}", **BOTH | {"tgt": "fr"})
    assert contents(copy) == contents(out)


def test_a_config_keeps_its_name_when_its_sources_change_places(out, wide, save):
    shutil.copytree(out, "copy")
    source = f'[[source]]\nfiles = "{save("a.tsv", wide)}"\nsrc = ["fr", "es"]\ntgt = "en"'
    Path("dataset.toml").write_text(source)
    summary = clean(out="copy", config="dataset.toml", adequacy="off")
    assert list(summary["pairs"]) == ["en-es", "en-fr"] and summary["version"] == 1
    assert Path("copy/README.md").read_text("utf-8").count("This is version") == 1


def test_a_dataset_of_pairs_is_an_input_too(out, splits_of):
    clean(out, "again", adequacy="off")
    assert splits_of("again") == splits_of(out)


def test_train_gives_way_to_a_later_pairs_test_set(wide, save, splits_of):
    """The first pair's rows follow where they can, and one that only contains a test sentence leaves."""
    longer = wide[199].select(pl.col("en") + " Nobody knows why.", pl.col("es") + " Nadie sabe por qué.")
    save("in/en-es/train.tsv", pl.concat([wide[:100].select("en", "es"), longer]))
    save("in/en-es/dev.tsv", wide[100:110].select("en", "es"))
    save("in/en-fr/train.tsv", wide[105:150].select("en", "fr"))
    save("in/en-fr/test.tsv", pl.concat([wide[95:102], wide[199]]).select("en", "fr"))
    summary = clean("in", "out", adequacy="off")
    assert leaks(splits_of("out")) == []
    assert summary["pairs"]["en-es"]["reasons"] == {"pair_overlap": 5 + 2 + 1}
    assert summary["pairs"]["en-fr"]["reasons"] == {"pair_overlap": 5}
    assert summary["pairs"]["en-fr"]["splits"]["test"] == 8


def test_an_added_pair_follows_the_splits_and_reviews_stay(wide, splits_of):
    clean(wide, "out", **BOTH | {"tgt": "fr"})
    before = dict(corpustools.scan_ledger("out").select("source", "split").collect().rows())
    dispatcher = Dispatcher(Path("out"))
    (shown,) = dispatcher.lend("Ama", "sample", 1)
    dispatcher.record("Ama", Answer(int(shown["key"]), reject=True))
    Path("out/data/mine.txt").write_text("mine")

    summary = clean(wide, "out", **BOTH)
    assert summary["pairs"]["en-fr"]["reasons"] == {"reviewer_rejected": 1}
    assert splits_of("out")["en-es"] == before
    assert sorted(name for name in contents("out") if not name.startswith(("pairs/", "audit/"))) == [
        ".gitignore",
        "README.md",
        "data/mine.txt",
    ]
    assert "config_name: default" not in Path("out/README.md").read_text("utf-8")

    with pytest.raises(InputError, match=r"en-es holds a language pair that this run lacks"):
        clean(wide, "out", **BOTH | {"tgt": "fr"})
    shutil.rmtree("out/pairs/en-es")
    for _ in range(2):
        summary = clean(wide, "out", **BOTH | {"tgt": "fr"})
        assert summary["reasons"] == {"reviewer_rejected": 1} and summary["version"] == 3
    assert "| 3 | 199 | Another language pair was dropped |" in Path("out/README.md").read_text("utf-8")
    assert not Path("out/pairs").exists()


def test_a_dataset_of_the_first_release_gains_a_pair(wide, samples, save):
    out = shutil.copytree(Path(__file__).parent.parent / "stored/v1", "out")
    before = corpustools.scan_ledger(out).drop_nulls("split").select("source", "split").collect()
    clean([samples / "news.en-am.tsv", save("more.tsv", wide[:5].drop("es"))], out, **BOTH | {"tgt": "am,fr"})
    assert set(before.rows()) <= set(corpustools.scan_ledger(out, "en-am").select("source", "split").collect().rows())
    assert "license: cc0-1.0" in Path("out/README.md").read_text("utf-8")


def test_a_named_column_need_be_in_only_one_pair(wide):
    inputs = [wide[:9].drop("es").with_columns(speaker=pl.lit("Ama")), wide[:9].drop("fr")]
    clean(inputs, "out", **BOTH, keep_columns="speaker", split_by="speaker")
    assert pl.read_parquet("out/pairs/en-fr/data/default")["speaker"].to_list() == ["Ama"] * 9
    with pytest.raises(InputError, match="--keep-columns speakers: there is no such column"):
        clean(inputs, "out", **BOTH, keep_columns="speakers")


def test_a_fault_in_the_last_pair_leaves_the_dataset_whole(out, wide):
    copy = shutil.copytree(out, "copy")
    with pytest.raises(InputError, match=r"^en-fr: "):
        clean(wide[:30].with_columns(fr="en"), copy, **BOTH)
    assert contents(copy) == contents(out)


def test_a_commit_that_moves_a_pair_is_finished_from_any_step(wide, monkeypatch):
    clean(wide[:20], "out", **BOTH | {"tgt": "fr"})
    Path("out/reviews").mkdir()
    Path("out/reviews/guide.txt").write_text("mine")
    old, rename, states = contents("out"), Path.rename, []

    def rename_after_a_copy(path, place):
        if Path("out/.corpustools/ready").exists():
            states.append(Path(shutil.copytree("out", f"state{len(states)}")).absolute())
        return rename(path, place)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", rename_after_a_copy)
        clean(wide[:30], "out", **BOTH)
    new = contents("out")
    assert len(states) > 10 and new["pairs/en-fr/reviews/guide.txt"] == b"mine"
    for state in states:
        cut_short = {name: data for name, data in contents(state).items() if "reviews" not in name}
        assert cut_short.items() <= old.items() or cut_short.items() <= new.items()
        with claim(state, for_data=True):
            assert contents(state) == new
