"""JSON Lines and JSON: flat records, the Hub's `translation` layout, or rows as arrays."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice, tee
from typing import Any

from pydantic_core import from_json

from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.readers import grid
from corpustools.io.readers.decoding import BAD_BYTES, text_blocks, utf8_chunks, whole_text
from corpustools.io.readers.frames import cell_text
from corpustools.io.readers.header import SAMPLE_ROWS, names_the_sides
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import MAX_EMPTY_ROWS, TEXTS, Record, malformed
from corpustools.io.readers.source import Source
from corpustools.io.readers.text_columns import column_name, name_columns

_Item = tuple[int, Any]  # a line or a record's number, and the value there: bytes, if they are not JSON


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """The content tells JSON Lines from JSON, since files of either are saved under both names."""
    items = _lines(source, options) if _is_lines(source, options) else enumerate(_document(source, options), 1)
    items, ahead = tee(items)
    head = list(islice((item for item in ahead if item[1] != b""), SAMPLE_ROWS))
    del ahead  # or it would hold every record
    objects = [_flatten(value) for _, value in head if isinstance(value, dict)]
    if objects:
        yield from _of_objects(items, objects, source, options)
    elif any(isinstance(value, list) for _, value in head):
        rows = ((line, value if isinstance(value, list) else [value]) for line, value in items)
        yield from grid.read(((line, [cell_text(it) or "" for it in row]) for line, row in rows), source, options)
    elif not options.tgt and any(isinstance(value, str) for _, value in head):
        for line, value in items:
            yield {"line": line, "source_original": value} if isinstance(value, str) else _unreadable(line, value)
    else:
        raise InputError(f'{source} holds no JSON records. Each should look like {{"en": "...", "fr": "..."}}.')


def _of_objects(
    items: Iterable[_Item], sample: list[dict[str, Any]], source: Source, options: ReadOptions
) -> Iterator[Record]:
    """Keys that name both sides are taken at their word in every record. Others are settled by the first records."""

    def names_for(keys: Sequence[str], records: list[dict[str, Any]]) -> dict[str, str]:
        rows = [[cell_text(fields.get(key)) or "" for key in keys] for fields in records]
        return dict(zip(keys, name_columns(keys, rows, source, options), strict=True))

    keys = list({key: None for fields in sample for key in fields})
    try:
        usual = names_for(list(sample[0]) if names_the_sides(list(sample[0]), options) else keys, sample)
    except InputError:
        if not source.found or len(sample) > 1 or source.format == "jsonl":
            raise
        log.warning("Skipped: %s is a single JSON object, not a list of records.", source)
        return
    layouts: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
    for line, value in items:
        fields = _flatten(value) if isinstance(value, dict) else {}
        if (own := tuple(fields)) not in layouts:
            known = usual
            if set(own) - set(usual) and names_the_sides(own, options):
                with suppress(InputError):
                    known = names_for(own, [fields])
            names = [known.get(key) or column_name(key, [cell_text(fields[key]) or ""]) for key in own]
            layouts[own] = names, [key for key, name in known.items() if name in TEXTS]
        names, text_keys = layouts[own]
        for key in text_keys:
            if isinstance(fields.get(key, []), list | dict):
                yield _unreadable(line, value)
                break
        else:
            texts = [it if type(it) is str else cell_text(it) for it in fields.values()]
            yield dict(zip(names, texts, strict=True), line=line)


def _unreadable(line: int, value: Any) -> Record:
    text = cell_text(value) or ""
    return malformed(line, text) if text.strip() else {"line": line}


def _flatten(value: dict[str, Any]) -> dict[str, Any]:
    fields = {}
    for key, item in value.items():
        if type(item) is not dict:
            fields[key] = item
            continue
        for name, inner in item.items():
            fields[name if key == "translation" and name not in value else f"{key}.{name}"] = inner
    return fields


def _is_lines(source: Source, options: ReadOptions) -> bool:
    """Whether whole values stand on lines of their own, not inside one that opens on the first line."""
    head = next(utf8_chunks(source, options.encoding), b"").removeprefix(b"\xef\xbb\xbf").strip()
    lines = head.splitlines()[:3]
    if len(lines) < 2:
        return source.format == "jsonl" and not head.startswith(b"[{")
    if isinstance(_parse(lines[0]), bytes) and (lines[0].startswith(b"[") or lines[0].strip() == b"{"):
        return False
    return source.format == "jsonl" or any(isinstance(_parse(line), dict | list) for line in lines if line[:1] in b"{[")


def _lines(source: Source, options: ReadOptions) -> Iterator[_Item]:
    """A long run of blank lines is passed over here, as making records of them would take long."""
    done = 0
    for block in text_blocks(source, options.encoding):
        for is_filled, group in groupby(map(bytes.strip, block.split(b"\n")[:-1]), bool):
            lines = list(group)
            yield from enumerate(map(_parse, lines if is_filled else lines[:MAX_EMPTY_ROWS]), done + 1)
            done += len(lines)


def _parse(line: bytes) -> Any:
    try:
        return from_json(line)
    except ValueError:
        return line


def _document(source: Source, options: ReadOptions) -> list[Any]:
    try:
        return _records_in(from_json(_without_half_characters(whole_text(source, options.encoding))))
    except ValueError as error:
        raise InputError(f"{source} is not valid JSON: {error}. Mend it there, or save it as JSON Lines.") from error


def _without_half_characters(text: str) -> str:
    """An emoji that was cut in two leaves a lone surrogate, which should cost only its own record."""
    escapes = r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)"
    return re.sub(escapes, lambda match: BAD_BYTES if match[1] else match[0], text, flags=re.IGNORECASE)


def _records_in(value: Any) -> list[Any]:
    """The records of an array, of {"data": [...]}, of an object of columns, or of an object keyed by id."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas' "split" layout
        return [value["columns"], *value["data"]]
    arrays = {key: item for key, item in value.items() if isinstance(item, list) and item}
    if nested := {key: item for key, item in arrays.items() if isinstance(item[0], dict)}:
        if len(nested) == 1:
            return next(iter(nested.values()))
        return [{"split": key, **it} if isinstance(it, dict) else it for key, item in nested.items() for it in item]
    if 2 * len(arrays) > len(value) and len({len(item) for item in arrays.values()}) == 1:
        return [dict(zip(arrays, row, strict=True)) for row in zip(*arrays.values(), strict=True)]
    if len(value) > 1 and all(isinstance(item, dict) for item in value.values()):
        if all(key.isdecimal() for key in next(iter(value.values()))):  # pandas' default: columns keyed by row
            rows = {row: None for column in value.values() for row in column}
            return [{key: column.get(row) for key, column in value.items()} for row in rows]
        return [{"id": key, **item} for key, item in value.items()]
    return [value]
