"""The adequacy stage's steps: lexical scores for all pairs, shifted stretches, cosines for the doubtful, verdicts."""

from collections.abc import Collection

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Mask
from corpustools.core.checkpoints import remembered
from corpustools.core.ledger import APPROVED, KEPT, SIDES
from corpustools.core.progress import track
from corpustools.core.summary import AdequacySummary, Shift
from corpustools.models.adequacy.evidence import Evidence
from corpustools.models.adequacy.scorer import FEWEST_PAIRS, Scorer, fit_scorer
from corpustools.models.adequacy.shifts import offset_by_lengths
from corpustools.models.encoders import EncoderOptions
from corpustools.models.lexical.tokens import MAX_CHARACTERS
from corpustools.stages.adequacy.embedding import Embedder
from corpustools.stages.adequacy.stretches import describe_shifts, find_shifts
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import Scores
from corpustools.text.scan import Offsets

_SAMPLE_PAIRS = 40_000
_SAMPLE_WORK = 8e8  # source characters times target characters
_RUN = 16  # rows drawn together, so that the sample has neighbours
_MOST_TRUSTED, _MOST_REVIEWED = 20_000, 2000
_LEAST_SEPARATION = 0.2  # below it, a corpus seems misaligned throughout; one with 60% of noise has about 0.4
_WORD_LIST_LENGTH, _PHRASE_LENGTH, _ENOUGH_TEXT = 16, 30, 5000  # characters

_SHIFTED_THROUGHOUT = (
    "The corpus is misaligned throughout: the translation of each source stands {lines} further {way}. One side "
    "probably has a header or blank lines that the other lacks. Mend that, or run clean with --realign."
)
_UNRELATED_THROUGHOUT = (
    "The corpus is misaligned throughout: its pairs match no better than its sentences paired at random. One side may "
    "have been sorted or shuffled, or be the wrong file or column, or unrelated texts may have been paired by length. "
    "If the sides are whole documents, pair them with `corpustools align`. To keep the pairs as they are, use "
    "--adequacy off."
)
_UNSCORED = (
    "The pairs are too few, too short or too noisy to learn the languages from, so those that passed the checks were "
    "kept unscored. Known good pairs, given with --trusted, would let them be scored."
)


