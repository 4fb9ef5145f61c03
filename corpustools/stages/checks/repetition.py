"""Phrases said over and over, as a stuck machine translation says them."""

import numpy as np
import polars as pl

from corpustools.core.jit import kernel
from corpustools.stages.stage import Batch, Decisions, Limits, Reason, RowStage, Scores
from corpustools.text.scan import Hashes, Offsets

_LONGEST_PHRASE = 12
# Reduplication and a speaker's "please, please, please" add less to a sentence than this.
_LEAST_ADDED_WORDS = 4
_LEAST_ADDED_SHARE = 0.2


class Repetition(RowStage):
    """Scores how many times in a row one side says a phrase, where the other side does nothing like it."""

    writes = ("_repeats",)
    reasons = (Reason("repetition", "A side repeats a word or phrase over and over, and the other does not.", limit=3),)

    def measure(self, batch: Batch) -> Scores:
        found = [_repeats(scan.words.hashes, scan.words.offsets) for scan in batch.scans.values()]
        most = np.max([long_runs for long_runs, _ in found], axis=0)
        least = np.min([any_runs for _, any_runs in found], axis=0) if len(found) > 1 else 1
        return {"_repeats": np.where(most > 2 * least, most, -1)}

    def decide(self, limits: Limits) -> Decisions:
        return {"repetition": pl.col("_repeats") >= limits["repetition"]}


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
