import random

import polars as pl
import pytest

from corpustools.api import score
from corpustools.core.errors import InputError
from corpustools.review.answers import Answer
from corpustools.review.dispatcher import Dispatcher


def spoiled(pairs, share, spare):
    """The pairs with a share of their targets replaced by spare ones, and which those are."""
    coin = random.Random(2)
    is_noise = [coin.random() < share for _ in pairs]
    rows = zip(pairs, spare, is_noise, strict=True)
    return [(pair[0], other[1]) if noise else pair for pair, other, noise in rows], pl.Series(is_noise)


def slipped(pairs, start, end, offset):
    return [(pair[0], pairs[row - offset][1]) if start <= row < end else pair for row, pair in enumerate(pairs)]


def lookalikes(pairs, spare):
    """Each source with an unrelated target of about the right length, as an aligner would pair them."""
    ranked = sorted((target for _, target in spare), key=len)
    order = sorted(range(len(pairs)), key=lambda row: len(pairs[row][1]))
    return [(pairs[row][0], target) for row, target in sorted(zip(order, ranked, strict=True))]


def frame(pairs):
    return pl.DataFrame(pairs, schema=["source", "target"], orient="row")


@pytest.mark.parametrize("count", [60, 1000])
def test_a_clean_corpus_loses_almost_nothing(judge, invented, count):
    ledger, findings = judge(invented(count))
    assert ledger["reason"].is_null().mean() >= 0.98
    assert findings["noise_share"] < 0.03
    assert findings["shifts"] == []


@pytest.mark.parametrize(("share", "spaced"), [(0.1, True), (0.6, True), (0.25, False)])
def test_noise_is_found_at_any_share_and_without_spaces(judge, invented, share, spaced):
    pairs, is_noise = spoiled(invented(1200, spaced=spaced), share, invented(1200, 1, spaced))
    ledger, findings = judge(pairs, tgt="qab" if spaced else "zh", adequacy="lexical", skip="illegible")
    assert ledger.filter(~is_noise)["reason"].is_null().mean() > 0.96
    assert ledger.filter(is_noise)["reason"].is_null().mean() < 0.04
    assert findings["noise_share"] == pytest.approx(is_noise.filter(ledger["adequacy"].is_not_null()).mean(), abs=0.04)


