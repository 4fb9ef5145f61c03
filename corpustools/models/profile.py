"""A summary of how well each token of a sentence is matched, in which one bad word or clause still shows."""

import numpy as np

from corpustools.core.arrays import Floats
from corpustools.core.jit import kernel

MEAN, SPREAD, WORST, WORST_THREE, WORST_SIX, WORST_THIRD, START, END, PROFILE = range(9)  # its columns, and their count


@kernel
def profile(values: Floats, found: Floats) -> None:
    """Fill `found` with the mean, the spread, the worst runs of 1, 3 and 6 and of a third, and the two ends' means."""
    count = len(values)
    if not count:
        return
    total, squares = 0.0, 0.0
    for value in values:
        total += value
        squares += value * value
    found[MEAN], found[SPREAD] = total / count, np.sqrt(max(squares / count - (total / count) ** 2, 0))
    for place, length in enumerate((1, min(3, count), min(6, count), count // 3 + 1)):
        run = least = values[:length].sum()
        for last in range(length, count):
            run += values[last] - values[last - length]
            least = min(least, run)
        found[WORST + place] = least / length
    found[START], found[END] = values[:3].mean(), values[-3:].mean()
