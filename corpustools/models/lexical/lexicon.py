"""Which tokens translate which, learned by EM from parallel sentences.

This is IBM model 1 with a diagonal prior, except that both directions share one table, so a link needs the support of
both. The loops go through the source tokens type by type, which keeps one dense row of the table in the CPU's cache.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpustools.core.arrays import Floats
from corpustools.core.jit import kernel
from corpustools.models.lexical.tokens import Ids, TokenIds
from corpustools.text.scan import Offsets

_ITERATIONS = 6
_SMOOTHING = 4.0  # unlinked occurrences added to each token's count, so that a rare token says little
_TENSION = 4.0  # how fast a link's prior falls with its distance from the diagonal
_ANYWHERE = np.float32(0.08)  # the part of that prior that does not fall
_NULL = 0.1  # the weight of IBM model 1's NULL word, which explains tokens that have no partner
_LEAST_COUNT = 0.01  # weaker links are dropped
_LEAST_RATIO = 0.03  # a floor on a token's likelihood ratio, so that one untranslated word cannot sink a pair
_CLEAR_LINK = 8.0  # how much likelier a link on the diagonal must make a token, to count as its translation
_LEAST_TOKENS = 1000  # what an untrained model takes the size of a corpus to be


class LinkTable(NamedTuple):
    """A sparse matrix: source token e links to `partners[starts[e]:starts[e + 1]]`.

    A link's strength is its expected count times both tokens' rarities, and a rarity is 1 over a smoothed count.
    """

    starts: Offsets
    partners: Ids
    strengths: Floats
    source_rarity: Floats
    target_rarity: Floats


class _Layout(NamedTuple):
    """One side's sentences, and for each of their tokens what the inner loops need."""

    ids: Ids
    hashes: NDArray[np.uint64]
    offsets: Offsets
    rows: Ids
    rise: Floats  # exp(tension * relative position): two products then give a link's prior, with no call of exp
    fall: Floats  # 1 / rise
    scale: Floats  # turns a sum of links into a ratio to the token's own frequency


@dataclass(frozen=True)
class Lexicon:
    """A trained table. Pairs of values are for the source and the target."""

    table: LinkTable
    totals: tuple[float, float]  # tokens seen in training
    unlinked: tuple[Floats, Floats]  # for each token, the share of its occurrences that found no partner

    @classmethod
    def train(cls, source: TokenIds, target: TokenIds, weights: Floats, size: int) -> "Lexicon":
        """Learn from weighted pairs by EM. `size` is that of the vocabulary."""
        trust = [np.repeat(weights, np.diff(side.offsets)) for side in (source, target)]
        counts = np.bincount(source.ids, trust[0], size), np.bincount(target.ids, trust[1], size)
        totals = max(float(counts[0].sum()), _LEAST_TOKENS), max(float(counts[1].sum()), _LEAST_TOKENS)
        rarities = [(1 / (count + _SMOOTHING)).astype(np.float32) for count in counts]
        table = LinkTable(np.zeros(size + 1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.float32), *rarities)

        sides = _lay_out(source, target, totals)
        occurrences = _occurrences(source.ids, size)
        for iteration in range(_ITERATIONS):
            # EM starts from a uniform table, with a bonus for tokens that are spelled alike.
            even_strength, null = (1 / totals[0], 1.0) if iteration == 0 else (0.0, _NULL)
            support = _support(table, *sides, *occurrences)
            # A link counts as the geometric mean of its probabilities in the two directions.
            left, right = (np.sqrt(side.scale / (sums + null)) for side, sums in zip(sides, support, strict=True))
            table = _recount(table, *sides, *occurrences, left * trust[0], right, even_strength)

        owners = np.repeat(np.arange(size), np.diff(table.starts))
        linked = (
            np.bincount(owners, table.strengths / rarities[1][table.partners], size),
            np.bincount(table.partners, table.strengths / rarities[0][owners], size),
        )
        source_unlinked, target_unlinked = (np.maximum(1 - share, 0).astype(np.float32) for share in linked)
        return cls(table, totals, (source_unlinked, target_unlinked))

    def log_ratios(self, source: TokenIds, target: TokenIds) -> list[Floats]:
        """For each token of each side, the log of how much likelier the other side makes it."""
        sides = _lay_out(source, target, self.totals)
        support = _support(self.table, *sides, *_occurrences(source.ids, len(self.unlinked[0])))
        return [
            np.log(_LEAST_RATIO + (1 - _LEAST_RATIO) * (sums + unlinked[side.ids]))
            for side, sums, unlinked in zip(sides, support, self.unlinked, strict=True)
        ]

    def partners(self, source: TokenIds, target: TokenIds) -> Offsets:
        """For each source token, the place of its likeliest translation in the target, or -1 if none is clear."""
        return _partners(
            self.table, *_lay_out(source, target, self.totals), *_occurrences(source.ids, len(self.unlinked[0]))
        )


def _lay_out(source: TokenIds, target: TokenIds, totals: tuple[float, float]) -> tuple[_Layout, _Layout]:
    return _side(source, target.offsets, totals[0]), _side(target, source.offsets, totals[1])


@kernel
def _side(sentences: TokenIds, other_offsets: Offsets, total: float) -> _Layout:
    ids, hashes, offsets = sentences
    rows = np.empty(len(ids), np.uint32)
    rise, fall, scale = np.empty(len(ids), np.float32), np.empty(len(ids), np.float32), np.empty(len(ids), np.float32)
    for row in range(len(offsets) - 1):
        step = np.exp(_TENSION / max(offsets[row + 1] - offsets[row], 1))
        per_partner = total / max(other_offsets[row + 1] - other_offsets[row], 1)
        place = np.sqrt(step)
        for token in range(offsets[row], offsets[row + 1]):
            mean_prior = _ANYWHERE + (2 - 1 / place - place * np.exp(-_TENSION)) / _TENSION
            rows[token], rise[token], fall[token], scale[token] = row, place, 1 / place, per_partner / mean_prior
            place *= step
    return _Layout(ids, hashes, offsets, rows, rise, fall, scale)


