"""Near-copies and documents stay on one side of the splits."""

import numpy as np
import polars as pl
import pytest

import corpustools
from corpustools.text.near_copies import NearCopyIndex, Sentences
from corpustools.text.scan import Scan

MARKET = ("The women of the village do not sell fish at the old market.", "Les femmes ne vendent pas de poisson ici.")


def sentences(texts, first_id=0):
    ids = pl.int_range(first_id, first_id + len(texts), eager=True)
    return Sentences.of(Scan(pl.Series(texts)), ids, ids)


def is_near_copy(sentence, text):
    own, other = set(sentence.split()), set(text.split())
    is_contained = len(sentence.split()) >= 4 and f" {sentence} " in f" {text} "
    return is_contained or 5 * len(own & other) >= 4 * max(len(own), len(other))


def leaks(ledger):
    rows = ledger.drop_nulls("split").select(
        "split", pl.col("source", "target").str.to_lowercase().str.strip_chars(".")
    )
    held_out = rows.filter(pl.col("split") != "train").rows()
    return [
        (row, other)
        for row in held_out
        for other in rows.filter(split="train").rows()
        if is_near_copy(row[1], other[1]) or is_near_copy(row[2], other[2])
    ]


def sizes(ledger):
    return dict(ledger.drop_nulls("split").group_by("split").len().rows())


@pytest.mark.parametrize(
    ("sentence", "text", "expected"),
    [
        ("The rains came early.", "This year the rains came early, and the roads were cut.", True),
        ("The rains came early.", "Early in May the traders came, before the rains.", False),
        ("Thank you.", "Thank you for the letter that you sent.", False),
        ("Thank you.", "THANK YOU, thank you!", True),
        ("Kofi went to the market.", "Ama went to the market.", True),
        ("Kofi went home early.", "Ama went home early.", False),
        ("የኢትዮጵያውያን ተማሪዎቻችን ተመርቀዋል።", "ዛሬ ጠዋት የኢትዮጵያውያን ተማሪዎቻችን ተመርቀዋል ተብሎ ተነገረ።", True),
        ("今年的雨季来得很早。", "农民们都说，今年的雨季来得很早，所以路都断了。", True),
        ("谢谢你们。", "我想谢谢你们昨天寄来的那封信。", False),
        ("明天上午我们一起去市场买一些鱼。", "明天下午我们一起去市场买一些鱼。", True),
        ("ปีนี้ฝนมาเร็วมาก", "ชาวนาบอกว่าปีนี้ฝนมาเร็วมากจนถนนขาด", True),
        ("พรุ่งนี้เราจะไปซื้อปลาที่ตลาดกับแม่ของเรา", "พรุ่งนี้เราจะไปซื้อปลาที่ตลาดกับพ่อของเรา", True),
        ("ตามองนกบนรถ", "นมรองกนบถาต", False),  # the same letters
        ("…", "!", False),
    ],
)
def test_what_counts_as_a_near_copy(sentence, text, expected):
    assert NearCopyIndex(sentences([sentence]), 0.8).find(sentences([text], 1), 1).height == expected


@pytest.mark.parametrize("vocabulary", [8, 60])
def test_the_index_finds_what_comparing_every_two_finds(vocabulary):
    random = np.random.default_rng(0)
    texts = [" ".join(map(str, random.zipf(1.3, random.integers(1, 8)) % vocabulary)) for _ in range(700)]
    texts = [text for text in texts if len(text) < 20 or len(text.split()) >= 4]
    expected = {(i, j) for i, one in enumerate(texts) for j, other in enumerate(texts) if is_near_copy(one, other)}
    expected -= {(i, i) for i in range(len(texts))}
    index = NearCopyIndex(sentences(texts), 0.8)
    assert set(index.find(sentences(texts), len(texts)).rows()) == expected
    assert sorted(index.find(sentences(texts), 1)["id"]) == sorted({i for i, _ in expected})
    assert sorted(index.find(sentences(texts), None)["copy"]) == sorted({j for _, j in expected})


def test_drawn_splits_have_no_near_copies_and_cost_no_row(ledger_of, good_pairs):
    assert leaks(ledger_of(good_pairs[:200], skip="near_copy"))
    ledger = ledger_of(good_pairs[:200])
    assert not leaks(ledger)
    assert ledger["reason"].is_null().all()
    assert sizes(ledger) == pytest.approx({"train": 160, "validation": 20, "test": 20}, abs=3)
    assert ledger_of(good_pairs[:200], shard_rows=70).equals(ledger)


