import numpy as np
import polars as pl
import pytest

from corpustools.models.adequacy.evidence import Evidence, stored
from corpustools.models.adequacy.faults import Fault


def evidence_from(values, inputs, fault):
    log_ratios = np.full((len(values), len(Fault)), -20.0)
    log_ratios[:, fault] = values
    evidence = Evidence(stored(log_ratios), np.asarray(inputs, np.int32))
    evidence.estimate_shares()
    return evidence


def evidence_of(is_noise, inputs, fault=Fault.MINED_MISMATCH, gap=3):
    """Log ratios that are true for two bell curves `gap` apart."""
    return evidence_from(gap * np.random.default_rng(0).normal(gap * is_noise) - gap**2 / 2, inputs, fault)


def test_each_input_has_its_own_share_so_a_clean_one_loses_nothing_beside_a_crawl():
    inputs = np.repeat([0, 1], [500, 5000])
    is_noise = (inputs == 1) & (np.arange(5500) % 5 < 2)
    evidence = evidence_of(is_noise, inputs)
    assert evidence.shares[:, Fault.MINED_MISMATCH] == pytest.approx([0, 0.4], abs=0.02)
    adequacy, faults = evidence.verdicts()
    assert (adequacy[:500] >= 0.5).mean() >= 0.995
    assert (adequacy[is_noise] < 0.5).mean() > 0.88
    assert (faults[adequacy < 0.5] == Fault.MINED_MISMATCH).all()


def test_a_score_is_the_share_of_good_pairs_among_those_that_have_it():
    is_noise = np.arange(20_000) % 4 == 0
    adequacy = evidence_of(is_noise, np.zeros(20_000), gap=1.5).verdicts()[0]
    for low in (0.1, 0.5, 0.8):
        near = (low < adequacy) & (adequacy < low + 0.2)
        assert (~is_noise[near]).mean() == pytest.approx(adequacy[near].mean(), abs=0.03)


def test_a_line_is_stock_only_if_it_translates_few_of_its_sources():
    is_noise = np.arange(1000) < 10
    evidence = evidence_of(is_noise, np.zeros(1000), Fault.UNRELATED)
    evidence.find_stock_lines(pl.Series([0] * 10 + [1] * 10 + [*range(2, 982)]))
    assert (evidence.is_stock == is_noise).all()
    assert evidence.verdicts()[0][:10].max() < 0.5


def adequacy_given(fault, values):
    return evidence_from(values, np.zeros(len(values)), fault).verdicts()[0]


def test_a_clean_corpus_that_is_full_of_names_is_not_taken_for_one_of_conflicts():
    assert adequacy_given(Fault.NAME_CONFLICT, np.random.default_rng(0).normal(1, 1, 300)).min() > 0.5


def test_a_pair_in_a_bad_crawl_is_rejected_only_on_evidence_of_its_own():
    adequacy = adequacy_given(Fault.MINED_MISMATCH, np.repeat([0, 3], [100, 400]))
    assert adequacy[:100].min() > 0.5 > adequacy[100:].max()
