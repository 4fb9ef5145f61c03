"""The identifier in the package. A line's cost under a language is the sum of its words' costs."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.models.langid.labels import UNDETERMINED, LabelMask, Labels
from corpustools.models.langid.ngram_model import NAT, SUFFIX, NgramModel
from corpustools.models.langid.tokenizer import Bytes, ShapeWeights, Tokens, tokenize
from corpustools.text.scan import Offsets, Scan

MODEL_PATH = Path(__file__).with_name(f"languages{SUFFIX}")

# Costs are in nats. A word costs about 1 in its own language, and about 8 in an unrelated one.
_UNKNOWN_COST = 4  # of a word in a language that the model lacks

_GUESSING: ShapeWeights = (1, 0.7, 0.4, 0.7, 0.1)
_PRIOR_POWER = 0.4  # of the number of a language's writers
_TEMPERATURE = 1.5
_UNKNOWN_PRIOR = 5  # what a language that the model lacks costs more than the most widely written one

_VERIFYING: ShapeWeights = (1, 0.5, 0, 0.5, 0)  # names and addresses are no evidence against a line
_LEAST_WORDS = 2
_LONGEST_ABBREVIATION = 3
# Another language is clear if the expected one costs more than it by this factor, then so much a word and a line.
_FACTOR, _WORD_MARGIN, _LINE_MARGIN = 1.25, 0.75, 8
_SWAP_MARGIN = 4
_FOREIGN_MARGIN = 3


class BuiltinIdentifier:
    """Scores each distinct word once, in compiled loops that release the GIL."""

    def __init__(self, model: NgramModel) -> None:
        self._model = model
        self.labels = Labels(self._model.labels)
        self._prior_costs = _PRIOR_POWER * np.log(self._model.counts.max() / self._model.counts, dtype=np.float32)

    def guess(self, texts: pl.Series) -> pl.DataFrame:
        """See `Identifier.guess`."""
        tokens = tokenize(Scan(texts))
        costs = tokens.totals(self._model.costs(tokens.types), _GUESSING) / NAT + self._prior_costs
        words = tokens.totals(np.ones((len(tokens.types), 1), np.uint8), _GUESSING)
        costs = np.hstack([costs, words * _UNKNOWN_COST + _UNKNOWN_PRIOR])
        odds = np.exp((costs.min(axis=1, keepdims=True) - costs) / _TEMPERATURE)
        best = costs.argmin(axis=1)
        families = np.append(self.labels.families, UNDETERMINED)
        confidence = odds.sum(axis=1, where=(families[:, None] == families)[best]) / odds.sum(axis=1)
        languages = pl.Series([*self.labels.codes.tolist(), UNDETERMINED]).gather(best)
        return pl.DataFrame({"language": languages, "confidence": confidence})

    def verify(self, texts: pl.Series, scan: Scan, own: LabelMask, other: LabelMask) -> pl.DataFrame:
        """See `Identifier.verify`."""
        tokens = tokenize(scan)
        costs = self._model.costs(tokens.types)
        as_own, as_other = _least(costs, own), _least(costs, other)
        is_foreign = as_own >= as_other.astype(np.int16) + _FOREIGN_MARGIN * NAT
        is_long = tokens.types.lengths > _LONGEST_ABBREVIATION
        measures = np.column_stack([as_own, as_other, is_foreign, is_long, np.ones_like(is_long)])
        own_cost, other_cost, foreign, long_words, words = tokens.totals(measures, _VERIFYING).T
        own_cost, other_cost = own_cost / NAT, other_cost / NAT

        # No language costs less than nothing, so only rows that cost more than the margin need a look at them all.
        margin = _WORD_MARGIN * words + _LINE_MARGIN
        best, best_cost = self._best(tokens, costs, np.flatnonzero(own_cost > margin))
        # The label for gibberish also fits a table of abbreviations.
        is_abbreviated = (self.labels.codes == UNDETERMINED)[best] & (2 * long_words < words)
        limit = np.where((words < _LEAST_WORDS) | is_abbreviated, np.inf, _FACTOR * best_cost + margin)
        is_measured = (words > 0) & own.any() & other.any()
        return pl.select(
            found=pl.when(pl.Series((own_cost > limit) & own.any())).then(pl.Series(self.labels.codes).gather(best)),
            reads_as_other=(own_cost - other_cost > _SWAP_MARGIN) & ~((other_cost > limit) & other.any()),
            foreign_share=pl.when(pl.Series(is_measured)).then(pl.Series(foreign) / pl.Series(words)),
        )

    def _best(self, tokens: Tokens, costs: Bytes, rows: Offsets) -> tuple[Offsets, NDArray[np.float64]]:
        """The cheapest label of each row, and its cost, which is infinite but for `rows`."""
        totals = tokens.totals(costs, _VERIFYING, rows) / NAT + self._prior_costs
        best, cost = np.zeros(len(tokens), np.int64), np.full(len(tokens), np.inf)
        best[rows] = totals.argmin(axis=1)
        cost[rows] = totals[np.arange(len(rows)), best[rows]] - self._prior_costs[best[rows]]
        return best, cost


def _least(costs: Bytes, labels: LabelMask) -> Bytes:
    """Each word's cost under whichever of the labels suits it best."""
    least: Bytes = costs[:, labels].min(axis=1) if labels.any() else np.full(len(costs), _UNKNOWN_COST * NAT, np.uint8)
    return least
