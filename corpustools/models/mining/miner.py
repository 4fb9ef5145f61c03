"""The miner's entry point: pair articles, learn words from the sure ones, pair again, and take the translations."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl

from corpustools.core.checkpoints import remembered
from corpustools.core.executors import LocalExecutor, count_cores
from corpustools.core.ledger import SIDES
from corpustools.core.progress import track
from corpustools.languages.pair import LanguagePair
from corpustools.models.aligner import DOUBTFUL, Bead, DocumentPair
from corpustools.models.aligner.aligner import align_all
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.encoders import EncoderOptions
from corpustools.models.lexical.model import LexicalModel
from corpustools.models.mining import MINED
from corpustools.models.mining.candidates import find_candidates, paired_beads
from corpustools.models.mining.judge import choose
from corpustools.models.mining.pairing import pair_articles

Result = TypeVar("Result")

BATCH = 20_000  # sentences of both sides that are aligned, and learned from, together
_MOST_JOBS = 4  # each holds a batch in memory
_MOST_ROUNDS = 8  # of learning words and pairing again
_SETTLED = 0.8  # no round follows one that had aligned this share of the sure pairs of articles
_SURE_MARGIN = 1.15
_LEAST_MARGIN = 0.85  # articles that are further from each other than from their neighbours are not worth aligning
_MOST_TRUSTED = 20_000


@dataclass(frozen=True)
class Lesson:
    """What a round of aligning the surest articles gave."""

    beads: dict[tuple[int, int], list[Bead]] = field(default_factory=dict)  # by source and target article
    pairs: pl.DataFrame = field(default_factory=MINED.to_frame)  # the sure beads of those that are translations

    def pairs_outside(self, batch: pl.DataFrame) -> pl.DataFrame:
        """A pair that was learned from the very articles that are being judged would only confirm itself."""
        return self.pairs.filter(~pl.col(f"{side}_article").is_in(batch[side].implode()) for side in SIDES)


@dataclass(frozen=True)
class Miner:
    source: pl.DataFrame  # a pile
    target: pl.DataFrame
    pair: LanguagePair
    known: Knowledge
    checkpoints: Path | None = None  # a folder that belongs to these piles and this knowledge

    def mine(self, jobs: int | None = None) -> pl.DataFrame:
        """The pairs, as `MINED`, in the order of the source pile."""
        articles, lesson = self.pair_articles()
        batches, found = self.batches(articles), [MINED.to_frame()]
        tasks = ((f"batch-{number}", self._mine_batch, batch, lesson) for number, batch in enumerate(batches))
        executor = LocalExecutor(min(count_cores(jobs), _MOST_JOBS))
        with track("Mining articles", len(articles)) as advance:
            for batch, pairs in zip(batches, executor.map(self._kept, tasks), strict=True):
                found.append(pairs)
                advance(len(batch))
        return pl.concat(found).sort("source_article", pl.col("source_sentences").list.first())

    def pair_articles(self) -> tuple[pl.DataFrame, Lesson]:
        """The pairs of articles that are worth aligning, and what was learned on the way."""
        lesson = Lesson()
        with track("Pairing articles") as advance:
            articles = self._kept("articles", self._pair_with, lesson)
            for number in range(_MOST_ROUNDS):
                advance(1)
                sure = self.batches(articles.filter(pl.col("margin") >= _SURE_MARGIN))
                has_enough = len(sure) > 1 and len(lesson.pairs) > BATCH // 8
                if not sure or has_enough or np.mean([it in lesson.beads for it in _keys(sure[0])]) >= _SETTLED:
                    break
                lesson = self._kept(f"lesson-{number}", self._learn, sure[0])
                articles = self._kept(f"articles-{number}", self._pair_with, lesson)
        return articles.filter(pl.col("margin") >= _LEAST_MARGIN), lesson

    def batches(self, articles: pl.DataFrame) -> list[pl.DataFrame]:
        piles = zip((self.source, self.target), SIDES, strict=True)
        sizes = np.sum([pile["sentences"].list.len().gather(articles[side]) for pile, side in piles], axis=0)
        return articles.with_columns(batch=(sizes.cumsum() - sizes) // BATCH).partition_by("batch", include_key=False)

    def candidates(self, batch: pl.DataFrame, lesson: Lesson) -> pl.DataFrame:
        """What the judge chooses from. Articles that the lesson aligned are not aligned again."""
        rest = batch.filter(pl.Series([key not in lesson.beads for key in _keys(batch)]))
        beads = lesson.beads | self._align(rest, lesson.pairs_outside(rest))
        documents, found = self._documents(batch), [beads[key] for key in _keys(batch)]
        known = self._knowing(lesson.pairs_outside(batch))
        return _with_articles(find_candidates(documents, paired_beads(documents, found), known), batch)

    def _mine_batch(self, batch: pl.DataFrame, lesson: Lesson) -> pl.DataFrame:
        return choose(self.candidates(batch, lesson)).select(*MINED)

    def _pair_with(self, lesson: Lesson) -> pl.DataFrame:
        examples = self._knowing(lesson.pairs).trusted
        words = LexicalModel.train(examples, [np.ones(len(examples))], table=self.known.table)
        return pair_articles(self.source, self.target, words)

    def _learn(self, batch: pl.DataFrame) -> Lesson:
        beads = self._align(batch, MINED.to_frame())
        sure = paired_beads(self._documents(batch), list(beads.values())).filter(
            "is_related", pl.col("aligned") >= DOUBTFUL
        )
        return Lesson(beads, _with_articles(sure, batch).rename({"aligned": "confidence"}).select(*MINED))

    def _align(self, batch: pl.DataFrame, learned: pl.DataFrame) -> dict[tuple[int, int], list[Bead]]:
        found = align_all(self._documents(batch), self.pair, self._knowing(learned), "lexical", EncoderOptions())
        return dict(zip(_keys(batch), found, strict=True))

    def _documents(self, batch: pl.DataFrame) -> list[DocumentPair]:
        sources, targets = self.source["sentences"][batch["source"]], self.target["sentences"][batch["target"]]
        return list(zip(sources.to_list(), targets.to_list(), strict=True))

    def _knowing(self, learned: pl.DataFrame) -> Knowledge:
        trusted = self.known.trusted.gather_every(len(self.known.trusted) // _MOST_TRUSTED + 1)
        return replace(self.known, trusted=pl.concat(part.select(SIDES) for part in (trusted, learned)))

    def _kept(self, name: str, function: Callable[..., Result], *arguments: Any) -> Result:
        return remembered(self.checkpoints / name, function, *arguments) if self.checkpoints else function(*arguments)


def _keys(batch: pl.DataFrame) -> list[tuple[int, int]]:
    return list(zip(batch["source"], batch["target"], strict=True))


def _with_articles(pairs: pl.DataFrame, batch: pl.DataFrame) -> pl.DataFrame:
    """Add the piles' rows for each pair's `article`, which is a row of the batch."""
    return pairs.hstack(batch[pairs["article"]].select(pl.col(SIDES).name.suffix("_article")))
