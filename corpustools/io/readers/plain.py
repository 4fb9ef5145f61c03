"""Plain text, a sentence on each line: one file, or a pair of them."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import line_list, line_series, text_blocks
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import SMALL_BYTES, Part
from corpustools.io.readers.source import Source

Lines = list[str] | pl.Series


def read(source: Source, options: ReadOptions) -> Iterator[Part]:
    """One language."""
    done = 0
    for lines in _lines(source, options):
        yield from _rows(done, source_original=lines)
        done += len(lines)


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[Part]:
    """Two files, line by line. Only blank lines at the end may make one longer than the other."""
    streams = _lines(source, options), _lines(target, options)
    held: list[Lines] = [[], []]
    done = 0
    while True:
        held = [lines if len(lines) else next(stream, []) for lines, stream in zip(held, streams, strict=True)]
        if not (count := min(map(len, held))):
            break
        yield from _rows(done, source_original=held[0][:count], target_original=held[1][:count])
        held, done = [lines[count:] for lines in held], done + count
    counts, has_text = [done, done], False
    for side, stream in enumerate(streams):
        for lines in chain([held[side]], stream):
            counts[side] += len(lines)
            has_text = has_text or any(line.strip() for line in lines)
    if has_text:
        raise InputError(
            f"{source} has {counts[0]} lines but {target} has {counts[1]}, so they cannot be paired line by line. "
            "Mend the files, or let `corpustools align --split lines` pair them."
        )


def _lines(source: Source, options: ReadOptions) -> Iterator[Lines]:
    for block in text_blocks(source, options.encoding):
        yield line_list(block) if len(block) < SMALL_BYTES else line_series(block)


def _rows(done: int, **sides: Lines) -> Iterator[Part]:
    if isinstance(sides["source_original"], list):
        for line, texts in enumerate(zip(*sides.values(), strict=True), done + 1):
            yield dict(zip(sides, texts, strict=True), line=line)
    else:
        yield pl.DataFrame(sides).with_columns(line=pl.int_range(pl.len()) + (done + 1))
