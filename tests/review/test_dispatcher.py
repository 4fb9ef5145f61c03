import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.review import queues
from corpustools.review.answers import Answer
from corpustools.review.dispatcher import PAGE_SECONDS, Dispatcher
from corpustools.review.opinions import Opinion, settle
from corpustools.review.statistics import read_statistics
from corpustools.review.verdicts import load_verdicts

NINE, EIGHT, REJECT = Opinion("accepted", 9), Opinion("accepted", 8), Opinion("rejected", 2)
CORRECT, SKIP = Opinion("corrected", 5, "a", "b"), Opinion("skipped")


def judge(dispatcher, reviewer, queue="priority", **answer):
    card = dispatcher.next(reviewer, queue)
    dispatcher.record(reviewer, Answer(int(card["key"]), **answer))
    return card


def work_through(dispatcher, reviewer, queue="priority"):
    cards = []
    while dispatcher.next(reviewer, queue):
        cards.append(judge(dispatcher, reviewer, queue, score=10))
    return cards


@pytest.mark.parametrize(
    ("opinions", "verdict", "wanted"),
    [
        ([NINE], NINE, False),
        ([SKIP], None, True),
        ([EIGHT], None, True),
        ([EIGHT, SKIP], None, True),
        ([EIGHT, EIGHT], EIGHT, False),
        ([EIGHT, REJECT], REJECT, False),
        ([CORRECT, NINE], CORRECT, False),
        ([REJECT, CORRECT], CORRECT, False),
        ([NINE, REJECT], REJECT, True),
        ([NINE, REJECT, NINE], NINE, False),
    ],
)
def test_what_opinions_add_up_to(opinions, verdict, wanted):
    outcome = settle(opinions, overlap=False)
    assert (outcome.verdict, outcome.wanted) == (verdict, wanted)


def test_doubt_and_the_test_split_come_first(out, good_pairs, ledger_of):
    ledger = ledger_of(good_pairs[:40], out, test_size="2", validation_size="0")
    doubtful, borderline, hopeless = ledger.filter(split="train")["id"].head(3)
    scores = pl.col("id").replace_strict({doubtful: 0.55, borderline: 0.4, hopeless: 0.01}, default=0.999)
    (part,) = (out / "audit/ledger").iterdir()
    scored = ledger.with_columns(adequacy=scores.cast(pl.Float32))
    scored.with_columns(reason=pl.when(pl.col("adequacy") < 0.5).then(pl.lit("not_translation"))).write_parquet(part)

    dispatcher = Dispatcher(out)
    cards = work_through(dispatcher, "Ama")
    assert [card["line"] for card in cards[:2]] == [doubtful, borderline]
    assert [card["why"] for card in cards[:5]] == [["doubtful adequacy"]] * 2 + [["test split"]] * 2 + [[]]
    assert [card["line"] for card in work_through(dispatcher, "Ama", "rejected")] == [hopeless]


def test_a_rare_dialect_on_little_evidence_comes_first(out, twi_pairs, ledger_of):
    ledger = ledger_of(twi_pairs, out, tgt="tw", test_size="0")
    (part,) = (out / "audit/ledger").iterdir()
    dialects = ["tw-asante"] * 4 + ["tw-akuapem", "tw"]
    ledger.with_columns(dialect=pl.Series(dialects), dialect_words=pl.lit(["word"])).write_parquet(part)
    card = Dispatcher(out).next("Ama", "priority")
    assert (card["line"], card["why"]) == (5, ["doubtful dialect"])


def test_reviewers_at_once_never_get_the_same_pair(dispatcher_for, out, good_pairs):
    first = dispatcher_for(good_pairs[:30])
    dispatchers = [first, first, Dispatcher(out)]  # the last stands for another process
    with ThreadPoolExecutor() as pool:
        done = pool.map(work_through, dispatchers, ["Ama", "Kofi", "Esi"])
    assert sorted(card["line"] for cards in done for card in cards) == list(range(1, 31))


def test_an_eight_waits_for_someone_else(dispatcher_for, out, good_pairs):
    dispatcher = dispatcher_for(good_pairs[:2])
    doubted = judge(dispatcher, "Ama", score=8)
    assert load_verdicts(out, "en", "fr").is_empty()
    assert dispatcher.next("AMA", "priority")["key"] != doubted["key"]
    again = judge(dispatcher, "Kofi", score=9)
    assert (again["key"], again["second_look"]) == (doubted["key"], True)
    assert load_verdicts(out, "en", "fr")["review"].to_list() == ["accepted"]


