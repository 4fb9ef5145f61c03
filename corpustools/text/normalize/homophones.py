"""The homophone table, which folds each family of like-sounding letters to one of them."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path

import polars as pl
import regex

from corpustools.core.errors import InputError
from corpustools.core.files import replacing
from corpustools.core.layout import HOMOPHONES
from corpustools.languages.packs import Pack
from corpustools.text.edits import change_where, each_row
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
    if choice in ("standard", "counted"):
        folded = pack.key_fold if choice == "standard" else _counted(pack, counts)
        return folded | dict.fromkeys(word_separator(pack), " ")
    tables = load_tables(choice)
    if pack.language.code not in tables:
        raise InputError(
            f"{choice} has no table for {pack.language.name}. "
            "Give that of a dataset in this language, or --homophones standard."
        )
    return tables[pack.language.code]


def _counted(pack: Pack, counts: Mapping[str, int]) -> HomophoneTable:
    """Each family folds into its most used row, and within that to its most used letter. A tie goes to the first."""
    rows = pack.rules["homophones"].get("rows", [])
    ranked = sorted(rows, key=lambda row: -sum(counts.get(letter, 0) for letter in row))

    def rank(letter: str) -> tuple[int, int]:
        return next((place for place, row in enumerate(ranked) if letter in row), len(rows)), -counts.get(letter, 0)

    winners = {family: min(family, key=rank) for family in pack.homophones}
    return {letter: winner for family, winner in winners.items() for letter in family if letter != winner}


def word_separator(pack: Pack) -> str:
    """The sign that the language once put between words, if it has one."""
    return pack.rules["homophones"].get("word_separator", "") if pack.homophones else ""


def fold_homophones(texts: pl.Series, table: Mapping[str, str]) -> pl.Series:
    """Apply a table. A sign that it folds to a space stays within a number (3፡30), and in a run of its kind."""
    for sign in (regex.escape(sign) for sign, folded in table.items() if folded == " "):
        alone = rf"(?<!{sign} ?){sign}(?! ?{sign})(?!(?<=\p{{N}}.)\p{{N}})"
        pattern = regex.compile(rf"^{alone} ?| ?{alone}(?=$|[።-፧.,?!)»”])|( ?{alone} ?)")
        texts = change_where(texts, sign, each_row(partial(pattern.sub, lambda found: " " if found[1] else "")))
    letters = {letter: folded for letter, folded in table.items() if folded != " "}
    return texts.str.replace_many(letters) if letters else texts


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
