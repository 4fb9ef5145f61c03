"""Each subtle fault, planted in a corpus, is rejected under a reason of its own."""

import random

import polars as pl
import pytest

import corpustools

COUNT, PLANTED = 1500, range(0, 1500, 30)


@pytest.fixture(scope="module")
def news(invented):
    """Made-up languages with a grammar of sorts, in which each sentence has a name and a number."""
    coin = random.Random(3)
    names = ["".join(coin.choice("BDKMSTW") + "aeiou"[coin.randrange(5)] for _ in range(4)).title() for _ in range(300)]
    phrases = [[side[:-1].split()[:4] for side in pair] for pair in invented(250, in_order=True)]
    pairs = []
    for _ in range(COUNT):
        name, number, parts = coin.choice(names), str(coin.randint(30, 999)), coin.sample(phrases, 4)
        sides = ([*parts[0][at], name, *parts[1][at], *parts[2][at], number, *parts[3][at]] for at in (0, 1))
        pairs.append(tuple(" ".join([words[0].title(), *words[1:]]) + "." for words in sides))
    return pairs


def other_number(source, target, other):
    return [*target[:13], str(int(target[13]) + 11), *target[14:]]


def jumbled(source, target, other):
    return [target[0], *random.Random(0).sample(target[1:-1], len(target) - 2), target[-1]]


SPOILERS = {
    "number_conflict": other_number,
    "name_conflict": lambda source, target, other: [*target[:4], other[4], *target[5:]],
    "partly_copied": lambda source, target, other: target[:9] + source[9:],
    "glued_words": lambda source, target, other: ["".join(target[:13]), *target[13:]],
    "word_order": jumbled,
    "clause_differs": lambda source, target, other: [*target[:5], *other[5:13], *target[13:]],
    "partial_translation": lambda source, target, other: target[:5] + target[13:],
}


def planted(pairs, spoil):
    spoiled = list(pairs)
    for row in PLANTED:
        source, target, other = (text.split() for text in (*pairs[row], pairs[row + 7][1]))
        spoiled[row] = pairs[row][0], " ".join(spoil(source, target, other))
    return spoiled


@pytest.mark.parametrize("reason", SPOILERS)
def test_a_fault_gets_its_own_reason_and_good_pairs_stay(judge, news, reason):
    reasons = judge(planted(news, SPOILERS[reason]), skip=["length_mismatch"])[0]["reason"]
    assert (reasons[::30] == reason).sum() >= 0.7 * len(PLANTED)
    assert reasons.count() - reasons[::30].count() <= 0.005 * COUNT


def test_one_line_for_many_sources_is_a_stock_line(judge, news):
    line = news[-1][1].split()
    reasons = judge(planted(news, lambda *_: line))[0]["reason"]
    assert (reasons[::30] == "stock_line").all()
    assert reasons[-1] is None  # the pair that it does translate
    assert judge(planted(news, lambda *_: line), skip=["stock_line"])[0]["reason"][::30].is_null().all()


def test_skipping_not_translation_also_keeps_its_finer_kinds(judge, news):
    for skipped in ("number_conflict", "not_translation"):
        ledger, _ = judge(planted(news, other_number), skip=[skipped])
        assert ledger["adequacy"][::30].median() < 0.5
        assert ledger["reason"][::30].count() <= 2


def test_explain_marks_the_words_that_have_no_counterpart(judge, news, cli, tmp_path):
    pairs = planted(news, other_number)
    ledger, _ = judge(pairs)
    numbers = [side.split()[13] for side in pairs[0]]
    (row,) = corpustools.explain(tmp_path / "out", line=1)
    assert [row["source_unmatched"], row["target_unmatched"]] == [numbers[:1], numbers[1:]]
    assert f"only in target   “{numbers[1]}”" in cli("explain", tmp_path / "out", "--line", 1).stdout
    assert ledger.filter(pl.col("adequacy") > 0.9)["source_unmatched"].is_null().all()


def test_the_built_in_tables_score_a_few_pairs_of_twi(judge, samples):
    ledger, findings = judge(samples / "news.en-tw.csv", src="en", tgt="tw")
    assert findings["unscored"] == 0
    assert ledger["adequacy"].median() > 0.9
    assert judge(samples / "news.en-tw.csv", src="en", tgt="tw", no_word_tables=True)[0]["adequacy"].is_null().all()


def test_the_built_in_tables_find_a_wrong_pair_among_a_handful(judge):
    pairs = [  # model-written
        ("The children go to school every day.", "Watoto huenda shuleni kila siku."),
        ("The government will build a new hospital this year.", "Serikali itajenga hospitali mpya mwaka huu."),
        ("Many people in the city have no clean water.", "Watu wengi mjini hawana maji safi."),
        ("The police said that two men died in the fire.", "Mwalimu wetu anapenda kusoma vitabu vya historia."),
    ]
    assert judge(pairs, src="en", tgt="sw", adequacy="lexical")[0]["reason"].is_null().to_list() == [True] * 3 + [False]
