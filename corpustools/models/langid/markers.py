"""Learning the n-grams that mark a dialect, by logistic regression from a word to the dialect that uses it.

Dialects share most of their words. An L1 penalty keeps only n-grams that tell them apart again and again, so a
word that the training text lacks counts for its spelling, or for nothing.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.models.langid.ngram_model import LONGEST_GRAM, NAT, NgramModel, quantize
from corpustools.models.langid.tokenizer import WordTypes
from corpustools.text.scan import Offsets

# These settings of the regression are chosen by hand, and no script searches them.
_DAMPING = 0.7  # the power of a word's count, so that a few common words do not decide everything
_FOREIGN_SHARE = 0.2  # how much the text labelled `und` weighs beside a dialect's
_STEPS = 300
_SHARPNESS = 2  # makes up for what the penalties shrink


def learn_markers(words: Mapping[str, pl.DataFrame]) -> NgramModel:
    """A model from each label's counted words. How much text each has does not favour it."""
    spellings, counts = _balanced_counts(words)
    types = WordTypes.of(spellings)
    owners, grams = types.features(LONGEST_GRAM)
    hashes, features = np.unique(grams, return_inverse=True)
    totals = counts.sum(axis=1, keepdims=True)
    penalty = np.clip(np.sqrt(totals.sum()) / 500, 0.3, 1.5)  # the L1 penalty, which is weaker for little text
    weights = _regress(owners, features, counts * np.minimum(1, totals ** (_DAMPING - 1)), penalty)
    # A rare word's n-grams all get the same small weight, so their rounding errors would add up without dither.
    dither = (hashes[:, None] % 99 - 49) / (100 * NAT)
    stored = quantize(_SHARPNESS * (weights - weights.min(axis=1, keepdims=True)) + dither)
    is_marker = stored.any(axis=1)
    rows = np.arange(is_marker.sum(), dtype=np.int32)
    return NgramModel(tuple(words), np.ones(len(words), np.int64), hashes[is_marker], rows, stored[is_marker])


def _balanced_counts(words: Mapping[str, pl.DataFrame]) -> tuple[pl.Series, Floats]:
    """All the words, and a column of counts for each label, as if each had as much text as the smallest dialect."""
    labelled = pl.concat(own.with_columns(label=pl.lit(label)) for label, own in words.items())
    table = labelled.pivot("label", index="word", values="count", aggregate_function="sum").fill_null(0)
    counts = table.select(list(words)).to_numpy()
    is_foreign = np.array(list(words)) == UNDETERMINED
    sizes = counts.sum(axis=0)
    return table["word"], counts / sizes * sizes[~is_foreign].min() * np.where(is_foreign, _FOREIGN_SHARE, 1)


def _regress(owners: Offsets, features: Offsets, counts: Floats, penalty: float) -> Floats:
    """Accelerated proximal gradient descent (FISTA). Word `owners[i]` has `features[i]`; the L2 penalty is 1."""
    totals = counts.sum(axis=1, keepdims=True)
    # The step of each weight is set by an upper bound on the Hessian.
    curvature = _scatter_sum(totals * np.bincount(owners)[:, None], owners, features) / 2
    step = 1 / (curvature + 1)
    weights = ahead = np.zeros((len(step), counts.shape[1]))
    for done in range(_STEPS):
        logits = _scatter_sum(ahead, features, owners)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        errors = odds / odds.sum(axis=1, keepdims=True) * totals - counts
        moved = ahead - step * (_scatter_sum(errors, owners, features) + ahead)
        shrunk = np.sign(moved) * np.maximum(abs(moved) - step * penalty, 0)
        weights, ahead = shrunk, shrunk + done / (done + 3) * (shrunk - weights)
    return weights


def _scatter_sum(values: Floats, sources: Offsets, targets: Offsets) -> Floats:
    """For each target, the sum of the rows of `values` that are linked to it."""
    return np.column_stack([np.bincount(targets, column[sources]) for column in values.T])
