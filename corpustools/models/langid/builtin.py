"""The identifier in the package. A line's cost under a language is the sum of its words' costs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from corpustools.models.langid.labels import UNDETERMINED, LabelMask, Labels
from corpustools.models.langid.ngram_model import NAT, SUFFIX, NgramModel
from corpustools.models.langid.tokenizer import Bytes, ShapeWeights, tokenize
from corpustools.text.scan import Scan

MODEL_PATH = Path(__file__).with_name(f"languages{SUFFIX}")

# These are chosen by design.
_LEAST_WORDS = 2
_LONGEST_ABBREVIATION = 3
_FOREIGN_MARGIN = 3  # nats by which the other side's language must explain a word better


class GuessParameters(NamedTuple):
    """Costs are in nats: a word costs about 1 in its own language, and 8 in an unrelated one.

    These values and those of `VerifyParameters` were tuned by hand on held-out text. training/lid_search.py fits them
    again, and the model card compares the two.
    """

    opening_weight: float = 0.7  # of a word in each shape, where a lower-case one weighs 1
    name_weight: float = 0.4
    capitals_weight: float = 0.7
    filler_weight: float = 0.1
    prior_power: float = 0.4  # a language's prior is its number of writers to this power
    temperature: float = 1.5  # of the softmax that gives the confidence
    unknown_cost: float = 4  # of a word in a language that the model lacks
    unknown_prior: float = 5  # what such a language costs a line, beyond the most widely written one


class VerifyParameters(NamedTuple):
    """A line is foreign if its expected language costs over `factor` times the best one, plus the two margins."""

    opening_weight: float = 0.5  # names and addresses weigh nothing, by design
    capitals_weight: float = 0.5
    factor: float = 1.25
    word_margin: float = 0.75
    line_margin: float = 8
    swap_margin: float = 4  # by which the other side's language must explain a line better

    @property
    def weights(self) -> ShapeWeights:
        return 1, self.opening_weight, 0, self.capitals_weight, 0


@dataclass
class BuiltinIdentifier:
    """An `Identifier` that scores each distinct word once, in compiled loops that release the GIL."""

    model: NgramModel
    guessing: GuessParameters = field(default_factory=GuessParameters)
    verifying: VerifyParameters = field(default_factory=VerifyParameters)

    def __post_init__(self) -> None:
        self.labels = Labels(self.model.labels)
        rarity = np.log(self.model.counts.max() / self.model.counts, dtype=np.float32)
        self._prior_costs = self.guessing.prior_power * rarity

    def guess(self, texts: pl.Series) -> pl.DataFrame:
        tokens, given = tokenize(Scan(texts)), self.guessing
        weights = 1, given.opening_weight, given.name_weight, given.capitals_weight, given.filler_weight
        costs = tokens.totals(self.model.costs(tokens.types), weights) / NAT + self._prior_costs
        words = tokens.totals(np.ones((len(tokens.types), 1), np.uint8), weights)
        costs = np.hstack([costs, words * given.unknown_cost + given.unknown_prior])
        odds = np.exp((costs.min(axis=1, keepdims=True) - costs) / given.temperature)
        best = costs.argmin(axis=1)
        families = np.append(self.labels.families, UNDETERMINED)
        confidence = odds.sum(axis=1, where=(families[:, None] == families)[best]) / odds.sum(axis=1)
        languages = pl.Series([*self.labels.codes.tolist(), UNDETERMINED]).gather(best)
        return pl.DataFrame({"language": languages, "confidence": confidence})

    def verify(self, texts: pl.Series, scan: Scan, own: LabelMask, other: LabelMask) -> pl.DataFrame:
        tokens, given = tokenize(scan), self.verifying
        weights, costs = given.weights, self.model.costs(tokens.types)
        as_own, as_other = self._least(costs, own), self._least(costs, other)
        is_foreign = as_own >= as_other.astype(np.int16) + _FOREIGN_MARGIN * NAT
        is_long = tokens.types.lengths > _LONGEST_ABBREVIATION
        measures = np.column_stack([as_own, as_other, is_foreign, is_long, np.ones_like(is_long)])
        own_cost, other_cost, foreign, long_words, words = tokens.totals(measures, weights).T
        own_cost, other_cost = own_cost / NAT, other_cost / NAT

        # Costs are never negative, so only a row that costs more than the margin needs scoring under every label.
        margin = given.word_margin * words + given.line_margin
        rows = np.flatnonzero(own_cost > margin)
        totals = tokens.totals(costs, weights, rows) / NAT + self._prior_costs
        best, best_cost = np.zeros(len(tokens), np.int64), np.full(len(tokens), np.inf)
        best[rows] = totals.argmin(axis=1)
        best_cost[rows] = totals.min(axis=1) - self._prior_costs[best[rows]]
        # The label for gibberish also fits a table of abbreviations.
        is_abbreviated = (self.labels.codes == UNDETERMINED)[best] & (2 * long_words < words)
        limit = np.where((words < _LEAST_WORDS) | is_abbreviated, np.inf, given.factor * best_cost + margin)
        is_measured = (words > 0) & own.any() & other.any()
        return pl.select(
            found=pl.when(pl.Series((own_cost > limit) & own.any())).then(pl.Series(self.labels.codes).gather(best)),
            reads_as_other=(own_cost - other_cost > given.swap_margin) & ~((other_cost > limit) & other.any()),
            foreign_share=pl.when(pl.Series(is_measured)).then(pl.Series(foreign) / pl.Series(words)),
        )

    def _least(self, costs: Bytes, labels: LabelMask) -> Bytes:
        """Each word's cost under whichever of the labels suits it best."""
        if not labels.any():
            return np.full(len(costs), self.guessing.unknown_cost * NAT, np.uint8)
        return np.asarray(costs[:, labels].min(axis=1))
