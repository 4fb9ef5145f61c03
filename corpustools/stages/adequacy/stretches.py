"""Which of a corpus's bad stretches are shifted, found by trying their sources with the targets around them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl

from corpustools.core.ledger import SIDES
from corpustools.core.summary import Shift
from corpustools.models.adequacy.faults import Fault
from corpustools.models.adequacy.judge import Judge
from corpustools.models.adequacy.shifts import NEAR_OFFSETS, near_offsets, offset_by_lengths
from corpustools.stages.adequacy.sampling import InputNumbers
from corpustools.stages.corpus import Corpus
from corpustools.text.scan import Offsets

_Stretch = tuple[int, int, list[int]]  # the first id, the last id, and the offsets, commonest first

_PROBES = 60
_BATCH = 50  # stretches probed at once
_LONGEST_GAP = 100  # rows that happen to be aligned, between two parts of one shift


def find_shifts(corpus: Corpus, judge: Judge, stretches: Offsets) -> list[Shift]:
    """The shifted ones among [stretch, (first id, last id)]."""
    shifts: list[_Stretch] = []
    for start in range(0, len(stretches), _BATCH):
        for first, last, offsets in _probe(corpus, judge, stretches[start : start + _BATCH].tolist()):
            before, end, earlier = shifts[-1] if shifts else (0, 0, [])
            if shifts and first - end <= min(_LONGEST_GAP, max(end - before, last - first)):
                both = earlier + offsets if end - before > last - first else offsets + earlier
                shifts[-1] = before, last, list(dict.fromkeys(both))
            else:
                shifts.append((first, last, offsets))
    return describe_shifts(corpus, shifts)


def describe_shifts(corpus: Corpus, shifts: list[_Stretch]) -> list[Shift]:
    """Shifts as summary.json has them: by file and line, one for each file that a shift touches."""
    if not shifts:
        return []
    starts = corpus.origins["id"].to_numpy()
    parts = []
    for first, last, offsets in shifts:
        edges = [first, *starts[(first < starts) & (starts <= last)].tolist(), last + 1]
        parts += [(start, end - 1, offsets) for start, end in pairwise(edges)]
    ends = corpus.rows([id_ for part in parts for id_ in part[:2]], ["origin", "line"])
    place = {row["id"]: row for row in ends.iter_rows(named=True)}
    return [
        {
            "origin": place[first]["origin"],
            "first_line": place[first]["line"],
            "last_line": place[last]["line"],
            "first_id": first,
            "last_id": last,
            "offset": offsets[0],
            "offsets": offsets,
        }
        for first, last, offsets in parts
    ]


def _probe(corpus: Corpus, judge: Judge, stretches: list[list[int]]) -> Iterator[_Stretch]:
    """Words find near offsets, even as they drift. Lengths find one offset at any distance, in a long stretch."""
    probes = [np.unique(np.linspace(first, last, _PROBES).astype(np.int64)) for first, last in stretches]
    sources = np.concatenate(probes)[:, None].repeat(len(NEAR_OFFSETS), axis=1)
    targets = sources + NEAR_OFFSETS
    exists = (targets >= 1) & (targets <= corpus.index.height)
    rows = corpus.rows(np.concatenate([sources[:, 0], targets[exists]]), SIDES)
    wanted = zip(SIDES, (sources[exists], targets[exists]), strict=True)
    pairs = pl.DataFrame([rows[side].fill_null("").gather(np.searchsorted(rows["id"], ids)) for side, ids in wanted])
    log_ratios = np.full(sources.shape, np.inf)
    log_ratios[exists] = judge.log_ratios(pairs, InputNumbers.of(corpus).at(sources[exists]))[:, Fault.UNRELATED]

    parts = np.split(log_ratios, np.cumsum([len(own) for own in probes])[:-1])
    for (first, last), part in zip(stretches, parts, strict=True):
        far = offset_by_lengths(*(corpus.index[f"_{side}_length"][first - 1 : last].to_numpy() for side in SIDES))
        if offsets := near_offsets(part) or ([far] if far else []):
            yield first, last, offsets
