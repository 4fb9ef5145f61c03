"""Every input as rows for the ledger: one module reads each format, and this one chooses among them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Protocol

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.formulas import is_escaped, unescape_formulas
from corpustools.io.readers import frames, plain, side_tables
from corpustools.io.readers.decoding import BAD_BYTES, line_series, text_blocks
from corpustools.io.readers.formats import reader_of
from corpustools.io.readers.given_splits import InputName, given_splits, with_splits_of_column
from corpustools.io.readers.inputs import Finder, with_origins
from corpustools.io.readers.pairing import ONE_SIDED, FileGroup, group_files
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Part, batches
from corpustools.io.readers.running_text import document_text, split_articles, unwrap
from corpustools.io.readers.shifted_columns import reject_shifted
from corpustools.io.readers.source import Source, UnreadableError, shared_folders
from corpustools.languages.packs import Pack
from corpustools.text.sentences import split_sentences


class HubDataset(Protocol):
    def with_format(self, type: str) -> Any: ...


Input = str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | HubDataset | Mapping[str, HubDataset]


def read(
    inputs: Sequence[Input], options: ReadOptions, strict_splits: bool = False, held_out: Sequence[Path] = ()
) -> Iterator[pl.DataFrame]:
    """A row for each record, in batches: the columns of `ledger.RECORD`, then the input's metadata as text.

    With `strict_splits`, a name that could mean a held-out split or a topic is refused, unless its file is among
    those known to be `held_out`. Otherwise it gives no split.
    """
    with Finder(options) as finder:
        readings = _readings(inputs, finder, options)
        splits = given_splits([name for name, _ in readings], options, strict_splits, held_out)
        parts = chain.from_iterable(
            _labelled(rows, name.origin, split) for (name, rows), split in zip(readings, splits, strict=True)
        )
        rows = reject_shifted(with_splits_of_column(batches(split_articles(parts, options), options), strict_splits))
        if (first := next(rows, None)) is None:
            origins = ", ".join(name.origin for name, _ in readings[:5])
            raise InputError(
                f"{origins or 'The input'} holds no records, or none in these languages. "
                "Check --src and --tgt; if its only row is data, add --header no."
            )
        yield from chain([first], rows)


def read_sentences(inputs: Sequence[str | os.PathLike[str]], options: ReadOptions) -> Iterator[pl.Series]:
    """Every sentence of some benchmarks, be they pairs or one language only."""
    options = options.for_side_files()
    with Finder(options) as finder:
        for source in chain.from_iterable(map(finder.find, inputs)):
            yield from _sentences(source, options)


def read_document(
    path: str | os.PathLike[str], pack: Pack, options: ReadOptions, split: Literal["sentences", "lines"]
) -> list[str]:
    """The sentences of a text or a web page; or its lines, blank ones too."""
    with Finder(options) as finder:
        source, *others = finder.find(path)
        if others:
            raise InputError(f"{path} holds several files. Give one of them.")
        text = document_text(source, options).replace(BAD_BYTES, "\ufffd")
    return text.split("\n") if split == "lines" else split_sentences(unwrap(text), pack)


def read_lines(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[pl.Series]:
    """The lines of a text file, or of stdin for "-". An empty file has none."""
    with Finder(ReadOptions(encoding=encoding)) as finder:
        for file in finder.files(os.fspath(path)):
            for block in text_blocks(file, encoding):
                yield line_series(block).str.replace_all(BAD_BYTES, "\ufffd", literal=True)


def _readings(inputs: Sequence[Input], finder: Finder, options: ReadOptions) -> list[tuple[InputName, Iterator[Part]]]:
    """What there is to read, in input order. Nothing is parsed yet."""
    readings: list[tuple[int, InputName, Iterator[Part]]] = []
    sources: list[Source] = []
    position: dict[str, int] = {}
    for at, given in enumerate(inputs):
        if isinstance(given, str | os.PathLike):
            sources += (found := finder.find(given))
            position |= {source.path: at for source in found}
        else:
            for key, table in given.items() if isinstance(given, Mapping) else [(f"input {at + 1}", given)]:
                readings.append((at, InputName(str(key), declared=str(key)), frames.read_frame(table, key, options)))
    shared = shared_folders(sources)
    for group in group_files(with_origins(sources), options):
        first, origin = group[0], " + ".join(source.origin for source in group[:2])
        name = InputName(origin, first.path[shared:], first, first.split)
        readings.append((position[first.path], name, _parts(group, options, may_skip=first.found)))
    return [(name, parts) for _, name, parts in sorted(readings, key=lambda reading: reading[0])]


def _parts(group: FileGroup, options: ReadOptions, may_skip: bool = False) -> Iterator[Part]:
    """A folder may also hold tables of other languages, or of contributors, which are skipped."""
    first = group[0]
    if len(group) == 1:
        parts = reader_of(first).read(first, options)
    elif len(group) == 3:
        parts = plain.read_labelled(first, group[1], group[2], options)
    else:
        parts = (reader_of(first) if first.format in ONE_SIDED else side_tables).read_pair(*group, options)
    try:
        yield from map(unescape_formulas, parts) if first.suffix == "csv" and is_escaped(first.read(1000)) else parts
    except UnreadableError as error:
        if not may_skip:
            raise
        log.warning("Skipped: %s", error)


def _labelled(parts: Iterator[Part], origin: str, split: str | None) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, dict):
            part["origin"], part["given_split"] = origin, split
            yield part
        else:
            yield part.with_columns(origin=pl.lit(origin), given_split=pl.lit(split, pl.String))


def _sentences(source: Source, options: ReadOptions) -> Iterator[pl.Series]:
    """Read a file as pairs if it holds both languages, and else in whichever of them it holds."""
    attempts = [replace(options, src=language, tgt=None) for language in (options.src, options.tgt) if language]
    errors = []
    for attempt in attempts if source.format in ONE_SIDED else [options, *attempts]:
        try:
            for rows in batches(split_articles(_labelled(_parts((source,), attempt), "", None), attempt), attempt):
                yield pl.concat([rows["source_original"], rows["target_original"]]).drop_nulls().rename("sentence")
            return
        except InputError as error:
            errors.append(error)
    raise errors[0]
