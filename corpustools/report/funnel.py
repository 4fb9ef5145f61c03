"""The rows that each group of reasons removed, on the way from read to kept."""

from collections import Counter
from typing import NamedTuple

from corpustools.core.summary import Summary
from corpustools.report.wording import reasons_of
from corpustools.stages.stage import Group


class Step(NamedTuple):
    group: Group
    removed: int
    left: int


def funnel(summary: Summary) -> list[Step]:
    reasons, removed = reasons_of(summary), Counter[Group]()
    for name, count in summary["reasons"].items():
        removed[reasons[name].group] += count
    steps, left = [], summary["read"]
    for group in filter(removed.get, Group):
        left -= removed[group]
        steps.append(Step(group, removed[group], left))
    return steps
