"""The adequacy stage's steps: evidence for all pairs, shifted stretches, the encoder for the doubtful, verdicts."""

from collections.abc import Collection

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.checkpoints import remembered
from corpustools.core.ledger import KEPT, LEDGER, SIDES, UNMATCHED
from corpustools.core.progress import track
from corpustools.core.summary import AdequacySummary, Shift
from corpustools.models.adequacy.evidence import Evidence, stored
from corpustools.models.adequacy.faults import Fault
from corpustools.models.adequacy.judge import Judge
from corpustools.models.adequacy.scorer import FEWEST_PAIRS, Scorer
from corpustools.models.adequacy.shifts import offset_by_lengths
from corpustools.models.encoders import EncoderOptions
from corpustools.models.lexical.word_tables import word_table
from corpustools.stages.adequacy.embedding import Embedder
from corpustools.stages.adequacy.sampling import InputNumbers, fit_judge
from corpustools.stages.adequacy.stretches import describe_shifts, find_shifts
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import Scores
from corpustools.text.scan import Offsets

_CHUNK = 16_384  # pairs whose features are held at once
_WORTH_MARKING, _MOST_MARKED = 0.9, 50_000  # an adequacy, and a number of pairs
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
_ONE_LINE_THROUGHOUT = (
    "The corpus is misaligned throughout: {count:,} of its {total:,} pairs have the same {side}, {text!r}. That is "
    "probably the wrong column (see --columns), or a message that a translation service gave for every sentence."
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
        self.chance = 0.7 / max(len(self.ids), 1) ** 0.5  # about the standard error of a separation
        self.embedder: Embedder | None = None
        self.shifts: list[Shift] = []
        self.notes: list[str] = []
        self.adequacy: Floats = np.full(len(self.ids), np.nan, np.float32)
        self.faults = np.full(len(self.ids), Fault.UNRELATED, np.int8)
        self.is_stock = np.zeros(len(self.ids), bool)
        self.unmatched = pl.DataFrame(schema={name: LEDGER[name] for name in ("id", *UNMATCHED)})

    def scores(self, trusted: pl.DataFrame, word_tables: bool) -> Scores:
        """The stage's columns. What was found of the whole corpus goes into its findings."""
        corpus = self.corpus
        if len(self.ids):
            self._score(trusted, word_table(corpus.pair) if word_tables else None)
        corpus.findings.adequacy = self._summary()
        is_shifted = np.zeros(corpus.index.height, bool)
        for shift in self.shifts:
            is_shifted[shift["first_id"] - 1 : shift["last_id"]] = True
        seen = self.embedder
        return {
            "adequacy": corpus.spread(self.ids, self.adequacy).fill_nan(None),
            "labse": corpus.spread(self.ids[seen.embedded], seen.cosines[seen.embedded]) if seen else pl.lit(None),
            **{name: corpus.spread(self.unmatched["id"], self.unmatched[name]) for name in UNMATCHED},
            "_is_shifted": is_shifted,
            "_is_stock": corpus.spread(self.ids, self.is_stock),
            "_fault": corpus.spread(self.ids, self.faults),
        }

    def _score(self, trusted: pl.DataFrame, table: pl.DataFrame | None) -> None:
        corpus, count = self.corpus, len(self.ids)
        offset = offset_by_lengths(*(corpus.index[f"_{side}_length"].to_numpy() for side in SIDES))
        if offset and "shifted" not in self.skip:
            self.shifts = describe_shifts(corpus, [(1, corpus.index.height, [offset])])
            lines = "1 line" if abs(offset) == 1 else f"{abs(offset):,} lines"
            self._reject_all(_SHIFTED_THROUGHOUT.format(lines=lines, way="down" if offset > 0 else "up"))
            return

        encoder_knows = self._try_encoder()
        has_word_vectors = encoder_knows and self.encoder.load().is_labse
        judge, surface_alone = None, False
        if count + trusted.height >= FEWEST_PAIRS or table is not None or encoder_knows:
            with track("Learning the languages"):
                judge = remembered(corpus.work / "judge", fit_judge, corpus, self.ids, trusted, table, has_word_vectors)
        if judge and count >= FEWEST_PAIRS:
            by_content = self._content_separation(judge.scorer)
            surface_alone = by_content < _LEAST_SEPARATION + self.chance
            if surface_alone and self._usual_length("_source_length") <= _WORD_LIST_LENGTH:
                judge = None  # single words give nothing to learn from, right or wrong
            elif (
                surface_alone and self._nothing_matches(by_content, judge.scorer) and "not_translation" not in self.skip
            ):
                self._reject_all(self._why_unrelated())
                return

        if judge:
            self._judge(judge)
        elif self.embedder and self.mode == "labse":
            self.embedder.embed(np.arange(count), None)
        if surface_alone or not judge:  # lengths can reject a pair, but not prove one
            self.adequacy[self.adequacy >= self.cutoff] = np.nan
            self.notes.append(_UNSCORED)

    def _judge(self, judge: Judge) -> None:
        corpus, inputs = self.corpus, InputNumbers.of(self.corpus)
        shards = corpus.map("Scoring", _score_shard, judge, inputs, columns=SIDES)
        evidence = Evidence(np.concatenate(list(shards)), inputs.at(self.ids))
        evidence.estimate_shares()
        for side in SIDES:
            evidence.find_stock_lines(corpus.index[f"_{side}_key"].gather(self.ids - 1))
        if "shifted" not in self.skip:
            self.shifts = find_shifts(corpus, judge, self.ids[evidence.find_stretches()])
        if self.embedder:
            self.embedder.embed(self._to_embed(evidence, self.embedder), (judge, evidence))
        evidence.estimate_shares()
        (self.adequacy, self.faults), self.is_stock = evidence.verdicts(), evidence.is_stock
        self._mark(judge)

    def _mark(self, judge: Judge) -> None:
        """Find the unmatched words of the pairs that people will look at: the doubtful ones, highest scores first."""
        rows = np.flatnonzero(self.adequacy < max(_WORTH_MARKING, self.cutoff))
        ids = np.sort(self.ids[rows[np.argsort(-self.adequacy[rows], kind="stable")[:_MOST_MARKED]]])
        for start in range(0, len(ids), _CHUNK):
            pairs = self.corpus.rows(ids[start : start + _CHUNK], SIDES)
            self.unmatched.extend(pairs.select("id").hstack(judge.unmatched(pairs)))

    def _summary(self) -> AdequacySummary:
        known, seen = self.adequacy[~np.isnan(self.adequacy)], self.embedder
        scored, mean = len(known), float(known.sum(dtype=np.float64)) / max(len(known), 1)
        return {
            "mode": self.mode,
            "cutoff": self.cutoff if scored else None,
            "noise_share": round(1 - mean, 4) if scored and scored >= len(self.ids) else None,
            "embedded": int(seen.embedded.sum()) if seen else 0,
            "encoder_weight": round(seen.scale.clarity, 3) if seen and seen.scale else 0.0,
            "unscored": len(self.ids) - scored,
            "notes": self.notes,
            "shifts": self.shifts,
        }

    def _try_encoder(self) -> bool:
        """Whether an encoder has a say, which takes one that knows both languages."""
        if self.mode == "lexical":
            return False
        if unknown := self.encoder.load().unknown_languages(self.corpus.pair):
            self.notes.append(f"LaBSE does not know {' or '.join(unknown)}, so it had no say in any verdict.")
        if not unknown or self.mode == "labse":
            self.embedder = Embedder(self.corpus, self.encoder, self.ids)
        if self.embedder and not unknown:
            self.embedder.study()
        return not unknown

    def _content_separation(self, scorer: Scorer) -> float:
        """How well words, or failing them cosines, tell the pairs from mismatched ones of like length and ending."""
        if self.embedder and self.embedder.scale and scorer.word_separation < _LEAST_SEPARATION + self.chance:
            return max(scorer.word_separation, self.embedder.separation_from_lookalikes())
        return scorer.word_separation

    def _usual_length(self, *columns: str) -> float:
        return float(self.corpus.index.filter(KEPT).select(pl.max_horizontal(columns).median()).item())

    def _nothing_matches(self, by_content: float, scorer: Scorer) -> bool:
        """Whether no score tells the pairs from the same sentences mismatched, even allowing for chance.

        In sentences, words would tell. A list of phrases may teach none, so there lengths must fail too.
        """
        usual, found = self._usual_length("_source_length", "_target_length"), [by_content]
        if usual <= _PHRASE_LENGTH or usual * len(self.ids) < _ENOUGH_TEXT:
            found += [scorer.separation, self.embedder.separation if self.embedder else 0]
        return bool(max(found) + self.chance < _LEAST_SEPARATION)

    def _why_unrelated(self) -> str:
        for side in SIDES:
            keys = self.corpus.index[f"_{side}_key"].gather(self.ids - 1)
            ids = self.ids[(keys == keys.mode()[0]).to_numpy()]
            if 2 * len(ids) > len(self.ids):
                text = self.corpus.rows(ids[:1], [side])[side].item()[:60]
                return _ONE_LINE_THROUGHOUT.format(count=len(ids), total=len(self.ids), side=side, text=text)
        return _UNRELATED_THROUGHOUT

    def _to_embed(self, evidence: Evidence, embedder: Embedder) -> Offsets:
        if self.mode == "labse":
            return np.arange(len(self.ids))
        doubtful, left_out = evidence.doubtful(self.cutoff)
        if left_out:
            self.notes.append(
                f"The encoder saw only the most doubtful pairs. --adequacy labse would show it {left_out:,} more "
                "whose verdict it might change."
            )
        return np.union1d(np.flatnonzero(doubtful), embedder.sampled)

    def _reject_all(self, fault: str) -> None:
        self.corpus.findings.faults.append(fault)
        self.adequacy[:] = 0


def _score_shard(rows: pl.DataFrame, judge: Judge, inputs: InputNumbers) -> Floats:
    parts = rows.filter(KEPT).iter_slices(_CHUNK)
    found = [stored(judge.log_ratios(part, inputs.at(part["id"]))) for part in parts]
    return np.concatenate([np.zeros((0, len(Fault)), np.float16), *found])
