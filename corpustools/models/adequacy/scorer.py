"""The first look at every pair: lexical models and form, learned from and calibrated on a sample of the corpus."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.core.executors import Executor
from corpustools.core.ledger import SIDES
from corpustools.models.adequacy.calibration import (
    Calibration,
    Examples,
    Mask,
    calibrate,
    clarity,
    most_noise,
    posterior,
    separation,
)
from corpustools.models.adequacy.features import Form, Numbers, usual_ratio_of, word_features
from corpustools.models.adequacy.negatives import FAULTS, PARTIAL, UNRELATED, make_negatives
from corpustools.models.adequacy.signals import SIGNALS, Signal
from corpustools.models.lexical.lexicon import Floats
from corpustools.models.lexical.model import FoldedModel
from corpustools.models.lexical.tokens import Cut, sketches, stems, trigrams
from corpustools.text.scan import Hashes, Offsets, Scan

Views = list[tuple[Cut, Cut]]
Contrast = tuple[Numbers, Numbers]  # the scores of the corpus's own pairs, and of some negatives

FEWEST_PAIRS = 50  # to learn anything from

_WORDS: Views = [(stems, stems)]
_WORDS_AND_PARTS: Views = [*_WORDS, (stems, trigrams), (trigrams, stems)]
# Work is counted in cells: source words times target words, summed over the sample. A small corpus needs every fold
# and view that it can get, and can afford them.
_FOLDS_UP_TO = {5: 6e6, 3: 2e7, 2: np.inf}
_PARTS_ALWAYS_UP_TO, _PARTS_UP_TO = 1.5e6, 1e7
_LITTLE_DOUBT = 0.008  # the share of verdicts expected to be wrong, below which parts of words add only time
_CALIBRATION_PAIRS, _UNRELATED_PAIRS, _LOOKALIKE_PAIRS, _PARTIAL_PAIRS = 6000, 5000, 1500, 800
_ENOUGH_PAIRS = 500  # with fewer of the corpus's own, trusted pairs join the calibration
_HARMLESS_NOISE = 0.03  # in a large sample, not worth a second training
_LARGEST_FAMILY = 8
_RUN = 64
_FEWEST_RIVALS = 10  # negatives, to measure a separation from
_MOST_BY_TOPIC = 0.5  # of a separation; beyond it, neighbours are near-copies and rightly score alike
_CLEAR_WORDS = 0.85
_SHORT = -0.5  # a size of about 55 characters a side
_SUSPECTED_UNRELATED, _SUSPECTED_OTHER = 0.05, 0.01
_FAULT_OF_KIND = np.array(list(FAULTS.values()))


@dataclass(frozen=True)
class Scorer:
    """Scores any pair by models that saw neither its sentences nor, mostly, near-copies of them."""

    models: list[FoldedModel]
    signals: list[Signal]
    calibration: Calibration
    separation: float  # of the sample from its own sentences mismatched, by words and lengths
    # By words alone, from lookalikes and from neighbours: neither a shared form nor a shared topic raises it.
    word_separation: float

    @property
    def shares(self) -> Numbers:
        """[fault]: the noise in the sample."""
        return np.bincount(_FAULT_OF_KIND, self.calibration.shares).astype(np.float64)

    def log_ratios(self, pairs: pl.DataFrame) -> Floats:
        """[pair, fault]: the log of how much likelier the pair is with that fault than as a translation."""
        folds = _fold_of(pairs, len(self.models[0].lexicons))
        words = word_features([model.evidence(pairs, folds) for model in self.models])
        by_kind = self.calibration.log_ratios(
            np.column_stack([words, *(signal.measure(pairs) for signal in self.signals)])
        )
        weighted = np.exp(by_kind) * self.calibration.shares
        by_fault = np.column_stack([weighted[:, fault == _FAULT_OF_KIND].sum(axis=1) for fault in (UNRELATED, PARTIAL)])
        ratios: Floats = np.log(by_fault / self.shares).astype(np.float32)
        return ratios


def fit_scorer(sample: pl.DataFrame, trusted: pl.DataFrame, rejected: pl.DataFrame, executor: Executor) -> Scorer:
    """Learn from a sample in file order, whose column `approved` and whose `rejected` pairs are people's verdicts."""
    lessons = _Lessons(sample, trusted, rejected, executor)
    scorer = lessons.fit(_WORDS, np.ones(lessons.pairs.height))
    if lessons.cells > _PARTS_UP_TO and scorer.shares.sum() < _HARMLESS_NOISE:
        return scorer
    # Once more, now without the noise.
    trust = 1 - posterior(scorer.log_ratios(lessons.pairs), scorer.shares).sum(axis=1)
    words_suffice = lessons.cells > _PARTS_ALWAYS_UP_TO and np.minimum(trust, 1 - trust).mean() < _LITTLE_DOUBT
    views = _WORDS if words_suffice or lessons.cells > _PARTS_UP_TO else _WORDS_AND_PARTS
    return lessons.fit(views, np.where(lessons.pairs["approved"], 1, trust))


