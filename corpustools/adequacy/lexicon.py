"""Which words translate which, learned by EM from parallel sentences.

IBM model 1 with a diagonal prior, but both directions share one table of link counts, so a link needs the support of
both. The loops go word type by word type: one dense row of the table then stays in the CPU's cache.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpustools.jit import kernel
from corpustools.text.scan import Hashes, Offsets

Floats = NDArray[np.float32]
Ids = NDArray[np.uint32]

P = dict(alpha=1.0, copy=1.0, its=5, tension=4.0, flat=0.2, floor=0.1, prune=0.01, power=0.5, disc=0.0, null=0.1)


class Sentences(NamedTuple):
    """Sentence i's words are `ids[offsets[i]:offsets[i + 1]]`. Id 0 is any word outside the vocabulary."""

    ids: Ids
    hashes: Hashes
    offsets: Offsets


class Table(NamedTuple):
    starts: Offsets
    partners: Ids
    links: Floats
    source_rarity: Floats
    target_rarity: Floats


@kernel
def take(sentences: Sentences, rows: Offsets) -> Sentences:
    offsets = np.zeros(len(rows) + 1, np.int64)
    offsets[1:] = np.cumsum(sentences.offsets[rows + 1] - sentences.offsets[rows])
    ids, hashes = np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], np.uint64)
    for at, row in enumerate(rows):
        shift = sentences.offsets[row] - offsets[at]
        for word in range(offsets[at], offsets[at + 1]):
            ids[word], hashes[word] = sentences.ids[word + shift], sentences.hashes[word + shift]
    return Sentences(ids, hashes, offsets)


@kernel
def _places(offsets, tension, flat):
    rise = np.empty(offsets[-1], np.float32)
    share = np.empty(offsets[-1], np.float32)
    rows = np.empty(offsets[-1], np.uint32)
    for row in range(len(offsets) - 1):
        n = offsets[row + 1] - offsets[row]
        step = np.exp(tension / max(n, 1))
        value = np.sqrt(step)
        for at in range(offsets[row], offsets[row + 1]):
            rise[at] = value
            share[at] = 1 / (flat + (2 - 1 / value - value * np.exp(-tension)) / tension)
            rows[at] = row
            value *= step
    return rise, 1 / rise, share, rows


@kernel
def _occurrences(ids, size):
    starts = np.zeros(size + 1, np.int64)
    for word in ids:
        starts[word + 1] += 1
    starts = np.cumsum(starts)
    filled = starts.copy()
    order = np.empty(len(ids), np.uint32)
    for at, word in enumerate(ids):
        order[filled[word]] = at
        filled[word] += 1
    return starts, order


@kernel
def _support(table, source, target, sp, tp, occ, copy, flat):
    starts, order = occ
    dense = np.zeros(len(table.target_rarity), np.float32)
    s_sum, t_sum = np.zeros(len(source.ids), np.float32), np.zeros(len(target.ids), np.float32)
    tid, th, tr, tf = target.ids, target.hashes, tp[0], tp[1]
    for word in range(len(starts) - 1):
        if starts[word] == starts[word + 1]:
            continue
        for k in range(table.starts[word], table.starts[word + 1]):
            dense[table.partners[k]] = table.links[k]
        for i in order[starts[word] : starts[word + 1]]:
            row = sp[3][i]
            rise, fall, h = sp[0][i], sp[1][i], source.hashes[i]
            total = np.float32(0)
            for j in range(np.uint64(target.offsets[row]), np.uint64(target.offsets[row + 1])):
                link = dense[tid[j]]
                if th[j] == h:
                    link += copy * table.source_rarity[word] * table.target_rarity[tid[j]]
                link *= flat + min(rise * tf[j], fall * tr[j])
                t_sum[j] += link
                total += link
            s_sum[i] = total
        for k in range(table.starts[word], table.starts[word + 1]):
            dense[table.partners[k]] = 0
    return s_sum, t_sum


