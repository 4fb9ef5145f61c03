"""The cosine between a bead's sides, from a sentence encoder. Each language's vectors are centred on their mean."""

from collections.abc import Callable
from itertools import compress
from math import prod

import numpy as np

from corpustools.core.arrays import Floats, Mask
from corpustools.core.progress import track
from corpustools.models.aligner.lattice import LONGEST, Lattice, Spans
from corpustools.models.aligner.route import to_bytes
from corpustools.models.aligner.side import DocumentSide
from corpustools.models.encoders import Encoder, Vectors

_CHUNK = 2048
_PRIOR = 20  # zero vectors added to the mean, so that centring a short document does not erase its content
_RAW_CHANCE = 0.3  # the cosine of short unrelated sentences, before centring
# Typical cosines after centring: of translations in well-known languages, in barely known ones, and of unrelated text.
_GOOD_COSINE, _WEAK_COSINE, _CHANCE_COSINE = 0.75, 0.45, 0.2


class MeaningModel:
    """Embeds a sentence once at most. The sum of a span's vectors stands in for the vector of its joined text."""

    def __init__(self, source: DocumentSide, target: DocumentSide, encoder: Encoder, settled: Lattice) -> None:
        """The `settled` beads are sure 1:1 beads. Their sentences are not embedded, which saves most of the time."""
        self._sides, self._encoder = (source, target), encoder
        self._partners = np.full(len(source) + 1, -1)
        self._partners[settled.i] = settled.j
        self._skipped = [spans.coverage(len(side)) > 0 for side, spans in zip(self._sides, settled.spans, strict=True)]
        self._rows = [np.cumsum(~skipped) - 1 for skipped in self._skipped]  # of each sentence, among the vectors
        self._vectors = [
            self._embed(list(compress(side.texts, ~skipped)))
            for side, skipped in zip(self._sides, self._skipped, strict=True)
        ]
        self._means = [vectors.sum(axis=0) / (len(vectors) + _PRIOR) for vectors in self._vectors]
        for vectors, mean in zip(self._vectors, self._means, strict=True):
            vectors -= mean
        # A short document is only partly centred, so even its unrelated sentences keep about this cosine.
        self._common = _RAW_CHANCE * prod(_PRIOR / (len(vectors) + _PRIOR) for vectors in self._vectors)
        # A skipped sentence gets an earlier one's vector, which is harmless because the route is fixed there.
        self.byte_vectors = [to_bytes(vectors)[rows] for vectors, rows in zip(self._vectors, self._rows, strict=True)]

    def can_score(self, lattice: Lattice) -> Mask:
        """The beads that can be scored: all but those that would break up a settled bead."""
        skipped = sum(spans.total(flags) for spans, flags in zip(lattice.spans, self._skipped, strict=True))
        return (skipped == 0) | self._is_settled(lattice) | ~lattice.paired

    def _is_settled(self, lattice: Lattice) -> Mask:
        return np.asarray(lattice.one_to_one & (self._partners[lattice.i] == lattice.j))

    def score(self, lattice: Lattice, joined: Mask | bool) -> Floats:
        """The cosine of each two-sided bead, rescaled so that good translations score alike in all languages.

        The beads marked as `joined` also have their spans embedded whole, which is costly. The two cosines err in
        different ways, so their mean is taken.
        """
        cosines, seen = np.zeros(len(lattice)), lattice.paired & ~self._is_settled(lattice)
        cosines[seen] = self._cosines(lattice[seen], self._summed)
        close = seen & joined
        cosines[close] = (cosines[close] + self._cosines(lattice[close], self._joined)) / 2
        cosines = (cosines - self._common) / (1 - self._common)
        # The upper quartile on the most similar path shows what a good translation scores in these languages.
        alike = lattice.best((cosines - _CHANCE_COSINE) * seen)
        good = np.quantile(np.append(cosines[alike[seen[alike]]], [_GOOD_COSINE] * (_PRIOR // 2)), 0.75)
        return np.where(seen, cosines * _GOOD_COSINE / max(float(good), _WEAK_COSINE), _GOOD_COSINE)[lattice.paired]

    def _cosines(self, beads: Lattice, vectors_of: Callable[[int, Spans], Vectors]) -> Floats:
        found = np.zeros(len(beads))
        for start in range(0, len(beads), _CHUNK):
            part = slice(start, start + _CHUNK)
            sides = []
            for side, spans in enumerate(beads[part].spans):
                distinct, rows = spans.distinct()
                vectors = vectors_of(side, distinct)
                sides.append((vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6))[rows])
            found[part] = np.einsum("ij,ij->i", *sides)
        return found

    def _summed(self, side: int, spans: Spans) -> Vectors:
        weights = np.sqrt(self._sides[side].lengths, dtype=np.float32)
        sums = np.zeros((len(spans.end), self._vectors[side].shape[1]), np.float32)
        for back in range(1, LONGEST + 1):
            rows = spans.end[spans.size >= back] - back
            sums[spans.size >= back] += self._vectors[side][self._rows[side][rows]] * weights[rows, None]
        return sums

    def _joined(self, side: int, spans: Spans) -> Vectors:
        vectors: Vectors = self._vectors[side][self._rows[side][spans.end - 1]]
        several = spans.size > 1
        if several.any():
            texts = self._sides[side].joined(spans).filter(several).to_list()
            vectors[several] = self._embed(texts) - self._means[side]
        return vectors

    def _embed(self, texts: list[str]) -> Vectors:
        parts = []
        with track("Embedding", len(texts)) as advance:
            for start in range(0, len(texts), _CHUNK):
                parts.append(self._encoder.embed(texts[start : start + _CHUNK]))
                advance(len(parts[-1]))
        return np.concatenate(parts)
