"""Cleaning again into the same OUT."""

import shutil

import polars as pl
import pytest

import corpustools
from corpustools.core.errors import InputError


def split_of(ledger, side="source"):
    return dict(ledger.drop_nulls("split").select(side, "split").rows())


def talks(pairs):
    rows = [(*pair, f"talk {number % 40}") for number, pair in enumerate(pairs)]
    return pl.DataFrame(rows, ["en", "fr", "talk"], orient="row")


def test_rows_keep_their_splits_unless_new_ones_are_asked_for(ledger_of, good_pairs, tmp_path):
    before = split_of(ledger_of(good_pairs[:1000], tmp_path))
    assert before.items() <= split_of(ledger_of(good_pairs[:2000], tmp_path)).items()
    assert "splits were kept for 1,000 rows" in (tmp_path / "README.md").read_text("utf-8")
    assert ledger_of(good_pairs[:2000], tmp_path, resplit=True).equals(ledger_of(good_pairs[:2000]))


def test_a_row_returns_to_its_split_after_an_absence_and_a_change_of_direction(ledger_of, good_pairs, tmp_path):
    before = split_of(ledger_of(good_pairs[:200], tmp_path))
    ledger_of(good_pairs[200:300], tmp_path)
    after = ledger_of([pair[::-1] for pair in good_pairs[:2000]], tmp_path, src="fr", tgt="en", skip="near_copy")
    assert before.items() <= split_of(after, "target").items()


@pytest.mark.parametrize("split_by", [None, "talk"])
def test_the_same_command_gives_the_same_dataset(ledger_of, good_pairs, write_pairs, tmp_path, split_by):
    gold = write_pairs(tmp_path / "gold.tsv", good_pairs[400:420])
    corpus = talks([*good_pairs[:400], (good_pairs[400][0], "Une autre traduction de cette phrase.")])
    runs = [
        (ledger_of(corpus, tmp_path / "out", test=gold, split_by=split_by), corpustools.read_summary(tmp_path / "out"))
        for _ in range(2)
    ]
    assert runs[0][0].equals(runs[1][0])
    assert runs[0][1]["signature"] == runs[1][1]["signature"]
    assert "Taken as test: gold.tsv." in (tmp_path / "out/README.md").read_text("utf-8")


def test_a_test_set_given_later_is_held_out_and_no_held_out_row_goes_to_train(
    ledger_of, good_pairs, write_pairs, tmp_path
):
    before = split_of(ledger_of(good_pairs[:200], tmp_path / "out"))
    files = [
        write_pairs(tmp_path / "train.tsv", good_pairs[20:200]),
        write_pairs(tmp_path / "test.tsv", good_pairs[:20]),
    ]
    assert split_of(ledger_of(files, tmp_path / "out", skip="near_copy")) == before | {
        source: "test" for source, _ in good_pairs[:20]
    }
    assert "another split than they had before" in corpustools.read_summary(tmp_path / "out")["notes"][0]


def test_new_rows_follow_their_documents(ledger_of, good_pairs, tmp_path):
    before = split_of(ledger_of(talks(good_pairs[:200]), tmp_path, split_by="talk"), "talk")
    after = ledger_of(talks(good_pairs[:400]), tmp_path, split_by="talk", skip="near_copy")
    assert set(after.select("talk", "split").rows()) == set(before.items())


def test_documents_cannot_be_asked_of_splits_that_cut_them(ledger_of, good_pairs, tmp_path):
    ledger_of(talks(good_pairs[:400]), tmp_path, split_by="none")
    with pytest.raises(InputError, match="--resplit"):
        ledger_of(talks(good_pairs[:400]), tmp_path, split_by="talk")


def test_the_homophone_table_stays(tmp_path):
    def table(texts, **options):
        return corpustools.clean(pl.DataFrame({"text": texts}), tmp_path, src="am", **options)["homophones"]["source"]

    first, second = ["ፀሐይ ወጣች።"], ["ጸሎት አደረገ።", "ጸጥታ ሆነ።"]
    assert table(first)["ጸ"] == "ፀ"
    assert table(first + second)["ጸ"] == "ፀ"
    assert table(first + second, resplit=True)["ፀ"] == "ጸ"


@pytest.mark.parametrize("is_clone", [False, True])
def test_a_mistaken_run_leaves_the_dataset(ledger_of, good_pairs, tmp_path, is_clone):
    before = split_of(ledger_of(good_pairs[:100], tmp_path))
    if is_clone:
        shutil.rmtree(tmp_path / "audit")
    with pytest.raises(InputError, match="No row was kept"):
        ledger_of([(source, "") for source, _ in good_pairs[:5]], tmp_path)
    with pytest.raises(InputError, match="holds a dataset in en and fr"):
        ledger_of([("The sea is calm.", "Das Meer ist ruhig.")], tmp_path, tgt="de", resplit=True)
    with pytest.raises(InputError, match="holds a dataset in en and fr"):
        ledger_of(pl.DataFrame({"text": ["The sea is calm."]}), tmp_path, tgt=None)
    assert before.items() <= split_of(ledger_of(good_pairs[:1500], tmp_path)).items()
