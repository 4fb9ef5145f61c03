"""The second look: what an encoder's cosine says in this corpus.

On the scale log(1 - cosine), translations form a bell curve whose width depends on their length and hardly on their
language. So its place is fitted, and that of unrelated sentences is measured: the further apart they are, the more a
cosine weighs. Between them lie partial translations and near misses, the sentences on one topic that mining pairs up.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpustools.core.ledger import SIDES
from corpustools.models.adequacy.calibration import SURE, estimate_shares, posterior, separation
from corpustools.models.adequacy.features import Form, Numbers
from corpustools.models.adequacy.negatives import PARTIAL, UNRELATED
from corpustools.models.lexical.lexicon import Floats

NEAR_MISS = 2  # a third fault, which the first look cannot see
COSINE, WIDTH, DISCORD = range(3)  # the columns of `sightings`

# For each fault: its curve's width, and how far it lies along the way from translations to unrelated sentences.
_WIDTHS, _WAYS = np.array([0.2, 0.4, 0.3]), np.array([1, 0.33, 0.35])
# Any nearer than this many widths, near misses could not be told from the freer translations of a clean corpus.
_LEAST_GAPS = np.array([2, 0, 2])
_FARTHEST_NEAR_MISS = -0.3  # an encoder that leaves no room between the two curves cannot see near misses
# How much of a cosine's evidence is new: a free translation that is short looks partial to both looks.
_NOVELTY = np.array([1, 0.5, 1])
# What LaBSE usually gives counts as a few pairs, so that a tiny corpus can be judged too.
_USUAL_GOOD, _USUAL_UNRELATED_COSINE, _PRIOR_PAIRS = -1.5, 0.2, 3
_ROUNDS = 60


def sightings(pairs: pl.DataFrame, cosines: Floats, usual_ratio: float) -> Floats:
    """[pair, column]: each cosine, and what it takes to read it. Short translations scatter more than long ones."""
    lengths = pairs.select(pl.max_horizontal(pl.col(SIDES).str.len_chars())).to_series().to_numpy()
    widths = np.sqrt(0.14 + 10 / (lengths + 5))
    return np.column_stack([cosines, widths, Form.of(pairs, usual_ratio).discord()]).astype(np.float32)


@dataclass(frozen=True)
class Similarity:
    """Where a corpus's translations and unrelated sentences lie, and how common each fault is."""

    unrelated_cosine: float
    good_distance: float
    usual_width: float
    usual_discord: float
    shares: Numbers  # [fault]
    separation: float  # of the sample from its own sentences mismatched

    @property
    def weight(self) -> float:
        """From 0, where translations lie among unrelated sentences, to 1, where the two never overlap."""
        return max(math.erf(-self.good_distance / math.hypot(self.usual_width, _WIDTHS[UNRELATED]) / math.sqrt(2)), 0)

    def log_ratios(self, seen: Floats, first_look: Numbers) -> Numbers:
        """[pair, fault]: the first look's ratios with the cosine's evidence added, and one for a near miss."""
        good = self.good_distance
        places = np.log(np.exp(good) + _WAYS * (1 - np.exp(good)))
        places = np.maximum(places, good + _LEAST_GAPS * self.usual_width).clip(max=0)
        # Each curve is flat on its outer side, so that a higher cosine is never worse.
        distances = _distances(seen, self.unrelated_cosine).clip(min=good)[:, None]
        evidence = _bell(np.minimum(distances, places), places, _WIDTHS) - _bell(distances, good, seen[:, [WIDTH]])
        ratios: Numbers = _NOVELTY * evidence + np.column_stack([first_look, seen[:, DISCORD] - self.usual_discord])
        if places[NEAR_MISS] > _FARTHEST_NEAR_MISS:
            ratios[:, NEAR_MISS] = -SURE
        return ratios.clip(-SURE, SURE)


def fit_similarity(
    seen: Floats, unrelated: Floats, first_look: Numbers, first_shares: Numbers, first_separation: float
) -> Similarity:
    """Fit to the sightings of a random sample of pairs, and to the cosines of the same sentences mismatched."""
    unrelated_cosine = min(_mean(unrelated, np.ones(len(unrelated)), _USUAL_UNRELATED_COSINE), 0.99)
    distances = _distances(seen, unrelated_cosine)
    # The closest pairs are good ones even where most of the corpus is noise.
    good: Numbers = (distances <= np.quantile(distances, 0.4)).astype(float)
    width, apart = float(np.median(seen[:, WIDTH])), separation(seen[:, COSINE], unrelated)
    fit = Similarity(unrelated_cosine, _USUAL_GOOD, width, 0.0, np.r_[first_shares, 0.1], apart)
    # Without this bound, an encoder that tells nothing would find every pair unrelated.
    most_unrelated = 1 - max(apart, first_separation) + 1 / math.sqrt(len(seen))
    for _ in range(_ROUNDS):
        discord = math.log(_mean(np.exp(seen[:, DISCORD]), good, math.e))
        fit = replace(fit, good_distance=_mean(distances, good, _USUAL_GOOD), usual_discord=discord)
        log_ratios = fit.log_ratios(seen, first_look)
        shares = estimate_shares(log_ratios, fit.shares, rounds=2)
        # A cosine cannot tell a partial translation from a free one, and the first look has seen far more pairs.
        shares[PARTIAL] = first_shares[PARTIAL]
        shares[UNRELATED] = max(min(shares[UNRELATED], most_unrelated), first_shares[UNRELATED])
        fit, good = replace(fit, shares=shares), 1 - posterior(log_ratios, shares).sum(axis=1)
    return fit


def _distances(seen: Floats, unrelated_cosine: float) -> Numbers:
    """About 0 for unrelated sentences, and less for closer ones, whatever range of cosines the encoder uses."""
    distances: Numbers = np.log((1 - seen[:, COSINE].astype(np.float64)) / (1 - unrelated_cosine) + 0.025)
    return distances


def _bell(values: Numbers, place: Numbers | float, width: Numbers) -> Numbers:
    density: Numbers = -(((values - place) / width) ** 2) / 2 - np.log(width)
    return density


def _mean(values: Numbers, weights: Numbers, usual: float) -> float:
    return float(((values * weights).sum() + _PRIOR_PAIRS * usual) / (weights.sum() + _PRIOR_PAIRS))
