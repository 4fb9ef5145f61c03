"""What there is to read in a run's inputs: each file, pair of files or frame, with its name. Nothing is parsed yet."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple, Protocol

import polars as pl

from corpustools.core.progress import log
from corpustools.io.formulas import is_escaped, unescape_formulas
from corpustools.io.readers import frames, plain, side_tables
from corpustools.io.readers.formats import reader_of
from corpustools.io.readers.given_splits import InputName
from corpustools.io.readers.inputs import Finder, with_origins
from corpustools.io.readers.pairing import ONE_SIDED, FileGroup, group_files
from corpustools.io.readers.path_languages import names_the_pair
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Part
from corpustools.io.readers.source import Source, UnreadableError, shared_folders


class HubDataset(Protocol):
    def with_format(self, type: str) -> Any: ...


Input = str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | HubDataset | Mapping[str, HubDataset]


@dataclass(frozen=True)
class InputSet:
    """Inputs that are read alike, as those of one source are. Files pair up only within a set."""

    inputs: Sequence[Input]
    options: ReadOptions
    name: str | None = None  # for the rows' `origin`, in place of the files' names
    split: str | None = None  # that of every row, or "none". Without it, the names of files and columns tell.
    only: frozenset[str] | None = None  # the keys of the readings to take, where the others hold other pairs


class Reading(NamedTuple):
    """A file, a pair of files or a frame."""

    key: str
    positions: tuple[int, ...]  # of the inputs that it comes from, in their set
    files: FileGroup
    name: InputName
    parts: Iterator[Part]


def list_readings(sets: Sequence[InputSet], finders: Sequence[Finder]) -> list[list[Reading]]:
    """Each set's readings, in input order. Their names tell them from those of all the sets."""
    found = [_files_of(inputs, finder) for inputs, finder in zip(sets, finders, strict=True)]
    everything = [source for files in found for _, source in files]
    named, shared = iter(with_origins(everything)), shared_folders(everything)
    listed = []
    for inputs, files in zip(sets, found, strict=True):
        positions = {source.path: at for at, source in files}
        readings = [*_of_frames(inputs), *_of_files(list(islice(named, len(files))), positions, shared, inputs.options)]
        wanted = (it for it in readings if inputs.only is None or it.key in inputs.only)
        listed.append(sorted(wanted, key=lambda reading: reading.positions[0]))
    counts = Counter(inputs.name for inputs, readings in zip(sets, listed, strict=True) for _ in readings)
    return [
        [_as_declared(reading, inputs, is_whole=counts[inputs.name] == 1) for reading in readings]
        for inputs, readings in zip(sets, listed, strict=True)
    ]


def parts_of(group: FileGroup, options: ReadOptions, may_skip: bool = False) -> Iterator[Part]:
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


def _files_of(inputs: InputSet, finder: Finder) -> list[tuple[int, Source]]:
    """Each file with the position of its input. Among several pairs, an input need not hold this one."""
    files = []
    for at, given in enumerate(inputs.inputs):
        try:
            files += [(at, source) for source in finder.find(given)] if isinstance(given, str | os.PathLike) else []
        except UnreadableError:
            if not inputs.options.other_languages:
                raise
    return files


def _of_frames(inputs: InputSet) -> Iterator[Reading]:
    for at, given in enumerate(inputs.inputs):
        if not isinstance(given, str | os.PathLike):
            for key, table in given.items() if isinstance(given, Mapping) else [(f"input {at + 1}", given)]:
                name = InputName(str(key), declared=str(key))
                yield Reading(f"{at}:{key}", (at,), (), name, frames.read_frame(table, key, inputs.options))


def _of_files(files: list[Source], positions: dict[str, int], shared: int, options: ReadOptions) -> Iterator[Reading]:
    is_one_of_several = bool(options.other_languages)
    for group in group_files([replace(it, found=it.found or is_one_of_several) for it in files], options):
        first, origin = group[0], " + ".join(source.origin for source in group[:2])
        name = InputName(origin, first.path[shared:], first, first.split)
        if not is_one_of_several:
            parts = parts_of(group, options, may_skip=first.found)
        elif names_the_pair(group[:2][-1].path, shared, options):
            parts = parts_of(group, replace(options, other_languages=()))
        elif len(group) == 1 and not options.columns:
            parts = parts_of(group, options)  # its columns or tags must name the languages
        else:
            continue
        yield Reading(first.path, tuple(positions[source.path] for source in group), group, name, parts)


def _as_declared(reading: Reading, inputs: InputSet, is_whole: bool) -> Reading:
    origin = reading.name.origin
    if inputs.name:
        origin = inputs.name if is_whole else f"{inputs.name}: {origin}"
    return reading._replace(name=reading.name._replace(origin=origin, declared=inputs.split or reading.name.declared))
