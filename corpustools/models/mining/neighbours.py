"""Each article's nearest articles in the other pile, by TF-IDF cosine, through an inverted index.

An article looks up only its rarest terms, and is compared in full with only a few others, so its cost is bounded.
"""

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Integers
from corpustools.core.jit import kernel
from corpustools.models.mining.terms import TERM_BITS, Bags
from corpustools.text.scan import Offsets

_MOST_POSTINGS = 20_000  # entries of the index that one article reads
_SHORTLIST = 12


def weigh(source: Bags, target: Bags) -> tuple[Bags, Bags]:
    """The bags as unit vectors of TF-IDF weights, without the terms that only one pile has."""
    counts = [np.bincount(bags.terms, minlength=1 << TERM_BITS) for bags in (source, target)]
    shared, rarities = np.flatnonzero(np.logical_and(*counts)), np.zeros(1 << TERM_BITS, np.float32)
    shares = counts[0][shared] / len(source.offsets), counts[1][shared] / len(target.offsets)
    rarities[shared] = -np.log(np.maximum(*shares))
    return _unit_vectors(source, rarities), _unit_vectors(target, rarities)


def shortlist(source: Bags, target: Bags) -> pl.DataFrame:
    """The pairs of a `source` and a `target` article in which one is among the other's nearest."""
    sources, their_targets = _nearest(source, *_invert(target))
    targets, their_sources = _nearest(target, *_invert(source))
    pairs = {"source": np.append(sources, their_sources), "target": np.append(their_targets, targets)}
    return pl.DataFrame(pairs).unique().sort("source", "target")


@kernel
def cosines(source: Bags, target: Bags, sources: Integers, targets: Integers) -> Floats:
    """For each pair of articles. Both bags' terms are sorted."""
    found = np.zeros(len(sources))
    for pair in range(len(sources)):
        i, j = source.offsets[sources[pair]], target.offsets[targets[pair]]
        while i < source.offsets[sources[pair] + 1] and j < target.offsets[targets[pair] + 1]:
            left, right = source.terms[i], target.terms[j]
            if left == right:
                found[pair] += source.weights[i] * target.weights[j]
            i, j = i + (left <= right), j + (right <= left)
    return found


def _unit_vectors(bags: Bags, rarities: Floats) -> Bags:
    weights = bags.weights * rarities[bags.terms]
    kept = np.flatnonzero(weights)
    offsets, weights = np.searchsorted(kept, bags.offsets), weights[kept]
    for row in np.split(weights, offsets[1:-1]):
        row /= np.linalg.norm(row)
    return Bags(offsets, bags.terms[kept], weights)


def _invert(bags: Bags) -> tuple[Offsets, Integers, Floats]:
    """Term t is in the articles `holders[starts[t]:starts[t + 1]]`, with the same slice of the weights."""
    order = np.argsort(bags.terms, kind="stable")
    owners = np.arange(len(bags.offsets) - 1, dtype=np.int32).repeat(np.diff(bags.offsets))
    return np.append(0, np.bincount(bags.terms).cumsum()), owners[order], bags.weights[order]


@kernel
def _nearest(bags: Bags, starts: Offsets, holders: Integers, weights: Floats) -> tuple[Integers, Integers]:
    count = len(bags.offsets) - 1
    found = np.empty((2, count * _SHORTLIST), np.int64)
    sums, met = np.zeros(holders.max() + 1 if len(holders) else 0), np.empty(_MOST_POSTINGS, np.int64)
    size = 0
    for article in range(count):
        first = bags.offsets[article]
        terms = bags.terms[first : bags.offsets[article + 1]]
        lengths = starts[terms + 1] - starts[terms]
        read = meetings = 0
        for at in np.argsort(lengths, kind="mergesort"):
            read += lengths[at]
            if read > _MOST_POSTINGS:
                break
            for posting in range(starts[terms[at]], starts[terms[at] + 1]):
                if sums[holders[posting]] == 0:
                    met[meetings] = holders[posting]
                    meetings += 1
                sums[holders[posting]] += bags.weights[first + at] * weights[posting]
        for _ in range(min(_SHORTLIST, meetings)):
            best = met[0]
            for other in met[:meetings]:
                if sums[other] > sums[best]:
                    best = other
            found[0, size], found[1, size], sums[best] = article, best, 0
            size += 1
        for other in met[:meetings]:
            sums[other] = 0
    return found[0, :size], found[1, :size]
