"""The homophone table, which folds each family of like-sounding letters to one of them."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.files import replacing
from corpustools.core.layout import HOMOPHONES
from corpustools.languages.packs import Pack
from corpustools.text.normalize.abbreviations import expand_abbreviations
from corpustools.text.scan import Scan

FORMAT_VERSION = 1
HomophoneTable = dict[str, str]


def count_letters(texts: pl.Series, pack: Pack, skip: Collection[str] = ()) -> Counter[str]:
    """How often each member of a family occurs in repaired text, once its abbreviations are spelled out."""
    if not pack.homophones or texts.is_empty():
        return Counter()
    frequencies = Scan(texts if "abbreviations" in skip else expand_abbreviations(texts, pack)).frequencies
    return Counter({letter: frequencies[letter] for letter in "".join(pack.homophones) if letter in frequencies})


def table_for(pack: Pack, choice: str, skip: Collection[str], counts: Mapping[str, int]) -> HomophoneTable:
    """The table that `--homophones` asks for. It is empty for a language without homophones."""
    if not pack.homophones or "homophones" in skip:
        return {}
    if choice == "standard":
        return dict(pack.key_fold)
    if choice == "counted":
        # On a tie, `max` takes the first: the standard letter, if it is among the winners.
        winners = {family: max(family, key=lambda letter: counts.get(letter, 0)) for family in pack.homophones}
        return {letter: winner for family, winner in winners.items() for letter in family if letter != winner}
    tables = load_tables(choice)
    if pack.language.code not in tables:
        raise InputError(
            f"{choice} has no table for {pack.language.name}. "
            "Give that of a dataset in this language, or --homophones standard."
        )
    return tables[pack.language.code]


def save_tables(out: Path, tables: Mapping[str, HomophoneTable]) -> None:
    """Write each language's table, by its code, into a dataset's folder."""
    content = json.dumps({"version": FORMAT_VERSION, "tables": tables}, ensure_ascii=False, indent=2, sort_keys=True)
    with replacing(out / HOMOPHONES) as scratch:
        scratch.write_text(content + "\n", "utf-8")


def load_tables(place: str | Path) -> dict[str, HomophoneTable]:
    """The tables in a file that `save_tables` wrote, given that file or the dataset's folder."""
    path = Path(place, HOMOPHONES) if Path(place).is_dir() else Path(place)
    way_out = f"--homophones takes 'counted', 'standard', or a dataset's {HOMOPHONES}."
    try:
        content = json.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read a homophone table: {error}. {way_out}") from None
    match content:
        case {"version": int(version)} if version > FORMAT_VERSION:
            raise InputError(f"{path}: a later corpustools wrote this table (format {version}). Upgrade to read it.")
        case {"version": int(), "tables": dict(tables)} if all(map(_is_table, tables.values())):
            return tables
    raise InputError(f"{path}: this is not a homophone table, which maps single letters to single letters. {way_out}")


def _is_table(table: object) -> bool:
    return isinstance(table, dict) and all(
        isinstance(each, str) and len(each) == 1 for each in [*table, *table.values()]
    )
