"""Plain text, a sentence on each line: one file, or several that are read line by line in step."""

from collections.abc import Iterator
from itertools import chain, islice

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import ORIGINALS
from corpustools.io.readers.decoding import line_list, line_series, text_blocks
from corpustools.io.readers.header import names_plain_columns
from corpustools.io.readers.names import side_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import SMALL_BYTES, Part, batches
from corpustools.io.readers.source import Source
from corpustools.languages.tags import find_language

_ROWS_TO_COMPARE = 20


def read(source: Source, options: ReadOptions) -> Iterator[Part]:
    return _with_header_set_aside(_in_step(options, source_original=source), options)


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[Part]:
    return _with_header_set_aside(_in_step(options, source_original=source, target_original=target), options)


def read_labelled(source: Source, target: Source, labels: Source, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """The Tatoeba Challenge, whose .id file gives each line's corpus (in train only) and its two languages.

    A package is for a macrolanguage, so a row in another member or script is rejected as `wrong_language`.
    """
    for rows in batches(_in_step(options, source_original=source, target_original=target, labels=labels), options):
        fields = rows["labels"].str.strip_chars().str.split("\t")
        places = (-2, -1) if source.suffix == "src" else (-1, -2)
        tags = [fields.list.get(place, null_on_oob=True).fill_null("") for place in places]
        found = {tag: find_language(tag) for tag in pl.concat(tags).unique()}
        sides = {tag: side_of(language, options) or ("other" if language else "") for tag, language in found.items()}
        first, second = (column.replace_strict(sides, return_dtype=pl.String) for column in tags)
        is_reversed = (first != second) & ((first == "target") | (second == "source"))
        is_other = ((first == "other") | (second == "other")) & ("wrong_language" not in options.skip)
        yield rows.drop("labels").with_columns(
            source_original=pl.when(is_reversed).then("target_original").otherwise("source_original"),
            target_original=pl.when(is_reversed).then("source_original").otherwise("target_original"),
            reason=pl.coalesce("reason", pl.when(is_other).then(pl.lit("wrong_language"))),
            **({"corpus": fields.list.get(-3, null_on_oob=True)} if (fields.list.len() > 2).any() else {}),
        )


def _with_header_set_aside(parts: Iterator[Part], options: ReadOptions) -> Iterator[Part]:
    """Files that were cut from a table may still start with the names of its columns."""
    head = list(islice(parts, 1))
    if head and options.header != "no" and "header" not in options.skip:
        head += islice(parts, _ROWS_TO_COMPARE if isinstance(head[0], dict) else 0)
        records = [
            it for part in head for it in ([part] if isinstance(part, dict) else part.head(_ROWS_TO_COMPARE).to_dicts())
        ]
        first, *below = ([record[name].strip() for name in ORIGINALS if name in record] for record in records)
        if names_plain_columns(first, below, options):
            rest = [] if isinstance(head[0], dict) else [head[0].slice(1)]
            head[:1] = [records[0] | {"reason": "header"}, *rest]
    yield from head
    yield from parts


def _in_step(options: ReadOptions, **files: Source) -> Iterator[Part]:
    """A column for each file. Only blank lines at the end may make one longer than another."""
    streams = {name: _lines(file, options) for name, file in files.items()}
    held = {name: next(stream, []) for name, stream in streams.items()}
    done = 0
    while count := min(map(len, held.values())):
        columns = {name: lines[:count] for name, lines in held.items()}
        if isinstance(columns["source_original"], list):
            for line, texts in enumerate(zip(*columns.values(), strict=True), done + 1):
                yield dict(zip(columns, texts, strict=True), line=line)
        else:
            yield pl.DataFrame(columns).with_columns(line=pl.int_range(pl.len()) + (done + 1))
        held = {name: lines[count:] if len(lines) > count else next(streams[name], []) for name, lines in held.items()}
        done += count
    counts, has_text = dict.fromkeys(files, done), False
    for name, stream in streams.items():
        for lines in chain([held[name]], stream):
            counts[name] += len(lines)
            has_text = has_text or any(line.strip() for line in lines)
    if has_text:
        sizes = " but ".join(f"{files[name]} has {count} lines" for name, count in counts.items())
        raise InputError(
            f"{sizes}, so they cannot be paired line by line. "
            "Mend the files, or let `corpustools align --split lines` pair them."
        )


def _lines(source: Source, options: ReadOptions) -> Iterator[list[str] | pl.Series]:
    for block in text_blocks(source, options.encoding):
        yield line_list(block) if len(block) < SMALL_BYTES else line_series(block)
