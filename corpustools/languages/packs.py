"""Language packs: what the TOML files in rules/ know about a language."""

import hashlib
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import regex

from corpustools.core.errors import InputError
from corpustools.languages.tags import Language, closeness, find_language

if TYPE_CHECKING:
    from corpustools.languages.pack_schema import PackFile

# A wheel holds the folder inside the package, a checkout beside it.
_PACKAGE = Path(__file__).parents[1]
BUILT_IN = _PACKAGE / "rules" if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent / "rules"


@dataclass(frozen=True)
class Pack:
    """One language's rules."""

    language: Language
    letters: tuple[str, ...]  # special letters that keyboards lack, in lower case
    non_breaking: frozenset[str]  # abbreviations, with their dots, that end no sentence
    homophones: tuple[str, ...]  # families of letters that sound alike
    key_fold: dict[str, str]  # the standard homophone table
    dialects: Path | None  # labelled text or a model that tells the language's dialects apart
    rules: "PackFile"  # the language's files, merged
    digest: str  # changes when one of those files does

    def __hash__(self) -> int:
        return hash(self.digest)


def load_pack(language: Language, rules: Path | None = None) -> Pack:
    """The language's pack, with the user's rules added."""
    if rules is None:
        return _built_in_pack(language)
    if not any(Path(rules).glob("*.toml")):
        raise InputError(f"--rules {rules}: no packs are there. Give a folder with files such as tw.toml.")
    return _assemble(language, [BUILT_IN, Path(rules)])


@cache
def load_table(name: str) -> dict[str, Any]:
    """A file of rules/tables/, which hold facts that span many languages."""
    return tomllib.loads((BUILT_IN / "tables" / f"{name}.toml").read_text("utf-8"))


@cache
def _built_in_pack(language: Language) -> Pack:
    return _assemble(language, [BUILT_IN])


def _assemble(language: Language, folders: list[Path]) -> Pack:
    tables: dict[Path, dict[str, Any]] = {}
    for folder in folders:
        for path in _files_for(language, folder):
            tables |= _with_included(path)
    merged: dict[str, Any] = {}
    for table in tables.values():
        merged = _merge(merged, table)
    rules = cast("PackFile", merged)
    families = _families(rules)
    named_files = [holder[key] for holder, key in _file_entries(merged)]
    return Pack(
        language,
        letters=tuple(letter for letter in dict.fromkeys(rules.get("letters", [])) if _is_used(letter, language)),
        non_breaking=frozenset(rules.get("non_breaking", [])),
        homophones=families,
        key_fold={letter: family[0] for family in families for letter in family[1:]},
        dialects=rules.get("dialects"),
        rules=rules,
        digest=hashlib.sha256(b"".join(path.read_bytes() for path in [*tables, *named_files])).hexdigest(),
    )


def _is_used(letter: str, language: Language) -> bool:
    """Hausa in the Arabic script, or Fula in Adlam, has no use for the pack's Latin letters."""
    return language.script in (None, "Latn") or not regex.match(r"\p{Latin}", letter)


def _families(rules: "PackFile") -> tuple[str, ...]:
    """A user's family takes the place of a built-in one with which it shares a letter."""
    families: list[str] = []
    for family in rules["homophones"]["families"] if "homophones" in rules else []:
        if family and set(family).isdisjoint("".join(families)):
            families.append(family)
    return tuple(families)


def _files_for(language: Language, folder: Path) -> Iterator[Path]:
    """From the general to the particular: common.toml, ak.toml, tw.toml, tw-akuapem.toml."""
    files = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    if "common" in files:
        yield files.pop("common")
    tags = {name: name for name in files} if folder == BUILT_IN else {name: _tag_of(name) for name in files}
    family = [language.macrolanguage] if closeness(find_language(language.macrolanguage), language) else []
    for wanted in dict.fromkeys([*family, language.code, language.tag]):
        yield from (files[name] for name, tag in tags.items() if tag == wanted)


def _tag_of(name: str) -> str:
    language = find_language(name)
    return language.tag if language else name


def _with_included(path: Path, including: tuple[Path, ...] = ()) -> dict[Path, dict[str, Any]]:
    """The tables of the files that a file includes, and then its own."""
    table = _parse(path, path.read_bytes())
    tables: dict[Path, dict[str, Any]] = {}
    for name in table.get("include", []):
        places = [folder / f"{name}.toml" for folder in (path.parent, BUILT_IN)]
        found = next((place for place in places if place.is_file() and place not in (path, *including)), None)
        if found is None:
            raise InputError(
                f"{path}: include: no pack '{name}' is beside it or built in, or the two include each other."
            )
        tables |= _with_included(found, (*including, path))
    return tables | {path: table}


@lru_cache(maxsize=128)
def _parse(path: Path, content: bytes) -> dict[str, Any]:
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: {error}. A pack is a TOML file, saved as UTF-8.") from None
    if path.parent != BUILT_IN:  # the tests validate those
        from corpustools.languages.pack_schema import validate

        validate(table, path)
    for holder, key in _file_entries(table):
        holder[key] = path.parent.absolute() / holder[key]
    return table


def _file_entries(table: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """The keys that name a file, each with the table that holds it."""
    holders = [table, table.get("stand_ins", {}), table.get("legacy_font", {})]
    return [(holder, key) for holder in holders for key in ("dialects", "words", "foreign_words") if key in holder]


def _merge(general: Any, particular: Any) -> Any:
    """Tables are merged and lists joined. The particular comes first in a list, and wins anywhere else."""
    if isinstance(general, dict):
        return general | {key: _merge(general.get(key), value) for key, value in particular.items()}
    return particular + general if isinstance(general, list) else particular
