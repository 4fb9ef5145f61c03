"""Phrases said over and over, as a stuck machine translation says them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from corpustools.jit import kernel
from corpustools.text.scan import Hashes, Offsets, Scan

_LONGEST_PHRASE = 12
# Reduplication and a speaker's "please, please, please" add less to a sentence than this.
_LEAST_ADDED_WORDS = 4
_LEAST_ADDED_SHARE = 0.2


def repetition(scans: Mapping[str, Scan], times: float) -> NDArray[np.bool_]:
    """True where one side says a phrase `times` times in a row, and the other side does nothing like it."""
    found = [_repeats(scan.words.hashes, scan.words.offsets) for scan in scans.values()]
    most = np.max([long_runs for long_runs, _ in found], axis=0)
    least = np.min([any_runs for _, any_runs in found], axis=0) if len(found) > 1 else 1
    return np.asarray((most >= times) & (most > 2 * least))


@kernel
def _repeats(words: Hashes, offsets: Offsets) -> tuple[Offsets, Offsets]:
    """For each row, the most times that a phrase stands in a row: among runs that add many words, and among all."""
    long_runs = np.ones(len(offsets) - 1, np.int64)
    any_runs = np.ones(len(offsets) - 1, np.int64)
    for row in range(len(long_runs)):
        sentence = words[offsets[row] : offsets[row + 1]]
        for size in range(1, min(_LONGEST_PHRASE, len(sentence) // 2) + 1):
            added = most_added = 0
            for at in range(size, len(sentence)):
                added = added + 1 if sentence[at] == sentence[at - size] else 0
                most_added = max(most_added, added)
            if most_added >= size:
                times = 1 + most_added // size
                any_runs[row] = max(any_runs[row], times)
                if most_added >= max(_LEAST_ADDED_WORDS, _LEAST_ADDED_SHARE * len(sentence)):
                    long_runs[row] = max(long_runs[row], times)
    return long_runs, any_runs
