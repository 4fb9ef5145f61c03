"""The rules of review: what a score means, and what several opinions on one pair add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

PASS_MARK = 8  # of 10. A pair that scores less is corrected or rejected, and one that scores just this is checked again
DEFAULT_OVERLAP = 0.1  # the share of pairs that two reviewers score, for their agreement

Queue = Literal["priority", "sample", "rejected", "translate"]
Action = Literal["accepted", "corrected", "rejected", "skipped"]


@dataclass(frozen=True)
class Opinion:
    """What one reviewer said of one pair. A correction holds the text of both sides."""

    action: Action
    score: int | None = None
    source: str | None = None
    target: str | None = None
    dialect: str | None = None


@dataclass(frozen=True)
class Outcome:
    verdict: Opinion | None  # None: not settled
    wanted: bool  # whether the pair should go to one more reviewer
    dialect: str | None = None


def settle(opinions: Sequence[Opinion], *, overlap: bool) -> Outcome:
    """The outcome of a pair's opinions, oldest first.

    The latest correction stands. Otherwise the majority decides, and a tie is a rejection until someone breaks it.
    """
    given = [opinion for opinion in opinions if opinion.action != "skipped"]
    accepted, corrected, rejected = (
        [opinion for opinion in given if opinion.action == action] for action in ("accepted", "corrected", "rejected")
    )
    if not given or (len(given) == 1 and accepted and accepted[0].score == PASS_MARK):
        return Outcome(None, wanted=True)
    verdict = (corrected or (accepted if len(accepted) > len(rejected) else rejected))[-1]
    is_tie = not corrected and len(accepted) == len(rejected)
    disputed = is_tie and any(opinion.score != PASS_MARK for opinion in accepted)
    dialects = [opinion.dialect for opinion in (*given, verdict) if opinion.dialect]
    return Outcome(verdict, wanted=disputed or (overlap and len(given) < 2), dialect=dialects[-1] if dialects else None)
