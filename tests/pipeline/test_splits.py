import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpustools.api import audit
from corpustools.core.errors import InputError
from corpustools.stages.splits.draw import default_size, draw, odds_by_length
from corpustools.text.scan import Scan


def sizes(ledger):
    return dict(ledger.drop_nulls("split").group_by("split").len().rows())


def split_of(ledger):
    return dict(ledger.drop_nulls("split").select("source", "split").rows())


def assert_no_leak(ledger):
    kept = ledger.drop_nulls("split")
    for side in ("source", "target"):
        sentence = pl.col(side).str.to_lowercase().str.replace_all(r"\W", "")
        assert kept.group_by(sentence).agg(pl.col("split").n_unique()).filter(pl.col("split") > 1).is_empty()


def test_default_sizes_suit_any_corpus():
    assert [default_size(rows) for rows in (5, 50, 1000, 25_000, 50_000_000)] == [0, 5, 100, 1250, 5000]


def test_the_hash_behind_the_splits_never_changes():
    assert Scan(pl.Series(["Me ho yɛ."])).keys().tolist() == [629176280629276822]


def test_sizes_by_count_or_share(ledger_of, good_pairs):
    ledger = ledger_of(good_pairs[:200], test_size=30, validation_size="10%", skip="near_copy")
    assert sizes(ledger) == {"train": 150, "validation": 20, "test": 30}
    with pytest.raises(InputError, match="only 20 were kept"):
        ledger_of(good_pairs[:20], test_size=30)


def test_the_order_of_rows_has_no_effect(ledger_of, good_pairs):
    assert split_of(ledger_of(good_pairs[:200])) == split_of(ledger_of(good_pairs[:200][::-1]))


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.integers(0, 60), st.integers(0, 60), st.booleans(), st.integers(0, 9)), min_size=10, max_size=60
    ),
    st.sampled_from([None, "document"]),
)
def test_splits_never_leak(ledger_of, good_pairs, picks, split_by):
    rows = [
        (good_pairs[source][0].upper() if loud else good_pairs[source][0], good_pairs[target][1], str(document))
        for source, target, loud, document in picks
    ]
    frame = pl.DataFrame(rows, schema=["en", "fr", "document"], orient="row")
    ledger = ledger_of(frame, test_size="30%", validation_size="20%", split_by=split_by)
    assert_no_leak(ledger)
    assert (ledger["split"].is_null() == ledger["reason"].is_not_null()).all()


def test_sentences_with_two_translations_are_held_out_together(ledger_of, good_pairs):
    pairs = [(source, text) for source, target in good_pairs[:100] for text in (target, f"Oui, {target}")]
    ledger = ledger_of(pairs)
    assert sizes(ledger) == {"train": 160, "validation": 20, "test": 20}
    assert_no_leak(ledger)


def test_documents_stay_whole_and_held_out_rows_give_way(ledger_of, good_pairs):
    rows = [(*pair, f"talk {number // 10}") for number, pair in enumerate(good_pairs[:200])]
    rows += [("Thank you very much.", f"Merci beaucoup, numéro {talk}.", f"talk {talk}") for talk in range(20)]
    ledger = ledger_of(pl.DataFrame(rows, schema=["en", "fr", "talk"], orient="row"), split_by="talk", skip="near_copy")
    assert ledger.drop_nulls("split").group_by("talk").agg(pl.col("split").n_unique())["split"].max() == 1
    assert sizes(ledger) == {"train": 176, "validation": 20, "test": 20}
    assert ledger["reason"].drop_nulls().to_list() == ["split_overlap"] * 4


def test_a_split_that_cannot_be_filled_is_noted(good_pairs):
    frame = pl.DataFrame(good_pairs[:50], schema=["en", "fr"], orient="row").with_columns(id=pl.lit("one book"))
    summary = audit(frame, src="en", tgt="fr", adequacy="off", split_by="ID")
    assert "The test split has 0 rows, not 5" in summary["notes"][0]


