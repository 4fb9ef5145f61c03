"""What a sentence encoder says about a bead."""

from collections.abc import Callable

import numpy as np

from corpustools.adequacy.encoders import Encoder, Vectors
from corpustools.alignment.lattice import LONGEST, Flags, Floats, Lattice, Spans
from corpustools.alignment.route import sketch
from corpustools.alignment.sentences import Sentences
from corpustools.progress import track

_CHUNK = 2048
_PRIOR = 20  # sentences; fewer tell little of what their language's vectors have in common
# Of centred vectors: translations in languages that the encoder knows well, in those it barely knows, and other text.
_GOOD_COSINE, _WEAK_COSINE, _CHANCE_COSINE = 0.75, 0.45, 0.2


class MeaningModel:
    """Embeds each sentence once. The sum of a span's vectors stands in for the vector of its joined text."""

    def __init__(self, source: Sentences, target: Sentences, encoder: Encoder) -> None:
        self._sides, self._encoder = (source, target), encoder
        self._vectors = [self._embed(side.texts) for side in self._sides]
        self._means = [vectors.sum(axis=0) / (len(vectors) + _PRIOR) for vectors in self._vectors]
        for vectors, mean in zip(self._vectors, self._means, strict=True):
            vectors -= mean
        self.sketches = [sketch(vectors) for vectors in self._vectors]

    def score(self, lattice: Lattice, joined: Flags | bool) -> Floats:
        """The cosine of each bead with two sides, on the scale of two languages that the encoder knows well.

        The beads marked as `joined` have their spans embedded whole, which is exact and costly.
        """
        paired, cosines = lattice.paired, np.zeros(len(lattice))
        for chosen, vectors_of in ((paired & joined, self._joined), (paired & np.logical_not(joined), self._summed)):
            cosines[chosen] = self._cosines(lattice[chosen], vectors_of)
        alike = lattice.best((cosines - _CHANCE_COSINE) * paired)
        good = np.quantile(np.append(cosines[alike[paired[alike]]], [_GOOD_COSINE] * (_PRIOR // 2)), 0.75)
        return cosines[paired] * _GOOD_COSINE / max(float(good), _WEAK_COSINE)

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
            sums[spans.size >= back] += self._vectors[side][rows] * weights[rows, None]
        return sums

    def _joined(self, side: int, spans: Spans) -> Vectors:
        vectors, several = self._vectors[side][spans.end - 1], spans.size > 1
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
