import numpy as np
import pytest

from corpustools.models.adequacy.calibration import Negatives, calibrate, most_noise, posterior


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
