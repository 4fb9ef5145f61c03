import random

import polars as pl
import pytest


@pytest.fixture
def mended(ledger_of):
    def run(sources, targets):
        return ledger_of(list(zip(sources, targets, strict=True)), adequacy="lexical", realign=True)

    return run


def test_a_stretch_between_a_lost_and_a_split_line(good_pairs, mended):
    sources, targets = map(list, zip(*good_pairs[:900], strict=True))
    words = targets[600].split()
    slipped = [*targets[:300], *targets[301:600], " ".join(words[:4]), " ".join(words[4:]), *targets[601:]]
    ledger = mended(sources, slipped)
    assert ledger["source"].to_list() == sources
    assert ledger["target"].to_list() == [*targets[:300], "", *targets[301:]]
    assert ledger["target_original"].to_list() == slipped
    assert ledger["reason"][300] == "unpaired"
    assert ledger["target_line"].to_list() == [None] * 301 + list(range(301, 601)) + [None] * 299
    assert ledger["reason"].null_count() > 880


def test_two_sources_of_one_target_are_joined(good_pairs, mended):
    sources, targets = map(list, zip(*good_pairs[:900], strict=True))
    merged = " ".join(targets[500:502])
    ledger = mended(sources, [*targets[:500], merged, *targets[502:], ""])
    assert ledger["source", "target"].row(500) == (" ".join(sources[500:502]), merged)
    assert ledger["source", "reason"].row(501) == (sources[501], "unpaired")
    assert ledger["target"][502:].to_list() == targets[502:]


def test_a_file_that_is_shifted_throughout(good_pairs, mended):
    chance = random.Random(0)
    paragraphs = (zip(*chance.sample(good_pairs, chance.randint(1, 3)), strict=True) for _ in range(902))
    sources, targets = zip(*(map(" ".join, sides) for sides in paragraphs), strict=True)
    ledger = mended(sources[:-2], targets[2:])
    assert ledger.filter(pl.col("reason") == "unpaired")["id"].to_list() == [1, 2]
    assert ledger["target"][2:].to_list() == list(targets[2:-2])
