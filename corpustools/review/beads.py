"""Aligning by hand: a document's beads, and the edits that people make to them.

A bead is a few source sentences with the target sentences that translate them. Either side may have none.
"""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection, Row
from typing import Any, Literal

from corpustools.core.errors import InputError
from corpustools.core.ledger import SIDES
from corpustools.models.aligner import DOUBTFUL
from corpustools.review.store import IN_LANGUAGES, transaction

_CONTEXT = 12  # beads shown on either side of the chosen one
_REVIEWER_GAP = 10  # sentences between two reviewers of one document, so that their edits seldom clash
_PRESENT_SECONDS = 10 * 60  # how long a reviewer counts as being at the place that they last viewed
_CURRENT = "FROM beads WHERE document = :document AND replaced_by IS NULL"


@dataclass(frozen=True)
class BeadText:
    """The sentences of one bead."""

    source: list[str]
    target: list[str]
    score: float | None = None
    state: str = "open"

    def __len__(self) -> int:
        return len(self.source) + len(self.target)


@dataclass(frozen=True)
class Edit:
    """`beads` are ids: one, or two neighbours to merge. `cut` is how many sentences of each side stay in the first."""

    action: Literal["accept", "skip", "merge", "split"]
    beads: tuple[int, ...]
    cut: tuple[int, int] = (0, 0)


class Documents:
    """The documents in a store. A place in one is given as a bead's `position`, which outlasts edits."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._present: dict[str, tuple[int, int, float]] = {}  # each reviewer's document, position and time

    def add(self, name: str, codes: dict[str, str], proposal: Sequence[BeadText]) -> None:
        """A document whose sentences the store already holds keeps the work that was done on it."""
        sentences = [[text for group in proposal for text in getattr(group, side)] for side in SIDES]
        digest = hashlib.sha256(json.dumps([*codes.values(), sentences]).encode()).hexdigest()
        with transaction(self._out, write=True) as db:
            query = "INSERT OR IGNORE INTO documents VALUES (NULL, :name, :digest, :source_code, :target_code)"
            added = db.execute(query, codes | {"name": name, "digest": digest})
            if added.rowcount and added.lastrowid:
                _insert(db, added.lastrowid, 0, proposal, None)

    def listed(self, codes: dict[str, str]) -> list[dict[str, Any]]:
        """The documents in some languages, with how much of each is left to do."""
        query = f"""
            SELECT documents.id, name, count(*) AS beads, sum(state = 'open') AS open,
                sum(state = 'open' AND coalesce(score, 0) < {DOUBTFUL}) AS doubtful
            FROM documents JOIN beads ON document = documents.id
            WHERE replaced_by IS NULL AND {IN_LANGUAGES}
            GROUP BY documents.id
        """
        with transaction(self._out) as db:
            return [dict(row) for row in db.execute(query, codes)]

    def view(self, reviewer: str, document: int, position: int | None) -> dict[str, Any]:
        """The beads around a position, or else around the most doubtful bead that nobody else is at."""
        others = {
            name: at
            for name, (its_document, at, when) in self._present.copy().items()
            if name != reviewer and its_document == document and time.time() - when < _PRESENT_SECONDS
        }
        with transaction(self._out) as db:
            if position is None:
                position = _most_doubtful(db, document, list(others.values()))
            place = {"document": document, "position": position, "count": _CONTEXT + 1}
            query = f"SELECT * {_CURRENT} AND position <= :position ORDER BY position DESC LIMIT :count"
            beads = db.execute(query, place).fetchall()[::-1]
            chosen = len(beads) - 1
            beads += db.execute(f"SELECT * {_CURRENT} AND position > :position ORDER BY position LIMIT :count", place)
        if chosen < 0:
            raise InputError("There is no such document.")
        self._present[reviewer] = (document, position, time.time())
        return {"beads": [_shown(bead, others) for bead in beads], "chosen": chosen}

    def edit(self, reviewer: str, document: int, edit: Edit) -> int:
        """Make an edit, unless someone has replaced its beads since they were shown. Gives its position."""
        with transaction(self._out, write=True) as db:
            query = f"SELECT * {_CURRENT} AND id = :id"
            beads = [db.execute(query, {"document": document, "id": bead}).fetchone() for bead in edit.beads]
            if None in beads:
                raise InputError("Someone else has just changed these sentences. Look at them again.")
            groups = _edited(beads, edit)
            number = db.execute("INSERT INTO edits (document, reviewer) VALUES (?, ?)", (document, reviewer)).lastrowid
            db.executemany("UPDATE beads SET replaced_by = ? WHERE id = ?", [(number, bead) for bead in edit.beads])
            _insert(db, document, beads[0]["position"], groups, number)
            return int(beads[0]["position"])

    def undo(self, reviewer: str, document: int) -> int:
        """Take back the reviewer's last edit of a document. Gives its position."""
        with transaction(self._out, write=True) as db:
            query = "SELECT max(id) FROM edits WHERE document = ? AND reviewer = ?"
            (last,) = db.execute(query, (document, reviewer)).fetchone()
            if last is None:
                raise InputError("You have nothing to undo in this document.")
            query = "SELECT min(position), count(replaced_by) FROM beads WHERE made_by = ?"
            position, built_upon = db.execute(query, (last,)).fetchone()
            if built_upon:
                raise InputError("Someone else has changed those sentences since, so your edit cannot be undone.")
            db.execute("DELETE FROM edits WHERE id = ?", (last,))
            return int(position)


def _edited(beads: list[Row], edit: Edit) -> list[BeadText]:
    groups = [BeadText(*json.loads(bead["sentences"])) for bead in beads]
    match edit.action, groups:
        case "accept" | "skip", [only]:
            state = "accepted" if edit.action == "accept" else "skipped"
            return [BeadText(only.source, only.target, beads[0]["score"], state)]
        case "merge", [first, second] if beads[0]["position"] + len(first) == beads[1]["position"]:
            return [BeadText(first.source + second.source, first.target + second.target)]
        case "split", [only]:
            i, j = edit.cut
            halves = [BeadText(only.source[:i], only.target[:j]), BeadText(only.source[i:], only.target[j:])]
            if not all(halves):
                raise InputError("Cut where both parts keep at least one sentence.")
            return halves
    raise InputError("Accept, skip or split one group of sentences, or merge two neighbours.")


def _insert(db: Connection, document: int, position: int, groups: Sequence[BeadText], edit: int | None) -> None:
    for group in groups:
        sentences = json.dumps([group.source, group.target], ensure_ascii=False)
        joined = " ".join(group.source), " ".join(group.target)
        row = document, position, sentences, *joined, group.score, group.state, edit
        db.execute("INSERT INTO beads VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", row)
        position += len(group)


def _most_doubtful(db: Connection, document: int, occupied: list[int]) -> int:
    query = f"SELECT position {_CURRENT} AND state = 'open' ORDER BY score NULLS FIRST, position"
    positions: list[int] = [position for (position,) in db.execute(query, {"document": document})] or [0]
    return next((it for it in positions if all(abs(it - other) > _REVIEWER_GAP for other in occupied)), positions[0])


def _shown(bead: Row, others: dict[str, int]) -> dict[str, Any]:
    group = BeadText(*json.loads(bead["sentences"]))
    return {name: bead[name] for name in ("id", "position", "score", "state")} | {
        "source": group.source,
        "target": group.target,
        "doubtful": (bead["score"] or 0) < DOUBTFUL,
        "others": [name for name, at in others.items() if 0 <= at - bead["position"] < len(group)],
    }