@kernel
def _recount(table, source, target, sp, tp, occ, g, h, first, copy, flat, square, prune, disc):
    starts, order = occ
    size = len(table.target_rarity)
    dense = np.full(size, np.float32(first), np.float32)
    counts = np.zeros(size, np.float32)
    seen = np.empty(size + 1, np.uint32)
    capacity = 0
    for row in range(len(source.offsets) - 1):
        capacity += (source.offsets[row + 1] - source.offsets[row]) * (target.offsets[row + 1] - target.offsets[row])
    partners, links = np.empty(capacity, np.uint32), np.empty(capacity, np.float32)
    ends = np.zeros(len(starts), np.int64)
    s_linked, t_linked = np.zeros(size, np.float32), np.zeros(size, np.float32)
    tid, tr, tf = target.ids, tp[0], tp[1]
    kept = 0
    for word in range(len(starts) - 1):
        for k in range(table.starts[word], table.starts[word + 1]):
            dense[table.partners[k]] = table.links[k]
        found = np.uint64(0)
        for i in order[starts[word] : starts[word + 1]]:
            row = sp[3][i]
            rise, fall, gi = sp[0][i], sp[1][i], g[i]
            for j in range(np.uint64(target.offsets[row]), np.uint64(target.offsets[row + 1])):
                near = flat + min(rise * tf[j], fall * tr[j])
                if square:
                    near *= near
                seen[found] = tid[j]
                found += np.uint64(counts[tid[j]] == 0)
                counts[tid[j]] += near * gi * h[j]
        for partner in seen[:found]:
            rarity = table.source_rarity[word] * table.target_rarity[partner]
            link = dense[partner] + (copy * rarity if partner == word else 0)
            count = counts[partner] * link * (link if square else 1)
            counts[partner] = 0
            count *= count / (count + disc + 1e-20)
            if count > prune:
                partners[kept], links[kept] = partner, count * rarity
                s_linked[word] += count
                t_linked[partner] += count
                kept += 1
        ends[word + 1] = kept
        for k in range(table.starts[word], table.starts[word + 1]):
            dense[table.partners[k]] = 0
    return Table(ends, partners[:kept].copy(), links[:kept].copy(), table.source_rarity, table.target_rarity), s_linked, t_linked

f4 = np.float32

class Lexicon:
    def __init__(self, source: Sentences, target: Sentences, weights: Floats, size: int) -> None:
        self.P = p = dict(P)
        sides = source, target
        lens = [np.diff(s.offsets) for s in sides]
        ww = [np.repeat(weights, n) for n in lens]
        counts = [np.bincount(s.ids, w, size) for s, w in zip(sides, ww)]
        self.totals = [f4(max(c.sum(), 1000)) for c in counts]
        self.table = Table(np.zeros(size + 1, np.int64), np.zeros(0, np.uint32), np.zeros(0, f4), *((1 / (c + p["alpha"])).astype(f4) for c in counts))
        self.left = [np.ones(size, f4)] * 2
        pl_ = [_places(s.offsets, p["tension"], p["flat"]) for s in sides]
        occ = _occurrences(source.ids, size)
        scale = [place[2] * np.repeat((total / np.maximum(other, 1)).astype(f4), n) for place, total, other, n in zip(pl_, self.totals, lens[::-1], lens)]
        for it in range(p["its"]):
            sums = _support(self.table, source, target, *pl_, occ, f4(p["copy"]), f4(p["flat"]))
            first = 1 / self.totals[0] if it == 0 else 0
            g, h = (sc / (sm * sc + (1 if it == 0 else left[s.ids] * f4(p.get("lw", 1)) + f4(p["null"]))) for sc, sm, left, s in zip(scale, sums, self.left, sides))
            square = it >= p.get("sq", 99)
            if not square:
                g, h = np.sqrt(g), np.sqrt(h)
            self.table, *linked = _recount(self.table, source, target, *pl_, occ, g * ww[0], h, f4(first), f4(p["copy"]), f4(p["flat"]), square, f4(p["prune"]), f4(p["disc"]))
            self.left = [np.maximum(1 - l * r, 0) for l, r in zip(linked, self.table[3:])]

    def parts(self, source, target, flat=None):
        p = self.P
        flat = p["flat"] if flat is None else flat
        sides = source, target
        lens = [np.diff(s.offsets) for s in sides]
        pl_ = [_places(s.offsets, p["tension"], flat) for s in sides]
        sums = _support(self.table, source, target, *pl_, _occurrences(source.ids, len(self.left[0])), f4(p["copy"]), f4(flat))
        return [(sm * place[2] * np.repeat((total / np.maximum(other, 1)).astype(f4), n), left[s.ids], place[3]) for sm, place, total, other, n, left, s in zip(sums, pl_, self.totals, lens[::-1], lens, self.left, sides)]

    def score(self, source, target):
        f = self.P["floor"]
        return [np.bincount(rows, np.log(f + (1 - f) * (sup + left)), len(source.offsets) - 1) for sup, left, rows in self.parts(source, target)]
