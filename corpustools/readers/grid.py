"""Rows of cells whose first rows may be a title and a header."""

from collections.abc import Iterator
from itertools import chain, islice

from corpustools.readers.header import SAMPLE_ROWS, Row, find_header
from corpustools.readers.records import UNNAMED, Record
from corpustools.readers.text_columns import name_columns
from corpustools.settings import Settings


def read(rows: Iterator[tuple[int, Row]], where: object, settings: Settings) -> Iterator[Record]:
    """A record for each numbered row below the header."""
    head = list(islice(rows, SAMPLE_ROWS))
    sample = [cells for _, cells in head]
    at = find_header(sample, settings)
    start = 0 if at is None else at + 1
    header = [""] * max(map(len, sample)) if at is None else sample[at]
    names = name_columns(header, sample[start:], where, settings)
    for line, cells in chain(head[start:], rows):
        names += [f"{UNNAMED}{number + 1}" for number in range(len(names), len(cells))]
        yield dict(zip(names, cells, strict=False), line=line)
