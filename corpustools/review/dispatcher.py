"""Hands pairs to reviewers, and takes their answers back. The page and the spreadsheets both work through it.

A pair that is handed out gets a claim, a lease that keeps it from other reviewers until it is answered or expires.
"""

import json
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from corpustools.core.errors import InputError
from corpustools.core.layout import SUMMARY
from corpustools.core.ledger import SIDES
from corpustools.review.answers import Answer, opinion_of
from corpustools.review.dataset import ReviewedDataset
from corpustools.review.opinions import Opinion, Queue, settle
from corpustools.review.queues import Queues
from corpustools.review.store import IN_LANGUAGES, IS_JUDGED, transaction

PAGE_SECONDS = 30 * 60  # how long a pair stays with a reviewer who left the page
BATCH_SECONDS = 14 * 24 * 3600

ShownPair = dict[str, Any]  # a pair as a reviewer sees it

_OPINIONS = "SELECT action, score, source, target, dialect FROM opinions WHERE key = :key"
_UNSEEN = "key NOT IN (SELECT key FROM opinions) AND key NOT IN (SELECT key FROM claims)"
# Stored pairs that need an opinion, that nobody holds, and on which this reviewer has given none.
_WANTED = f"""
    SELECT key FROM pairs INDEXED BY wanted_pairs
    WHERE wanted AND {IN_LANGUAGES}
        AND NOT EXISTS (SELECT 1 FROM opinions WHERE key = pairs.key AND reviewer = :reviewer)
        AND key NOT IN (SELECT key FROM claims)
        AND (queue = :queue OR (:queue = 'sample' AND sampled) OR (:queue = 'priority' AND {IS_JUDGED}))
    LIMIT :count
"""
# A pair that came back unanswered is brought up to date. One that has an opinion stays as its reviewer saw it.
_ADD_PAIR = """
    INSERT INTO pairs (key, source_code, target_code, source_original, target_original, source, target,
        about, queue, kept, rearranged, overlap)
    VALUES (:key, :source_code, :target_code, :source_original, :target_original, :source, :target,
        :about, :queue, :kept, :rearranged, :overlap)
    ON CONFLICT DO UPDATE SET wanted = 1, source = :source, target = :target, about = :about, queue = :queue,
        kept = :kept, rearranged = :rearranged
    WHERE NOT wanted AND NOT EXISTS (SELECT 1 FROM opinions WHERE key = :key)
"""
_END_CLAIM = "DELETE FROM claims WHERE key = :key AND reviewer = :reviewer"
# Names are compared in any case, and the spelling that a reviewer first used is kept.
_SAVE_OPINION = """
    REPLACE INTO opinions (key, reviewer, action, score, source, target, dialect)
    VALUES (:key, coalesce((SELECT reviewer FROM opinions WHERE reviewer = :reviewer), :reviewer),
        :action, :score, :source, :target, :dialect)
"""