class _Lessons:
    """The pairs to learn from, their folds, and the real and made-up pairs to calibrate on."""

    def __init__(self, sample: pl.DataFrame, trusted: pl.DataFrame, rejected: pl.DataFrame, executor: Executor) -> None:
        self._executor = executor
        pairs = pl.concat([sample.select(*SIDES, "approved"), trusted.select(SIDES).with_columns(approved=True)])
        self.cells = int(np.diff(stems(pairs["source"]).offsets) @ np.diff(stems(pairs["target"]).offsets))
        count = next(count for count, cells in _FOLDS_UP_TO.items() if self.cells <= cells)
        folds, targets = _fold_of(pairs, count), _families(pairs["target"])
        self.pairs = pairs.with_columns(fold=folds)
        self._unseen = [~np.isin(targets, targets[folds == fold]) for fold in range(count)]

        own = _to_calibrate_on(self.pairs.head(sample.height))
        self._own = own.height
        self._real = pl.concat([own, self.pairs.slice(sample.height, max(_ENOUGH_PAIRS - own.height, 0))])
        by_people = rejected.select(SIDES).with_columns(fold=_fold_of(rejected, count), kind=pl.lit("unrelated"))
        made_up = make_negatives(self._real, _UNRELATED_PAIRS, _LOOKALIKE_PAIRS, _PARTIAL_PAIRS)
        self._negatives = pl.concat([made_up, by_people], how="diagonal")
        self._shown = pl.concat(part.select(*SIDES, "fold") for part in (self._real, self._negatives))
        self._signals = [kind(self._real) for kind in SIGNALS]
        self._measures = [signal.measure(self._shown) for signal in self._signals]
        form = Form.of(self._shown, usual_ratio_of(self._real))
        self._surplus, self._size = form.surplus, form.size

    def fit(self, views: Views, trust: Numbers) -> Scorer:
        weights = [trust * unseen for unseen in self._unseen]
        models = [FoldedModel.train(cuts, self.pairs, weights, self._executor) for cuts in views]
        words = word_features([model.evidence(self._shown, self._shown["fold"].to_numpy()) for model in models])
        real, made = np.split(np.column_stack([words, *self._measures]), [self._real.height])
        kinds, parents = self._negatives["kind"].to_numpy(), self._negatives["parent"].fill_null(0).to_numpy()
        chosen = {kind: kinds == kind for kind in FAULTS}
        # Nothing is fitted in these scores, so they cannot find a difference where there is none.
        by_words = words.mean(axis=1)
        plain = self._contrast(by_words - np.abs(self._surplus) / 2, chosen["unrelated"])
        alike = self._contrast(by_words, chosen["lookalike"])
        near = self._contrast(by_words, self._negatives["is_near"].fill_null(False).to_numpy())

        suspected = dict.fromkeys(FAULTS, _SUSPECTED_OTHER)
        suspected["unrelated"] = max(most_noise(*plain), _SUSPECTED_UNRELATED)
        suspected["lookalike"] = max(most_noise(*alike) - suspected["unrelated"], _SUSPECTED_OTHER)
        if clarity(*alike) < _CLEAR_WORDS:  # a short translation may then have no known word, and pass for a lookalike
            chosen["lookalike"] &= self._size[self._real.height :] > _SHORT
        examples = [
            Examples(made[rows], suspected[kind], parents[rows] if FAULTS[kind] == PARTIAL else None)
            for kind, rows in chosen.items()
        ]
        calibration = calibrate(real, self._real["approved"].to_numpy(), examples)
        return Scorer(models, self._signals, calibration, separation(*plain), _word_separation(alike, near))

    def _contrast(self, scores: Numbers, negatives: Mask) -> Contrast:
        return scores[: self._own], scores[self._real.height :][negatives]


def _word_separation(alike: Contrast, near: Contrast) -> float:
    """Two unrelated articles teach the models that their topics go together, which only neighbours expose."""
    found = [separation(own, negatives) for own, negatives in (alike, near) if len(negatives) >= _FEWEST_RIVALS]
    return max(min(found), max(found) - _MOST_BY_TOPIC) if found else 0.0


def _to_calibrate_on(sample: pl.DataFrame) -> pl.DataFrame:
    """Runs of rows, so that negatives can pair neighbours. A crowd of near-copies would pass for good, so one stays."""
    is_first = pl.DataFrame({side: sketches(sample[side]) for side in SIDES}).to_struct().is_first_distinct()
    distinct = sample.filter(pl.col("approved") | is_first) if is_first.sum() >= FEWEST_PAIRS else sample
    in_a_run = pl.int_range(pl.len()) // _RUN % math.ceil(distinct.height / _CALIBRATION_PAIRS) == 0
    return distinct.filter(pl.col("approved") | in_a_run)


def _fold_of(pairs: pl.DataFrame, folds: int) -> Offsets:
    return (sketches(pairs["source"]) % folds).astype(np.int64)


def _families(texts: pl.Series) -> Hashes:
    """A key that near-copies share. A phrase that many texts share is a template, and no reason to leave all out."""
    keys = sketches(texts)
    _, family, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return np.where(sizes[family] > _LARGEST_FAMILY, Scan(texts).keys(), keys)
