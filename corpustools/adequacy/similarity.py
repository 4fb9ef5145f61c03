"""The second look: what an encoder's cosine says in this corpus.

On the scale log(1 - cosine), translations form a bell curve of much the same width in every language; only its place
differs. So its place is fitted, and that of unrelated sentences is measured. The further apart the two are, the more a
cosine weighs. Between them lie partial translations and near misses, the sentences on one topic that mining pairs up.
"""

import math
from dataclasses import dataclass

import numpy as np

from corpustools.adequacy.calibration import SURE, estimate_shares, posterior, separation
from corpustools.adequacy.features import Numbers
from corpustools.adequacy.negatives import PARTIAL, UNRELATED

NEAR_MISS = 2  # a third fault, which words and form cannot see

_GOOD_WIDTH = 0.47
# For each fault: its width, how far it lies along the way from translations to unrelated sentences, and how much of
# the cosine's evidence is new, since the first look has already weighed the lengths of a partial translation.
_WIDTHS, _WAYS, _NOVELTY = np.array([0.2, 0.4, 0.4]), np.array([1, 0.33, 0.35]), np.array([1, 0.5, 1])
# What LaBSE usually gives counts as a few pairs, so that a tiny corpus can be judged too.
_USUAL_GOOD, _USUAL_UNRELATED_COSINE, _PRIOR_PAIRS = -1.5, 0.2, 3
_ROUNDS = 60


@dataclass(frozen=True)
class Similarity:
    """Where translations and unrelated sentences lie, and how common each fault is."""

    unrelated_cosine: float
    good_distance: float
    shares: Numbers  # [fault]
    separation: float  # of the sample from its own sentences mismatched

    @property
    def weight(self) -> float:
        """From 0, where translations lie among unrelated sentences, to 1, where the two never overlap."""
        return max(math.erf(-self.good_distance / math.hypot(_GOOD_WIDTH, _WIDTHS[UNRELATED]) / math.sqrt(2)), 0)

    def log_ratios(self, cosines: Numbers, first_look: Numbers) -> Numbers:
        """[pair, fault]: the first look's ratios with the cosine's evidence added, and one for a near miss."""
        return _log_ratios(_distance(cosines, self.unrelated_cosine), self.good_distance, first_look)


def fit_similarity(cosines: Numbers, unrelated: Numbers, first_look: Numbers, first_shares: Numbers) -> Similarity:
    """Fit to the cosines of a random sample of pairs, and of the same sentences mismatched."""
    unrelated_cosine = min(_with_prior(float(unrelated.sum()), len(unrelated), _USUAL_UNRELATED_COSINE), 0.99)
    distances = _distance(cosines, unrelated_cosine)
    # The closest pairs are good ones even where most of the corpus is noise.
    place = _with_prior(float(np.quantile(distances, 0.2)) * len(distances), len(distances), _USUAL_GOOD)
    shares = np.r_[first_shares, 0.1]
    for _ in range(_ROUNDS):
        log_ratios = _log_ratios(distances, place, first_look)
        shares = estimate_shares(log_ratios, shares, rounds=2)
        # A cosine cannot tell a partial translation from a free one, and the first look has seen far more pairs.
        shares[PARTIAL], shares[UNRELATED] = first_shares[PARTIAL], max(shares[UNRELATED], first_shares[UNRELATED])
        good = 1 - posterior(log_ratios, shares).sum(axis=1)
        place = _with_prior(float((good * distances).sum()), float(good.sum()), _USUAL_GOOD)
    return Similarity(unrelated_cosine, place, shares, separation(cosines, unrelated))


def _distance(cosines: Numbers, unrelated_cosine: float) -> Numbers:
    """About 0 for unrelated sentences, and below for closer ones, whatever range of cosines the encoder uses."""
    distances: Numbers = np.log((1 - cosines.astype(np.float64)) / (1 - unrelated_cosine) + 0.025)
    return distances


def _log_ratios(distances: Numbers, good: float, first_look: Numbers) -> Numbers:
    places = np.log(np.exp(good) + _WAYS * (1 - np.exp(good)))
    # Each curve is flat on its outer side, so that a higher cosine is never worse.
    distances = np.maximum(distances, good)[:, None]
    evidence = _bell(np.minimum(distances, places), places, _WIDTHS) - _bell(distances, good, _GOOD_WIDTH)
    ratios: Numbers = _NOVELTY * evidence + np.column_stack([first_look, np.zeros(len(first_look))])
    return ratios.clip(-SURE, SURE)


def _bell(values: Numbers, place: Numbers | float, width: Numbers | float) -> Numbers:
    density: Numbers = -(((values - place) / width) ** 2) / 2 - np.log(width)
    return density


def _with_prior(total: float, count: float, usual: float) -> float:
    return (total + _PRIOR_PAIRS * usual) / (count + _PRIOR_PAIRS)
