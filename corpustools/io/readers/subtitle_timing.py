"""Bringing two subtitle files to one clock, by the moments at which their cues start and end."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.float64]  # a row for each cue, in order of time: its start and its end, in seconds

_FRAME_RATES = (24000 / 1001, 24, 25)
_SPEEDS = sorted(
    {a / b for a in _FRAME_RATES for b in _FRAME_RATES} | {1.2, 1 / 1.2, 1.25, 0.8}, key=lambda it: abs(it - 1)
)
_STEP = 0.1  # seconds
_REACH = 6000  # the steps that the offset may take either way
_TOLERANCE = 0.7  # seconds by which two subtitlers may differ over one moment
# A cue scores up to 1 for its start and 1 for its end. These costs are in that unit.
_COST_OF_A_CHANGE = 1.5  # of any offset, and of another speed
_COST_OF_A_CUT = 8.0  # of a new offset midway, as after an advertising break


class Fit(NamedTuple):
    times: Times
    agreement: float  # 1 where all cues of the shorter file start and end with one of the other's, and 0 by chance


def synchronize(times: Times, reference: Times) -> Fit:
    """The times on the reference's clock, at the speed and the offsets that make the most cues coincide."""
    clock = np.arange(reference.min() - _TOLERANCE - _STEP, reference.max() + _TOLERANCE + 2 * _STEP, _STEP)
    nearness = np.stack([_nearness(clock, moments) for moments in reference.T]).astype(np.float32)
    # Broadcast files start at 10:00:00, which is beyond the reach of an offset.
    origin = times[0, 0] if abs(times[0, 0] - reference[0, 0]) < _REACH * _STEP / 2 else reference[0, 0]
    fits = []
    for speed in _SPEEDS:
        scaled = origin + (times - times[0, 0]) * speed
        score, offsets = _best_offsets(np.rint((scaled - clock[0]) / _STEP).astype(np.int64), nearness)
        fits.append((score - _COST_OF_A_CHANGE * (speed != 1), scaled + _STEP * offsets[:, None]))
    score, best = max(fits, key=lambda fit: fit[0])
    chance, count = float(nearness.mean(axis=1).sum()), min(len(times), len(reference))
    return Fit(best, (score / count - chance) / (2 - chance))


def _nearness(clock: Times, moments: Times) -> Times:
    """For each step of the clock, 1 at one of the moments, falling to 0 at the tolerance."""
    moments = np.r_[-np.inf, np.sort(moments), np.inf]
    after = np.searchsorted(moments, clock)
    distance: Times = np.minimum(moments[after] - clock, clock - moments[after - 1])
    return np.maximum(1 - distance / _TOLERANCE, 0)


def _best_offsets(steps: NDArray[np.int64], nearness: NDArray[np.float32]) -> tuple[float, NDArray[np.int64]]:
    """The best score, and each cue's offset in steps, by the Viterbi algorithm."""
    width = 2 * _REACH + 1
    padded = np.pad(nearness, ((0, 0), (width, width)))
    scores = np.full(width, -_COST_OF_A_CHANGE, np.float32)
    scores[_REACH] = 0
    trail = []
    for start, end in np.clip(steps - _REACH + width, 0, padded.shape[1] - width):
        leader = int(scores.argmax())
        after_cut = scores[leader] - _COST_OF_A_CUT
        trail.append((leader, np.packbits(scores < after_cut, bitorder="little")))
        scores = np.maximum(scores, after_cut) + padded[0, start : start + width] + padded[1, end : end + width]
    path = [int(scores.argmax())]
    for leader, is_cut in reversed(trail[1:]):
        path.append(leader if is_cut[path[-1] // 8] >> path[-1] % 8 & 1 else path[-1])
    return float(scores.max()), np.array(path[::-1]) - _REACH
