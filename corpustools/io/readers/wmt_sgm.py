"""WMT test sets until 2020, and those of IWSLT. They look like XML, but hold bare `&` and `<`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import whole_text
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source

_MARK = re.compile(r"<doc\s([^<>]*)>|<seg\b([^<>]*)>((?:[^<]+|<(?!/?(?:seg|doc)\b))*+)(</seg\s*>)?", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each segment, with its ids and its document's genre and original language."""
    text = whole_text(source, options.encoding)
    about: Record = {}
    line, done = 1, 0
    for mark in _MARK.finditer(text):
        line, done = line + text.count("\n", done, mark.start()), mark.start()
        if mark[1] is not None:
            about = {key: value for key, value in attributes(mark[1]).items() if key in ("docid", "genre", "origlang")}
        else:
            segment = {"line": line, "source_original": mark[3], "reason": None if mark[4] else "malformed"}
            yield {"docid": None, **about, "segid": attributes(mark[2]).get("id"), **segment}


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[Record]:
    """Segments pair up by document and segment id, in whatever order. One without a partner has an empty side."""
    references: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in read(target, options):
        references[record["docid"], record["segid"]].append(record)
    total = len(references)
    for record in read(source, options):
        for reference in references.pop((record["docid"], record["segid"]), [{}]):
            reason = record["reason"] or reference.get("reason")
            yield {**record, "target_original": reference.get("source_original"), "reason": reason}
    if len(references) == total:
        raise InputError(f"{source} and {target} share no segment. Give the source and reference of one test set.")
    for left in references.values():
        yield from ({**record, "source_original": "", "target_original": record["source_original"]} for record in left)


def attributes(tag: str) -> dict[str, str]:
    """An SGML tag's attributes, quoted or not, by their names in lower case."""
    return {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(tag)}
