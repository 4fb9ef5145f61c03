"""A user's own rewrite: a pattern and its replacement, from a `[[rewrite]]` table of the settings."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import polars as pl

from corpustools.core.errors import InputError, suggestion
from corpustools.core.ledger import REWRITE, SIDES
from corpustools.languages.pair import LanguagePair
from corpustools.languages.tags import closeness, find_language
from corpustools.text.habits.habit import Habit

_KEYS = ("pattern", "replacement", "side", "input")
_SHORT_SIDES = {"src": "source", "tgt": "target", "source": "source", "target": "target"}
_REFERENCE = re.compile(r"\\g<(\w+)>|\$\{(\w+)\}|[\\$](\d+)|\$\$?|\\\\")


@dataclass(frozen=True)
class Rewrite(Habit):
    pattern: str
    replacement: str  # as Polars reads it
    side: str | None  # "source", "target" or a language
    input: str | None

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        return texts.str.replace_all(f"(?:{self.pattern})", self.replacement)  # a plain word would make $$ literal

    def sides_in(self, pair: LanguagePair) -> list[str]:
        named = find_language(self.side) if self.side and self.side not in SIDES else None
        return [
            side
            for side, language in pair.languages.items()
            if self.side in (None, side) or (named and closeness(named, language))
        ]

    def is_for(self, origin: str) -> bool:
        """An input goes by its name in the ledger, or by any source, file or folder in that name."""
        sources = (origin[: found.start()] for found in re.finditer(": ", origin))
        names = (origin, *sources, *re.split(r" \+ |: ", origin), *re.split(r" \+ |: |/", origin))
        return self.input is None or any(name == self.input or fnmatchcase(name, self.input) for name in names)


def describe_rewrite(number: int) -> str:
    """The pattern is left out, since it may hold what its author wants gone from the dataset."""
    return f"rewrite {number} of the settings"


def parse_rewrites(tables: Sequence[Mapping[str, Any]]) -> list[Rewrite]:
    rewrites = []
    for number, table in enumerate(tables, 1):
        try:
            rewrites.append(_parse(table, describe_rewrite(number)))
        except InputError as error:
            raise InputError(f"[[rewrite]] {number}: {error}") from None
    return rewrites


def _parse(table: Mapping[str, Any], found: str) -> Rewrite:
    for key, value in table.items():
        if key not in _KEYS:
            hint = "Name a source with 'input'." if key == "source" else suggestion(key, _KEYS)
            raise InputError(f"'{key}' is not a key of a rewrite. {hint} Settings go above the first table.")
        if not isinstance(value, str):
            raise InputError(f"{key} = {value!r}: give one text, in quotes.")
    if not table.get("pattern") or "replacement" not in table:
        raise InputError("give a pattern and a replacement. To remove what matches, give replacement = ''.")
    side = _SHORT_SIDES.get(table.get("side", "").lower(), table.get("side"))
    if side not in (None, *SIDES) and not find_language(side):
        raise InputError(f"side = '{side}': give 'source', 'target' or a language.")
    pattern, written = (
        unicodedata.normalize("NFC", table[key]) for key in ("pattern", "replacement")
    )  # as the text is
    return Rewrite(REWRITE, found, pattern, _replacement(written, _groups_of(pattern)), side, table.get("input"))


def _groups_of(pattern: str) -> set[str]:
    """The numbers and names of a pattern's groups."""
    if "\b" in pattern:
        raise InputError(r"in double quotes, TOML reads \b as a backspace. Put the pattern in single quotes.")
    try:
        pl.Series([""]).str.contains(pattern)
        groups = pl.Series([""]).str.extract_groups(f"{pattern}|()").struct.fields[:-1]
    except pl.exceptions.PolarsError as error:
        cause = next((line for line in str(error).splitlines() if line.startswith("error: ")), str(error))
        raise InputError(
            f"'{pattern}' is not a regular expression: {cause.removeprefix('error: ').splitlines()[0]}. "
            "To match a sign such as ( or + itself, put a backslash before it."
        ) from None
    return {*groups, *map(str, range(len(groups) + 1))}


def _replacement(written: str, groups: set[str]) -> str:
    r"""Groups may be written as \1, $1, \g<name> or ${name}. Any other $ stands for itself."""

    def translate(found: re.Match[str]) -> str:
        group = found[1] or found[2] or found[3]
        if group is None:
            return "$$" if found[0].startswith("$") else "\\"
        if group not in groups:
            raise InputError(f"the replacement has {found[0]}, but the pattern has no such group. For a $, write $$.")
        return f"${{{group}}}"

    return _REFERENCE.sub(translate, written)
