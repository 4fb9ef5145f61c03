"""Keeping a sentence out of two splits where a dataset has several pairs."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl

from corpustools.core.ledger import FROZEN, HELD_OUT, KEPT
from corpustools.stages.corpus import Corpus
from corpustools.stages.splits.board import SplitBoard
from corpustools.stages.splits.near_copies import NearCopies
from corpustools.stages.splits.overlap import kept_in
from corpustools.stages.splits.stage import FORMULAIC, MOST_NEAR_COPIES
from corpustools.stages.stage import CorpusStage, Group, Limits, Reason, Scores

_OVERLAP = "pair_overlap"


@dataclass
class OtherPairs(CorpusStage):
    """Train gives way to validation, both to test, and every split to a frozen one.

    Pairs follow each other as they draw, so this finds only what that could not settle.
    """

    board: SplitBoard | None
    skip: tuple[str, ...]
    limits: Limits

    reads = ("_source_key", "_target_key", "split", "frozen")
    writes = ("split",)
    reasons = (
        Reason(
            _OVERLAP,
            "A side is, or nearly repeats, a sentence that another language pair holds out.",
            Group.SPLITS,
            yields_to_review=False,
        ),
    )

    @property
    def is_on(self) -> bool:
        return self.board is not None and _OVERLAP not in self.skip

    def measure(self, corpus: Corpus) -> Scores:
        assert self.board
        held = {side: self.board.held_out(language.code) for side, language in corpus.pair.languages.items()}
        share = None if "near_copy" in self.skip else self.limits["near_copy"]
        near_copies, index = NearCopies(corpus, share, self.skip), corpus.index
        repeats, copies = np.zeros((2, index.height), bool)
        for is_frozen, gives_way in ((False, KEPT & ~FROZEN & ~kept_in("test")), (True, KEPT)):
            sentences = {side: rows.filter(frozen=is_frozen) for side, rows in held.items()}
            for split, side in product(HELD_OUT, sentences):
                is_held = pl.col(f"_{side}_key").is_in(sentences[side].filter(split=split)["key"].implode())
                repeats |= index.select(gives_way & ~kept_in(split) & is_held).to_series().to_numpy()
            groups = index.select(pl.when(gives_way).then(pl.col("split").to_physical())).to_series()
            copies |= near_copies.copies_of(_not_held_here(sentences, index), groups)
        if (copies & ~repeats).sum() <= MOST_NEAR_COPIES * index["reason"].null_count():
            repeats |= copies
        elif FORMULAIC not in corpus.findings.notes:
            corpus.findings.notes.append(FORMULAIC)
        leaves = pl.lit(pl.Series(repeats))
        return {f"_{_OVERLAP}": leaves, "split": pl.when(~leaves | FROZEN).then("split")}


def _not_held_here(sentences: dict[str, pl.DataFrame], index: pl.DataFrame) -> pl.DataFrame:
    """Rows to search for, of one side each. What the pair has in the same split has been searched for already."""
    own = index.filter(kept_in(*HELD_OUT))
    rows = (
        texts.join(
            own.select("split", key=f"_{side}_key"), on=["split", "key"], how="anti", maintain_order="left"
        ).select(id=0, group=pl.col("split").to_physical(), **{side: "text"})
        for side, texts in sentences.items()
    )
    return pl.concat(rows, how="diagonal")
