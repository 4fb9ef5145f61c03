"""Every input as rows for the ledger: one module reads each format, and this one chooses among them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Literal

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import KEPT, NO_PARTNER, ORIGINALS, SPLITS, metadata_columns
from corpustools.io.readers.decoding import BAD_BYTES, line_series, text_blocks
from corpustools.io.readers.formats import DOCUMENTS
from corpustools.io.readers.given_splits import given_splits, with_splits_of_column
from corpustools.io.readers.inputs import Finder
from corpustools.io.readers.names import language_in
from corpustools.io.readers.pairing import ONE_SIDED
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.readings import Input as Input
from corpustools.io.readers.readings import InputSet, Reading, list_readings, parts_of
from corpustools.io.readers.records import Part, batches
from corpustools.io.readers.running_text import document_text, split_articles, unwrap
from corpustools.io.readers.shifted_columns import reject_shifted
from corpustools.io.readers.source import Source
from corpustools.languages.packs import Pack
from corpustools.text.sentences import split_sentences


def read(
    inputs: Sequence[Input], options: ReadOptions, strict_splits: bool = False, held_out: Sequence[Path] = ()
) -> Iterator[pl.DataFrame]:
    """A row for each record, in batches: the columns of `ledger.RECORD`, then the input's metadata as text.

    With `strict_splits`, a name that could mean a held-out split or a topic is refused, unless its file is among
    those known to be `held_out`. Otherwise it gives no split.
    """
    return (rows for _, rows in read_sets([InputSet(inputs, options)], strict_splits, held_out))


def read_sets(
    sets: Sequence[InputSet], strict_splits: bool = False, held_out: Sequence[Path] = ()
) -> Iterator[tuple[int, pl.DataFrame]]:
    """Like `read`, for inputs that have different options. Each batch comes with the position of its set."""
    with ExitStack() as finders:
        listed = list_readings(sets, [finders.enter_context(Finder(inputs.options)) for inputs in sets])
        names = [reading.name for readings in listed for reading in readings]
        splits = iter(given_splits(names, sets[0].options, strict_splits, held_out))
        for at, (inputs, readings) in enumerate(zip(sets, listed, strict=True)):
            for rows in _rows(inputs, readings, list(islice(splits, len(readings))), strict_splits):
                yield at, rows


def read_sentences(inputs: Sequence[str | os.PathLike[str]], options: ReadOptions) -> Iterator[pl.Series]:
    """Every sentence of some benchmarks, be they pairs or one language only."""
    options = options.for_side_files()
    with Finder(options) as finder:
        for source in chain.from_iterable(map(finder.find, inputs)):
            yield from _sentences(source, options)


def read_document(
    path: str | os.PathLike[str], pack: Pack, options: ReadOptions, split: Literal["sentences", "lines"]
) -> list[str]:
    """The sentences of a text, a web page or a document; or its lines, blank ones too."""
    with Finder(options) as finder:
        source, *others = finder.find(path)
        if others:
            raise InputError(f"{path} holds several files. Give one of them.")
        text = document_text(source, replace(options, src=pack.language.tag, tgt=None)).replace(BAD_BYTES, "\ufffd")
    if split == "lines":
        return text.split("\n")
    return split_sentences(text if source.format in DOCUMENTS else unwrap(text), pack)


def read_lines(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[pl.Series]:
    """The lines of a text file, or of stdin for "-". An empty file has none."""
    with Finder(ReadOptions(encoding=encoding)) as finder:
        for file in finder.files(os.fspath(path)):
            for block in text_blocks(file, encoding):
                yield line_series(block).str.replace_all(BAD_BYTES, "\ufffd", literal=True)


def _rows(inputs: InputSet, readings: list[Reading], splits: list[str | None], strict: bool) -> Iterator[pl.DataFrame]:
    options = inputs.options
    parts = (_labelled(it.parts, it.name.origin, split) for it, split in zip(readings, splits, strict=True))
    rows: Iterator[pl.DataFrame] = map(
        _with_lone_beads_marked, batches(split_articles(chain.from_iterable(parts), options), options)
    )
    if inputs.split:
        split = pl.lit(inputs.split if inputs.split in SPLITS else None, pl.String)
        rows = (batch.with_columns(given_split=split) for batch in rows)
    rows = reject_shifted(rows if inputs.split else with_splits_of_column(rows, strict))
    if (first := next(rows, None)) is None:
        origins = ", ".join(reading.name.origin for reading in readings[:5])
        raise InputError(
            f"{origins or 'The input'} holds no records, or none in these languages. "
            "Check --src and --tgt; if its only row is data, add --header no."
        )
    for batch in chain([first], rows):  # the text of other pairs is in their own ledgers
        columns = metadata_columns(batch.columns) if options.other_languages else ()
        yield batch.drop(name for name in columns if options.is_another(language_in(name)))


def _with_lone_beads_marked(rows: pl.DataFrame) -> pl.DataFrame:
    """In what `align` wrote, a side with neither text nor sentence numbers is no fault."""
    if "confidence" not in rows or not {"source_sentences", "target_sentences"} <= set(rows.columns):
        return rows
    is_lone = pl.col("source_sentences").is_null() ^ pl.col("target_sentences").is_null()
    is_lone &= pl.any_horizontal(pl.col(ORIGINALS) == "")
    return rows.with_columns(reason=pl.when(KEPT, is_lone).then(pl.lit(NO_PARTNER)).otherwise("reason"))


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
            for rows in batches(split_articles(_labelled(parts_of((source,), attempt), "", None), attempt), attempt):
                yield pl.concat([rows["source_original"], rows["target_original"]]).drop_nulls().rename("sentence")
            return
        except InputError as error:
            errors.append(error)
    raise errors[0]
