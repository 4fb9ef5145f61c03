"""Which pairs to show, and in what order. The head of each queue is held in memory, so no request reads the ledger."""

import json
from collections import OrderedDict
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import polars as pl

from corpustools.core.ledger import KEPT, ORIGINALS, REALIGN, SIDES, SWAP, UNMATCHED, scan_ledger
from corpustools.review.dataset import ReviewedDataset
from corpustools.review.opinions import Queue
from corpustools.stages.adequacy.stage import SCORED_REASONS
from corpustools.stages.pipeline import all_reasons
from corpustools.text.scan import Scan, pair_keys

Pair = dict[str, Any]

HEAD_ROWS = 20_000  # of each queue; the ledger is read again when they are used up
LONGEST_SIDE = 20_000  # characters; a spreadsheet's cell holds 32,767

_WORTH_NAMING = 0.2  # a weaker doubt is not shown to the reviewer
_FACTS = ("origin", "line", "reason", "split", "adequacy", "dialect", "drafted_by", *UNMATCHED)
# A reviewer's approval does not outrank these reasons, so such rows are not offered for rescue.
_BEYOND_RESCUE = [
    "contact_details",
    *("malformed", "empty", "markup_only", "no_partner", "unpaired", "reviewer_rejected"),
    *("duplicate", "near_duplicate", "duplicate_article", "excluded", "split_overlap"),
]


class Queues:
    """Each queue's next pairs in order."""

    def __init__(self, dataset: ReviewedDataset, taken: Collection[int], unsampled: Collection[int]) -> None:
        """`taken` are the keys already handed out, and `unsampled` the kept ones of them that are not in the sample."""
        ledger = scan_ledger(dataset.out).with_columns(pl.col(*ORIGINALS, *SIDES).fill_null(""))
        doubts = _doubts(ledger, dataset)
        is_fresh = ~_has_key(taken) & ~pl.col("reviewed")
        # Each queue's members, and their order. A key is a hash, so by key the sample is a random one. It also takes
        # pairs that were judged in other queues: those are the doubtful ones, and to leave them out would bias it.
        wanted: dict[Queue, tuple[pl.Expr, pl.Expr]] = {
            "priority": (is_fresh & (pl.col("kept") | pl.col("borderline")), pl.col("worth")),
            "sample": ((is_fresh & pl.col("kept")) | _has_key(unsampled), pl.col("key")),
            "rejected": (is_fresh & pl.col("rescuable"), pl.col("adequacy").fill_null(0.5)),
            "translate": (is_fresh & pl.col("blank"), -pl.col("id")),
        }
        index = _index(ledger, dataset, doubts)
        members = {name: index.filter(is_member) for name, (is_member, _) in wanted.items()}
        tie_breaker = pl.col("key") % 2**20  # the key's low bits, so that ties do not follow the sample's order
        heads = {
            name: members[name].sort(order, tie_breaker, "id", descending=True).head(HEAD_ROWS)
            for name, (_, order) in wanted.items()
        }
        named_doubts = [pl.when(worth >= _WORTH_NAMING).then(pl.lit(name)) for name, worth in doubts.items()]
        self._rows = (
            ledger.filter(pl.col("id").is_in(pl.concat(heads.values())["id"].implode()))
            .select(
                *("id", *ORIGINALS, *SIDES),
                about=pl.struct(*_FACTS, why=pl.concat_list(named_doubts).list.drop_nulls()),
                kept=KEPT,
                rearranged=pl.col("repairs").list.eval(pl.element().is_in([SWAP, REALIGN])).list.any().fill_null(False),
            )
            .sort("id")
            .collect(engine="streaming")
        )
        self._codes = dataset.codes
        self._heads = {name: OrderedDict(zip(head["key"], head["id"], strict=True)) for name, head in heads.items()}
        self._beyond = {name: members[name].height - head.height for name, head in heads.items()}

    def sizes(self) -> dict[Queue, int]:
        return {queue: len(head) + self._beyond[queue] for queue, head in self._heads.items()}

    def is_short_of(self, queue: Queue, count: int) -> bool:
        """Whether reading the ledger again would give pairs that are needed now."""
        return self._beyond[queue] > 0 and len(self._heads[queue]) < count

    def take(self, queue: Queue) -> Iterator[Pair]:
        """Take pairs off a queue, as rows for the store."""
        while self._heads[queue]:
            key, row_id = self._heads[queue].popitem(last=False)
            for other in self._heads.keys() - {"sample"}:
                self._heads[other].pop(key, None)
            pair = self._rows.row(self._rows["id"].search_sorted(row_id), named=True)
            reason = all_reasons().get(pair["about"]["reason"])
            about = pair["about"] | {"explanation": reason and reason.meaning}
            yield pair | self._codes | {"key": key, "queue": queue, "about": json.dumps(about)}


