"""A linear model over the character n-grams of words, which scores each distinct word once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corpustools.core.jit import kernel
from corpustools.models.langid.words import BUCKETS, NO_GRAM, Bytes, Indices, Vocabulary
from corpustools.text.scan import Offsets

LONGEST_GRAM = 5
NAT = 8  # weights and costs are whole numbers: this many make one nat
LEAST_WEIGHT, MOST_WEIGHT = -32, 95

# A word that a label cannot explain may be a name or a loan, so its cost grows ever more slowly.
_SOFTENING = 10 * NAT
_COSTS = np.minimum(_SOFTENING * np.log1p(np.arange(1024) / _SOFTENING), 255).round().astype(np.uint8)
_DIRECTORY_SHIFT = 13
_WORDS_AT_ONCE = 8192


@dataclass(frozen=True)
class Model:
    """The n-gram with `hashes[i]` adds `weights[rows[i]]` to a word's log-probability under each label."""

    labels: tuple[str, ...]
    counts: Offsets  # how common each label is, on any scale
    hashes: Indices  # ascending
    rows: Indices
    weights: NDArray[np.int8]

    def costs(self, vocabulary: Vocabulary) -> Bytes:
        """For each word and label, how much less likely the word is than under the label that suits it best."""
        costs = np.empty((len(vocabulary), len(self.labels)), np.uint8)
        for start in range(0, len(vocabulary), _WORDS_AT_ONCE):
            words = vocabulary.slice(start, _WORDS_AT_ONCE)
            found = _find(words.grams(LONGEST_GRAM).ravel(), self.hashes, self.rows, self._directory)
            _add_up(found, words.offsets * LONGEST_GRAM, self.weights, _COSTS, costs[start:])
        return costs

    @cached_property
    def _directory(self) -> Indices:
        """Where the hashes with each value of the leading bits start."""
        sizes = np.bincount(self.hashes >> _DIRECTORY_SHIFT, minlength=(BUCKETS >> _DIRECTORY_SHIFT) + 1)
        return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)


def quantize(nats: NDArray[np.floating]) -> NDArray[np.int8]:
    """Weights as a model stores them."""
    return np.clip(np.round(nats * NAT), LEAST_WEIGHT, MOST_WEIGHT).astype(np.int8)


@kernel
def _find(grams: Indices, hashes: Indices, rows: Indices, directory: Indices) -> Indices:
    found = np.full(len(grams), NO_GRAM, np.int32)
    for index, gram in enumerate(grams):
        if gram != NO_GRAM:
            for at in range(directory[gram >> _DIRECTORY_SHIFT], directory[(gram >> _DIRECTORY_SHIFT) + 1]):
                if hashes[at] == gram:
                    found[index] = rows[at]
    return found


@kernel
def _add_up(found: Indices, offsets: Offsets, weights: NDArray[np.int8], softened: Bytes, costs: Bytes) -> None:
    scores = np.empty(weights.shape[1], np.int16)
    for word in range(len(offsets) - 1):
        scores[:] = 0
        for row in found[offsets[word] : offsets[word + 1]]:
            if row != NO_GRAM:
                for label in range(len(scores)):
                    scores[label] += weights[row, label]
        best = scores[0]
        for label in range(len(scores)):
            best = max(best, scores[label])
        for label in range(len(scores)):
            costs[word, label] = softened[min(best - scores[label], len(softened) - 1)]
