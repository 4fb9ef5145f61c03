"""What a pack's TOML file may hold, and the check that a user's file holds nothing else.

pydantic is slow to import, so other modules import this one only for type checking, or when there is a file to check.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired

import polars as pl
import regex
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, ValidationInfo
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

from corpustools.core.errors import InputError


def _bare_name(name: str) -> str:
    if not name.isalnum():
        raise ValueError(f"{name!r} is not a tag's bare name")
    return name


def _disjoint(families: list[str]) -> list[str]:
    members = "".join(families)
    if twice := [letter for letter in members if members.count(letter) > 1]:
        raise ValueError(f"{twice[0]} is listed twice")
    return families


def _beside_pack(file: Path, info: ValidationInfo[Path]) -> Path:
    if not (info.context / file).is_file():
        raise ValueError(f"there is no file {info.context / file}")
    return file


def _polars_pattern(pattern: str) -> str:
    try:
        pl.Series([""]).str.contains(pattern)
    except pl.exceptions.ComputeError as error:
        raise ValueError(f"{pattern!r} is not a pattern that Polars takes: {error}") from None
    return pattern


def _regex_pattern(pattern: str) -> str:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return pattern


Character = Annotated[str, Field(min_length=1, max_length=1)]
Form = Annotated[str, Field(min_length=1)]
TagName = Annotated[str, AfterValidator(_bare_name)]
FullForms = Annotated[dict[Form, Form], Field(min_length=1)]
NamedFile = Annotated[Path, AfterValidator(_beside_pack)]
PolarsPattern = Annotated[str, AfterValidator(_polars_pattern)]
RegexPattern = Annotated[str, AfterValidator(_regex_pattern)]


class Rule(TypedDict):
    """Each example is a text and what it becomes, or only a text that stays as it is."""

    examples: NotRequired[list[list[str]]]


class LookAlikes(Rule):
    """Letters that people type in place of those that their keyboard lacks."""

    letters: dict[Character, str]
    not_in_names: NotRequired[bool]


class Marks(Rule):
    """Combining marks `typed` for others. A pack with this rule also has a letter's repeated marks removed."""

    typed: NotRequired[dict[Character, Character]]


class LegacyFont(Rule):
    """Letters in whose places an old font drew the language's own."""

    letters: dict[Character, Character]
    words: NamedFile
    foreign_words: NotRequired[NamedFile]
    never: NotRequired[list[str]]
    shape: NotRequired[RegexPattern]


class Keys(Rule):
    """Differences of spelling that make no other sentence."""

    ignore_marks: NotRequired[bool]
    alike: NotRequired[dict[Form, str]]


class StandIns(Rule):
    """Digits and signs typed for letters. They change only in the words of a list."""

    signs: dict[Character, Character]
    words: NamedFile
    never: NotRequired[list[str]]


class Substitution(Rule):
    """A repair of punctuation, as a regular expression of Polars. `where` is a pattern that the line must hold."""

    pattern: PolarsPattern
    replacement: str
    where: NotRequired[PolarsPattern]


class ShortForms(Rule):
    """Whole words to spell out. `after` and `before` are patterns for the text on their left and on their right."""

    forms: FullForms
    after: NotRequired[RegexPattern]
    before: NotRequired[RegexPattern]


class Initials(Rule):
    """Initials that are spelled out when a slash or a dot joins them to one of some words."""

    forms: FullForms
    words: list[str]


class Slashed(Rule):
    """Ethiopic abbreviations, which hold a slash or a dot and take affixes."""

    forms: FullForms
    prefixes: NotRequired[list[str]]
    replaced_prefix: NotRequired[str]
    suffixes: NotRequired[RegexPattern]
    vowel_suffixes: NotRequired[dict[Character, Annotated[int, Field(ge=1, le=7)]]]
    initials: NotRequired[list[Initials]]


class Homophones(Rule):
    """Each family is a string of letters that sound alike. The standard table folds it to its first."""

    families: Annotated[list[str], AfterValidator(_disjoint)]
    rows: NotRequired[list[str]]
    word_separator: NotRequired[Character]


class LostLetter(Rule):
    """A place where no question ends, so that a question mark there was one of the language's `letters`."""

    pattern: PolarsPattern


class SentenceEnds(Rule):
    """Corrections to the sentence splitter: a sentence always ends after `stop`, and never after `runs_on`."""

    stop: NotRequired[RegexPattern]
    runs_on: NotRequired[RegexPattern]


class PackFile(TypedDict, total=False):
    """One TOML file. docs/languages.md describes the keys."""

    include: list[str]
    candidates: list[str]
    letters: list[Character]
    whole_word: RegexPattern
    non_breaking: list[str]
    lower_case: dict[Character, str]
    gendered: dict[Literal["feminine", "masculine"], list[str]]
    tags: dict[Literal["block", "inline", "also_words"], list[TagName]]
    dialects: NamedFile
    look_alikes: list[LookAlikes]
    marks: Marks
    stand_ins: StandIns
    legacy_font: LegacyFont
    keys: Keys
    punctuation: list[Substitution]
    abbreviations: list[ShortForms]
    contractions: list[ShortForms]
    slashed: Slashed
    homophones: Homophones
    lost_letters: list[LostLetter]
    sentences: list[SentenceEnds]


def validate(table: dict[str, Any], path: Path) -> None:
    """Refuse a file that breaks the schema, naming the key."""
    try:
        TypeAdapter(PackFile).validate_python(table, extra="forbid", context=path.parent)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ", ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in fault["loc"])
        problem = fault["msg"].removeprefix("Value error, ").replace("Extra inputs", "Unknown keys")
        raise InputError(f"{path}: {key}: {problem}. docs/languages.md describes a pack's keys.") from None
