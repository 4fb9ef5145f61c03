"""The first look at every pair: lexical models and form, calibrated on a sample of the corpus."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.adequacy.calibration import Calibration, Examples, calibrate, posterior
from corpustools.adequacy.features import Numbers, form_features, usual_ratio_of, word_features
from corpustools.adequacy.lexical import FoldedModel
from corpustools.adequacy.negatives import FAULTS, PARTIAL, UNRELATED, make_negatives
from corpustools.adequacy.tokens import Cut, sketches, stems, trigrams
from corpustools.pipeline.executors import Executor
from corpustools.text.scan import Offsets

P = dict(rich=12e6, K=5, again=0.02, extra=0)
_WORDS = [(stems, stems)]
_WORDS_AND_PARTS = [(stems, stems), (stems, trigrams), (trigrams, stems)]


@dataclass(frozen=True)
class Measures:
    models: list[FoldedModel]
    usual_ratio: float

    def words(self, pairs: pl.DataFrame) -> Numbers:
        folds = pairs["fold"].to_numpy()
        return word_features([model.evidence(pairs, folds) for model in self.models])


@dataclass(frozen=True)
class Scorer:
    measures: Measures
    calibration: Calibration
    folds: int

    def log_ratios(self, pairs: pl.DataFrame) -> Numbers:
        """[pair, fault]"""
        if "fold" not in pairs:
            pairs = with_folds(pairs, self.folds)
        features = np.column_stack([self.measures.words(pairs), form_features(pairs, self.measures.usual_ratio)])
        return self.by_fault(self.calibration.log_ratios(features))

    def by_fault(self, log_ratios):
        faults = np.array(list(FAULTS.values()))
        shares = self.calibration.shares
        return np.column_stack([np.log((np.exp(log_ratios[:, faults == f]) * shares[faults == f]).sum(axis=1) / shares[faults == f].sum()) for f in (UNRELATED, PARTIAL)]).astype(np.float32)


def with_folds(pairs: pl.DataFrame, folds: int) -> pl.DataFrame:
    return pairs.with_columns(fold=(sketches(pairs["source"]) % folds).astype(np.int64))


def fit_scorer(sample: pl.DataFrame, executor: Executor) -> Scorer:
    """`sample` has `source`, `target` and `known_good`, in file order."""
    lengths = [sample[side].str.len_chars().to_numpy().astype(np.int64) for side in ("source", "target")]
    ratio = usual_ratio_of(*lengths)
    cells = int(np.diff(stems(sample["source"]).offsets) @ np.diff(stems(sample["target"]).offsets))
    folds = P["K"] if cells < 6e6 else 3 if cells < 2e7 else 2
    sample = with_folds(sample, folds)
    fold, targets = sample["fold"].to_numpy(), sketches(sample["target"])
    unseen = [~np.isin(targets, targets[fold == k]) for k in range(folds)]
    known = sample["known_good"].to_numpy()

    chosen = np.flatnonzero(np.arange(sample.height) // 64 % -(-sample.height // 8000) == 0)
    real = sample[chosen]
    negatives = make_negatives(real, 6000, 1000)
    both = pl.concat([real.select("source", "target", "fold"), negatives.select("source", "target", "fold")])
    form = form_features(both, ratio)
    kinds, parents = negatives["kind"].to_numpy(), negatives["parent"].to_numpy().astype(np.int64)

    def fit(views, trust):
        measures = Measures([FoldedModel.train(cuts, sample, [trust * own for own in unseen], executor) for cuts in views], ratio)
        features = np.column_stack([measures.words(both), form])
        made = features[real.height :]
        examples = [Examples(made[kinds == kind], parents[kinds == kind] if fault == PARTIAL else np.full((kinds == kind).sum(), -1)) for kind, fault in FAULTS.items()]
        return Scorer(measures, calibrate(features[: real.height], known[chosen], examples), folds)

    scorer = fit(_WORDS, np.ones(sample.height))
    views = _WORDS_AND_PARTS if cells < P["rich"] else _WORDS
    for _ in range(P["extra"] + (len(views) > 1 or scorer.calibration.shares.sum() > P["again"])):
        shares = scorer.calibration.shares
        trust = 1 - posterior(scorer.log_ratios(sample), np.array([shares[0], shares[1:].sum()])).sum(axis=1)
        scorer = fit(views, np.where(known, 1, trust))
    return scorer
