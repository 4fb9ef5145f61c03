"""From a pair to the evidence of each fault: its features, set against its input's, and read by the networks."""

from typing import NamedTuple

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Integers
from corpustools.languages.pair import LanguagePair
from corpustools.models.adequacy.calibration import SURE
from corpustools.models.adequacy.faults import FEWEST_WORDS, Fault
from corpustools.models.adequacy.features.usage import Features, Usage
from corpustools.models.adequacy.network import NetworkName, run_network
from corpustools.models.adequacy.scorer import LexicalScores, Scorer
from corpustools.models.encoders.matching import MEAN_COSINE, SIDE_MEANS
from corpustools.models.encoders.word_vectors import load_word_vectors

_NORM_PAIRS, _MOST_NORM_PAIRS = 2000, 20_000  # of each input, and of all, to learn what is usual from
_FEWEST_NORM_PAIRS = 30  # an input with fewer is measured against the whole corpus
_LONGEST_TERM, _MOST_AGAINST_A_TERM = 3, 1.5  # words, and a log ratio
_QUANTILES = 0.4, 0.65, 0.9  # high ones, which good pairs hold even where half of an input is noise


class Norm(NamedTuple):
    """What is usual in each of some features."""

    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, features: Floats) -> "Norm":
        """Few pairs give a wide spread, so that what is measured against it says little."""
        low, centre, high = np.quantile(features, _QUANTILES, axis=0)
        return cls(centre, (high - low + features.std(axis=0) / 2 + 0.01) * (1 + 10 / len(features)))


class Judge:
    """Fitted to a sample of a corpus, whose column `input` numbers the input that each pair comes from."""

    def __init__(self, sample: pl.DataFrame, pair: LanguagePair, scorer: Scorer, has_word_vectors: bool) -> None:
        self.scorer, self._usage, self._has_word_vectors = scorer, Usage(sample, pair), has_word_vectors
        in_input = pl.int_range(pl.len()).over("input") % (pl.len().over("input") // _NORM_PAIRS + 1) == 0
        some = sample.filter(in_input)
        some = some.gather_every(some.height // _MOST_NORM_PAIRS + 1)
        inputs, sizes = np.unique(some["input"], return_counts=True)
        self._inputs = inputs[sizes >= _FEWEST_NORM_PAIRS]
        groups = [*(some["input"].to_numpy() == number for number in self._inputs), slice(None)]
        self._norms = {
            name: Norm(*map(np.array, zip(*(Norm.of(features.relative[rows]) for rows in groups), strict=True)))
            for name, features in self._measure(some, scorer.measure(some)).items()
        }

    def log_ratios(self, pairs: pl.DataFrame, inputs: Integers, by_encoder: Floats | None = None) -> Floats:
        """[pair, fault], by the best network that the features allow. `by_encoder` is from `CosineScale.features`."""
        lexical = self.scorer.measure(pairs)
        features = self.features(pairs, inputs, by_encoder, lexical)
        found = run_network([*features][-1], np.hstack([*features.values()]))
        if self.scorer.calibration and by_encoder is None:
            # For its two faults, calibration on this very corpus knows how freely it translates, and has half the say.
            own = [Fault.UNRELATED, Fault.PARTIAL]
            found[:, own] = (found[:, own] + lexical.log_ratios) / 2
        words = np.maximum(np.diff(lexical.partners.offsets), lexical.target_words)
        if by_encoder is None:  # a term has many right translations, and a table knows one or two
            faults = np.array([Fault.UNRELATED, Fault.PARTIAL, Fault.NEAR_MISS])
            terms = np.ix_(np.flatnonzero(words <= _LONGEST_TERM), faults)
            found[terms] = found[terms].clip(max=_MOST_AGAINST_A_TERM)
        found[words[:, None] < [FEWEST_WORDS.get(fault, 0) for fault in Fault]] = -SURE
        return found

    def unmatched(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """`source_unmatched` and `target_unmatched`: the phrases for which the other side has no counterpart."""
        return self._usage.unmatched(pairs, self.scorer.measure(pairs))

    def features(
        self,
        pairs: pl.DataFrame,
        inputs: Integers,
        by_encoder: Floats | None = None,
        lexical: LexicalScores | None = None,
    ) -> dict[NetworkName, Floats]:
        """The features that each network adds to those before it, in the networks' order."""
        norm_rows = np.where(np.isin(inputs, self._inputs), np.searchsorted(self._inputs, inputs), -1)
        found: dict[NetworkName, Floats] = {}
        for name, (plain, relative) in self._measure(pairs, lexical or self.scorer.measure(pairs)).items():
            centre, spread = (part[norm_rows] for part in self._norms[name])
            found[name] = np.hstack([plain, relative, np.arcsinh((relative - centre) / spread)], dtype=np.float32)
        if by_encoder is not None:
            found["labse" if self._has_word_vectors else "cosine"] = by_encoder.astype(np.float32)
        return found

    def _measure(self, pairs: pl.DataFrame, lexical: LexicalScores) -> dict[NetworkName, Features]:
        plain, relative = self._usage.features(pairs, lexical)
        is_calibrated = np.full(pairs.height, self.scorer.calibration is not None)
        plain = np.column_stack([np.arcsinh(lexical.log_ratios / 2), is_calibrated, lexical.by_signal[0], plain])
        found: dict[NetworkName, Features] = {"lexical": Features(plain, np.hstack([lexical.by_words, relative]))}
        if self._has_word_vectors:
            matches = load_word_vectors().compare(pairs)
            found["word_vectors"] = Features(matches, matches[:, [MEAN_COSINE, *SIDE_MEANS]])
        return found
