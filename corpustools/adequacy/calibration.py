"""From measures to probabilities, without labels.

The corpus is taken as a mixture of good pairs and some kinds of noise. Made-up negatives show what each kind looks like.
EM then alternates between telling each kind from the good pairs, by logistic regression, and estimating its share.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpustools.adequacy.features import Numbers

P = dict(rounds=20, ridge=1.0, ward=0.0, clean=10.0, start=0.02, pw=0.1)
_SURE = 30.0  # log odds


@dataclass(frozen=True)
class Examples:
    """Negatives of one kind. One that was made from a doubtful pair counts only as much as its parent is good."""

    features: Numbers
    parents: np.ndarray  # rows of the real pairs, or -1


@dataclass(frozen=True)
class Calibration:
    weights: Numbers  # [kind, 1 + feature]
    shares: Numbers  # of each kind of noise

    def log_ratios(self, features: Numbers) -> Numbers:
        """[pair, kind]: the log of how much likelier the pair is as that noise than as a translation."""
        # Not a matrix product, whose rounding would depend on how many rows come together.
        ratios: Numbers = np.einsum("pf,kf->pk", _with_constant(features), self.weights)
        return ratios.clip(-_SURE, _SURE)


def calibrate(real: Numbers, known_good: np.ndarray, kinds: Sequence[Examples], prior: Numbers | None = None, ridge=None) -> Calibration:
    real = _with_constant(real)
    made = [_with_constant(kind.features) for kind in kinds]
    prior = np.zeros((len(kinds), real.shape[1])) if prior is None else prior
    weights = prior.copy()
    ridge = np.r_[1e-2, np.full(real.shape[1] - 1, P["ridge"])] if ridge is None else ridge
    shares = np.full(len(kinds), P["start"] / len(kinds))
    blame = np.zeros((len(real), len(kinds)))
    for step in range(P["rounds"]):
        good = 1 - blame.sum(axis=1)
        for k, kind in enumerate(kinds):
            trust = np.where(kind.parents < 0, 1.0, good[kind.parents])
            own = P["ward"] * blame[:, k]
            offset = np.log((trust.sum() + own.sum() + 1) / (good.sum() + 1))
            for _ in range(5 if step == 0 else 1):
                p, q = sigmoid(real @ weights[k] + offset), sigmoid(made[k] @ weights[k] + offset)
                gradient = real.T @ (own * (1 - p) - good * p) + made[k].T @ (trust * (1 - q)) - ridge * (weights[k] - prior[k])
                curvature = (real.T * ((good + own) * p * (1 - p))) @ real + (made[k].T * (trust * q * (1 - q))) @ made[k]
                weights[k] += np.linalg.solve(curvature + np.diag(ridge), gradient)
        ratios = (real @ weights.T).clip(-_SURE, _SURE)
        shares = estimate_shares(ratios[~known_good], shares, 3)
        blame = posterior(ratios, shares) * ~known_good[:, None]
    return Calibration(weights, shares)


def estimate_shares(log_ratios: Numbers, shares: Numbers, rounds: int = 30) -> Numbers:
    for _ in range(rounds):
        shares = (posterior(log_ratios, shares).sum(axis=0) + P["pw"]) / (len(log_ratios) + P["clean"])
    return shares


def posterior(log_ratios: Numbers, shares: Numbers) -> Numbers:
    """[pair, kind]: the probability that the pair is that noise."""
    odds = np.exp(log_ratios) * (shares / (1 - shares.sum(axis=-1, keepdims=True)))
    blame: Numbers = odds / (1 + odds.sum(axis=1, keepdims=True))
    return blame


def sigmoid(log_odds: Numbers) -> Numbers:
    return 1 / (1 + np.exp(-log_odds.clip(-_SURE, _SURE)))


def _with_constant(features: Numbers) -> Numbers:
    return np.column_stack([np.ones(len(features)), features])
