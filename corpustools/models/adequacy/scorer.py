"""The lexical scorer, which sees every pair: lexical models and signals, trained and calibrated on a sample."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Mask
from corpustools.core.executors import Executor
from corpustools.core.ledger import SIDES
from corpustools.models.adequacy.calibration import (
    Calibration,
    Negatives,
    calibrate,
    clarity,
    most_noise,
    posterior,
    separation,
)
from corpustools.models.adequacy.faults import Fault
from corpustools.models.adequacy.negatives import FAULTS, make_negatives
from corpustools.models.adequacy.signals import SIGNALS, Signal, SurfaceFeatures, usual_ratio_of
from corpustools.models.lexical.model import LexicalModel, TokenValues
from corpustools.models.lexical.tokens import Tokenizers, minhashes, stems, trigrams
from corpustools.text.scan import Hashes, Offsets, Scan

Views = list[Tokenizers]  # one for each lexical model
Contrast = tuple[Floats, Floats]  # the scores of the corpus's own pairs, and of some negatives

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
_LARGEST_FAMILY = 8  # more texts than this with one MinHash follow a template, and are not taken for near-copies
_RUN = 64  # consecutive rows
_FEWEST_RIVALS = 10  # negatives needed to measure a separation
_MOST_BY_TOPIC = 0.5  # the most separation that a shared topic explains; a larger gap means neighbours are near-copies
_CLEAR_WORDS = 0.85  # a `clarity`
_SHORT = -0.5  # a size of about 55 characters a side
_SUSPECTED_UNRELATED, _SUSPECTED_OTHER = 0.05, 0.01
_FAULT_OF_KIND = np.array(list(FAULTS.values()))


class LexicalScores(NamedTuple):
    """What the scorer finds of some pairs."""

    log_ratios: Floats  # [pair, fault]: the log of how much likelier it is with that fault than as a translation
    by_words: Floats  # [pair, side]: the models' mean score
    by_signal: list[Floats]
    word_ratios: list[Floats]  # for each side's words, the mean log ratio of the models that read stems there
    partners: TokenValues  # for each word of the source, the place of its translation, or -1
    target_words: Offsets  # how many each pair has


@dataclass(frozen=True)
class Scorer:
    """Scores any pair by models that saw neither its sentences nor, mostly, near-copies of them."""

    models: list[LexicalModel]
    signals: list[Signal]
    calibration: Calibration | None = None  # None where the pairs are too few. The log ratios are then 0.
    separation: float = 0  # how well words and lengths tell the sample from its own sentences mismatched
    # The same by words alone, against lookalikes and neighbours, so that lengths and topics cannot raise it.
    word_separation: float = 0

    def measure(self, pairs: pl.DataFrame) -> LexicalScores:
        folds = _fold_of(pairs, len(self.models[0].lexicons))
        tokens = [model.number(pairs["source"], pairs["target"]) for model in self.models]
        views = [model.log_ratios(sides, folds) for model, sides in zip(self.models, tokens, strict=True)]
        words, by_signal = _word_features(views), [signal.measure(pairs) for signal in self.signals]
        log_ratios = np.zeros((pairs.height, 2), np.float32)
        if self.calibration:
            weighted = (
                np.exp(self.calibration.log_ratios(np.column_stack([words, *by_signal]))) * self.calibration.shares
            )
            for fault, share in enumerate(_fault_shares(self.calibration)):
                log_ratios[:, fault] = np.log(weighted[:, fault == _FAULT_OF_KIND].sum(axis=1) / share)
        word_ratios = [
            np.mean(
                [view[at].values for view, it in zip(views, self.models, strict=True) if it.tokenizers[at] is stems], 0
            )
            for at in range(len(SIDES))
        ]
        return LexicalScores(
            log_ratios,
            words[:, :-2].reshape(-1, len(views), 2).mean(axis=1),
            by_signal,
            word_ratios,
            self.models[0].partners(tokens[0], folds),
            np.diff(views[0][1].offsets),
        )


def fit_scorer(
    sample: pl.DataFrame, trusted: pl.DataFrame, rejected: pl.DataFrame, table: pl.DataFrame | None, executor: Executor
) -> Scorer:
    """Train on a sample in file order. Its `approved` column and the `rejected` pairs are reviewers' verdicts."""
    pairs = pl.concat([sample.select(*SIDES, "approved"), trusted.select(SIDES).with_columns(approved=True)])
    folds = _Folds(pairs, table, executor)
    if pairs.height < FEWEST_PAIRS:
        return Scorer(folds.train(_WORDS_AND_PARTS, np.ones(pairs.height)), [kind(pairs) for kind in SIGNALS])
    training = _TrainingSet(folds.pairs, sample.height, rejected.with_columns(fold=_fold_of(rejected, folds.count)))
    models = folds.train(_WORDS, np.ones(pairs.height))
    scorer, shares = training.calibrated(models)
    if folds.cells > _PARTS_UP_TO and shares.sum() < _HARMLESS_NOISE:
        return scorer
    # Train again, with each pair weighted by its probability of being a translation.
    trust = 1 - posterior(scorer.measure(pairs).log_ratios, shares).sum(axis=1)
    words_suffice = folds.cells > _PARTS_ALWAYS_UP_TO and np.minimum(trust, 1 - trust).mean() < _LITTLE_DOUBT
    views = _WORDS if words_suffice or folds.cells > _PARTS_UP_TO else _WORDS_AND_PARTS
    return training.calibrated(folds.train(views, np.where(pairs["approved"], 1, trust)))[0]


