"""What an encoder's cosine means in a corpus: a Gaussian mixture over log(1 - cosine), fitted by EM.

On that scale, translations form a bell curve whose width depends on their length and hardly on their language. So
its mean is fitted, and that of unrelated sentences is measured: the further apart they are, the more a
cosine weighs. Between them lie partial translations and near misses, the sentences on one topic that mining pairs up.

The constants were set by hand while watching benchmarks/adequacy.py.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.ledger import SIDES
from corpustools.models.adequacy.calibration import SURE, estimate_shares, posterior, separation
from corpustools.models.adequacy.negatives import PARTIAL, UNRELATED
from corpustools.models.adequacy.signals import SurfaceFeatures

NEAR_MISS = 2  # a third fault, which the lexical scorer cannot see
COSINE, WIDTH, DISCORD = range(3)  # the columns of `cosine_features`

# For each fault: its curve's width, and how far it lies along the way from translations to unrelated sentences.
_WIDTHS, _WAYS = np.array([0.2, 0.4, 0.3]), np.array([1, 0.33, 0.35])
# Any nearer than this many widths, near misses could not be told from the freer translations of a clean corpus.
_LEAST_GAPS = np.array([2, 0, 2])
_FARTHEST_NEAR_MISS = -0.3  # an encoder that leaves no room between the two curves cannot see near misses
# For each fault, the cosine's weight. A short, free translation seems partial to words too, and must not count twice.
_NOVELTY = np.array([1, 0.5, 1])
# What LaBSE usually gives counts as a few pairs, so that a tiny corpus can be judged too.
_USUAL_GOOD, _USUAL_UNRELATED_COSINE, _PRIOR_PAIRS = -1.5, 0.2, 3
_ROUNDS = 60


def cosine_features(pairs: pl.DataFrame, cosines: Floats, usual_ratio: float) -> Floats:
    """[pair, column]: the cosine, its expected spread (wider for short pairs), and `SurfaceFeatures.discord`."""
    lengths = pairs.select(pl.max_horizontal(pl.col(SIDES).str.len_chars())).to_series().to_numpy()
    widths = np.sqrt(0.14 + 10 / (lengths + 5))
    return np.column_stack([cosines, widths, SurfaceFeatures.of(pairs, usual_ratio).discord()]).astype(np.float32)


@dataclass(frozen=True)
class Similarity:
    """Where a corpus's translations and unrelated sentences lie, and how common each fault is."""

    unrelated_cosine: float
    good_distance: float
    usual_width: float
    usual_discord: float
    shares: Floats  # [fault]
    separation: float  # how well cosines tell the sample from its own sentences mismatched

    @property
    def weight(self) -> float:
        """From 0, where translations lie among unrelated sentences, to 1, where the two never overlap."""
        return max(math.erf(-self.good_distance / math.hypot(self.usual_width, _WIDTHS[UNRELATED]) / math.sqrt(2)), 0)

    def log_ratios(self, features: Floats, lexical_ratios: Floats) -> Floats:
        """[pair, fault]: the lexical log ratios with the cosine's evidence added, and one for a near miss."""
        good = self.good_distance
        places = np.log(np.exp(good) + _WAYS * (1 - np.exp(good)))
        places = np.maximum(places, good + _LEAST_GAPS * self.usual_width).clip(max=0)
        # Each curve is flat on its outer side, so that a higher cosine is never worse.
        distances = _distances(features, self.unrelated_cosine).clip(min=good)[:, None]
        widths, discord = features[:, [WIDTH]], features[:, DISCORD]
        evidence = _bell(np.minimum(distances, places), places, _WIDTHS) - _bell(distances, good, widths)
        ratios: Floats = _NOVELTY * evidence + np.column_stack([lexical_ratios, discord - self.usual_discord])
        if places[NEAR_MISS] > _FARTHEST_NEAR_MISS:
            ratios[:, NEAR_MISS] = -SURE
        return ratios.clip(-SURE, SURE)


def fit_similarity(
    features: Floats, unrelated: Floats, lexical_ratios: Floats, lexical_shares: Floats, lexical_separation: float
) -> Similarity:
    """Fit to the `cosine_features` of a random sample, and to the cosines of the same sentences mismatched."""
    unrelated_cosine = min(_mean(unrelated, np.ones(len(unrelated)), _USUAL_UNRELATED_COSINE), 0.99)
    distances = _distances(features, unrelated_cosine)
    # The closest pairs are good ones even where most of the corpus is noise.
    good: Floats = (distances <= np.quantile(distances, 0.4)).astype(float)
    width, apart = float(np.median(features[:, WIDTH])), separation(features[:, COSINE], unrelated)
    fit = Similarity(unrelated_cosine, _USUAL_GOOD, width, 0.0, np.r_[lexical_shares, 0.1], apart)
    # Without this bound, an encoder that tells nothing would find every pair unrelated.
    most_unrelated = 1 - max(apart, lexical_separation) + 1 / math.sqrt(len(features))
    for _ in range(_ROUNDS):
        discord = math.log(_mean(np.exp(features[:, DISCORD]), good, math.e))
        fit = replace(fit, good_distance=_mean(distances, good, _USUAL_GOOD), usual_discord=discord)
        log_ratios = fit.log_ratios(features, lexical_ratios)
        shares = estimate_shares(log_ratios, fit.shares, rounds=2)
        # A cosine cannot tell a partial translation from a free one, and the lexical scorer saw far more pairs.
        shares[PARTIAL] = lexical_shares[PARTIAL]
        shares[UNRELATED] = max(min(shares[UNRELATED], most_unrelated), lexical_shares[UNRELATED])
        fit, good = replace(fit, shares=shares), 1 - posterior(log_ratios, shares).sum(axis=1)
    return fit


def _distances(features: Floats, unrelated_cosine: float) -> Floats:
    """About 0 for unrelated sentences, and less for closer ones, whatever range of cosines the encoder uses."""
    return np.log((1 - features[:, COSINE].astype(np.float64)) / (1 - unrelated_cosine) + 0.025)


def _bell(values: Floats, place: Floats | float, width: Floats) -> Floats:
    return np.asarray(-(((values - place) / width) ** 2) / 2 - np.log(width))


def _mean(values: Floats, weights: Floats, usual: float) -> float:
    return float(((values * weights).sum() + _PRIOR_PAIRS * usual) / (weights.sum() + _PRIOR_PAIRS))
