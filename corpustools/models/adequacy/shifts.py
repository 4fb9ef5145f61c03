"""Stretches of a file where the pairs stop matching, and by how many lines the sides have slipped there.

At offset d, the source of row i belongs with the target of row i + d.
"""

import numpy as np

from corpustools.core.arrays import Floats, Integers, Mask
from corpustools.core.jit import kernel
from corpustools.text.scan import Offsets

STRETCH_NOISE = 0.95  # the share of a bad stretch's pairs that are unrelated
NEAR_OFFSETS = np.array([offset for size in range(1, 9) for offset in (size, -size)])

_STRETCH_COST = 14.0  # the negative log odds that a bad stretch starts at any given row
_MOST_EVIDENCE = 5.0  # so that no single pair makes or breaks a stretch
_FARTHEST = 2000  # the largest offset sought
_WINDOWS, _WINDOW = 16, 8192  # a long file is sampled in this many windows of this many rows
_CLEAR_MATCH = -2.0  # a log ratio of unrelated to translation


def noise_gains(unrelated: Floats, usual_share: float) -> Floats:
    """The log of how much likelier each pair is among pairs that are nearly all unrelated than among the usual ones."""
    ratios = np.exp(unrelated.clip(-_MOST_EVIDENCE, _MOST_EVIDENCE))
    return np.asarray(np.log((1 + STRETCH_NOISE * (ratios - 1)) / (1 + usual_share * (ratios - 1))), np.float32)


def bad_stretches(unrelated: Floats, usual_share: float) -> Offsets:
    """[stretch, (first, last)] among pairs in file order, given each one's log ratio of unrelated to translation."""
    inside = _best_stretches(noise_gains(unrelated, usual_share))
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    return np.column_stack([edges[::2], edges[1::2] - 1])


def near_offsets(log_ratios: Floats) -> list[int]:
    """The offsets at which probed rows find their targets, commonest first; none if the stretch is merely noise.

    `log_ratios` is [probe, one of NEAR_OFFSETS], of unrelated to translation.
    """
    matched = log_ratios.min(axis=1) < _CLEAR_MATCH
    found, votes = np.unique(NEAR_OFFSETS[log_ratios.argmin(axis=1)][matched], return_counts=True)
    # Chance matches scatter over all the offsets.
    common = votes >= max(2, len(log_ratios) / 12)
    if votes[common].sum() < 0.4 * len(log_ratios):
        return []
    return [int(offset) for offset in found[common][np.argsort(-votes[common], kind="stable")]]


def offset_by_lengths(source: Integers, target: Integers) -> int:
    """The offset at a clear peak of the lengths' cross-correlation (by FFT), if they hardly agree at 0. Else 0."""
    if len(source) > _WINDOWS * _WINDOW:
        rows = (np.linspace(0, len(source) - _WINDOW, _WINDOWS).astype(int)[:, None] + np.arange(_WINDOW)).ravel()
        source, target = source[rows], target[rows]
    count, reach = len(source), min(len(source) // 4, _FARTHEST)
    if not reach:
        return 0
    left, right = (logs - logs.mean() for logs in (np.log(source + 10.0), np.log(target + 10.0)))
    size = 1 << (count + 2 * reach).bit_length()
    agreement = np.fft.irfft(np.fft.rfft(left, size).conj() * np.fft.rfft(right, size))
    agreement /= np.sqrt((left**2).sum() * (right**2).sum()) + 1e-9
    best = max(range(-reach, reach + 1), key=lambda offset: agreement[offset])
    peak = min(agreement[best], 0.999)
    is_clear = peak > 0.3 and np.arctanh(peak) * np.sqrt(count - 3) > 4.5  # Fisher's z-test
    # Neighbouring sentences correlate in length. That adds as much at twice the offset as at 0, so it is subtracted.
    excess = agreement[0] - max(agreement[2 * best], 0)
    still_aligned = agreement[0] > peak / 2 or excess > peak / 8 + 1 / np.sqrt(count)
    return best if is_clear and not still_aligned else 0


@kernel
def _best_stretches(gains: Floats) -> Mask:
    """Viterbi over two states. `lead` is how far the best path that ends inside is ahead of the best outside."""
    leads = np.empty(len(gains), np.float32)
    lead = -_STRETCH_COST
    for row, gain in enumerate(gains):
        leads[row] = lead = min(max(lead, -_STRETCH_COST), 0.0) + gain
    inside = np.empty(len(gains), np.bool_)
    state = False
    for row in range(len(gains) - 1, -1, -1):
        inside[row] = state = leads[row] > (-_STRETCH_COST if state else 0.0)
    return inside
