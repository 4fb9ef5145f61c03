"""Drawing whole groups of rows for a held-out split."""

import numpy as np
from numpy.typing import NDArray

from corpustools.core.arrays import Mask
from corpustools.stages.splits.groups import Leaders
from corpustools.text.scan import Hashes, pair_keys

_LENGTH_BANDS = 8


def default_size(rows: int) -> int:
    """A tenth of a small corpus, a twentieth of a larger one, and never more than 5,000."""
    return min(max(min(rows // 10, 100), rows // 20), 5000)


def draw(leaders: Leaders, open_rows: Mask, ranks: Hashes, odds: NDArray[np.float32], size: int, salt: int) -> Mask:
    """About `size` rows, in groups that are wholly open. The hashes decide, so the rows' order has no effect."""
    members = np.zeros(len(leaders), np.uint32)
    np.add.at(members, leaders, np.uint32(1))
    members[leaders[~open_rows]] = 0
    groups = np.flatnonzero(members)
    chosen = np.zeros(len(leaders), bool)
    if size <= 0 or not len(groups):
        return chosen

    fitting = members[groups] <= size
    if fitting.any():
        groups = groups[fitting]
    elif members[groups].min() <= len(leaders) // 3:  # only large documents: take the smallest, if train can spare it
        groups = groups[members[groups] == members[groups].min()]
    else:
        return chosen

    lots = pair_keys(ranks[groups], np.broadcast_to(np.uint64(salt), len(groups))) / odds[groups]
    nearest = np.argpartition(lots, min(size, len(lots) - 1))[:size]
    groups = groups[nearest[np.argsort(lots[nearest])]]
    chosen[groups[0]], missing, groups = True, size - int(members[groups[0]]), groups[1:]
    # A group is taken if that brings the split nearer to its size.
    while len(groups := groups[members[groups] < 2 * missing]):
        taken = groups[np.cumsum(members[groups]) - members[groups] / 2 < missing]
        chosen[taken], missing, groups = True, missing - int(members[taken].sum()), groups[len(taken) :]
    return chosen[leaders]


def odds_by_length(lengths: NDArray[np.uint32], eligible: Mask) -> NDArray[np.float32]:
    """Better odds for rows of a length at which few are eligible, so that a split has the corpus's mix of lengths."""
    edges = np.quantile(lengths, np.linspace(0, 1, _LENGTH_BANDS + 1)[1:-1], method="lower")
    band = np.searchsorted(edges, lengths).astype(np.uint8)
    rows, eligible_rows = (np.bincount(bands, minlength=_LENGTH_BANDS) + 1 for bands in (band, band[eligible]))
    return np.asarray((rows / eligible_rows).astype(np.float32)[band])
