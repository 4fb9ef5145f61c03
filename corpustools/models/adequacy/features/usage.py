"""What is usual in a corpus, and a pair's features against that."""

from typing import NamedTuple

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Mask
from corpustools.core.ledger import SIDES, UNMATCHED
from corpustools.languages.pair import LanguagePair
from corpustools.models.adequacy.features import order, partners, shapes
from corpustools.models.adequacy.features.copying import copied_runs, count_copies, find_echoes
from corpustools.models.adequacy.features.numbers import Calendars, number_conflicts
from corpustools.models.adequacy.features.partners import Matches
from corpustools.models.adequacy.features.spelling import Spelling, scan_start, spelling_of
from corpustools.models.adequacy.scorer import LexicalScores
from corpustools.models.profile import MEAN, PROFILE, WORST_SIX, WORST_THIRD
from corpustools.text.scan import Scan, pair_keys


class Features(NamedTuple):
    """Both are [pair, feature]."""

    plain: Floats
    relative: Floats  # higher is better, and what is usual differs from input to input


class _Side(NamedTuple):
    scan: Scan
    spelling: Spelling
    matches: Matches


class Usage:
    """Counts from a sample of a corpus: of what is carried over, of neighbouring words, and of characters."""

    def __init__(self, sample: pl.DataFrame, pair: LanguagePair) -> None:
        # A sentence that stands in several pairs would vouch for itself.
        sample = sample.filter(pl.col("source").is_first_distinct(), pl.col("target").is_first_distinct())
        scans = [scan_start(sample[side]) for side in SIDES]
        sides = [spelling_of(scan) for scan in scans]
        self._languages, self._counted = list(pair.languages.values()), _keys(scans)
        self._calendars = Calendars.of(pair)
        self._copies = [count_copies(*each) for each in zip(sides, find_echoes(*sides), strict=True)]
        self._bigrams = [[order.count_bigrams(*view, it.offsets) for view in order.views_of(it)] for it in sides]
        self._rare = [shapes.rare_characters(scan) for scan in scans]

    def features(self, pairs: pl.DataFrame, lexical: LexicalScores) -> Features:
        (source, target), counted = self._read(pairs, lexical)
        both = source.spelling, target.spelling
        runs = np.log1p(copied_runs(*both, source.matches.echoes, self._copies[0], counted))
        names = partners.exchanged_names(*both, source.matches.surprise, target.matches.surprise)
        coherence = order.coherence(lexical.partners, lexical.target_words)
        sample_size = np.full(pairs.height, np.log1p(len(self._counted)))
        of_pair = (
            [number_conflicts(pairs, self._calendars), names, runs[:, 1:], coherence[:, 3], sample_size],
            [-runs[:, 0], coherence[:, :3]],
        )
        groups = zip(self._of_side(0, source, counted), self._of_side(1, target, counted), of_pair, strict=True)
        return Features(*(np.column_stack([*first, *second, *third]) for first, second, third in groups))

    def unmatched(self, pairs: pl.DataFrame, lexical: LexicalScores) -> pl.DataFrame:
        """The ledger's `UNMATCHED` columns: each side's phrases that have no counterpart on the other side."""
        found = pl.select(row=pl.int_range(pairs.height))
        for name, column, side in zip(SIDES, UNMATCHED, self._read(pairs, lexical)[0], strict=True):
            rows, starts, lengths = partners.unmatched_spans(side.spelling, side.matches).T
            spans = pl.DataFrame({"row": rows, "text": pairs[name].gather(rows), "start": starts, "length": lengths})
            phrases = spans.group_by("row").agg(pl.col("text").str.slice("start", "length").alias(column))
            found = found.join(phrases, on="row", how="left", maintain_order="left")
        return found.drop("row")

    def _read(self, pairs: pl.DataFrame, lexical: LexicalScores) -> tuple[list[_Side], Mask]:
        """The two sides, and which pairs were counted, so that they can be left out of their own counts."""
        scans = [scan_start(pairs[side]) for side in SIDES]
        spellings = [spelling_of(scan) for scan in scans]
        counted = _keys(scans).is_in(self._counted.implode()).to_numpy()
        known = zip(spellings, lexical.word_ratios, find_echoes(*spellings), self._copies, strict=True)
        matches = [partners.matches_of(*each, counted) for each in known]
        return [*map(_Side, scans, spellings, matches)], counted

    def _of_side(self, at: int, side: _Side, counted: Mask) -> tuple[list[Floats], list[Floats]]:
        """The plain and the relative features of the source (0) or the target (1)."""
        found = partners.partner_features(side.spelling, side.matches, self._copies[at])
        shape = shapes.shape_features(side.spelling, side.matches.echoes)
        matched, missed = (found[:, it] / (shape[:, shapes.WORDS] + 1) for it in (partners.MATCHED, partners.MISSED))
        views = zip(order.views_of(side.spelling), self._bigrams[at], strict=True)
        associations = [order.association(*view, side.spelling.offsets, model, counted) for view, model in views]
        plain = [found[:, :PROFILE], np.log1p(found[:, PROFILE:]), np.log1p(shape), *(it[:, 2] for it in associations)]
        relative = [
            *(found[:, [MEAN, WORST_SIX, WORST_THIRD]], matched, -missed, -np.log1p(found[:, partners.ALL_NAMES])),
            -np.log1p(shape[:, [shapes.LONGEST, shapes.MEAN_LENGTH]]),
            -shapes.foreignness(side.scan, self._languages[at]),
            -np.log1p(side.scan.count(self._rare[at]), dtype=np.float32),
            *(it[:, :2] for it in associations),
        ]
        return plain, relative


def _keys(scans: list[Scan]) -> pl.Series:
    return pl.Series(pair_keys(*(scan.exact_keys() for scan in scans)))
