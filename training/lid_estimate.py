"""A label's weights in closed form.

They spell out an interpolated character language model of its words. Such a model is linear in n-grams: each adds
how much likelier its last character is than the shorter n-gram predicts, and the price of backing off from it.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from corpustools.core.arrays import Floats
from corpustools.models.langid.ngram_model import LONGEST_GRAM
from corpustools.models.langid.tokenizer import CLOSE, NO_GRAM, OPEN, Indices, WordTypes

_DISCOUNT = 0.9  # absolute discounting: taken from each count, for what was not seen
_STRENGTH = 4  # the pseudo-count of unseen characters after each context
_DAMPING = 0.2  # short n-grams serve rare words, so they count a word's frequency only to this power
_UNSEEN_LETTER = 1e-6
# The probabilities of a word's end and of an unseen first letter are fixed, so a lone bracket favours no label.
_WORD_END, _UNSEEN_START = 0.15, 0.02


@dataclass(frozen=True)
class Grams:
    """The n-grams of one label."""

    hashes: Indices
    weights: Floats  # in nats
    frequencies: Floats  # for each word of running text


def estimate(words: pl.DataFrame, allowed: Indices | None = None) -> Grams:
    """The n-grams of a label's counted words. With `allowed`, in ascending order, all others count as unseen."""
    types, counts = WordTypes.of(words["word"]), words["count"].to_numpy()
    grams, codes = types.grams(LONGEST_GRAM), types.codes
    seen = np.repeat(counts, np.diff(types.offsets))
    damped = np.minimum(seen, seen**_DAMPING)
    hashes, frequencies = [], []
    weights: list[Floats] = []
    shorter = np.zeros(len(codes), np.int64)  # at each position, the index of the last order's n-gram
    for order in range(LONGEST_GRAM):
        at = np.flatnonzero(grams[:, order] != NO_GRAM)
        distinct, first, which = np.unique(grams[at, order], return_index=True, return_inverse=True)
        ends = at[first]
        opens = codes[ends - order] == OPEN
        in_full = np.bincount(which, seen[at])
        occurrences = np.where(opens | (order == LONGEST_GRAM - 1), in_full, np.bincount(which, damped[at]))

        if order == 0:
            is_bracket = opens | (codes[ends] == CLOSE)
            chances = (1 - _WORD_END) * occurrences / occurrences[~is_bracket].sum() + _UNSEEN_LETTER
            gains = np.where(is_bracket, 0, np.log(chances / _UNSEEN_LETTER))
            chances[is_bracket] = _WORD_END
        else:
            context = shorter[ends - 1]
            kept = np.maximum(occurrences - _DISCOUNT, occurrences * (1 - _DISCOUNT))
            if allowed is not None:
                kept *= allowed.take(np.searchsorted(allowed, distinct), mode="clip") == distinct
            own = kept / (np.bincount(context, occurrences)[context] + _STRENGTH)
            left = 1 - np.bincount(context, own, len(chances))
            weights[-1] += np.log(left)
            if order == 1:
                start = context[opens][0]
                own[opens] *= (1 - _UNSEEN_START) / (1 - left[start])
                left[start], weights[-1][start] = _UNSEEN_START, 0
            backed_off = left[context] * chances[shorter[ends]]
            chances = own + backed_off
            gains = np.log(chances / backed_off)

        shorter[at] = which
        hashes.append(distinct)
        weights.append(gains)
        frequencies.append(occurrences / counts.sum())
    return Grams(np.concatenate(hashes), np.concatenate(weights), np.concatenate(frequencies))


def pruned(
    words: list[pl.DataFrame], size: int, needs: list[float]
) -> tuple[np.ndarray, sparse.csr_array, sparse.csr_array]:
    """The hashes of the `size` n-grams that matter most, and their weights and frequencies under each label."""
    hashes, weights, frequencies = tabulate([estimate(own) for own in words])
    chosen = np.sort(hashes[np.argsort(-(frequencies * abs(weights)) @ needs, kind="stable")[:size]])
    # Estimated again, so that shorter n-grams take over from those that were dropped.
    hashes, weights, frequencies = tabulate([estimate(own, chosen) for own in words])
    kept = np.searchsorted(hashes, chosen)
    return chosen, weights[kept], frequencies[kept]


def tabulate(grams: list[Grams]) -> tuple[np.ndarray, sparse.csr_array, sparse.csr_array]:
    """All labels' hashes, with a row of weights and a row of frequencies for each."""
    hashes, places = np.unique(np.concatenate([own.hashes for own in grams]), return_inverse=True)
    cells = places, np.repeat(np.arange(len(grams)), [len(own.hashes) for own in grams])
    weights = sparse.csr_array((np.concatenate([own.weights for own in grams]), cells), dtype=np.float32)
    return hashes, weights, sparse.csr_array((np.concatenate([own.frequencies for own in grams]), cells))
