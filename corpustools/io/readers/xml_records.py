"""The records of an XML file, cut out and parsed one by one so that a broken one costs only itself.

No DTD is read, so no entity is expanded and nothing outside the file is opened.
"""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import require_bounded, utf8_chunks
from corpustools.io.readers.names import pick_languages
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source, UnreadableError

Element = Any  # lxml ships no types


def elements(
    source: Source, tag: str, root: str, languages: str, options: ReadOptions
) -> Iterator[tuple[int, Element]]:
    """Each `tag` element with its line; or its text, if it is not well formed or is nested over 256 deep.

    `languages` is the XPath of a record's language tags. A file in which no record has the run's gives no rows at all.
    """
    held: set[str] = set()
    for _, record in _parsed(source, tag, root, options):
        tags = [] if isinstance(record, str) else record.xpath(languages, smart_strings=False)
        if len(pick_languages(tags, options)) == len(options.languages):
            break
        held.update(tags)
    else:
        if names := ", ".join(sorted(held)):
            raise UnreadableError(
                f"{source} has nothing in the languages asked for. It holds: {names}. Check --src and --tgt."
            )
    return _parsed(source, tag, root, options)


def _parsed(source: Source, tag: str, root: str, options: ReadOptions) -> Iterator[tuple[int, str | Element]]:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    for line, markup in _cut(source, tag, root, options):
        try:
            yield line, etree.fromstring(markup, parser)
        except etree.XMLSyntaxError:
            yield line, markup.decode()


def _cut(source: Source, tag: str, root: str, options: ReadOptions) -> Iterator[tuple[int, bytes]]:
    marks = re.compile(
        rf"<(?:(?P<start>{tag}[\s>/])|(?P<end>/{tag}\s*>)|(?P<last>/{root}\s*>)"
        r"|!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:]]>|\Z))".encode(),
        re.DOTALL,
    )
    text, line, is_closed = b"", 1, False
    for chunk in utf8_chunks(source, options.encoding):
        text += chunk
        start, done = None, 0
        for mark in marks.finditer(text):
            if mark.lastgroup is None:
                continue
            if start is not None:  # a record that lacks its end tag stops where the next one starts
                end = mark.end() if mark.lastgroup == "end" else mark.start()
                line += text.count(b"\n", done, start)
                yield line, text[start:end]
                line, done = line + text.count(b"\n", start, end), end
            start = mark.start() if mark.lastgroup == "start" else None
            is_closed = mark.lastgroup == "last"
        text = text[done:]
        require_bounded(len(text), source)
    if not is_closed:
        raise InputError(f"{source} is cut off after line {line}: it lacks </{root}>. Download or save it again.")