class Dispatcher:
    """Threads may share one, and several processes may each have one on the same OUT."""

    def __init__(self, out: Path, overlap: float = 0, **options: Any) -> None:
        if not 0 <= overlap <= 1:
            raise InputError(f"--overlap {overlap}: give a share from 0 to 1, such as 0.1.")
        self.out, self._overlap, self._options = out, overlap, options
        self._lock = threading.RLock()
        self._load()

    def next(self, reviewer: str, queue: Queue) -> ShownPair | None:
        """The pair that the reviewer already holds in this queue, or else the next free one."""
        with self._handing_out(queue, 1) as db:
            held = db.execute("SELECT key FROM claims WHERE reviewer = ? AND queue = ?", (reviewer, queue)).fetchone()
            _release(db, reviewer)
            key = held["key"] if held else next(self._free(db, reviewer, queue, 1), None)
            return None if key is None else _claim(db, key, reviewer, queue)

    def lend(self, reviewer: str, queue: Queue, count: int) -> list[ShownPair]:
        """Pairs to take away, which nobody else is given meanwhile."""
        with self._handing_out(queue, count) as db:
            return [_claim(db, key, reviewer, None) for key in islice(self._free(db, reviewer, queue, count), count)]

    def hand_back(self, reviewer: str, key: int) -> None:
        """Free a pair that the reviewer took and did not answer."""
        with self._lock, transaction(self.out, write=True) as db:
            db.execute(_END_CLAIM, {"key": key, "reviewer": reviewer})

    def shown(self, key: int) -> dict[str, str]:
        """A pair's sides, as they were handed out."""
        with transaction(self.out) as db:
            query = f"SELECT source, target FROM pairs WHERE key = :key AND {IN_LANGUAGES}"
            pair = db.execute(query, self.dataset.codes | {"key": key}).fetchone()
        if pair is None:
            raise InputError("This pair was not handed out from this dataset, in its present languages.")
        return dict(pair)

    def record(self, reviewer: str, answer: Answer) -> Opinion:
        """Keep an answer, in place of the reviewer's earlier one on that pair."""
        whose = {"key": answer.key, "reviewer": reviewer}
        opinion = opinion_of(answer, self.shown(answer.key), self.dataset)
        with self._lock, transaction(self.out, write=True) as db:
            earlier = db.execute(f"{_OPINIONS} AND reviewer = :reviewer", whose).fetchone()
            if earlier is None or Opinion(*earlier) != opinion:
                db.execute(_SAVE_OPINION, asdict(opinion) | whose)
            db.execute(_END_CLAIM, whose)
            _settle(db, answer.key)
            return opinion

    def undo(self, reviewer: str, queue: Queue) -> ShownPair:
        """Withdraw the reviewer's last opinion, and hand its pair back with what they had written."""
        with self._handing_out(queue, 1) as db:
            query = "SELECT * FROM opinions WHERE reviewer = ? ORDER BY id DESC LIMIT 1"
            last = db.execute(query, (reviewer,)).fetchone()
            if last is None:
                raise InputError("You have nothing to undo.")
            db.execute("DELETE FROM opinions WHERE id = ?", (last["id"],))
            _settle(db, last["key"])
            _release(db, reviewer)
            written = {name: last[name] for name in (*SIDES, "dialect")}
            return _claim(db, last["key"], reviewer, queue) | {"undone": written}

    def sizes(self) -> dict[Queue, int]:
        """How many pairs of each queue have not been handed out."""
        with self._lock:
            return self._queues.sizes()

    def done_by(self, reviewer: str) -> int:
        with transaction(self.out) as db:
            query = "SELECT count(*) FROM opinions WHERE reviewer = ? AND action != 'skipped'"
            return int(db.execute(query, (reviewer,)).fetchone()[0])

    def _load(self) -> None:
        stamp = self._stamp()
        dataset = ReviewedDataset(self.out, **self._options)
        with transaction(self.out, write=True) as db:
            # Pairs that came back unanswered return to the queues, if the ledger still has them.
            db.execute(f"UPDATE pairs SET wanted = 0 WHERE wanted AND {_UNSEEN}")
            taken = db.execute(f"SELECT key, kept AND NOT sampled FROM pairs WHERE NOT ({_UNSEEN})").fetchall()
        self._queues = Queues(dataset, [key for key, _ in taken], [key for key, unsampled in taken if unsampled])
        self.dataset, self._loaded = dataset, stamp

    def _stamp(self) -> tuple[int, int] | None:
        """What tells one run of `clean` from the next. None while a run is putting its result in place."""
        with suppress(FileNotFoundError, NotADirectoryError):
            summary = (self.out / SUMMARY).stat()
            return summary.st_ino, summary.st_mtime_ns
        return None

    @contextmanager
    def _handing_out(self, queue: Queue, count: int) -> Iterator[Connection]:
        """A transaction, with queues that follow the latest run of `clean`."""
        with self._lock:
            if self._queues.is_short_of(queue, count + 100):  # some may have gone out through another process
                self._load()
            while self._stamp() not in (self._loaded, None):
                self._load()
            with transaction(self.out, write=True) as db:
                db.execute("DELETE FROM claims WHERE expires < ?", (time.time(),))
                yield db

    def _free(self, db: Connection, reviewer: str, queue: Queue, count: int) -> Iterator[int]:
        """The keys that the reviewer may take: pairs that wait for one more opinion, and then new ones."""
        asked = self.dataset.codes | {"reviewer": reviewer, "queue": queue, "count": count}
        yield from [key for (key,) in db.execute(_WANTED, asked)]
        for pair in self._queues.take(queue):
            # Seeded by the key, so that every process picks the same pairs for two opinions.
            in_overlap = queue != "translate" and random.Random(pair["key"]).random() < self._overlap
            is_new = db.execute(_ADD_PAIR, pair | {"overlap": in_overlap}).rowcount
            if queue == "sample":
                db.execute("UPDATE pairs SET sampled = kept WHERE key = :key", pair)
            if is_new:
                yield pair["key"]


def _release(db: Connection, reviewer: str) -> None:
    """End the claim on the pair that the reviewer has open on the page. Those of a spreadsheet stay."""
    db.execute("DELETE FROM claims WHERE reviewer = ? AND queue IS NOT NULL", (reviewer,))


def _claim(db: Connection, key: int, reviewer: str, queue: Queue | None) -> ShownPair:
    expires = time.time() + (PAGE_SECONDS if queue else BATCH_SECONDS)
    db.execute("INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?)", (key, reviewer, queue, expires))
    pair = db.execute(f"SELECT *, {IS_JUDGED} AS judged FROM pairs WHERE key = ?", (key,)).fetchone()
    # The key goes out as text, since JavaScript and spreadsheets round 64-bit numbers.
    shown = {"key": str(key), "source": pair["source"], "target": pair["target"], "second_look": bool(pair["judged"])}
    return shown | dict(json.loads(pair["about"]))


def _settle(db: Connection, key: int) -> None:
    """Store what the pair's opinions now add up to, which is what `clean` reads."""
    pair = db.execute("SELECT * FROM pairs WHERE key = ?", (key,)).fetchone()
    opinions = [Opinion(*row) for row in db.execute(f"{_OPINIONS} ORDER BY id", {"key": key})]
    outcome = settle(opinions, overlap=pair["overlap"])
    review = outcome.verdict.action if outcome.verdict else None
    text = (outcome.verdict.source, outcome.verdict.target) if outcome.verdict else (None, None)
    if review == "accepted" and pair["rearranged"]:
        # The reviewer saw the row swapped or realigned. A later run may not do that again, so the text is kept.
        text = pair["source"], pair["target"]
    db.execute(
        "UPDATE pairs SET wanted = ?, review = ?, new_source = ?, new_target = ?, dialect = ? WHERE key = ?",
        (outcome.wanted, review, *text, outcome.dialect, key),
    )
