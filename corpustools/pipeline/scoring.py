"""The adequacy stage: a first look at every pair, bad stretches, the encoder's second look, and the verdicts."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from corpustools.adequacy.calibration import Mask, estimate_shares, posterior
from corpustools.adequacy.encoders import load_encoder
from corpustools.adequacy.features import Numbers
from corpustools.adequacy.lexicon import Floats
from corpustools.adequacy.negatives import PARTIAL, UNRELATED
from corpustools.adequacy.scorer import Scorer, fit_scorer
from corpustools.adequacy.shifts import STRETCH_NOISE, bad_stretches, offset_by_lengths
from corpustools.adequacy.similarity import NEAR_MISS, Similarity
from corpustools.adequacy.tokens import MAX_CHARACTERS
from corpustools.errors import InputError
from corpustools.ledger import APPROVED, KEPT, SIDES
from corpustools.pipeline.checkpoints import remembered
from corpustools.pipeline.corpus import Corpus
from corpustools.pipeline.embedding import choose_doubtful, embed_rows, study_encoder
from corpustools.pipeline.stretches import describe_shifts, find_shifts
from corpustools.progress import track
from corpustools.settings import Settings
from corpustools.sides import languages_of
from corpustools.text.scan import Offsets

Findings = dict[str, Any]

_CUTOFF = 0.5
_FEWEST_PAIRS = 50  # to learn anything from
_SAMPLE_PAIRS, _SAMPLE_CELLS, _SAMPLE_RUN = 40_000, 8e8, 16  # cells: source characters times target characters
_MOST_TRUSTED, _MOST_REVIEWED = 20_000, 2000
_SHARE_PAIRS = 100_000  # to estimate shares from
_CHUNK = 1 << 18
_LEAST_SEPARATION = 0.2
_WORD_LIST_LENGTH = 16  # characters


@dataclass
class _Evidence:
    """What is known of the pairs that passed the checks, in file order. Row i is record `ids[i]`."""

    ids: Offsets
    first_look: Floats  # [pair, fault]: log ratios
    shares: Numbers  # [fault], outside bad stretches
    in_stretch: Mask
    cosines: Floats  # NaN where not embedded
    scorer: Scorer | None = None
    similarity: Similarity | None = None
    shifts: list[Findings] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def none_for(cls, ids: Offsets) -> "_Evidence":
        count = len(ids)
        unknown = np.full(count, np.nan, np.float32)
        return cls(ids, np.zeros((count, 2), np.float32), np.array([0.02, 0.0]), np.zeros(count, bool), unknown)

    def log_ratios(self, rows: slice) -> Numbers:
        """[pair, fault]: the first look, with a bad stretch's odds in place of the corpus's."""
        ratios = self.first_look[rows].astype(np.float64)
        usual_odds = self.shares[UNRELATED] / (1 - self.shares[UNRELATED])
        ratios[self.in_stretch[rows], UNRELATED] += np.log(STRETCH_NOISE / (1 - STRETCH_NOISE) / usual_odds)
        return ratios

    def blame(self, rows: slice) -> Numbers:
        """[pair, fault]: the probability of each fault, by all that is known."""
        ratios, cosines = self.log_ratios(rows), self.cosines[rows]
        blame = np.column_stack([posterior(ratios, self.shares), np.zeros(len(ratios))])
        if self.similarity:
            seen = ~np.isnan(cosines)
            blame[seen] = posterior(self.similarity.log_ratios(cosines[seen], ratios[seen]), self.similarity.shares)
        return blame

    def chunks(self) -> list[slice]:
        return [slice(start, start + _CHUNK) for start in range(0, len(self.ids), _CHUNK)]


def score_adequacy(corpus: Corpus, settings: Settings, trusted: pl.DataFrame, *, refuse: bool = True) -> Findings:
    """Score the rows that are still kept, reject the inadequate ones, and say what was found.

    A corpus that is misaligned throughout is an InputError, or without `refuse` a note.
    """
    evidence = _Evidence.none_for(corpus.ids(KEPT).to_numpy())
    if not len(evidence.ids):
        return _findings(corpus, settings, evidence)
    offset = offset_by_lengths(*(corpus.index[f"_{side}_length"].to_numpy() for side in SIDES))
    if offset and settings.runs("shifted"):
        return _misaligned(corpus, settings, evidence, offset, refuse)

    if len(evidence.ids) + trusted.height >= _FEWEST_PAIRS:
        _look_first(corpus, trusted, evidence)
    encoder = None if settings.adequacy == "lexical" else load_encoder(settings)
    unknown = [language.name for language in languages_of(settings).values() if encoder and not encoder.knows(language)]
    if unknown:
        evidence.notes.append(f"LaBSE does not know {' or '.join(unknown)}, so it had no say in any verdict.")
    elif encoder:
        evidence.similarity, rows, cosines = study_encoder(
            corpus, settings, evidence.ids, evidence.first_look, evidence.shares
        )
        evidence.cosines[rows] = cosines

    if _nothing_matches(evidence):
        if corpus.index.select(pl.col("_source_length").filter(KEPT).median()).item() <= _WORD_LIST_LENGTH:
            evidence.scorer = evidence.similarity = None
        elif settings.runs("not_translation"):
            return _misaligned(corpus, settings, evidence, 0, refuse)
    if evidence.scorer:
        _look_along(corpus, evidence, evidence.scorer)
    _look_again(corpus, settings, evidence)

    if evidence.scorer or evidence.similarity:
        _judge(corpus, settings, evidence)
    else:
        evidence.notes.append(
            f"The pairs are too few or too short to learn the languages from, so all {len(evidence.ids):,} that passed "
            "the checks were kept unscored. Known good pairs, given with --trusted, would let them be scored."
        )
    return _findings(corpus, settings, evidence)


def _look_first(corpus: Corpus, trusted: pl.DataFrame, evidence: _Evidence) -> None:
    with track("Learning the languages"):
        scorer = evidence.scorer = remembered(corpus.work / "scorer", _fit, corpus, evidence.ids, trusted)
    evidence.first_look = np.concatenate(list(corpus.map("Scoring", _score_shard, scorer, columns=SIDES)))
    evidence.shares = scorer.shares


def _fit(corpus: Corpus, ids: Offsets, trusted: pl.DataFrame) -> Scorer:
    """Learn from runs of rows, chosen by hash, and from the rows that people have judged."""
    keys = corpus.index["_pair_key"].gather(ids[::_SAMPLE_RUN] - 1)
    runs = keys.arg_sort().head(_SAMPLE_PAIRS // _SAMPLE_RUN).cast(pl.Int64).to_numpy()
    rows = (runs[:, None] * _SAMPLE_RUN + np.arange(_SAMPLE_RUN)).ravel()
    drawn = ids[rows[rows < len(ids)]]
    source, target = (corpus.index[f"_{side}_length"].gather(drawn - 1).clip(0, MAX_CHARACTERS) for side in SIDES)
    drawn = drawn[np.cumsum(source.to_numpy().astype(np.int64) * target.to_numpy()) <= _SAMPLE_CELLS]

    approved = corpus.ids(KEPT & APPROVED).head(_MOST_REVIEWED).to_numpy()
    sample = corpus.rows(np.concatenate([drawn, approved]), [*SIDES, "review"]).with_columns(approved=APPROVED)
    rejected = corpus.rows(corpus.ids(pl.col("review") == "rejected").head(_MOST_REVIEWED), SIDES).drop_nulls(SIDES)
    return fit_scorer(sample, trusted.gather_every(trusted.height // _MOST_TRUSTED + 1), rejected, corpus.executor)


def _score_shard(rows: pl.DataFrame, scorer: Scorer) -> Floats:
    return scorer.log_ratios(rows.filter(KEPT))


def _nothing_matches(evidence: _Evidence) -> bool:
    """Whether no measure tells the pairs from the same sentences mismatched, by more than chance might."""
    measured = [look.separation for look in (evidence.scorer, evidence.similarity) if look]
    chance = 0.7 / np.sqrt(len(evidence.ids))
    return len(evidence.ids) >= _FEWEST_PAIRS and bool(measured) and max(measured) + chance < _LEAST_SEPARATION


def _look_along(corpus: Corpus, evidence: _Evidence, scorer: Scorer) -> None:
    """Find the bad stretches and the noise outside them, each of which depends on the other."""
    step = len(evidence.ids) // _SHARE_PAIRS + 1
    for _ in range(2):
        stretches = bad_stretches(evidence.first_look[:, UNRELATED], evidence.shares[UNRELATED])
        evidence.in_stretch[:] = False
        for start, end in stretches:
            evidence.in_stretch[start:end] = True
        outside = evidence.first_look[::step][~evidence.in_stretch[::step]]
        evidence.shares = estimate_shares(outside.astype(np.float64), evidence.shares, rounds=10)
    evidence.shifts = find_shifts(corpus, scorer, evidence.ids[stretches - [0, 1]])


def _look_again(corpus: Corpus, settings: Settings, evidence: _Evidence) -> None:
    wanted = np.full(len(evidence.ids), settings.adequacy == "labse" or not evidence.scorer)
    if settings.adequacy != "labse" and not evidence.similarity:
        return
    if settings.adequacy != "labse" and evidence.scorer and evidence.similarity:
        ratios = (evidence.log_ratios(rows) for rows in evidence.chunks())
        wanted, left_out = choose_doubtful(ratios, evidence.shares, evidence.similarity.shares[NEAR_MISS])
        if left_out:
            evidence.notes.append(
                f"The encoder saw only the most doubtful pairs. --adequacy labse would show it {left_out:,} more "
                "whose verdict it might change."
            )
    wanted &= np.isnan(evidence.cosines)
    evidence.cosines[wanted] = embed_rows(corpus, settings, evidence.ids[wanted])


def _judge(corpus: Corpus, settings: Settings, evidence: _Evidence) -> None:
    adequacy, is_partial = np.empty(len(evidence.ids), np.float32), np.zeros(corpus.index.height, bool)
    for rows in evidence.chunks():
        blame = evidence.blame(rows)
        adequacy[rows] = (1 - blame.sum(axis=1)).clip(0, 1)
        is_partial[evidence.ids[rows] - 1] = 2 * blame[:, PARTIAL] > blame.sum(axis=1)
    corpus.update(pl.DataFrame({"id": evidence.ids, "adequacy": adequacy}))
    _reject(corpus, settings, evidence.shifts, is_partial)


def _reject(corpus: Corpus, settings: Settings, shifts: list[Findings], is_partial: Mask) -> None:
    is_shifted = np.zeros_like(is_partial)
    for shift in shifts:
        is_shifted[shift["first_id"] - 1 : shift["last_id"]] = True
    inadequate = ((pl.col("adequacy") < _cutoff(settings)) & ~APPROVED).fill_null(False)
    faults = {
        "shifted": is_shifted,
        "partial_translation": is_partial & ~is_shifted,
        "not_translation": ~is_partial & ~is_shifted,
    }
    for reason, has_fault in faults.items():
        if settings.runs(reason):
            corpus.reject(inadequate & pl.Series(has_fault), reason)


def _misaligned(corpus: Corpus, settings: Settings, evidence: _Evidence, offset: int, refuse: bool) -> Findings:
    if offset:
        lines = f"{abs(offset):,} line{'s' * (abs(offset) > 1)} {'further down' if offset > 0 else 'further up'}"
        diagnosis = (
            f"The corpus is misaligned throughout: each source's translation stands {lines}. One side probably has a "
            "header or blank lines that the other lacks. Mend that, or run clean with --realign."
        )
        evidence.shifts = describe_shifts(corpus, [(1, corpus.index.height, [offset])])
    else:
        diagnosis = (
            "The corpus is misaligned throughout: its pairs match no better than its sentences paired at random. One "
            "side may have been sorted or shuffled, or be the wrong file or column. If the sides are whole documents, "
            "pair them with `corpustools align`. To keep the pairs as they are, add --skip not_translation."
        )
    if refuse:
        raise InputError(diagnosis)
    evidence.notes.append(diagnosis)
    corpus.update(pl.DataFrame({"id": evidence.ids}).with_columns(adequacy=0.0))
    _reject(corpus, settings, evidence.shifts, np.zeros(corpus.index.height, bool))
    return _findings(corpus, settings, evidence)


def _cutoff(settings: Settings) -> float:
    return _CUTOFF if settings.min_adequacy is None else settings.min_adequacy


def _findings(corpus: Corpus, settings: Settings, evidence: _Evidence) -> Findings:
    cosines = pl.DataFrame({"id": evidence.ids, "labse": evidence.cosines}).drop_nans()
    corpus.update(cosines)
    mean, scored = corpus.index.select(
        mean=pl.col("adequacy").cast(pl.Float64).mean(), scored=pl.col("adequacy").count()
    ).row(0)
    return {
        "mode": settings.adequacy,
        "cutoff": _cutoff(settings) if scored else None,
        "noise_share": round(1 - mean, 4) if scored else None,
        "embedded": cosines.height,
        "encoder_weight": round(evidence.similarity.weight, 3) if evidence.similarity else 0.0,
        "unscored": len(evidence.ids) - scored,
        "notes": evidence.notes,
        "shifts": evidence.shifts,
    }