def test_partial_translations_have_their_own_reason_and_can_be_kept(judge, invented):
    pairs = invented(1000)
    for row in range(0, 1000, 10):
        words = pairs[row][1].split()
        pairs[row] = pairs[row][0], " ".join(words[: len(words) * 3 // 5])
    reasons = judge(pairs)[0]["reason"][::10]
    assert (reasons == "partial_translation").sum() > 85
    assert "partial_translation" not in judge(pairs, skip=["partial_translation"])[0]["reason"]


def test_copies_of_a_wrong_pair_do_not_vouch_for_each_other(judge, invented):
    wrong = invented(2, 5)
    copies = [(f"{wrong[0][0][:-1]} {number}.", f"{wrong[1][1][:-1]} {number}.") for number in range(40)]
    pairs = invented(800)
    for place, copy in enumerate(copies):
        pairs.insert(place * 20, copy)
    ledger, _ = judge(pairs, skip=["length_mismatch"])
    assert ledger["adequacy"][:800:20].max() < 0.5


def test_a_templated_corpus_is_kept(judge, good_pairs):
    numbered = [(f"Your room is number {room}.", f"Votre chambre porte le numéro {room}.") for room in range(200)]
    for pairs in (good_pairs[:600], numbered):
        assert judge(pairs, src="en", tgt="fr", adequacy="lexical")[0]["reason"].is_null().all()


@pytest.mark.parametrize("offset", [1, -3, 40])
def test_a_shifted_stretch_is_reported_with_its_lines_and_offset(judge, invented, offset):
    ledger, findings = judge(slipped(invented(1000), 400, 600, offset))
    (shift,) = findings["shifts"]
    assert shift["offset"] == offset
    assert (shift["first_line"], shift["last_line"]) == pytest.approx((401, 600), abs=3)
    assert ledger["reason"][400:600].is_in(["shifted", "length_mismatch"]).sum() >= 196


def test_a_stretch_of_mere_noise_is_no_shift(judge, invented):
    pairs, spare = invented(1000), invented(100, 1)
    pairs[400:500] = [(pair[0], other[1]) for pair, other in zip(pairs[400:500], spare, strict=True)]
    ledger, findings = judge(pairs)
    assert findings["shifts"] == []
    assert ledger["reason"][400:500].is_null().sum() <= 2


def test_a_shift_is_told_by_each_file_s_own_lines(judge, invented, write_pairs, tmp_path):
    pairs = slipped(invented(900), 400, 560, 2)
    files = [write_pairs(tmp_path / "a.tsv", pairs[:500]), write_pairs(tmp_path / "b.tsv", pairs[500:])]
    first, second = judge(files)[1]["shifts"]
    assert (first["origin"], first["last_line"]) == ("a.tsv", 500)
    assert (second["origin"], second["first_line"], second["first_id"]) == ("b.tsv", 1, 501)


def test_a_corpus_shifted_throughout_is_refused_with_its_offset(judge, invented):
    pairs = slipped(invented(300), 0, 300, 2)
    with pytest.raises(InputError, match=r"2 lines further down.*--realign"):
        judge(pairs)
    assert score(frame(pairs), src="qaa", tgt="qab")["reason"].is_in(["shifted", "length_mismatch"]).all()


def test_a_shuffled_corpus_is_refused_not_halved(judge, invented):
    with pytest.raises(InputError, match="no better than its sentences paired at random"):
        judge(spoiled(invented(600), 1, invented(600, 1))[0])


def test_a_corpus_with_one_target_throughout_is_refused_with_that_line(judge, invented):
    pairs = invented(300)
    with pytest.raises(InputError, match=f"have the same target, '{pairs[0][1][:20]}"):
        judge([(source, pairs[0][1]) for source, _ in pairs])


@pytest.mark.parametrize("count", [150, 800])
def test_a_corpus_matched_by_length_alone_is_refused(judge, invented, count):
    with pytest.raises(InputError, match="paired by length"):
        judge(lookalikes(invented(count), invented(count, 1)))


@pytest.mark.parametrize("rows", [range(0, 900, 4), range(600, 900)])
def test_pairs_matched_by_length_are_found_among_good_ones(judge, invented, rows):
    pairs = invented(900)
    wrong, is_noise = lookalikes(pairs, invented(900, 1)), pl.Series([row in rows for row in range(900)])
    kept = judge([wrong[row] if row in rows else pair for row, pair in enumerate(pairs)])[0]["reason"].is_null()
    assert kept.filter(~is_noise).mean() > 0.96
    assert kept.filter(is_noise).mean() < 0.08


def test_phrases_that_agree_in_length_and_teach_no_word_are_kept_unscored(judge):
    coin = random.Random(0)

    def phrase(letters, words):
        return " ".join("".join(coin.choices(letters, k=6)) for _ in range(words))

    sizes = [coin.randint(2, 5) for _ in range(300)]
    ledger, findings = judge([(phrase("abcdefghijklm", size), phrase("nopqrstuvwxyz", size)) for size in sizes])
    assert ledger["reason"].is_null().all()
    assert ledger["adequacy"].is_null().all()
    assert (findings["unscored"], findings["noise_share"]) == (300, None)


def test_a_corpus_with_many_translations_of_each_source_is_scored(judge, invented):
    pairs = [
        (source, " ".join(word for place, word in enumerate(target.split()) if place != gone))
        for source, target in invented(150)
        for gone in range(5)
    ]
    assert judge(pairs)[1]["unscored"] == 0


def test_a_word_list_is_kept_unscored(judge, invented):
    words = {source.split()[0]: target.split()[-1][:-1] for source, target in invented(900)}
    ledger, findings = judge(list(words.items()))
    assert ledger["adequacy"].is_null().all()
    assert findings["unscored"] == ledger["reason"].null_count() > 100


def test_too_few_pairs_are_kept_unscored_until_trusted_pairs_teach_the_languages(
    judge, invented, write_pairs, tmp_path
):
    pairs = invented(12, 3)
    pairs[4] = pairs[4][0], min((target for _, target in invented(50, 4)), key=lambda t: abs(len(t) - len(pairs[4][1])))
    ledger, findings = judge(pairs)
    assert ledger["reason"].is_null().all()
    assert (findings["unscored"], findings["cutoff"], findings["embedded"]) == (12, None, 0)
    assert "--trusted" in findings["notes"][-1]

    ledger, _ = judge(pairs, trusted=[write_pairs(tmp_path / "trusted.tsv", invented(1000))])
    assert ledger["reason"].to_list() == [*[None] * 4, "not_translation", *[None] * 7]


def test_a_pair_that_a_reviewer_accepted_is_kept_whatever_its_score(judge, invented, tmp_path):
    pairs, _ = spoiled(invented(300), 0.2, invented(300, 1))
    judge(pairs)
    dispatcher = Dispatcher(tmp_path / "out")
    for answer in ({"score": 10}, {"reject": True}):
        dispatcher.record("Ama", Answer(int(dispatcher.next("Ama", "rejected")["key"]), **answer))
    reviewed = judge(pairs, min_adequacy=0.9999)[0].drop_nulls("review").sort("review")
    assert reviewed["reason"].to_list() == [None, "reviewer_rejected"]
    assert reviewed["adequacy"][0] < 0.9999


def test_min_adequacy_moves_the_cutoff(judge, invented):
    pairs, _ = spoiled(invented(300), 0.2, invented(300, 1))
    for cutoff in (0, 0.99):
        ledger, findings = judge(pairs, min_adequacy=cutoff)
        scored = ledger.drop_nulls("adequacy")
        assert (scored["reason"].is_null() == (scored["adequacy"] >= cutoff)).all()
        assert findings["cutoff"] == cutoff


def test_scores_do_not_depend_on_shards_or_jobs(judge, invented, tmp_path):
    pairs = slipped(spoiled(invented(700), 0.2, invented(700, 1))[0], 300, 360, 1)
    whole, findings = judge(pairs, tmp_path / "whole", jobs=1)
    sharded, again = judge(pairs, tmp_path / "sharded", jobs=3, shard_rows=97)
    assert whole.select("adequacy", "reason").equals(sharded.select("adequacy", "reason"))
    assert findings == again
