"""The evidence of each fault for a whole corpus, in a few bytes for each pair, and the probabilities that follow.

How common each fault is, is estimated for each input by EM. So the same evidence rejects a pair in a noisy crawl, and
spares it in a clean source beside that.
"""

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Integers, Mask
from corpustools.core.jit import kernel
from corpustools.models.adequacy.calibration import SURE
from corpustools.models.adequacy.faults import Fault
from corpustools.models.adequacy.shifts import STRETCH_NOISE, bad_stretches, noise_gains
from corpustools.text.scan import Offsets

_CHUNK = 1 << 17
_SHARE_PAIRS, _MOST_SHARE_PAIRS = 20_000, 400_000  # of each input, and of all, to estimate shares from
_ROUNDS = 30
# A corpus is presumed nearly clean, and each input to be like the others. Each presumption counts as so many pairs.
_PRIOR_SHARES = np.array([0.03 if fault == Fault.UNRELATED else 0.003 for fault in Fault])
_PRIOR_PAIRS, _MOST_PRIOR_PAIRS = 10, 100
# A free translation looks a little like some faults, so EM would find those everywhere in a loosely translated corpus.
# While it estimates shares, their log ratios are therefore discounted by so much, and only clear cases count.
_DISCOUNTS = {
    Fault.PARTIAL: 1.5,
    Fault.NEAR_MISS: 1,
    Fault.DROPPED_CLAUSE: 3,
    Fault.OTHER_CLAUSE: 3,
    Fault.NAME_CONFLICT: 1.5,  # any pair with names looks a little like one, and in news most pairs have some
    Fault.WORD_ORDER: 1,
    Fault.GARBLED: 2,
}
_ENCODER_DISCOUNT = 1 / 3  # of those, since an encoder sees through free translation far better than words do
_MOST_NOISE = 0.99
# A mined mismatch often looks like a good pair, so EM overrates its share in a bad crawl. Its odds are limited, so that
# a pair is rejected only on evidence of its own. `training/adequacy.py --trial` compares limits on held-out languages.
MOST_MINED_ODDS = 0.6
_MOST_NAME_ODDS = 0.05  # likewise, for text whose names are mostly translated
_LEAST_SHARE = 0.002  # so that a glaring fault is rejected even where it is the only one
_FEWEST_USES, _STOCK_COST = 3, 5.0  # of a stock line, and the negative log odds that a line used so often is one
_LEAST_DOUBT = 0.02  # a verdict that is wrong less often than this is not worth the encoder's time
_BUDGET_PAIRS, _BUDGET_SHARE = 3500, 0.02  # the encoder sees this many doubtful pairs, or this share if that is more