class Scoring:
    """The steps that give the rows that are still kept their adequacy."""

    def __init__(
        self, corpus: Corpus, mode: str, encoder: EncoderOptions, skip: Collection[str], cutoff: float
    ) -> None:
        self.corpus, self.mode, self.encoder, self.skip, self.cutoff = corpus, mode, encoder, skip, cutoff
        self.ids = corpus.ids(KEPT).to_numpy()
        self.evidence = Evidence(len(self.ids))
        self.chance = 0.7 / max(len(self.ids), 1) ** 0.5  # about the standard error of a separation
        self.scorer: Scorer | None = None
        self.shifts: list[Shift] = []
        self.notes: list[str] = []
        self.adequacy = np.full(len(self.ids), np.nan, np.float32)
        self.is_partial = np.zeros(len(self.ids), bool)

    def scores(self, trusted: pl.DataFrame) -> Scores:
        """The stage's columns. What was found of the whole corpus goes into its findings."""
        corpus, evidence = self.corpus, self.evidence
        if evidence.count:
            self._score(trusted)
        corpus.findings.adequacy = self._summary()
        is_shifted = np.zeros(corpus.index.height, bool)
        for shift in self.shifts:
            is_shifted[shift["first_id"] - 1 : shift["last_id"]] = True
        return {
            "adequacy": corpus.spread(self.ids, self.adequacy).fill_nan(None),
            "labse": corpus.spread(self.ids[evidence.embedded], evidence.cosines),
            "_is_shifted": is_shifted,
            "_is_partial": corpus.spread(self.ids, self.is_partial),
        }

    def _score(self, trusted: pl.DataFrame) -> None:
        corpus, evidence = self.corpus, self.evidence
        offset = offset_by_lengths(*(corpus.index[f"_{side}_length"].to_numpy() for side in SIDES))
        if offset and "shifted" not in self.skip:
            self.shifts = describe_shifts(corpus, [(1, corpus.index.height, [offset])])
            lines = "1 line" if abs(offset) == 1 else f"{abs(offset):,} lines"
            self._reject_all(_SHIFTED_THROUGHOUT.format(lines=lines, way="down" if offset > 0 else "up"))
            return

        if evidence.count + trusted.height >= FEWEST_PAIRS:
            with track("Learning the languages"):
                self.scorer = remembered(corpus.work / "scorer", _fit, corpus, self.ids, trusted)
            shards = corpus.map("Scoring", _score_shard, self.scorer, columns=SIDES)
            evidence.lexical_ratios = np.concatenate(list(shards))
            evidence.shares = self.scorer.shares
        embedder = self._embedder()
        by_content = self._content_separation(embedder) if evidence.count >= FEWEST_PAIRS else 1.0
        surface_alone = by_content < _LEAST_SEPARATION + self.chance
        if surface_alone:
            if corpus.index.select(pl.col("_source_length").filter(KEPT).median()).item() <= _WORD_LIST_LENGTH:
                self.scorer = evidence.similarity = None  # single words give nothing to learn from, right or wrong
            elif self._nothing_matches(by_content) and "not_translation" not in self.skip:
                self._reject_all(_UNRELATED_THROUGHOUT)
                return

        if self.scorer and "shifted" not in self.skip:
            self.shifts = find_shifts(corpus, self.scorer, self.ids[evidence.find_stretches()])
        if embedder:
            embedder.embed(np.flatnonzero(self._to_embed()))
        if self.scorer or evidence.similarity:
            self.adequacy, self.is_partial = evidence.verdicts()
        if surface_alone or not (self.scorer or evidence.similarity):  # lengths can reject a pair, but not prove one
            self.adequacy[self.adequacy >= self.cutoff] = np.nan
            self.notes.append(_UNSCORED)

    def _summary(self) -> AdequacySummary:
        evidence, known = self.evidence, self.adequacy[~np.isnan(self.adequacy)]
        scored, mean = len(known), float(known.sum(dtype=np.float64)) / max(len(known), 1)
        return {
            "mode": self.mode,
            "cutoff": self.cutoff if scored else None,
            "noise_share": round(1 - mean, 4) if scored and scored >= evidence.count else None,
            "embedded": int(evidence.embedded.sum()),
            "encoder_weight": round(evidence.similarity.weight, 3) if evidence.similarity else 0.0,
            "unscored": evidence.count - scored,
            "notes": self.notes,
            "shifts": self.shifts,
        }

    def _embedder(self) -> Embedder | None:
        """None if no cosine is wanted. Cosines affect verdicts only if the encoder knows both languages."""
        if self.mode == "lexical":
            return None
        if unknown := self.encoder.load().unknown_languages(self.corpus.pair):
            self.notes.append(f"LaBSE does not know {' or '.join(unknown)}, so it had no say in any verdict.")
            if self.mode == "auto":
                return None
        embedder = Embedder(self.corpus, self.encoder, self.ids, self.evidence)
        if not unknown:
            embedder.study(self.scorer.separation if self.scorer else 0.0)
        return embedder

    def _content_separation(self, embedder: Embedder | None) -> float:
        """How well words, or failing them cosines, tell the pairs from mismatched ones of like length and ending."""
        by_words = self.scorer.word_separation if self.scorer else 0.0
        if embedder and self.evidence.similarity and by_words < _LEAST_SEPARATION + self.chance:
            return max(by_words, embedder.separation_from_lookalikes())
        return by_words

    def _nothing_matches(self, by_content: float) -> bool:
        """Whether no score tells the pairs from the same sentences mismatched, even allowing for chance.

        In sentences, words would tell. A list of phrases may teach none, so there lengths must fail too.
        """
        lengths = self.corpus.index.filter(KEPT).select(pl.max_horizontal("_source_length", "_target_length"))
        usual, total = lengths.select(usual=pl.first().median(), total=pl.first().cast(pl.Int64).sum()).row(0)
        found = [by_content]
        if usual <= _PHRASE_LENGTH or total < _ENOUGH_TEXT:
            found += [model.separation for model in (self.scorer, self.evidence.similarity) if model]
        return bool(max(found) + self.chance < _LEAST_SEPARATION)

    def _to_embed(self) -> Mask:
        if self.mode == "labse":
            return ~self.evidence.embedded
        if not self.scorer:  # the few pairs were all in the sample
            return np.zeros_like(self.evidence.embedded)
        doubtful, left_out = self.evidence.doubtful()
        if left_out:
            self.notes.append(
                f"The encoder saw only the most doubtful pairs. --adequacy labse would show it {left_out:,} more "
                "whose verdict it might change."
            )
        return doubtful

    def _reject_all(self, fault: str) -> None:
        self.corpus.findings.faults.append(fault)
        self.adequacy[:] = 0


def _fit(corpus: Corpus, ids: Offsets, trusted: pl.DataFrame) -> Scorer:
    """Train on a bounded sample of the rows `ids`, chosen by hash, and on the rows that reviewers have judged."""
    keys = corpus.index["_pair_key"].gather(ids[::_RUN] - 1).to_numpy()
    runs = np.argsort(keys, kind="stable")[: _SAMPLE_PAIRS // _RUN]
    rows = (runs[:, None] * _RUN + np.arange(_RUN)).ravel()
    drawn = ids[rows[rows < len(ids)]]
    source, target = (corpus.index[f"_{side}_length"].gather(drawn - 1).clip(0, MAX_CHARACTERS) for side in SIDES)
    drawn = drawn[np.cumsum(source.to_numpy().astype(np.int64) * target.to_numpy()) <= _SAMPLE_WORK]

    approved = corpus.ids(KEPT & APPROVED).head(_MOST_REVIEWED).to_numpy()
    sample = corpus.rows(np.concatenate([drawn, approved]), [*SIDES, "review"]).with_columns(approved=APPROVED)
    rejected = corpus.rows(corpus.ids(pl.col("review") == "rejected").head(_MOST_REVIEWED), SIDES).drop_nulls(SIDES)
    return fit_scorer(sample, trusted.gather_every(trusted.height // _MOST_TRUSTED + 1), rejected, corpus.executor)


def _score_shard(rows: pl.DataFrame, scorer: Scorer) -> Floats:
    return scorer.log_ratios(rows.filter(KEPT))
