"""The reasons, in the few groups that the funnel and the charts show."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

_REASONS = {
    "Unreadable or empty": "malformed bad_encoding header hidden_row empty markup_only lost_letters placeholder",
    "Failed a rule": "",  # all the others, users' own checks among them
    "Wrong language": "untranslated both_languages wrong_script wrong_language wrong_dialect",
    "Repeats": "duplicate near_duplicate boilerplate duplicate_article",
    "Shifted": "shifted unpaired",
    "Poor translation": "not_translation partial_translation not_among_best reviewer_rejected",
    "Kept out of splits": "excluded split_overlap doubtful_held_out",
}
STAGES = list(_REASONS)
_STAGE_OF = {reason: stage for stage, reasons in _REASONS.items() for reason in reasons.split()}


class Step(NamedTuple):
    stage: str
    removed: int
    left: int


def stage_of(reason: str) -> str:
    return _STAGE_OF.get(reason, "Failed a rule")


def funnel(read: int, reasons: Mapping[str, int]) -> list[Step]:
    """The stages that removed something, on the way from read to kept."""
    removed: Counter[str] = Counter()
    for reason, count in reasons.items():
        removed[stage_of(reason)] += count
    steps, left = [], read
    for stage in sorted(removed, key=STAGES.index):
        left -= removed[stage]
        steps.append(Step(stage, removed[stage], left))
    return steps