def test_near_copies_are_held_out_together_where_every_row_has_one(ledger_of, varied_pairs):
    twins = [(f"Then {source}", f"Puis {target}") for source, target in varied_pairs[:100]]
    ledger = ledger_of([*varied_pairs[:100], *twins])
    assert sizes(ledger) == {"train": 160, "validation": 20, "test": 20}
    assert not leaks(ledger)


def test_train_gives_way_to_a_given_set_in_either_variant(ledger_of, varied_pairs, write_pairs, tmp_path):
    copies = [
        (f"As we heard on the radio last night, {MARKET[0].lower()}", "On l'a dit hier soir à la radio du village."),
        ("Nobody here can buy any fish from them.", MARKET[1].replace("ici", "là")),
        ("I don't know.", "Aucune idée."),
    ]
    gold = write_pairs(tmp_path / "gold.tsv", [MARKET, ("I do not know.", "Je ne sais pas.")])
    ledger = ledger_of([*copies, *varied_pairs[:50]], test=gold)
    assert ledger.drop_nulls("reason").select("source", "reason").rows() == [(it[0], "near_copy") for it in copies]
    assert sizes(ledger)["test"] == 2


def test_earlier_held_out_rows_stay_and_an_unchanged_rerun_changes_nothing(ledger_of, good_pairs, tmp_path):
    before = ledger_of(good_pairs[:150], tmp_path, skip="near_copy")
    after = ledger_of(good_pairs[:200], tmp_path)
    assert leaks(before)
    assert not leaks(after)
    assert set(before.filter(split="test")["source"]) <= set(after.filter(split="test")["source"])
    assert ledger_of(good_pairs[:200], tmp_path).equals(after)


def test_a_new_row_never_costs_an_earlier_one_its_place(ledger_of, varied_pairs, tmp_path):
    before = ledger_of(varied_pairs[:100], tmp_path)
    bridge = (before.filter(split="test")["source"][0], "Puis " + before.filter(split="train")["target"][0])
    after = ledger_of([*varied_pairs[:100], bridge], tmp_path)
    assert after["split"].to_list() == [*before["split"], None]
    assert after["reason"][-1] == "near_copy"


def test_formulaic_text_keeps_its_rows_and_gets_a_warning(tmp_path):
    rows = [(f"The bus number {n} leaves every morning.", f"Le bus numéro {n} part chaque matin.") for n in range(200)]
    for _ in range(2):
        frame = pl.DataFrame(rows, ["en", "fr"], orient="row")
        summary = corpustools.clean(frame, tmp_path, src="en", tgt="fr", adequacy="off")
        assert summary["splits"] == {"train": 160, "validation": 20, "test": 20}
        assert "formulaic" in summary["notes"][0]


def with_documents(pairs, names, column="Document ID"):
    return pl.DataFrame(pairs[: len(names)], ["en", "fr"], orient="row").with_columns(
        pl.Series(column, names, pl.String)
    )


def cut_documents(ledger, *columns):
    splits = ledger.drop_nulls(["split", *columns]).group_by(columns).agg(pl.col("split").n_unique())
    return (splits["split"] > 1).sum()


def test_splits_follow_documents_by_default(ledger_of, varied_pairs, tmp_path):
    rows = with_documents(varied_pairs, [f"story {row % 30}" for row in range(150)] + [None] * 50)
    ledger = ledger_of(rows, tmp_path)
    assert cut_documents(ledger, "Document ID") == 0
    assert sizes(ledger) == pytest.approx({"train": 160, "validation": 20, "test": 20}, abs=4)
    assert "Each document (by Document ID) stands in one split." in (tmp_path / "README.md").read_text("utf-8")
    assert cut_documents(ledger_of(rows, split_by="none"), "Document ID") > 10


def test_a_huge_document_goes_to_train_unless_it_is_most_of_the_corpus(ledger_of, varied_pairs, tmp_path):
    def names(huge):
        return ["book"] * huge + [f"story {row // 5}" for row in range(200 - huge)]

    ledger = ledger_of(with_documents(varied_pairs, names(80), "doc"))
    assert set(ledger.filter(doc="book")["split"]) == {"train"}
    ledger = ledger_of(with_documents(varied_pairs, names(170), "doc"), tmp_path)
    assert cut_documents(ledger, "doc") == 1
    assert sizes(ledger) == pytest.approx({"train": 160, "validation": 20, "test": 20}, abs=4)
    assert "cut through 1 of the 7 documents" in corpustools.read_summary(tmp_path)["notes"][0]


def test_splits_that_were_drawn_by_row_are_kept_in_spite_of_documents(ledger_of, varied_pairs, tmp_path):
    rows = with_documents(varied_pairs, [f"story {row % 20}" for row in range(200)])
    before = ledger_of(rows, tmp_path, split_by="none")
    assert ledger_of(rows, tmp_path).equals(before)
