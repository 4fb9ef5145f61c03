"""A first look at some inputs: which languages they name, and which of their files hold a pair of languages."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import ORIGINALS, metadata_columns
from corpustools.io.readers.header import SAMPLE_ROWS, is_text, known_language
from corpustools.io.readers.inputs import Finder
from corpustools.io.readers.path_languages import PathWord, spoken_language, words_in
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.readings import Input, InputSet, Reading, list_readings
from corpustools.io.readers.records import Part, batches
from corpustools.io.readers.source import Source, UnreadableError
from corpustools.languages.tags import Language


def pairs_in_folders(inputs: Sequence[Input], options: ReadOptions) -> list[tuple[Language, Language]]:
    """The pairs for which the files of folders and archives are named, as `en-hau/dev.json` is."""
    pairs = []
    for file, words in _named_files(inputs, options):
        by_part = defaultdict(list)
        for word in words if file.found or file.is_cleaned else ():
            if word.in_pair and word.language:
                by_part[word.part].append(word.language)
        pairs += [(it[0], it[1]) for it in by_part.values() if len(it) == 2][-1:]
    return list(dict.fromkeys(pairs))


def languages_in(inputs: Sequence[Input], options: ReadOptions) -> list[Language]:
    """The languages that name the inputs' files or their columns of text. `options` has only a source language."""
    named = [word.language for _, words in _named_files(inputs, options) for word in words]
    with Finder(options) as finder:
        for reading in list_readings([InputSet(inputs, options)], [finder])[0]:
            with suppress(InputError):  # what cannot be read in one language names no others
                named += _languages_of_columns(reading.parts)
    return [language for language in dict.fromkeys(named) if language]


def readings_with_pairs(inputs: InputSet) -> list[Reading]:
    """The readings that have text in both of the set's languages. Each is read up to its first such row."""
    with Finder(inputs.options) as finder:
        return [reading for reading in list_readings([inputs], [finder])[0] if _has_a_pair(reading.parts)]


def files_in(given: str | os.PathLike[str], options: ReadOptions) -> list[Source]:
    """The files of an input in any language. A dataset whose card lists them by language gives none."""
    with Finder(replace(options, src="", tgt=None)) as finder, suppress(UnreadableError):
        return finder.find(given)
    return []


def _named_files(inputs: Sequence[Input], options: ReadOptions) -> Iterator[tuple[Source, list[PathWord]]]:
    """Each file with the words of its path. The folders above an input say nothing of it."""
    for given in (it for it in inputs if isinstance(it, str | os.PathLike)):
        above = f"{Path(given).parent.as_posix()}/"
        for file in files_in(given, options):
            yield file, words_in(file.path.removeprefix(above), options)


def _languages_of_columns(parts: Iterator[Part]) -> list[Language | None]:
    """The languages that name columns of sentences, in the first rows."""
    head = next(batches(islice(parts, SAMPLE_ROWS), ReadOptions()), pl.DataFrame()).head(SAMPLE_ROWS)
    names = [name for name in metadata_columns(head.columns) if _holds_sentences(head[name].drop_nulls().to_list())]
    return [known_language(name) or spoken_language(name) for name in names]


def _holds_sentences(cells: list[str]) -> bool:
    """A column of labels repeats a few values."""
    cells = [cell for cell in cells if cell.strip()]
    return is_text(cells) and 3 * len(set(cells)) > len(cells)


def _has_a_pair(parts: Iterator[Part]) -> bool:
    with suppress(UnreadableError):
        for part in parts:
            if isinstance(part, dict):
                if all((part.get(side) or "").strip() for side in ORIGINALS):
                    return True
            elif part.select(pl.all_horizontal(pl.col(ORIGINALS).str.contains(r"\S")).any()).item():
                return True
    return False
