"""Whether words stand in an order that the corpus knows, and in one that follows the other side's."""

from typing import NamedTuple

import numpy as np

from corpustools.core.arrays import Floats, Mask
from corpustools.core.jit import kernel
from corpustools.models.adequacy.features.spelling import Counts, Spelling, slot, table_for
from corpustools.models.lexical.model import TokenValues
from corpustools.text.scan import Hashes, Offsets

_EDGE = np.uint64(1)  # stands before a text's first token and after its last
_PRIOR = np.float32(0.5)  # added to a bigram's count and to the count that chance would give it
_MOST_NATS = 3.0
_NEAR = 2  # places


class Bigrams(NamedTuple):
    firsts: Counts
    seconds: Counts
    both: Counts
    total: int


def views_of(side: Spelling) -> list[tuple[Hashes, Hashes]]:
    """What to count of a bigram: the words, their endings, or an ending and a start, which shows concord."""
    return [(side.words, side.words), (side.endings, side.endings), (side.endings, side.beginnings)]


def count_bigrams(firsts: Hashes, seconds: Hashes, offsets: Offsets) -> Bigrams:
    size = len(firsts)
    model = Bigrams(table_for(size // 16), table_for(size // 16), table_for(size // 2), size + len(offsets))
    _add_up(firsts, seconds, offsets, model)
    return model


@kernel
def _slots(first: np.uint64, second: np.uint64, model: Bigrams) -> tuple[np.int64, np.int64, np.int64]:
    size = len(model.firsts)
    return slot(first, size), slot(second, size), slot(first * np.uint64(31) + second, len(model.both))


@kernel
def _add_up(firsts: Hashes, seconds: Hashes, offsets: Offsets, model: Bigrams) -> None:
    for row in range(len(offsets) - 1):
        start, end = offsets[row], offsets[row + 1]
        for at in range(start, end + 1):
            i, j, k = _slots(firsts[at - 1] if at > start else _EDGE, seconds[at] if at < end else _EDGE, model)
            model.firsts[i] += 1
            model.seconds[j] += 1
            model.both[k] += 1


@kernel
def association(firsts: Hashes, seconds: Hashes, offsets: Offsets, model: Bigrams, counted: Mask) -> Floats:
    """[row, 3]: means over neighbouring tokens of their smoothed pointwise mutual information.

    The columns are its positive part, its negative part, and the share of tokens that the corpus has elsewhere. A row
    that was `counted` is left out of its own counts.
    """
    found = np.zeros((len(counted), 3), np.float32)
    for row in range(len(counted)):
        start, end, own = offsets[row], offsets[row + 1], counted[row]
        positive, negative, known = 0.0, 0.0, 0
        for at in range(start, end + 1):
            i, j, k = _slots(firsts[at - 1] if at > start else _EDGE, seconds[at] if at < end else _EDGE, model)
            first, second = max(model.firsts[i] - own, 0), max(model.seconds[j] - own, 0)
            by_chance = np.float32(first * second / model.total)
            nats = float(np.log((np.float32(max(model.both[k] - own, 0)) + _PRIOR) / (by_chance + _PRIOR)))
            positive, negative = positive + min(max(nats, 0), _MOST_NATS), negative + max(min(nats, 0), -_MOST_NATS)
            known += second > 0
        size = end - start + 1
        found[row, 0], found[row, 1], found[row, 2] = positive / size, negative / size, known / size
    return found


@kernel
def coherence(partners: TokenValues, target_words: Offsets) -> Floats:
    """[pair, 4]: how the target keeps together what stands together in the source, by the words with a clear partner.

    The columns are the share of near neighbours whose partners are near too, the log of the usual jump between
    partners, their mean distance from the diagonal (both negated), and the log of their number.
    """
    found = np.zeros((len(target_words), 4), np.float32)
    for row in range(len(found)):
        places = partners.values[partners.offsets[row] : partners.offsets[row + 1]]
        last, links, near, together, jumps, distances = -1, 0, 0, 0, 0.0, 0.0
        for word, place in enumerate(places):
            if place < 0:
                continue
            distances += abs((word + 0.5) / len(places) - (place + 0.5) / max(target_words[row], 1))
            if last >= 0 and word - last <= _NEAR:
                jump = abs(place - places[last])
                near, together = near + 1, together + (jump <= _NEAR + 1)
                jumps += np.log((jump + 1) / (target_words[row] / 3 + 1))
            last, links = word, links + 1
        found[row, 0], found[row, 1] = (together + 1) / (near + 2), -(jumps - 0.5) / (near + 1)
        found[row, 2], found[row, 3] = -(distances + 0.2) / (links + 1), np.log1p(near)
    return found
