"""Every input as rows for the ledger: one module reads each format, and this one chooses among them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, Protocol

import polars as pl

from corpustools.errors import InputError
from corpustools.formulas import is_escaped, unescape_formulas
from corpustools.packs import Pack
from corpustools.progress import log
from corpustools.readers import frames
from corpustools.readers.articles import split_articles
from corpustools.readers.decoding import BAD_BYTES, line_series, text_blocks
from corpustools.readers.documents import document_text, unwrap
from corpustools.readers.formats import UnreadableError
from corpustools.readers.inputs import Finder, with_origins
from corpustools.readers.names import SPLIT_NAMES, split_in_path
from corpustools.readers.pairing import ONE_SIDED, Group, group_files
from corpustools.readers.records import Part, batches
from corpustools.readers.source import Source, shared_folders
from corpustools.settings import Settings
from corpustools.text.sentences import split_sentences

_READERS = {
    "tsv": "delimited",
    "csv": "delimited",
    "text": "plain",
    "json": "json_records",
    "jsonl": "json_records",
    "parquet": "parquet",
    "out": "parquet",
    "xlsx": "spreadsheet",
    "tmx": "tmx",
    "sgm": "wmt_sgm",
    "wmt-xml": "wmt_xml",
    "europarl": "europarl",
    "html": "pages",
    "warc": "warc",
}


class Dataset(Protocol):
    """What is used of a Hub `Dataset`."""

    def with_format(self, type: str) -> Any: ...


Input = str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | Dataset | Mapping[str, Dataset]
_Reading = tuple[str, str | None, Iterator[Part]]  # an origin, the split that its name gives, and its rows


def read(inputs: Sequence[Input], settings: Settings) -> Iterator[pl.DataFrame]:
    """A row for each record, in batches: the columns of `ledger.RECORD`, then the input's metadata as text."""
    with _finder(settings) as finder:
        readings = _readings(inputs, finder, settings)
        parts = (part for name, split, rows in readings for part in _labelled(rows, name, split))
        is_empty = True
        for batch in batches(split_articles(parts, settings), settings):
            is_empty = False
            yield batch
    if is_empty:
        names = ", ".join(origin for origin, _, _ in readings[:5])
        raise InputError(
            f"{names or 'The input'} holds no records, or none in these languages. "
            "Check --src and --tgt; if its only row is data, add --header no."
        )


def read_sentences(inputs: Sequence[str | os.PathLike[str]], settings: Settings) -> Iterator[pl.Series]:
    """Every sentence of some benchmarks, be they pairs or one language only."""
    settings = settings.for_side_files()
    with _finder(settings) as finder:
        for given in inputs:
            for source in finder.find(given):
                yield from _sentences(source, settings)


def read_document(
    path: str | os.PathLike[str], pack: Pack, settings: Settings, split: Literal["sentences", "lines"]
) -> list[str]:
    """The sentences of a text or a web page; or its lines, blank ones too."""
    with _finder(settings) as finder:
        source, *others = finder.find(path)
        if others:
            raise InputError(f"{path} holds several files. Give one of them.")
        text = document_text(source, settings).replace(BAD_BYTES, "\ufffd")
    return text.split("\n") if split == "lines" else split_sentences(unwrap(text), pack)


def read_lines(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[pl.Series]:
    """The lines of a text file, or of stdin for "-". An empty file has none."""
    with _finder(Settings(encoding=encoding)) as finder:
        for file in finder.files(os.fspath(path)):
            for block in text_blocks(file, encoding):
                yield line_series(block).str.replace_all(BAD_BYTES, "\ufffd", literal=True)


@contextmanager
def _finder(settings: Settings) -> Iterator[Finder]:
    with TemporaryDirectory(prefix="corpustools-") as scratch:
        yield Finder(settings, Path(scratch))


def _readings(inputs: Sequence[Input], finder: Finder, settings: Settings) -> list[_Reading]:
    """What there is to read, in input order. Nothing is parsed yet."""
    readings: list[list[_Reading]] = [[] for _ in inputs]
    sources: list[Source] = []
    position: dict[str, int] = {}
    for at, given in enumerate(inputs):
        if isinstance(given, str | os.PathLike):
            sources += (found := finder.find(given))
            position |= {source.path: at for source in found}
        else:
            for name, table in given.items() if isinstance(given, Mapping) else [(f"input {at + 1}", given)]:
                readings[at].append((str(name), SPLIT_NAMES.get(name), frames.read(table, name, settings)))
    shared = shared_folders(sources)
    for group in group_files(with_origins(sources), settings):
        path, origin = group[0].path, " + ".join(source.origin for source in group)
        readings[position[path]].append((origin, split_in_path(path[shared:]), _parts_if_corpus(group, settings)))
    found_splits = {split for _, split, _ in chain(*readings) if split}
    # A lone test.tsv is just a corpus, but a small OUT has a train split and no other.
    has_splits = len(found_splits) > 1 or {source.format for source in sources} == {"out"}
    return [(origin, split if has_splits else None, rows) for origin, split, rows in chain(*readings)]


def _parts_if_corpus(group: Group, settings: Settings) -> Iterator[Part]:
    """A folder may also hold tables of other languages, or of contributors."""
    try:
        escaped = group[0].suffix == "csv" and is_escaped(group[0].read(1000))
        yield from map(unescape_formulas, _parts(group, settings)) if escaped else _parts(group, settings)
    except UnreadableError as error:
        if not group[0].found:
            raise
        log.warning("Skipped: %s", error)


def _parts(group: Group, settings: Settings) -> Iterator[Part]:
    reader = import_module(f"{__name__}.{_READERS[group[0].format]}")
    yield from (reader.read_pair if len(group) == 2 else reader.read)(*group, settings)


def _labelled(parts: Iterator[Part], origin: str, split: str | None) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, dict):
            part["origin"], part["given_split"] = origin, split
            yield part
        else:
            yield part.with_columns(origin=pl.lit(origin), given_split=pl.lit(split, pl.String))


def _sentences(source: Source, settings: Settings) -> Iterator[pl.Series]:
    """Read a file as pairs if it holds both languages, and else in whichever of them it holds."""
    attempts = [replace(settings, src=language, tgt=None) for language in (settings.src, settings.tgt) if language]
    errors = []
    for attempt in attempts if source.format in ONE_SIDED else [settings, *attempts]:
        try:
            for rows in batches(split_articles(_labelled(_parts((source,), attempt), "", None), attempt), attempt):
                yield pl.concat([rows["source_original"], rows["target_original"]]).drop_nulls().rename("sentence")
            return
        except InputError as error:
            errors.append(error)
    raise errors[0]
