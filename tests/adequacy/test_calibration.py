import numpy as np
import pytest

from corpustools.models.adequacy.calibration import Negatives, calibrate, most_noise, posterior
from corpustools.models.adequacy.similarity import NEAR_MISS, fit_similarity


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("share", [0, 0.05, 0.3, 0.6])
def test_the_share_of_noise_is_estimated_without_labels(random, share):
    is_noise = random.random(3000) < share
    real, made = random.normal(np.where(is_noise, 0, 5)), random.normal(size=3000)
    fitted = calibrate(
        real[:, None], np.zeros(3000, bool), [Negatives(made[:, None], max(most_noise(real, made), 0.05))]
    )
    assert fitted.shares[0] == pytest.approx(share, abs=0.025)
    assert ((posterior(fitted.log_ratios(real[:, None]), fitted.shares)[:, 0] > 0.5) == is_noise).mean() > 0.98


def test_approved_pairs_teach_that_an_odd_kind_of_pair_is_good(random):
    is_odd = np.arange(1000) < 100
    real = np.column_stack([random.normal(np.where(is_odd, 0, 5)), is_odd])
    made = [Negatives(np.column_stack([random.normal(size=1000), random.random(1000) < 0.1]), 0.1)]
    alone, taught = (calibrate(real, approved, made) for approved in (np.zeros(1000, bool), np.arange(1000) < 60))
    assert taught.log_ratios(real[60:100]).mean() < alone.log_ratios(real[60:100]).mean() - 0.5


def test_a_weak_score_is_no_ground_for_suspicion(random):
    assert most_noise(random.normal(1, size=2000), random.normal(size=2000)) < 0.1


def similarity_of(cosines, random):
    seen = np.column_stack([cosines, np.full(len(cosines), 0.45), np.ones(len(cosines))]).astype(np.float32)
    lexical_ratios = np.zeros((len(cosines), 2))
    fit = fit_similarity(
        seen, random.normal(0.2, 0.1, 500), lexical_ratios, np.array([0.002, 0.002]), lexical_separation=0.95
    )
    return fit, posterior(fit.log_ratios(seen, lexical_ratios), fit.shares).sum(axis=1) > 0.5


@pytest.mark.parametrize("usual_cosine", [0.9, 0.75, 0.6])
def test_a_clean_corpus_is_kept_wherever_its_cosines_lie(random, usual_cosine):
    _, rejected = similarity_of(1 - (1 - usual_cosine) * random.lognormal(0, 0.35, 500), random)
    assert rejected.mean() < 0.015


def test_near_misses_are_found_where_they_form_a_crowd(random):
    cosines = np.r_[1 - 0.12 * random.lognormal(0, 0.35, 350), random.normal(0.55, 0.08, 150)]
    fit, rejected = similarity_of(cosines, random)
    assert fit.shares[NEAR_MISS] == pytest.approx(0.3, abs=0.05)
    assert (rejected == (np.arange(500) >= 350)).mean() > 0.96


def test_an_encoder_that_tells_nothing_gets_no_weight(random):
    fit, rejected = similarity_of(random.normal(0.2, 0.1, 500), random)
    assert fit.weight < 0.15
    assert rejected.mean() < 0.01
