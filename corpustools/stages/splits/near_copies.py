"""Searching a corpus for near-copies of some rows, on either side and in either variant."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpustools.core.arrays import Mask
from corpustools.languages.packs import Pack
from corpustools.stages.corpus import Corpus
from corpustools.text.near_copies import NearCopyIndex, Sentences
from corpustools.text.normalize import normalize
from corpustools.text.scan import Scan
from corpustools.text.spellings import plain_spelling


@dataclass
class NearCopies:
    """Each search reads the corpus once. Masks and `groups` have an entry for each of its rows.

    A copy counts only in a row of another group, such as another split. Rows whose group is null are passed over.
    """

    corpus: Corpus
    share: float | None  # of their words that near-copies have in common; None finds nothing
    skip: tuple[str, ...]
    _searches: int = 0

    def rows(self, chosen: Mask, groups: pl.Series) -> pl.DataFrame:
        """The `id`, `group` and sides of rows to look for. Sentences from elsewhere can be given in the same form."""
        positions = np.flatnonzero(chosen & (self.share is not None))
        return self.corpus.rows(positions + 1, list(self.corpus.pair.packs)).with_columns(
            group=groups.gather(positions)
        )

    def copies_of(self, rows: pl.DataFrame, groups: pl.Series) -> Mask:
        """Which of the corpus's rows are a near-copy of one of the `rows`."""
        return self._marked(found["copy"] for found in self._search(rows, groups, None))

    def copied(self, chosen: Mask, groups: pl.Series) -> Mask:
        """Which of the chosen rows have a near-copy."""
        return self._marked(found["id"] for found in self._search(self.rows(chosen, groups), groups, 1))

    def links(self, chosen: Mask, groups: pl.Series, too_many: int) -> tuple[pl.DataFrame, Mask]:
        """Each chosen row's `id` with that of each `copy`, and the rows that have too many to be listed."""
        links = pl.DataFrame(schema={"id": pl.Int64, "copy": pl.Int64})
        for found in self._search(self.rows(chosen, groups), groups, too_many):
            links = pl.concat([links, found]).filter(pl.int_range(pl.len()).over("id") < too_many)
        is_common = pl.len().over("id") == too_many
        return links.filter(~is_common), self._marked([links.filter(is_common)["id"]])

    def _search(self, rows: pl.DataFrame, groups: pl.Series, most_copies: int | None) -> Iterator[pl.DataFrame]:
        if self.share is None or rows.is_empty():
            return iter([])
        packs = self.corpus.pair.packs
        indexes = {
            side: NearCopyIndex(_sentences(rows, side, pack, self.skip), self.share) for side, pack in packs.items()
        }
        self._searches += 1
        work = self.corpus.work / f"search-{self._searches}"
        searched = replace(self.corpus, index=pl.DataFrame({"group": groups}), work=work)
        return searched.map("Finding near-copies", _find, indexes, packs, self.skip, most_copies, columns=list(packs))

    def _marked(self, parts: Iterable[pl.Series]) -> Mask:
        marked = np.zeros(self.corpus.index.height, bool)
        for ids in parts:
            marked[ids.to_numpy() - 1] = True
        return marked


def _find(
    rows: pl.DataFrame,
    indexes: Mapping[str, NearCopyIndex],
    packs: Mapping[str, Pack],
    skip: tuple[str, ...],
    most_copies: int | None,
) -> pl.DataFrame:
    rows = rows.drop_nulls("group")
    sides = {side: _sentences(rows, side, pack, skip) for side, pack in packs.items()}
    return pl.concat(indexes[side].find(texts, most_copies) for side, texts in sides.items())


def _sentences(rows: pl.DataFrame, side: str, pack: Pack, skip: tuple[str, ...]) -> Sentences:
    """A side of each row, and once more as normalized where that changes its words."""
    given = rows.select("id", "group", text=pl.col(side).fill_null(""))
    folds_case = () if "lower_case" in pack.rules else ("lower_case",)  # as the scan does, unless the pack knows better
    normalized = given.with_columns(text=normalize(given["text"], pack, {}, (*skip, *folds_case)))
    both = pl.concat([given, normalized.filter(normalized["text"] != given["text"])])
    texts = plain_spelling(both["text"], pack) if "keys" in pack.rules else both["text"]
    return Sentences.of(Scan(texts, pack.key_fold), both["id"], both["group"])