class Evidence:
    """Row i of each array is the i-th pair that passed the checks."""

    def __init__(self, log_ratios: Floats, inputs: Integers) -> None:
        """`log_ratios` is [pair, fault], and `inputs` numbers each pair's input from 0."""
        self.log_ratios, self.inputs = log_ratios, inputs
        self.shares = np.tile(_PRIOR_SHARES, (inputs.max() + 1, 1))  # [input, fault]
        self.is_stock: Mask = np.zeros(len(inputs), bool)
        self._in_stretch: Mask = np.zeros(len(inputs), bool)
        self._by_encoder: Mask = np.zeros(len(inputs), bool)

    def update(self, rows: Offsets, log_ratios: Floats) -> None:
        """Replace some pairs' evidence with what an encoder has helped to find."""
        self.log_ratios[rows], self._by_encoder[rows] = stored(log_ratios), True

    def estimate_shares(self) -> None:
        """Stock lines and bad stretches are left out, so that they cast no doubt on the rest."""
        sizes = np.bincount(self.inputs)
        steps = sizes // min(_SHARE_PAIRS, _MOST_SHARE_PAIRS // len(sizes) + 1) + 1
        rows = _spread_rows(self.inputs, steps, self.is_stock | self._in_stretch)
        discounts = np.outer(
            np.where(self._by_encoder[rows], _ENCODER_DISCOUNT, 1), [_DISCOUNTS.get(it, 0) for it in Fault]
        )
        ratios, inputs = np.exp(self.log_ratios[rows] - discounts, dtype=np.float32), self.inputs[rows]
        sizes, prior = np.bincount(inputs, minlength=len(sizes))[:, None], _PRIOR_SHARES
        weight = min(_PRIOR_PAIRS + len(sizes) - 1, _MOST_PRIOR_PAIRS)  # many inputs show well what is usual
        for _ in range(_ROUNDS):
            counts = _expected_counts(ratios, inputs, self.shares)
            self.shares = (counts + weight * prior) / (sizes + weight)
            prior = (self.shares.sum(axis=0) + _PRIOR_PAIRS * _PRIOR_SHARES) / (len(sizes) + _PRIOR_PAIRS)
        self.shares = np.maximum(self.shares, _LEAST_SHARE)
        self.shares /= np.maximum(self.shares.sum(axis=1, keepdims=True) / _MOST_NOISE, 1)

    def find_stock_lines(self, keys: pl.Series) -> None:
        """Mark the pairs of each sentence that stands with many others, if it translates few of them."""
        rows = keys.is_duplicated().arg_true().to_numpy()
        gains = noise_gains(self._unrelated(rows), self._usual_share())
        uses = pl.DataFrame({"key": keys.gather(rows), "gain": gains})
        is_stock = (pl.len().over("key") >= _FEWEST_USES) & (pl.col("gain").sum().over("key") > _STOCK_COST)
        self.is_stock[rows] |= uses.select(is_stock).to_series().to_numpy()

    def find_stretches(self) -> Offsets:
        """[stretch, (first row, last row)]. Two rounds, as they and the share of noise elsewhere define each other."""
        unrelated = self._unrelated(slice(None))
        for _ in range(2):
            stretches = bad_stretches(unrelated, self._usual_share())
            self._in_stretch[:] = False
            for first, last in stretches:
                self._in_stretch[first : last + 1] = True
            self.estimate_shares()
        return stretches

    def doubtful(self, cutoff: float) -> tuple[Mask, int]:
        """The pairs whose verdict the encoder may well change, up to a budget; and how many more there are."""
        adequacy = self.verdicts()[0]
        doubt = np.minimum(adequacy / max(2 * cutoff, _LEAST_DOUBT), (1 - adequacy) / max(2 - 2 * cutoff, _LEAST_DOUBT))
        doubtful = doubt > _LEAST_DOUBT
        count, budget = int(doubtful.sum()), max(_BUDGET_PAIRS, int(_BUDGET_SHARE * len(doubt)))
        if count > budget:
            doubtful = doubt > -np.partition(-doubt, budget)[budget]
        return doubtful, count - int(doubtful.sum())

    def verdicts(self, most_mined_odds: float = MOST_MINED_ODDS) -> tuple[Floats, Integers]:
        """Each pair's probability of being a translation, and its likeliest fault."""
        adequacy, faults = np.empty(len(self.inputs), np.float32), np.empty(len(self.inputs), np.int8)
        prior_odds = (self.shares / (1 - self.shares.sum(axis=1, keepdims=True))).astype(np.float32)
        for fault, most in ((Fault.MINED_MISMATCH, most_mined_odds), (Fault.NAME_CONFLICT, _MOST_NAME_ODDS)):
            prior_odds[:, fault] = prior_odds[:, fault].clip(max=most)
        for start in range(0, len(self.inputs), _CHUNK):
            rows = slice(start, start + _CHUNK)
            odds = prior_odds[self.inputs[rows]]
            odds[self._in_stretch[rows] | self.is_stock[rows], Fault.UNRELATED] = STRETCH_NOISE / (1 - STRETCH_NOISE)
            odds *= np.exp(self.log_ratios[rows].astype(np.float32))  # of each fault against a good translation
            adequacy[rows], faults[rows] = 1 / (1 + odds.sum(axis=1)), odds.argmax(axis=1)
        return adequacy, faults

    def _unrelated(self, rows: Integers | slice) -> Floats:
        return self.log_ratios[rows, Fault.UNRELATED].astype(np.float32)

    def _usual_share(self) -> float:
        return float(np.average(self.shares[:, Fault.UNRELATED], weights=np.bincount(self.inputs)))


def stored(log_ratios: Floats) -> Floats:
    """Log ratios as `Evidence` keeps them."""
    return log_ratios.clip(-SURE, SURE).astype(np.float16)


@kernel
def _spread_rows(inputs: Integers, steps: Integers, is_left_out: Mask) -> Offsets:
    """One in n of each input's rows, where n is its step. The golden ratio spreads them, in step with no pattern."""
    seen, rows = np.zeros(len(steps), np.int64), []
    for row, number in enumerate(inputs):
        if seen[number] * 0.6180339887 % 1 * steps[number] < 1 and not is_left_out[row]:
            rows.append(row)
        seen[number] += 1
    return np.array(rows, np.int64)


@kernel
def _expected_counts(ratios: Floats, inputs: Integers, shares: Floats) -> Floats:
    """[input, fault]: how many of its pairs have the fault, given these shares. This is EM's E-step."""
    counts, good = np.zeros_like(shares), 1 - shares.sum(axis=1)
    for row, number in enumerate(inputs):
        total = good[number]
        for fault in range(ratios.shape[1]):
            total += shares[number, fault] * ratios[row, fault]
        for fault in range(ratios.shape[1]):
            counts[number, fault] += shares[number, fault] * ratios[row, fault] / total
    return counts
