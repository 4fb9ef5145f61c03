import json
import random
import re
from collections import Counter

import numpy as np
import polars as pl
import pytest

from corpustools import InputError
from corpustools.core.ledger import KEPT
from corpustools.core.summary import read_summary
from corpustools.report import unique_words as vocabulary
from corpustools.report.html import render_report
from corpustools.report.unique_words import UniqueWords


def test_the_counts_are_the_ledgers(summary, ledger):
    kept = ledger.filter(KEPT)
    assert (summary["read"], summary["kept"], summary["rejected"]) == (325, kept.height, 325 - kept.height)
    assert summary["reasons"] == Counter(ledger["reason"].drop_nulls())
    assert summary["splits"] == Counter(kept["split"])
    assert summary["repairs"] == Counter(name for names in ledger["repairs"] for name in names)
    assert summary["repaired"] == sum(len(names) > 0 for names in ledger["repairs"]) > 0


@pytest.mark.parametrize("variant", ["default", "normalized"])
@pytest.mark.parametrize("split", ["train", "test", "all"])
def test_words_are_those_of_the_data_files(summary, out, variant, split):
    rows = pl.read_parquet(out / "data" / variant / ("*.parquet" if split == "all" else f"{split}-*.parquet"))
    for side, code in summary["languages"].items():
        words = re.findall(r"\w+", " ".join(rows["translation"].struct.field(code)).lower())
        counts = summary["words"][variant][side][split]
        assert (counts["words"], counts["unique"]) == (len(words), len(set(words)))


def test_each_input_shows_what_it_added_and_repeats(summary):
    second = summary["inputs"][1]
    assert (second["origin"], second["read"], second["kept"], second["in_other_inputs"]) == ("second.tsv", 120, 100, 20)
    assert summary["overlap"] == [{"origin": "second.tsv", "repeats": "first.tsv", "rows": 20}]


@pytest.mark.parametrize(
    ("text", "emails", "phones"),
    [
        ("Ask kofi.b+news@mail.example.com or a@example.org.", 2, 0),
        ("Call +251 11 551 7700, 024 123 4567 or (415) 555-0132.", 0, 3),
        ("Appelez le 01 23 45 67 89.", 0, 1),
        ("It cost 1 200 000 000 francs, or 100.000.000,50, in 1998-2004.", 0, 0),
        ("Report A5-0123/2001 of 01.02.2003 at 09:30, @ama said, 5@3.50 each.", 0, 0),
    ],
)
def test_contacts_are_told_from_other_numbers(views, text, emails, phones):
    summary, _ = views({"source": [text, text], "target": "x", "reason": [None, "duplicate"]})
    assert summary["contacts"] == {"emails": emails, "phones": phones}


def test_gendered_words_are_whole_words_in_any_case(views):
    summary, _ = views({"source": ["She and HER mother saw him.", "The shelf is here."], "target": "x"})
    assert summary["gendered_words"]["source"] == {"feminine": 3, "masculine": 1}


def test_dialects_reviews_and_drafts(views):
    summary, _ = views(
        {
            "source": list("abcde"),
            "target": "x",
            "origin": ["one", "one", "two", "two", "two"],
            "reason": [None, None, None, "reviewer_rejected", "duplicate"],
            "duplicate_of": [None, None, None, None, 1],
            "dialect": ["tw-asante", "tw", "tw-asante", "fat", "tw-asante"],
            "review": ["accepted", None, "corrected", "rejected", "accepted"],
            "drafted_by": ["m", "m", None, "m", "m"],
        }
    )
    assert summary["dialects"] == {"tw-asante": 2, "tw": 1}
    assert summary["dialects_read"] == {"tw-asante": 3, "fat": 1, "tw": 1}
    assert [entry["dialects"] for entry in summary["inputs"]] == [{"tw": 1, "tw-asante": 1}, {"tw-asante": 1}]
    assert summary["reviews"] == {"accepted": 1, "corrected": 1, "rejected": 1}
    assert summary["drafts"] == {"m": {"rows": 2, "unreviewed": 1}}


def test_nothing_depends_on_the_shard_size(views, good_pairs, adequacy):
    draw = random.Random(1).choice
    rows = [
        {
            "source": source,
            "target": target,
            "origin": f"{number // 100}.tsv",
            "reason": draw([None, None, "duplicate", "not_translation"]),
            "repairs": draw([[], ["tags"], ["tags", "spaces"]]),
            "adequacy": draw([0.1, 0.5, 0.9]),
        }
        for number, (source, target) in enumerate(good_pairs[:300] * 2)
    ]
    whole, sharded = (views(rows, size, adequacy=adequacy) for size in (600, 37))
    assert json.dumps(whole[0]) == json.dumps(sharded[0])
    assert render_report(*whole) == render_report(*sharded)


def test_a_huge_vocabulary_is_estimated_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(vocabulary, "EXACT_UP_TO", 5000)
    hashes = np.random.default_rng(0).integers(0, 2**64, 100_000, np.uint64)
    total = UniqueWords()
    for start in range(0, 100_000, 2000):
        total |= UniqueWords.of(np.sort(hashes[start : start + 4000]))
    assert np.array_equal(total.hashes, np.sort(hashes)[:5000])
    assert not total.is_exact
    assert len(total) == pytest.approx(100_000, rel=0.05)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "holds no"), ('{"format_version": 99}', "newer"), ("{", "damaged"), ("[]", "damaged")],
)
def test_an_unusable_summary_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "audit").mkdir()
        (tmp_path / "audit/summary.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read_summary(tmp_path)
