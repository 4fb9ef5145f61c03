"""Normalizing any text file as a dataset's `normalized` variant was."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any

import polars as pl

from corpustools.config import configure, pair_of, read_options
from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import BAD_BYTES, line_series, text_blocks
from corpustools.io.readers.inputs import Finder
from corpustools.io.readers.source import Source
from corpustools.text.normalize import normalize
from corpustools.text.normalize.homophones import count_letters, table_for
from corpustools.text.repair import repair

# A dataset's own settings file may be given, and these keys of it concern pairs.
ONE_SIDE = {"tgt": None, "min_adequacy": None, "keep_best": None, "realign": False}


def normalize_file(
    file: str | os.PathLike[str], lang: str, homophones: str | os.PathLike[str] = "standard", **options: Any
) -> Iterator[str]:
    """Each line of a file ("-": stdin), repaired and normalized. `homophones` may be a dataset's folder or table."""
    options |= {**ONE_SIDE, "src": lang, "homophones": os.fspath(homophones)}
    settings = configure(**options)
    pack = pair_of(settings).source
    with Finder(read_options(settings)) as finder:
        sources = list(finder.files(os.fspath(file)))

        def repaired() -> Iterator[pl.Series]:
            for source in sources:
                yield from (repair(lines, pack, settings.skip)["text"] for lines in _lines(source, settings.encoding))

        counts: Counter[str] = Counter()
        if settings.homophones == "counted":
            counts = sum((count_letters(lines, pack, settings.skip) for lines in repaired()), counts)
        table = table_for(pack, settings.homophones, settings.skip, counts)
        for lines in repaired():
            yield from normalize(lines, pack, table, settings.skip, settings.tokenize).to_list()


def _lines(source: Source, encoding: str | None) -> Iterator[pl.Series]:
    first_line = 1
    for lines in map(line_series, text_blocks(source, encoding)):
        if len(bad := lines.str.contains(BAD_BYTES, literal=True).arg_true()):
            raise InputError(
                f"{source}, line {first_line + bad[0]}: some bytes are not text in the file's encoding. "
                "Mend the line, or give --encoding."
            )
        first_line += len(lines)
        yield lines