def test_a_pair_left_open_or_skipped_goes_to_the_next_reviewer(dispatcher_for, good_pairs, monkeypatch):
    dispatcher = dispatcher_for(good_pairs[:1])
    held = dispatcher.next("Ama", "priority")
    assert dispatcher.next("Kofi", "priority") is None
    later = time.time() + PAGE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert judge(dispatcher, "Kofi", skip=True) == held
    assert dispatcher.next("Kofi", "priority") is None
    assert dispatcher.next("Esi", "priority") == held


def test_undo_gives_back_the_pair_and_the_typing(dispatcher_for, out, good_pairs):
    dispatcher = dispatcher_for(good_pairs[:3])
    card = judge(dispatcher, "Ama", score=3, target="Autre chose.")
    judge(dispatcher, "Kofi", score=10)
    back = dispatcher.undo("Ama", "priority")
    assert (back["key"], back["undone"]["target"]) == (card["key"], "Autre chose.")
    assert load_verdicts(out, "en", "fr")["review"].to_list() == ["accepted"]
    with pytest.raises(InputError, match="nothing to undo"):
        dispatcher.undo("Ama", "priority")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"score": 7}, "needs a correction or a rejection"),
        ({"score": 7, "target": " Mmofra no  rekᴐ sukuu."}, "needs a correction"),  # the same text, once repaired
        ({"score": 11}, "from 1 to 10"),
        ({}, "Give a score"),
        ({"score": 5, "target": " "}, "Write the Twi text"),
        ({"score": 9, "dialect": "fr"}, "dialects"),
        ({"target": "a" * 20_001}, "longer than"),
    ],
)
def test_answers_that_break_the_rules(dispatcher_for, twi_pairs, answer, message):
    with pytest.raises(InputError, match=message):
        judge(dispatcher_for(twi_pairs[:1], tgt="tw"), "Ama", **answer)


def test_the_queue_outlasts_its_head_and_a_restart(dispatcher_for, out, good_pairs, monkeypatch):
    monkeypatch.setattr(queues, "HEAD_ROWS", 3)
    before = judge(dispatcher_for(good_pairs[:8]), "Ama", score=10)
    after = work_through(Dispatcher(out), "Ama")
    assert sorted(card["line"] for card in [before, *after]) == list(range(1, 9))


def test_clean_may_run_during_a_review(dispatcher_for, out, good_pairs, ledger_of):
    dispatcher = dispatcher_for(good_pairs[:3])
    done = judge(dispatcher, "Ama", score=10)
    held = dispatcher.next("Ama", "priority")
    pairs = [good_pairs[9], *good_pairs[2::-1]]
    ledger_of(pairs, out)
    dispatcher.record("Ama", Answer(int(held["key"]), reject=True))
    assert len(work_through(dispatcher, "Ama")) == 2
    reviews = dict(ledger_of(pairs, out).select("source", "review").rows())
    assert (reviews[done["source"]], reviews[held["source"]]) == ("accepted", "rejected")


def test_the_overlap_gives_kappa(dispatcher_for, out, good_pairs):
    dispatcher = dispatcher_for(good_pairs[:10], overlap=1)
    first = {
        judge(dispatcher, "Ama", score=9 if good else 2, reject=not good)["key"]: n
        for n, good in enumerate([1] * 6 + [0] * 4)
    }
    while card := dispatcher.next("Kofi", "priority"):
        good = first[card["key"]] in (0, 1, 2, 3, 6)
        assert judge(dispatcher, "Kofi", score=9 if good else 2, reject=not good)["second_look"]
    # They agree on 7 of 10, and chance gives 0.6 * 0.5 + 0.4 * 0.5.
    assert read_statistics(out)["agreement"] == [
        {"reviewers": ["Ama", "Kofi"], "pairs": 10, "kappa": pytest.approx(0.4)}
    ]


def test_the_sample_counts_errors_that_other_queues_found_first(dispatcher_for, out, good_pairs, ledger_of):
    pairs = [*good_pairs[:20], ("Call me later today.", "Call me later today.")]
    dispatcher = dispatcher_for(pairs)
    judge(dispatcher, "Ama", "rejected", reject=True)
    for _ in range(5):
        judge(dispatcher, "Ama", reject=True)
    assert read_statistics(out)["sample"] is None
    ledger_of(pairs, out)
    assert len(work_through(dispatcher, "Ama", "sample")) == 15
    expected = {"pairs": 20, "errors": 5, "rate": 0.25, "low": 0.1119, "high": 0.4687}
    assert read_statistics(out)["sample"] == pytest.approx(expected, abs=1e-4)
