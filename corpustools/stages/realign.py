"""Mending stretches where one side has slipped by some lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl

from corpustools.core.ledger import KEPT, REALIGN, SIDES
from corpustools.core.summary import Shift
from corpustools.models.aligner import Bead
from corpustools.models.encoders import EncoderOptions
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage

_MARGIN = 20  # rows on either side of a stretch, beyond its offset
_GOOD, _MOST_GOOD_ROWS = 0.9, 20_000  # the aligner learns words from up to this many rows of this adequacy
_COLUMNS = ["origin", "line", "review", *SIDES, "source_original", "target_original"]
_CHANGES = {"id": pl.Int64, "source": pl.String, "target": pl.String, "target_line": pl.Int64, "reason": pl.String}
_Mended = tuple[int, str, str, int | None, str | None]


@dataclass
class Realign(CorpusStage):
    realign: bool
    trusted: pl.DataFrame
    no_word_tables: bool
    adequacy: str
    encoder: EncoderOptions

    reads = ("adequacy",)

    @property
    def is_on(self) -> bool:
        return self.realign

    def rewrite(self, corpus: Corpus) -> pl.DataFrame | None:
        """Each row keeps its own source, and gets the target that translates it."""
        if not corpus.findings.adequacy or not (shifts := corpus.findings.adequacy["shifts"]):
            return None
        from corpustools.models.aligner.aligner import BATCH, align_all
        from corpustools.models.aligner.knowledge import Knowledge

        corpus.findings.realigned = shifts
        windows = list(_windows(corpus, shifts, BATCH // 2))
        good = corpus.ids(KEPT & (pl.col("adequacy") > _GOOD)).to_numpy()
        good = np.setdiff1d(good, np.concatenate([rows["id"].to_numpy() for rows in windows]))
        good_rows = corpus.rows(good[:: len(good) // _MOST_GOOD_ROWS + 1], SIDES).select(SIDES)
        known = Knowledge.of(corpus.pair, pl.concat([self.trusted, good_rows]), self.no_word_tables)
        movable = pl.col("review").is_null() & ~pl.col("reason").is_in(["malformed", "bad_encoding"]).fill_null(False)
        texts = [rows.select(pl.when(movable).then(pl.col(SIDES)).fill_null("")) for rows in windows]
        documents = [(rows["source"].to_list(), rows["target"].to_list()) for rows in texts]
        found = align_all(documents, corpus.pair, known, self.adequacy, self.encoder)
        changes = (
            change
            for rows, (sources, _), beads in zip(windows, documents, found, strict=True)
            for change in _changes(rows, [bead for bead in beads if bead.source and sources[bead.source[0]]])
        )
        rows = pl.DataFrame(list(changes), _CHANGES, orient="row")
        return rows.with_columns(repairs=pl.when(KEPT).then([REALIGN]).otherwise([]))


def _windows(corpus: Corpus, shifts: list[Shift], most_rows: int) -> Iterator[pl.DataFrame]:
    """The rows in and around the stretches, in runs that each lie in one file. `_shifted` marks those within."""
    shifted, near = np.zeros((2, corpus.index.height + 1), np.bool_)
    for shift in shifts:
        margin = _MARGIN + abs(shift["offset"])
        shifted[shift["first_id"] : shift["last_id"] + 1] = True
        near[max(shift["first_id"] - margin, 1) : shift["last_id"] + margin + 1] = True
    ids = np.flatnonzero(near)
    rows = corpus.rows(ids, _COLUMNS).with_columns(_shifted=shifted[ids])
    run = pl.struct("origin", pl.col("id") - pl.int_range(pl.len())).rle_id()
    for window in rows.with_columns(_run=run).partition_by("_run"):
        if window["_shifted"].any():
            yield from window.iter_slices(most_rows)


def _changes(rows: pl.DataFrame, beads: Sequence[Bead]) -> Iterator[_Mended]:
    """The new content of the rows that move. Rows in the margins move only where the shift runs on into them."""
    ids, lines, shifted = (rows[name].to_list() for name in ("id", "line", "_shifted"))
    sources, targets = (rows[f"{side}_original"].to_list() for side in SIDES)
    for in_place, group in groupby(beads, lambda bead: bead.source == bead.target):
        run = list(group)
        if in_place or not any(shifted[row] for bead in run for row in bead.source):
            continue
        for bead in run:
            first = bead.source[0]
            if bead.paired:
                yield ids[first], *bead.texts((sources, targets)), lines[bead.target[0]], None
            for row in bead.source[bead.paired :]:
                yield ids[row], sources[row], "", None, "unpaired"
