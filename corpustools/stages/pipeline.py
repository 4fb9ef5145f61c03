"""The list of stages, and what follows from it."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from corpustools.core.errors import InputError
from corpustools.core.ledger import LEDGER, ORIGINALS, SIDES
from corpustools.languages.pair import LanguagePair
from corpustools.stages.adequacy.stage import Adequacy
from corpustools.stages.checks.articles import RepeatedArticles
from corpustools.stages.checks.contacts import ContactDetails
from corpustools.stages.checks.copies import BothLanguages, Untranslated
from corpustools.stages.checks.dialect import Dialect
from corpustools.stages.checks.language import FindIntruders, IdentifyLanguages, WrongLanguage
from corpustools.stages.checks.length import LengthMismatch, TooLong
from corpustools.stages.checks.lost_letters import LostLetters
from corpustools.stages.checks.missing_text import RECORD_REASONS, MissingText
from corpustools.stages.checks.not_language import NotLanguage
from corpustools.stages.checks.placeholders import Placeholder
from corpustools.stages.checks.repetition import Repetition
from corpustools.stages.checks.script import WrongScript
from corpustools.stages.diagnosis import Diagnosis
from corpustools.stages.duplicates import Duplicates, FollowKeptCopies
from corpustools.stages.habits import Habits, Rewrites
from corpustools.stages.prepare import Keys, Repairs
from corpustools.stages.realign import Realign
from corpustools.stages.selection import Exclude, KeepBest
from corpustools.stages.sources import Freeze, Trust
from corpustools.stages.splits.other_pairs import OtherPairs
from corpustools.stages.splits.overlap import Leakage
from corpustools.stages.splits.stage import Splits
from corpustools.stages.stage import CorpusStage, Group, Reason, RowStage, Stage
from corpustools.stages.verdicts import Verdicts

STAGES: list[type[Stage]] = [
    # Each row on its own.
    Repairs,
    Rewrites,
    Habits,
    Verdicts,
    Keys,
    MissingText,
    IdentifyLanguages,
    FindIntruders,
    TooLong,
    LostLetters,
    Placeholder,
    NotLanguage,
    Untranslated,
    BothLanguages,
    WrongScript,
    Repetition,
    WrongLanguage,
    Dialect,
    ContactDetails,
    # The corpus as a whole.
    Diagnosis,
    Leakage,
    RepeatedArticles,
    LengthMismatch,
    Duplicates,
    Adequacy,
    Realign,
    Trust,
    Exclude,
    KeepBest,
    Freeze,
    Splits,
    OtherPairs,
    Freeze,
    FollowKeptCopies,
]


def all_reasons(own_stages: Iterable[Stage] = ()) -> dict[str, Reason]:
    """Every reason by its name: the built-in ones in the order in which they apply, then those of a user's stages."""
    reasons: dict[str, Reason] = {}
    stages: list[Stage | type[Stage]] = [*STAGES, *own_stages]
    for reason in (*RECORD_REASONS, *(reason for stage in stages for reason in stage.reasons)):
        if reason.name in reasons or not re.fullmatch(r"[a-z][a-z0-9_]*", reason.name):
            raise InputError(
                f"'{reason.name}' cannot name a check. Choose a new name in lower case, such as 'shouting'."
            )
        reasons[reason.name] = reason
    return reasons


def check_declarations(own: Stage) -> None:
    """Refuse a user's stage that is declared wrongly, before any input is read."""
    if not isinstance(own, RowStage | CorpusStage):
        raise InputError(f"{own!r} is no stage. Give an instance of a subclass of RowStage or CorpusStage.")
    name = type(own).__name__
    for field, kind in (("reads", str), ("writes", str), ("reasons", Reason)):
        entries = getattr(own, field)
        if not isinstance(entries, tuple | list) or not all(isinstance(entry, kind) for entry in entries):
            raise InputError(f"{name}.{field} must be a tuple of {kind.__name__}. One entry needs a comma: (entry,).")
    if not all(reason.group in list(Group) for reason in own.reasons):
        raise InputError(f"{name} puts a reason in an unknown group. Give one of corpustools.Group.")
    fixed = ("id", "origin", "line", *ORIGINALS, *(SIDES if isinstance(own, CorpusStage) else ()))
    if taken := [column for column in own.writes if column in fixed]:
        raise InputError(f"{name} may not write the column '{taken[0]}'. To repair text, write a side in a RowStage.")


def build_stages(options: Mapping[str, Any], pair: LanguagePair, own_stages: Sequence[Stage] = ()) -> list[Stage]:
    """A run's stages, in order. Each built-in one gets those of the `options` that its fields name."""
    stages = [kind(**{name: options[name] for name in _fields_of(kind)}) for kind in STAGES]
    for stage in own_stages:
        stages.insert(_place_for(stage, stages), stage)
    return [stage for stage in stages if stage.is_on and (pair.target or not stage.needs_target)]


def _fields_of(kind: type[Stage]) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []


def _place_for(own: Stage, stages: list[Stage]) -> int:
    """A user's repair comes before the checks, and a user's check after them, or after the columns that it reads."""
    kinds = [type(stage) for stage in stages]
    if isinstance(own, RowStage):
        return kinds.index(Diagnosis if set(own.writes).isdisjoint(SIDES) else Verdicts)
    places = [kinds.index(RepeatedArticles)]
    for column in own.reads:
        writer = next((at for at, stage in enumerate(stages) if column in stage.writes), None)
        if writer is None and column not in LEDGER:
            raise InputError(f"{type(own).__name__} reads the column '{column}', which no stage before it writes.")
        places.append(0 if writer is None else writer + 1)
    return max(places)