@kernel
def _occurrences(ids: Ids, vocabulary_size: int) -> tuple[Offsets, Ids]:
    """An inverted index: token type e stands at `places[starts[e]:starts[e + 1]]`."""
    starts = np.zeros(vocabulary_size + 1, np.int64)
    for word in ids:
        starts[word + 1] += 1
    for word in range(vocabulary_size):
        starts[word + 1] += starts[word]
    filled, places = starts.copy(), np.empty(len(ids), np.uint32)
    for place, word in enumerate(ids):
        places[filled[word]] = place
        filled[word] += 1
    return starts, places


@kernel
def _support(table: LinkTable, source: _Layout, target: _Layout, starts: Offsets, places: Ids) -> tuple[Floats, Floats]:
    """The E-step's sums: for each token, how much likelier its links make it than its frequency does."""
    strengths = np.zeros(len(table.target_rarity), np.float32)
    source_sums, target_sums = np.zeros(len(source.ids), np.float32), np.zeros(len(target.ids), np.float32)
    for word in range(len(starts) - 1):
        if starts[word] == starts[word + 1]:
            continue
        for link in range(table.starts[word], table.starts[word + 1]):
            strengths[table.partners[link]] = table.strengths[link]
        for i in places[starts[word] : starts[word + 1]]:
            row, rise, fall, spelling = source.rows[i], source.rise[i], source.fall[i], source.hashes[i]
            total = np.float32(0)
            for j in range(np.uint64(target.offsets[row]), np.uint64(target.offsets[row + 1])):  # unsigned: faster
                strength = strengths[target.ids[j]]
                if target.hashes[j] == spelling:  # a shared name or number counts as one link seen
                    strength += table.source_rarity[word] * table.target_rarity[word]
                strength *= _ANYWHERE + min(rise * target.fall[j], fall * target.rise[j])
                target_sums[j] += strength * target.scale[j]
                total += strength
            source_sums[i] = total * source.scale[i]
        for link in range(table.starts[word], table.starts[word + 1]):
            strengths[table.partners[link]] = 0
    return source_sums, target_sums


@kernel
def _partners(table: LinkTable, source: _Layout, target: _Layout, starts: Offsets, places: Ids) -> Offsets:
    strengths, found = np.zeros(len(table.target_rarity), np.float32), np.full(len(source.ids), -1, np.int64)
    for word in np.flatnonzero(np.diff(starts)):
        links = slice(table.starts[word], table.starts[word + 1])
        strengths[table.partners[links]] = table.strengths[links]
        for i in places[starts[word] : starts[word + 1]]:
            row, least, best = source.rows[i], _CLEAR_LINK / source.scale[i], 0.0
            for j in range(target.offsets[row], target.offsets[row + 1]):
                strength = np.float32(1) if target.hashes[j] == source.hashes[i] else strengths[target.ids[j]]
                if strength > least:  # of equals, the one nearest the diagonal wins
                    strength *= 1 + min(source.rise[i] * target.fall[j], source.fall[i] * target.rise[j])
                    if strength > best:
                        found[i], best = j - target.offsets[row], strength
        strengths[table.partners[links]] = 0
    return found


@kernel
def _recount(
    table: LinkTable,
    source: _Layout,
    target: _Layout,
    starts: Offsets,
    places: Ids,
    left: Floats,
    right: Floats,
    even: float,
) -> LinkTable:
    """The M-step. Tokens i and j are linked `left[i] * right[j] * prior * strength` times, in expectation."""
    size = len(table.target_rarity)
    strengths, counts = np.full(size, even, np.float32), np.zeros(size, np.float32)
    met = np.empty(size + 1, np.uint32)
    most_links = 0
    for row in source.rows:
        most_links += target.offsets[row + 1] - target.offsets[row]
    ends = np.zeros(size + 1, np.int64)
    partners, found = np.empty(most_links, np.uint32), np.empty(most_links, np.float32)
    links = 0
    for word in range(size):
        for link in range(table.starts[word], table.starts[word + 1]):
            strengths[table.partners[link]] = table.strengths[link]
        meetings = np.uint64(0)
        for i in places[starts[word] : starts[word + 1]]:
            row, rise, fall, weight = source.rows[i], source.rise[i], source.fall[i], left[i]
            for j in range(np.uint64(target.offsets[row]), np.uint64(target.offsets[row + 1])):
                partner = met[meetings] = target.ids[j]
                meetings += np.uint64(counts[partner] == 0)  # listed once, without a branch
                prior = _ANYWHERE + min(rise * target.fall[j], fall * target.rise[j])
                counts[partner] += prior * weight * right[j]
        for partner in met[:meetings]:
            rarity = table.source_rarity[word] * table.target_rarity[partner]
            count = counts[partner] * (strengths[partner] + rarity * (partner == word))
            counts[partner] = 0
            if count > _LEAST_COUNT:
                partners[links], found[links] = partner, count * rarity
                links += 1
        ends[word + 1] = links
        for link in range(table.starts[word], table.starts[word + 1]):
            strengths[table.partners[link]] = 0
    return LinkTable(ends, partners[:links].copy(), found[:links].copy(), table.source_rarity, table.target_rarity)
