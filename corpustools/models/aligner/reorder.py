"""Pairing sentences that plainly changed places, which the search cannot do because it keeps the reading order."""

import numpy as np

from corpustools.models.aligner import MOST_SUPPORT, Bead, DocumentPair
from corpustools.models.encoders import Encoder

_CLOSE = 0.7  # a cosine that unrelated sentences hardly reach
_CLEAR = 0.1  # the margin by which a pair's cosine must beat its sentences' other candidates
_REACH = 20  # the most beads between a moved sentence and its partner
_SHORTEST = 10  # characters; shorter lines match by chance


def reorder(beads: list[Bead], documents: DocumentPair, encoder: Encoder) -> list[Bead]:
    """The beads, with swapped and moved sentences paired. Such a pair stands where its source does."""
    return _reunited([part for bead in beads for part in _uncrossed(bead, documents, encoder)], documents, encoder)


def _uncrossed(bead: Bead, documents: DocumentPair, encoder: Encoder) -> list[Bead]:
    """Split a 2:2 bead whose sentences match crosswise, which is how the search sees two swapped sentences."""
    if len(bead.source) != 2 or len(bead.target) != 2:
        return [bead]
    source, target = documents
    cosines = encoder.embed([source[i] for i in bead.source]) @ encoder.embed([target[j] for j in bead.target]).T
    if cosines[::-1].diagonal().min() < max(_CLOSE, cosines.diagonal().max() + _CLEAR):
        return [bead]
    crossed = zip(bead.source, reversed(bead.target), strict=True)
    return [Bead((i,), (j,), bead.confidence, MOST_SUPPORT) for i, j in crossed]


def _reunited(beads: list[Bead], documents: DocumentPair, encoder: Encoder) -> list[Bead]:
    """Pair nearby unpaired sentences that are mutual nearest neighbours by a clear margin."""
    alone = {at: "".join(bead.texts(documents)) for at, bead in enumerate(beads) if not bead.paired}
    side = {at: bool(beads[at].target) for at, text in alone.items() if len(text) >= _SHORTEST}
    near = {at: [it for it in range(at - _REACH, at + _REACH + 1) if side.get(it) == (not side[at])] for at in side}
    near = {at: others for at, others in near.items() if others}
    vectors = dict(zip(near, encoder.embed([alone[at] for at in near]), strict=True))
    choices = {}
    for at, others in near.items():
        cosines = [vectors[at] @ vectors[other] for other in others]
        second, best = sorted([0, *cosines])[-2:]
        if best > max(_CLOSE, second + _CLEAR):
            choices[at] = others[np.argmax(cosines)]
    result = dict(enumerate(beads))
    for at, partner in choices.items():
        if beads[at].source and choices.get(partner) == at:
            cosine = min(float(vectors[at] @ vectors[partner]), 1)
            result[at] = Bead(beads[at].source, result.pop(partner).target, cosine, MOST_SUPPORT)
    return list(result.values())
