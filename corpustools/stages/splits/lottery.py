"""Choosing the rows of test and validation: whole documents, and other rows that have no near-copy left behind."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.arrays import Mask
from corpustools.stages.splits.draw import draw, odds_by_length
from corpustools.stages.splits.groups import Leaders, connect, join, wholly
from corpustools.stages.splits.near_copies import NearCopies

# Only candidates are searched for: this many times the rows wanted, and if few of those are free of copies, this many.
_CANDIDATES = (2, 10)
_SPARE = 1.25  # times the rows wanted, so that there is a choice of lengths
_COMMON = 20  # a sentence with this many near-copies stays in train
_SHORTFALL = 0.1  # a split that would miss its size by more takes rows that have near-copies
_CANDIDATE_SALT = 2


class Lottery:
    """Draws among the kept rows that have no split yet. Its arrays have an entry for each kept row."""

    def __init__(self, index: pl.DataFrame, keys: Sequence[str], documents: pl.Series, is_confident: Mask) -> None:
        self._is_kept = index["reason"].is_null().to_numpy()
        self._positions = index["reason"].is_null().arg_true().to_numpy()
        self._lengths = self._of_kept(index["_source_length"])
        self._ranks = self._of_kept(documents.fill_null(index["_pair_key"]))
        self._is_alone, is_free = self._of_kept(documents.is_null()), self._of_kept(index["split"].is_null())

        by_sentence = connect((self._of_kept(index[key]) for key in keys), self._ranks)
        self._open_rows = wholly(by_sentence, is_free & self._is_alone & is_confident[self._is_kept])
        self._by_sentence, self._by_document = by_sentence, by_sentence
        self._open_documents = np.zeros_like(is_free)
        if not self._is_alone.all():
            self._by_document = connect([self._ranks], self._ranks)
            self._open_documents = wholly(self._by_document, is_free & ~self._is_alone)

    def draw(self, sizes: Mapping[str, int], near_copies: NearCopies) -> Iterator[tuple[str, Mask, Mask]]:
        """For each split, the index's rows that were drawn, and those added because too few were free of copies."""
        linked, clear = self._free_of_copies([size for size in sizes.values() if size > 0], near_copies)
        groups = np.arange(len(clear), dtype=np.uint32)
        np.copyto(groups, linked, where=clear)
        np.copyto(groups, self._by_document, where=self._open_documents)
        is_open, odds, drawn = clear | self._open_documents, self._odds(clear), {}
        for salt, (split, size) in enumerate(sizes.items()):
            drawn[split] = draw(groups, is_open, self._ranks, odds, size, salt)
            is_open &= ~drawn[split]

        left = self._open_rows & ~clear
        for salt, (split, size) in enumerate(sizes.items()):
            missing, forced = size - int(drawn[split].sum()), np.zeros_like(left)
            if missing > size * _SHORTFALL and not (clear & is_open).any():
                forced = draw(self._by_sentence, left, self._ranks, self._odds(left), missing, salt)
                left &= ~forced
            yield split, self._in_index(drawn[split]), self._in_index(forced)

    def _free_of_copies(self, sizes: Sequence[int], near_copies: NearCopies) -> tuple[Leaders, Mask]:
        """Groups that also join near-copies, and the rows of those groups that are known to be complete."""
        if near_copies.share is None or not self._open_rows.any():
            return self._by_sentence, self._open_rows
        odds = self._odds(self._open_rows)
        share_alone = self._open_rows.sum() / (self._open_rows | self._open_documents).sum()
        by_sentence = pl.repeat(None, len(self._is_kept), dtype=pl.UInt32, eager=True)
        by_sentence = by_sentence.scatter(self._positions, self._by_sentence)
        for times in _CANDIDATES:
            chosen = draw(self._by_sentence, self._open_rows, self._ranks, odds, times * sum(sizes), _CANDIDATE_SALT)
            links, is_common = near_copies.links(self._in_index(chosen), by_sentence, _COMMON)
            rows, copies = (np.searchsorted(self._positions, ids.to_numpy() - 1) for ids in links)
            groups = join(self._by_sentence, rows, copies, self._ranks)
            fits = np.bincount(groups)[groups] <= max(sizes)
            clear = wholly(groups, chosen & fits & ~is_common[self._is_kept])
            if clear.sum() >= _SPARE * share_alone * sum(sizes) or chosen.sum() == self._open_rows.sum():
                break
        return groups, clear

    def _odds(self, is_open: Mask) -> NDArray[np.float32]:
        """For the rows without a document. A document's odds are 1, as are a row's where all of its length are open."""
        odds = np.ones(len(is_open), np.float32)
        if is_open.any():
            odds[self._is_alone] = odds_by_length(self._lengths[self._is_alone], is_open[self._is_alone])
        return odds

    def _of_kept(self, values: pl.Series) -> NDArray[Any]:
        return values.gather(self._positions).to_numpy()

    def _in_index(self, rows: Mask) -> Mask:
        spread = np.zeros_like(self._is_kept)
        spread[self._positions[rows]] = True
        return spread
