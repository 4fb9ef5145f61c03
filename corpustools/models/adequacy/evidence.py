"""The scores of a whole corpus, in a few bytes for each pair, and the probabilities that follow from them."""

from collections.abc import Iterator

import numpy as np

from corpustools.core.arrays import Floats, Mask
from corpustools.models.adequacy.calibration import estimate_shares, posterior
from corpustools.models.adequacy.negatives import PARTIAL, UNRELATED
from corpustools.models.adequacy.shifts import STRETCH_NOISE, bad_stretches
from corpustools.models.adequacy.similarity import COSINE, NEAR_MISS, Similarity
from corpustools.text.scan import Offsets

_CHUNK = 1 << 18
_SHARE_PAIRS = 100_000  # to estimate shares from
# Outside this range of the lexical scorer's log odds of noise, a cosine seldom changes the verdict.
_SURELY_GOOD, _SURELY_BAD = -5.0, 9.0
_SUSPECTED_SHARE = 0.02
_MANY_NEAR_MISSES = 0.015  # a share of the corpus
_BUDGET_PAIRS, _BUDGET_SHARE = 3500, 0.02  # the encoder sees this many doubtful pairs, or this share if that is more


class Evidence:
    """Row i of each array is the i-th pair that passed the checks. At first nothing is known."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.lexical_ratios: Floats = np.zeros((count, 2), np.float32)  # [pair, fault]: from `Scorer.log_ratios`
        self.shares: Floats = np.array([_SUSPECTED_SHARE, 0.0])  # [fault], outside bad stretches
        self.similarity: Similarity | None = None
        self.embedded: Mask = np.zeros(count, bool)
        self._cosine_features: Floats = np.zeros((count, 3), np.float32)  # takes memory only where written
        self._in_stretch: Mask = np.zeros(count, bool)

    @property
    def cosines(self) -> Floats:
        """The cosines of the pairs that have been embedded."""
        return self._cosine_features[self.embedded, COSINE]

    def add_cosines(self, rows: Offsets, seen: Floats) -> None:
        self._cosine_features[rows], self.embedded[rows] = seen, True

    def find_stretches(self) -> Offsets:
        """[stretch, (first row, last row)]. Two rounds, as they and the share of noise elsewhere define each other."""
        step = self.count // _SHARE_PAIRS + 1
        for _ in range(2):
            stretches = bad_stretches(self.lexical_ratios[:, UNRELATED], self.shares[UNRELATED])
            self._in_stretch[:] = False
            for first, last in stretches:
                self._in_stretch[first : last + 1] = True
            outside = self.lexical_ratios[::step][~self._in_stretch[::step]]
            self.shares = estimate_shares(outside.astype(np.float64), self.shares, rounds=10)
        return stretches

    def doubtful(self) -> tuple[Mask, int]:
        """The pairs whose verdict the encoder can change, up to a budget; and how many more there are."""
        suspected = np.maximum(self.shares, _SUSPECTED_SHARE)
        odds = np.empty(self.count, np.float32)
        for rows, ratios in self._log_ratios():
            odds[rows] = np.log((np.exp(ratios) * suspected).sum(axis=1))
        doubtful = ~self.embedded & (odds < _SURELY_BAD)
        # The lexical scorer takes near misses for translations, so where they are many no pair is surely good.
        if self.similarity and self.similarity.shares[NEAR_MISS] < _MANY_NEAR_MISSES:
            doubtful &= odds > _SURELY_GOOD
        count, budget = int(doubtful.sum()), max(_BUDGET_PAIRS, int(_BUDGET_SHARE * self.count))
        if count > budget:
            sureness = np.abs(odds - (_SURELY_GOOD + _SURELY_BAD) / 2)
            doubtful &= sureness < np.partition(sureness[doubtful], budget)[budget]
        return doubtful, count - int(doubtful.sum())

    def verdicts(self) -> tuple[Floats, Mask]:
        """Each pair's probability of being a translation, and whether its likeliest fault is to be a partial one."""
        adequacy, is_partial = np.empty(self.count, np.float32), np.empty(self.count, bool)
        for rows, ratios in self._log_ratios():
            probabilities = np.column_stack([posterior(ratios, self.shares), np.zeros(len(ratios))])
            if self.similarity:
                seen = self.embedded[rows]
                combined = self.similarity.log_ratios(self._cosine_features[rows][seen], ratios[seen])
                probabilities[seen] = posterior(combined, self.similarity.shares)
            adequacy[rows] = (1 - probabilities.sum(axis=1)).clip(0, 1)
            is_partial[rows] = 2 * probabilities[:, PARTIAL] > probabilities.sum(axis=1)
        return adequacy, is_partial

    def _log_ratios(self) -> Iterator[tuple[slice, Floats]]:
        """The lexical log ratios in chunks, raised inside bad stretches, where noise is far likelier beforehand."""
        usual_odds = self.shares[UNRELATED] / (1 - self.shares[UNRELATED])
        for start in range(0, self.count, _CHUNK):
            rows = slice(start, start + _CHUNK)
            ratios = self.lexical_ratios[rows].astype(np.float64)
            ratios[self._in_stretch[rows], UNRELATED] += np.log(STRETCH_NOISE / (1 - STRETCH_NOISE) / usual_odds)
            yield rows, ratios