def test_an_unknown_split_column_is_refused(ledger_of, good_pairs):
    with pytest.raises(InputError, match="no such column"):
        ledger_of(good_pairs[:5], split_by="chapter")


def test_given_splits_are_kept_and_the_overlap_leaves_train(ledger_of, good_pairs, write_pairs, tmp_path):
    test = good_pairs[100:110]
    train = [*good_pairs[:100], test[0], (test[1][0], "Une autre traduction de cette phrase.")]
    files = [write_pairs(tmp_path / f"{name}.tsv", rows) for name, rows in {"train": train, "test": test}.items()]
    ledger = ledger_of(files, skip="near_copy")
    assert sizes(ledger) == {"train": 100, "test": 10}
    assert ledger.drop_nulls("reason").select("origin", "reason").rows() == [
        ("train.tsv", "duplicate"),
        ("train.tsv", "split_overlap"),
    ]
    assert set(sizes(ledger_of(files, resplit=True))) == {"train", "validation", "test"}
    assert audit(files, src="en", tgt="fr", adequacy="off")["leakage"] == [{"splits": ["train", "test"], "rows": 2}]


def test_a_pinned_test_set_is_the_test_split(ledger_of, good_pairs, write_pairs, tmp_path):
    ledger = ledger_of(good_pairs[:100], test=write_pairs(tmp_path / "gold.tsv", good_pairs[95:120]), skip="near_copy")
    assert ledger.filter(split="test").select("source", "target").rows() == good_pairs[95:120]
    assert sizes(ledger) == {"train": 83, "validation": 12, "test": 25}


def test_benchmark_sentences_are_removed_from_either_side(ledger_of, good_pairs, tmp_path):
    benchmark = tmp_path / "benchmark.txt"
    benchmark.write_text(f"{good_pairs[3][0].lower()}\n{good_pairs[7][1]}\n", "utf-8")
    assert ledger_of(good_pairs[:10], exclude=benchmark).filter(reason="excluded")["id"].to_list() == [4, 8]


def test_earlier_rows_keep_their_splits_when_the_corpus_grows(ledger_of, good_pairs, tmp_path):
    before = ledger_of(good_pairs[:200], tmp_path)
    bridge = (before.filter(split="test")["source"][0], before.filter(split="train")["target"][0])
    after = ledger_of([bridge, *good_pairs[:600]], keep_splits=tmp_path, skip="near_copy")
    assert split_of(before).items() <= split_of(after).items()
    assert after["reason"][0] == "split_overlap"
    assert sizes(after) == {"train": 480, "validation": 60, "test": 60}


def test_unreviewed_drafts_stay_in_train(ledger_of, good_pairs):
    drafts = pl.DataFrame(good_pairs[:100], schema=["en", "fr"], orient="row").with_columns(drafted_by=pl.lit("model"))
    assert sizes(ledger_of(drafts)) == {"train": 100}


def test_a_large_document_does_not_end_the_draw():
    members = np.array([90] * 5 + [5] * 4)
    leaders = np.repeat(np.cumsum(members) - members, members).astype(np.uint32)
    is_open, odds = np.ones(len(leaders), bool), np.ones(len(leaders), np.float32)
    assert {draw(leaders, is_open, leaders.astype(np.uint64), odds, 110, salt).sum() for salt in range(10)} == {110}


def test_a_split_is_not_short_because_long_pairs_are_seldom_confident():
    random = np.random.default_rng(0)
    lengths = random.integers(10, 300, 20_000).astype(np.uint32)
    eligible = random.random(len(lengths)) > lengths / 350
    ranks = random.integers(0, 2**63, len(lengths)).astype(np.uint64)
    alone = np.arange(len(lengths), dtype=np.uint32)
    drawn = draw(alone, eligible, ranks, odds_by_length(lengths, eligible), 1000, salt=0)
    assert drawn.sum() == 1000
    assert eligible[drawn].all()
    assert lengths[eligible].mean() < 125
    assert lengths[drawn].mean() == pytest.approx(lengths.mean(), rel=0.05)