class _Folds:
    """The pairs to learn words from, each with its `fold`."""

    def __init__(self, pairs: pl.DataFrame, table: pl.DataFrame | None, executor: Executor) -> None:
        self._table, self._executor = table, executor
        self.cells = int(np.diff(stems(pairs["source"]).offsets) @ np.diff(stems(pairs["target"]).offsets))
        self.count = next(count for count, cells in _FOLDS_UP_TO.items() if self.cells <= cells)
        folds, targets = _fold_of(pairs, self.count), _families(pairs["target"])
        self.pairs = pairs.with_columns(fold=folds)
        self._unseen = [~np.isin(targets, targets[folds == fold]) for fold in range(self.count)]

    def train(self, views: Views, trust: Floats) -> list[LexicalModel]:
        weights = [trust * unseen for unseen in self._unseen]
        return [LexicalModel.train(self.pairs, weights, view, self._executor, self._table) for view in views]


class _TrainingSet:
    """The real and made-up pairs to calibrate on. The first `sampled` pairs are the corpus's, and the rest trusted."""

    def __init__(self, pairs: pl.DataFrame, sampled: int, rejected: pl.DataFrame) -> None:
        own = _to_calibrate_on(pairs.head(sampled))
        self._own = own.height
        self._real = pl.concat([own, pairs.slice(sampled, max(_ENOUGH_PAIRS - own.height, 0))])
        by_people = rejected.select(*SIDES, "fold", kind=pl.lit("unrelated"))
        made_up = make_negatives(self._real, _UNRELATED_PAIRS, _LOOKALIKE_PAIRS, _PARTIAL_PAIRS)
        self._negatives = pl.concat([made_up, by_people], how="diagonal")
        self._examples = pl.concat(part.select(*SIDES, "fold") for part in (self._real, self._negatives))
        self._signals = [kind(self._real) for kind in SIGNALS]
        self._measures = [signal.measure(self._examples) for signal in self._signals]
        surface = SurfaceFeatures.of(self._examples, usual_ratio_of(self._real))
        self._surplus, self._size = surface.surplus, surface.size

    def calibrated(self, models: list[LexicalModel]) -> tuple[Scorer, Floats]:
        """The scorer, and each fault's share of the sample."""
        source, target, folds = self._examples
        words = _word_features([model.log_ratios(model.number(source, target), folds.to_numpy()) for model in models])
        real, made = np.split(np.column_stack([words, *self._measures]), [self._real.height])
        kinds, parents = self._negatives["kind"].to_numpy(), self._negatives["parent"].fill_null(0).to_numpy()
        chosen = {kind: kinds == kind for kind in FAULTS}
        # These scores have no fitted weights, so they cannot overfit and show a separation where there is none.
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
            Negatives(made[rows], suspected[kind], parents[rows] if FAULTS[kind] == Fault.PARTIAL else None)
            for kind, rows in chosen.items()
        ]
        calibration = calibrate(real, self._real["approved"].to_numpy(), examples)
        scorer = Scorer(models, self._signals, calibration, separation(*plain), _word_separation(alike, near))
        return scorer, _fault_shares(calibration)

    def _contrast(self, scores: Floats, negatives: Mask) -> Contrast:
        return scores[: self._own], scores[self._real.height :][negatives]


def _fault_shares(calibration: Calibration) -> Floats:
    return np.bincount(_FAULT_OF_KIND, calibration.shares).astype(np.float64)


def _word_features(views: list[list[TokenValues]]) -> Floats:
    """Each side's score by each model, and its worse half's, where an omission shows. arcsinh damps the extremes."""
    scores = [np.stack([side.halves() / np.sqrt(np.diff(side.offsets) + 1)[:, None] for side in it], 1) for it in views]
    worse_halves = np.mean(scores, axis=0).min(axis=2)
    return np.asarray(2 * np.arcsinh(np.column_stack([*(own.sum(axis=2) for own in scores), worse_halves]) / 2))


def _word_separation(alike: Contrast, near: Contrast) -> float:
    """The lower of the two. Models link the topics of unrelated articles, which only neighbouring rows reveal."""
    found = [separation(own, negatives) for own, negatives in (alike, near) if len(negatives) >= _FEWEST_RIVALS]
    return max(min(found), max(found) - _MOST_BY_TOPIC) if found else 0.0


def _to_calibrate_on(sample: pl.DataFrame) -> pl.DataFrame:
    """Runs of rows, so that negatives can pair neighbours. Near-copies vouch for each other, so only one stays."""
    is_first = pl.DataFrame({side: minhashes(sample[side]) for side in SIDES}).to_struct().is_first_distinct()
    distinct = sample.filter(pl.col("approved") | is_first) if is_first.sum() >= FEWEST_PAIRS else sample
    in_a_run = pl.int_range(pl.len()) // _RUN % math.ceil(distinct.height / _CALIBRATION_PAIRS) == 0
    return distinct.filter(pl.col("approved") | in_a_run)


def _fold_of(pairs: pl.DataFrame, folds: int) -> Offsets:
    return (minhashes(pairs["source"]) % folds).astype(np.int64)


def _families(texts: pl.Series) -> Hashes:
    """A key that near-copies share, so that a fold's model can be kept from all of them."""
    keys = minhashes(texts)
    _, family, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return np.where(sizes[family] > _LARGEST_FAMILY, Scan(texts).keys(), keys)
