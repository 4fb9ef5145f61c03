"""A linear model over the character n-grams of words, which scores each distinct word once."""

import gzip
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.numpy
from isal import igzip_lib
from numpy.typing import NDArray

from corpustools.core.errors import InputError
from corpustools.core.jit import kernel
from corpustools.models.langid.tokenizer import BUCKETS, NO_GRAM, Bytes, Indices, WordTypes
from corpustools.text.scan import Offsets

SUFFIX = ".safetensors.gz"
LONGEST_GRAM = 5
NAT = 8  # weights and costs are whole numbers: this many make one nat
_WEIGHT_RANGE = -32, 95

# A word that a label cannot explain may be a name or a loan, so past this knee, which is chosen by design, its cost
# grows only logarithmically.
_SOFTENING = 10 * NAT
_COSTS = np.minimum(_SOFTENING * np.log1p(np.arange(1024) / _SOFTENING), 255).round().astype(np.uint8)
_DIRECTORY_SHIFT = 13
_WORDS_AT_ONCE = 8192


@dataclass(frozen=True)
class NgramModel:
    """The n-gram with `hashes[i]` adds `weights[rows[i]]` to a word's log-probability under each label."""

    labels: tuple[str, ...]
    counts: Offsets  # how common each label is, on any scale
    hashes: Indices  # ascending
    rows: Indices
    weights: NDArray[np.int8]

    @classmethod
    def load(cls, path: Path) -> "NgramModel":
        """The model that `save` wrote. Gzip's checksum exposes a damaged file."""
        try:
            arrays = safetensors.numpy.load(igzip_lib.decompress(path.read_bytes(), igzip_lib.DECOMP_GZIP))
            labels = tuple(arrays["labels"].tobytes().decode().split())
            return cls(labels, arrays["counts"], arrays["hashes"], arrays["rows"].astype(np.int32), arrays["weights"])
        except (igzip_lib.IsalError, safetensors.SafetensorError, KeyError):  # type: ignore[misc]
            raise InputError(
                f"{path} is cut short, or is neither a fastText classifier (.bin or .ftz) nor a model that "
                f"corpustools built ({SUFFIX}). Copy or build it again."
            ) from None

    def save(self, path: Path) -> None:
        """Write the fields as arrays in a gzipped safetensors file."""
        arrays: dict[str, NDArray[np.integer]] = {
            "labels": np.frombuffer(" ".join(self.labels).encode(), np.uint8),
            "counts": self.counts,
            "hashes": self.hashes,
            "rows": self.rows.astype(np.min_scalar_type(len(self.weights))),
            "weights": np.ascontiguousarray(self.weights),
        }
        path.write_bytes(gzip.compress(safetensors.numpy.save(arrays), mtime=0))

    def costs(self, types: WordTypes) -> Bytes:
        """For each word and label, how much less likely the word is than under the label that suits it best."""
        costs = np.empty((len(types), len(self.labels)), np.uint8)
        for start in range(0, len(types), _WORDS_AT_ONCE):
            words = types.slice(start, _WORDS_AT_ONCE)
            found = _find(words.grams(LONGEST_GRAM).ravel(), self.hashes, self.rows, self._directory)
            _add_up(found, words.offsets * LONGEST_GRAM, self.weights, _COSTS, costs[start:])
        return costs

    @cached_property
    def _directory(self) -> Indices:
        """An index into `hashes` by their leading bits, so that a look-up reads only a few of them."""
        sizes = np.bincount(self.hashes >> _DIRECTORY_SHIFT, minlength=(BUCKETS >> _DIRECTORY_SHIFT) + 1)
        return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)


def quantize(nats: NDArray[np.floating]) -> NDArray[np.int8]:
    """Weights as a model stores them."""
    return np.clip(np.round(nats * NAT), *_WEIGHT_RANGE).astype(np.int8)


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
