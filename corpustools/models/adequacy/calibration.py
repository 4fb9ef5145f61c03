"""Turning a pair's features into probabilities, without labels.

The corpus is taken as a mixture of good pairs and some kinds of noise, and made-up negatives show what each kind looks
like. EM alternates between telling each kind from the good pairs, by logistic regression, and estimating its share.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpustools.core.arrays import Floats, Integers, Mask

SURE = 25.0  # log odds are clipped to this size
_ROUNDS = 16
_RIDGE = 1.5
_LONGEST_STEP = 2.0  # of Newton's method, which can overshoot
# EM never recovers noise that it has once taken for good. So while it runs, the odds of noise are multiplied by the
# first number, up to a total share of the second.
_SUSPICION, _MOST_SUSPECTED = 2.0, 0.85
_FIRST_SUSPECTED = 0.12  # the least share assumed for each kind at first; it falls to 0 over half of the rounds
_LOW, _HIGH = 0.6, 0.97  # quantiles of the unrelated pairs' scores
_CLEAR_ENOUGH, _GENEROSITY = 0.75, 1.3  # `most_noise` shrinks its guess below this clarity, and scales it by this
_PRIOR = 0.2, 10.0  # pseudo-counts of each noise and of all pairs, so that a small corpus is presumed clean


@dataclass(frozen=True)
class Negatives:
    """The negatives of one kind."""

    features: Floats
    suspected_share: float  # the least share of this kind that EM assumes while it runs
    parents: Integers | None = None  # the real pairs that they were made from, if it matters that those are good


@dataclass(frozen=True)
class Calibration:
    """A linear model for each kind of noise."""

    weights: Floats  # [kind, 1 + feature]
    shares: Floats  # [kind]

    def log_ratios(self, features: Floats) -> Floats:
        """[pair, kind]: the log of how much likelier the pair is as that noise than as a translation."""
        # Not a matrix product, whose rounding would depend on how many rows come together.
        ratios: Floats = np.einsum("pf,kf->pk", _with_constant(features), self.weights)
        return ratios.clip(-SURE, SURE)


def calibrate(real: Floats, known_good: Mask, kinds: Sequence[Negatives]) -> Calibration:
    """Fit the mixture to the features of the real pairs."""
    real = _with_constant(real)
    made = [_with_constant(kind.features) for kind in kinds]
    weights = np.zeros((len(kinds), real.shape[1]))
    shares = suspected = np.array([kind.suspected_share for kind in kinds])
    good = np.ones(len(real))
    for round_ in range(_ROUNDS):
        for own, negatives, kind in zip(weights, made, kinds, strict=True):
            trust = np.ones(len(negatives)) if kind.parents is None else good[kind.parents]
            for _ in range(1 if round_ else 4):
                own += _newton_step(own, real, good, negatives, trust)
        log_ratios = (real @ weights.T).clip(-SURE, SURE)
        shares = estimate_shares(log_ratios[~known_good], shares, rounds=3)
        raised = np.maximum(_SUSPICION * shares / (1 + (_SUSPICION - 1) * shares.sum()), suspected)
        raised = np.maximum(raised, _FIRST_SUSPECTED * (1 - 2 * round_ / _ROUNDS))
        raised *= min(1, _MOST_SUSPECTED / raised.sum())
        good = np.where(known_good, 1, 1 - posterior(log_ratios, raised).sum(axis=1))
    return Calibration(weights, shares)


def estimate_shares(log_ratios: Floats, shares: Floats, rounds: int, prior: tuple[float, float] = _PRIOR) -> Floats:
    """The share of each kind of noise that best explains these pairs, by EM from a first guess."""
    prior_noise, prior_pairs = prior
    for _ in range(rounds):
        shares = (posterior(log_ratios, shares).sum(axis=0) + prior_noise) / (len(log_ratios) + prior_pairs)
    return shares


def posterior(log_ratios: Floats, shares: Floats) -> Floats:
    """[pair, kind]: the probability that the pair is that kind of noise, by Bayes' rule."""
    odds = np.exp(log_ratios) * shares
    return np.asarray(odds / (max(1 - shares.sum(), 0.01) + odds.sum(axis=1, keepdims=True)))


def separation(real: Floats, unrelated: Floats) -> float:
    """How well a score ranks real pairs above unrelated ones, as 2 * AUC - 1. Noise lowers it by its share."""
    ranked = np.sort(unrelated)
    below = np.searchsorted(ranked, real, "left") + np.searchsorted(ranked, real, "right")
    return float(below.mean() / len(ranked) - 1) if len(ranked) and len(real) else 0.0


def most_noise(real: Floats, unrelated: Floats) -> float:
    """A high estimate of the share of unrelated pairs, from how many real pairs score as low as unrelated ones."""
    strength = min(clarity(real, unrelated) / _CLEAR_ENOUGH, 1) ** 2  # a weak score puts good pairs low too
    return min(_GENEROSITY * _low_share(real, unrelated) * strength, _MOST_SUSPECTED) if strength else 0.0


def clarity(real: Floats, unrelated: Floats) -> float:
    """The share of the presumably good pairs that score above nearly all unrelated ones."""
    if not len(unrelated):
        return 0.0
    above = max(float((real > np.quantile(unrelated, _HIGH)).mean()) - (1 - _HIGH), 0)
    return above / max(1 - _low_share(real, unrelated), 0.1)


def _low_share(real: Floats, unrelated: Floats) -> float:
    return float((real < np.quantile(unrelated, _LOW)).mean() / _LOW)


def _newton_step(weights: Floats, good: Floats, good_trust: Floats, bad: Floats, bad_trust: Floats) -> Floats:
    """A Newton step of weighted ridge logistic regression. Class sizes are offset, so it fits a likelihood ratio."""
    ridge = np.r_[0.01, np.full(len(weights) - 1, _RIDGE)]
    gradient, curvature = -ridge * weights, np.diag(ridge)
    balance = np.log((bad_trust.sum() + 1) / (good_trust.sum() + 1))
    for features, trust, label in ((good, good_trust, 0), (bad, bad_trust, 1)):
        predicted = 1 / (1 + np.exp(-(features @ weights + balance).clip(-SURE, SURE)))
        gradient += features.T @ (trust * (label - predicted))
        curvature += (features.T * (trust * predicted * (1 - predicted))) @ features
    step: Floats = np.linalg.solve(curvature, gradient)
    return step / max(1.0, float(np.abs(step).max()) / _LONGEST_STEP)


def _with_constant(features: Floats) -> Floats:
    return np.column_stack([np.ones(len(features)), features])
