"""Token matching, as in BERTScore: each token's best cosine with a token of the other side.

One cosine for a whole sentence hides a wrong name or a missing clause. The tokens that find no partner show them.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.arrays import Floats
from corpustools.core.jit import kernel
from corpustools.models.profile import PROFILE, profile
from corpustools.text.scan import Offsets

Quantized = NDArray[np.int8]

_WORD, _NAME, _NUMBER, _MARK, _CONTINUATION = range(5)
_PER_SIDE = PROFILE + 10
# The columns of `match_features`: the cosine of the sides' mean vectors, then a block for each side.
MEAN_COSINE, SIDE_MEANS, MATCH_FEATURES = 0, (1, 1 + _PER_SIDE), 1 + 2 * _PER_SIDE


class Sentences(NamedTuple):
    """Sentence i's tokens are those from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: Offsets
    ids: NDArray[np.int32]  # in the vocabulary
    rows: NDArray[np.int32]  # in the array of vectors


def kinds_of(tokens: list[str]) -> NDArray[np.uint8]:
    """The kind of each token in a WordPiece vocabulary."""
    patterns = {_CONTINUATION: "^##.", _NAME: r"^\p{Lu}", _NUMBER: r"^\p{N}", _MARK: r"^[\p{P}\p{S}]$"}
    kinds = (pl.when(pl.first().str.contains(pattern)).then(kind) for kind, pattern in patterns.items())
    return pl.DataFrame([tokens]).select(pl.coalesce(*kinds, _WORD).cast(pl.UInt8)).to_series().to_numpy()


def quantized(vectors: Floats) -> Quantized:
    """The same directions in a byte for each number. Sums of integers are fast, and the same in any order."""
    return np.asarray(np.rint(vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))), np.int8)


@kernel
def match_features(vectors: Quantized, kinds: NDArray[np.uint8], source: Sentences, target: Sentences) -> Floats:
    """[pair, feature]. A pair with an empty side has zeros."""
    found = np.zeros((len(source.offsets) - 1, MATCH_FEATURES), np.float32)
    for pair in range(len(found)):
        left = slice(source.offsets[pair], source.offsets[pair + 1])
        right = slice(target.offsets[pair], target.offsets[pair + 1])
        if left.start == left.stop or right.start == right.stop:
            continue
        cosines, found[pair, MEAN_COSINE] = _cosines(vectors[source.rows[left]], vectors[target.rows[right]])
        forward, backward = _best_columns(cosines), _best_columns(cosines.T)
        first, second = source.ids[left], target.ids[right]
        _describe(cosines, forward, backward, first, second, kinds, found[pair, SIDE_MEANS[0] :])
        _describe(cosines.T, backward, forward, second, first, kinds, found[pair, SIDE_MEANS[1] :])
    return found


@kernel
def _dot(first: Quantized, second: Quantized) -> np.int32:
    total = np.int32(0)
    for at in range(len(first)):
        total = np.int32(total + np.int32(first[at]) * np.int32(second[at]))  # kept to 32 bits, so that it vectorizes
    return total


@kernel
def _cosines(left: Quantized, right: Quantized) -> tuple[Floats, float]:
    """The cosine of each token with each other one, and that of the two sides' sums."""
    (left_scales, left_sum), (right_scales, right_sum) = _normalize(left), _normalize(right)
    cosines = np.empty((len(left), len(right)), np.float32)
    for i in range(len(left)):
        for j in range(len(right)):
            cosines[i, j] = np.float32(_dot(left[i], right[j])) * left_scales[i] * right_scales[j]
    return cosines, (left_sum * right_sum).sum() / (np.sqrt((left_sum**2).sum() * (right_sum**2).sum()) + 1e-9)


@kernel
def _normalize(vectors: Quantized) -> tuple[Floats, Floats]:
    """The factors that give the vectors unit length, and the sum of those unit vectors."""
    scales, total = np.empty(len(vectors), np.float32), np.zeros(vectors.shape[1], np.float32)
    for token in range(len(vectors)):
        scale = scales[token] = np.float32(1 / np.sqrt(_dot(vectors[token], vectors[token]) + 1))
        for at in range(len(total)):
            total[at] += scale * np.float32(vectors[token, at])
    return scales, total


@kernel
def _best_columns(cosines: Floats) -> Offsets:
    best = np.zeros(len(cosines), np.int64)
    for i in range(len(cosines)):
        for j in range(cosines.shape[1]):
            if cosines[i, j] > cosines[i, best[i]]:
                best[i] = j
    return best


@kernel
def _describe(
    cosines: Floats,
    partners: Offsets,
    others_partners: Offsets,
    ids: NDArray[np.int32],
    other_ids: NDArray[np.int32],
    kinds: NDArray[np.uint8],
    found: Floats,
) -> None:
    """One side's block: the profile of its tokens' best cosines, punctuation aside, and the measures listed below."""
    values, count, worst = np.empty(len(ids), np.float32), 0, np.ones(_MARK, np.float32)
    kind, start, copied, mutual, in_order = _WORD, 0, 0, 0, 0
    translated_sum, mutual_sum, order_sum = 0.0, 0.0, 0.0
    for i, partner in enumerate(partners):
        if kinds[ids[i]] != _CONTINUATION:
            kind, start = kinds[ids[i]], count
        if kind == _MARK:
            continue
        value = values[count] = cosines[i, partner]
        count += 1
        if i + 1 == len(ids) or kinds[ids[i + 1]] != _CONTINUATION:
            worst[kind] = min(worst[kind], values[start:count].mean())
        is_copied, is_mutual = ids[i] == other_ids[partner], others_partners[partner] == i
        copied, translated_sum = copied + is_copied, translated_sum + value * (not is_copied)
        mutual, mutual_sum = mutual + is_mutual, mutual_sum + value * is_mutual
        if i and kinds[ids[i]] != _CONTINUATION:
            in_order += abs(partner - partners[i - 1]) <= 3
        order_sum += value * abs((i + 0.5) / len(ids) - (partner + 0.5) / len(other_ids))
    profile(values[:count], found)
    tokens, words = max(count, 1), max((kinds[ids] < _MARK).sum(), 1)
    measures = (
        np.float64(worst[_WORD]),  # the worst whole word of each kind
        np.float64(worst[_NAME]),
        np.float64(worst[_NUMBER]),
        copied / tokens,
        translated_sum / max(count - copied, 1),
        mutual / tokens,  # the share of tokens that are their partners' best match too
        mutual_sum / tokens,
        in_order / words,  # the share of neighbours whose partners are near each other
        order_sum / tokens,  # how far partners are from the diagonal
        np.log(tokens / words),  # how finely the vocabulary cuts the words
    )
    for place, measure in enumerate(measures):
        found[PROFILE + place] = measure