def _has_key(keys: Collection[int]) -> pl.Expr:
    return pl.col("key").is_in(pl.Series(list(keys), dtype=pl.Int64).implode())


def _doubts(ledger: pl.LazyFrame, dataset: ReviewedDataset) -> dict[str, pl.Expr]:
    """Each reason to want a person's verdict on a row, with a weight from 0 to 1. Their sum orders the priority queue.

    This is uncertainty sampling: adequacy weighs 1 at the cut-off, where a verdict is likeliest to change the outcome.
    """
    scored = dataset.summary["adequacy"]
    cutoff = min(max((scored["cutoff"] if scored else None) or 0.5, 0.01), 0.99)
    adequacy, dialect = pl.col("adequacy"), pl.col("dialect")
    is_specific = ~dialect.is_in([pack.language.code for pack in dataset.packs.values()])
    usual = ledger.filter(is_specific).select(dialect.mode().min()).collect().item()
    is_unusual = is_specific & (dialect != pl.lit(usual, pl.String))
    doubts = {
        "doubtful adequacy": pl.min_horizontal(adequacy / cutoff, (1 - adequacy) / (1 - cutoff)),
        "doubtful dialect": is_unusual * 0.7 / pl.col("dialect_words").list.len().clip(1),
        "test split": (pl.col("split") == "test") * 0.5,
        "machine draft": pl.col("drafted_by").is_not_null() * 0.4,
    }
    return {name: worth.fill_null(0).cast(pl.Float32) for name, worth in doubts.items()}


def _index(ledger: pl.LazyFrame, dataset: ReviewedDataset, doubts: dict[str, pl.Expr]) -> pl.DataFrame:
    """For each distinct pair that can be reviewed, its key and what decides its queues. The text is left on disk."""
    reason = pl.col("reason")
    is_blank = (pl.col("target") == "") & (dataset.settings.tgt is not None)
    is_doubtful = pl.max_horizontal(doubts["doubtful adequacy"], doubts["doubtful dialect"]) >= 0.5
    rows = ledger.filter(
        pl.col("source") != "", pl.max_horizontal(pl.col(SIDES).str.len_chars()) <= LONGEST_SIDE
    ).select(
        *("id", "adequacy", *ORIGINALS),
        worth=pl.sum_horizontal(doubts.values()),
        kept=KEPT,
        reviewed=pl.col("review").is_not_null(),
        blank=is_blank & reason.is_in(["empty", "markup_only"]),
        rescuable=~is_blank & ~reason.is_in(_BEYOND_RESCUE),
        borderline=is_doubtful & reason.is_in([*SCORED_REASONS, "wrong_dialect"]),
    )
    languages = Scan(pl.Series([" ".join(dataset.codes.values())])).exact_keys()

    def with_key(batch: pl.DataFrame) -> pl.DataFrame:
        text = pair_keys(*(Scan(batch[name]).exact_keys() for name in ORIGINALS))
        return batch.drop(ORIGINALS).with_columns(key=pl.Series((text ^ languages).view(np.int64)))

    empty = rows.head(0).collect().drop(ORIGINALS).with_columns(key=pl.lit(None, pl.Int64))
    index = pl.concat([empty, *map(with_key, rows.collect_batches(chunk_size=32_768))])
    return index.sort("kept", descending=True, maintain_order=True).unique("key", keep="first")
