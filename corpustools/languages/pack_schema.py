"""What a pack's TOML file may hold, and the check that a user's file holds nothing else."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NotRequired

import polars as pl
import regex
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

from corpustools.core.errors import InputError


class Rule(TypedDict):
    """Each example is a text and what it becomes, or only a text that stays as it is."""

    examples: NotRequired[list[list[str]]]


class LookAlikes(Rule):
    """Letters that people type in place of those that their keyboard lacks."""

    letters: dict[str, str]


class StandIns(Rule):
    """Digits and signs typed for letters. They change only in the words of a list."""

    signs: dict[str, str]
    words: Path
    never: NotRequired[list[str]]


class Substitution(Rule):
    """A repair of punctuation, as a regular expression of Polars. `where` is a pattern that the line must hold."""

    pattern: str
    replacement: str
    where: NotRequired[str]


class ShortForms(Rule):
    """Whole words to spell out. `after` and `before` are patterns for the text on their left and on their right."""

    forms: dict[str, str]
    after: NotRequired[str]
    before: NotRequired[str]


class Initials(Rule):
    """Initials that are spelled out when a slash or a dot joins them to one of some words."""

    forms: dict[str, str]
    words: list[str]


class Slashed(Rule):
    """Ethiopic abbreviations, which hold a slash or a dot and take affixes. `suffixes` is a pattern."""

    forms: dict[str, str]
    prefixes: NotRequired[list[str]]
    suffixes: NotRequired[str]
    initials: NotRequired[list[Initials]]


class Homophones(Rule):
    """Each family is a string of letters that sound alike. The standard table folds it to its first."""

    families: list[str]


class PackFile(TypedDict, total=False):
    """One TOML file. docs/languages.md describes the keys."""

    include: list[str]
    letters: list[str]
    non_breaking: list[str]
    lower_case: dict[str, str]
    gendered: dict[Literal["feminine", "masculine"], list[str]]
    tags: dict[Literal["block", "inline", "also_words"], list[str]]
    dialects: Path
    look_alikes: list[LookAlikes]
    stand_ins: StandIns
    punctuation: list[Substitution]
    abbreviations: list[ShortForms]
    contractions: list[ShortForms]
    slashed: Slashed
    homophones: Homophones


def validate(table: dict[str, Any], path: Path) -> None:
    """Refuse a file that breaks the schema, naming the key."""
    from pydantic import TypeAdapter, ValidationError

    try:
        faults = _faults(TypeAdapter(PackFile).validate_python(table, extra="forbid"), path.parent)
    except ValidationError as error:
        faults = (
            (_key_name(fault["loc"]), fault["msg"].replace("Extra inputs", "Unknown keys")) for fault in error.errors()
        )
    for key, fault in faults:
        raise InputError(f"{path}: {key}: {fault}. docs/languages.md describes a pack's keys.")


def _key_name(location: tuple[int | str, ...]) -> str:
    return ", ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in location)


def _faults(pack: PackFile, folder: Path) -> Iterator[tuple[str, str]]:
    """What types alone cannot tell."""
    for key, letters in _single_letters(pack):
        yield from ((key, f"{letter!r} is not one character") for letter in letters if len(letter) != 1)
    if "homophones" in pack:
        members = "".join(pack["homophones"]["families"])
        yield from (("homophones", f"{letter} is listed twice") for letter in members if members.count(letter) > 1)
    files = {"dialects": pack.get("dialects"), "stand_ins": pack["stand_ins"]["words"] if "stand_ins" in pack else None}
    for key, file in files.items():
        if file and not (folder / file).is_file():
            yield key, f"there is no file {folder / file}"
    for name in (name for names in pack.get("tags", {}).values() for name in names if not name.isalnum()):
        yield "tags", f"{name!r} is not a tag's bare name"
    for key, forms in _forms(pack):
        if not forms or not all([*forms, *forms.values()]):
            yield key, "give at least one form, and no empty one"
    yield from _pattern_faults(pack)


def _forms(pack: PackFile) -> Iterator[tuple[str, dict[str, str]]]:
    yield from (("abbreviations", rule["forms"]) for rule in pack.get("abbreviations", []))
    yield from (("contractions", rule["forms"]) for rule in pack.get("contractions", []))
    if "slashed" in pack:
        yield "slashed", pack["slashed"]["forms"]


def _single_letters(pack: PackFile) -> Iterator[tuple[str, list[str]]]:
    yield "letters", pack.get("letters", [])
    yield "lower_case", [*pack.get("lower_case", {})]
    yield from (("look_alikes", [*rule["letters"]]) for rule in pack.get("look_alikes", []))
    if "stand_ins" in pack:
        yield "stand_ins", [*pack["stand_ins"]["signs"], *pack["stand_ins"]["signs"].values()]


def _pattern_faults(pack: PackFile) -> Iterator[tuple[str, str]]:
    for rule in pack.get("punctuation", []):
        for pattern in (rule["pattern"], rule.get("where", "")):
            try:
                pl.Series([""]).str.contains(pattern)
            except pl.exceptions.ComputeError as error:
                yield "punctuation", f"{pattern!r} is not a pattern that Polars takes: {error}"
    patterns = [("slashed", pack["slashed"].get("suffixes", ""))] if "slashed" in pack else []
    for key, rules in (("abbreviations", pack.get("abbreviations")), ("contractions", pack.get("contractions"))):
        for forms in rules or []:
            patterns += [(key, forms.get("after", "")), (key, forms.get("before", ""))]
    for name, pattern in patterns:
        try:
            regex.compile(pattern)
        except regex.error as error:
            yield name, f"{pattern!r} is not a regular expression: {error}"
