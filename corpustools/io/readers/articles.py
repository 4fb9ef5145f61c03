"""Any input in one language as whole articles, for mining."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from corpustools.io.readers.decoding import BAD_BYTES
from corpustools.io.readers.formats import DOCUMENTS
from corpustools.io.readers.inputs import Finder
from corpustools.io.readers.names import words_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.readings import Input, InputSet, Reading, list_readings
from corpustools.io.readers.records import ALTERNATES, ARTICLE_TEXT, Record
from corpustools.io.readers.running_text import with_plain_text

# The columns that are looked for, without their case and punctuation.
_URL = ("url", "link", "sourceurl", "uri")
_DATE = ("date", "published", "publishedat", "datepublished", "publishdate", "pubdate", "timestamp")
_DOCUMENT = ("document", "documentid", "doc", "docid", "articleid", *_URL)


class Article(NamedTuple):
    text: str
    address: str  # its URL, or else its file, with its line if the file is a table
    alternates: list[str]  # the URLs of its `hreflang` links
    date: str | None
    may_be_wrapped: bool = False


def read_articles(inputs: Sequence[Input], options: ReadOptions) -> Iterator[Article]:
    """A page, a document or a text file is an article, as is a table's row, or a run of rows that name one document."""
    with Finder(options) as finder:
        for reading in list_readings([InputSet(inputs, options)], [finder])[0]:
            yield from _articles(reading)


def _articles(reading: Reading) -> Iterator[Article]:
    rows = chain.from_iterable([it] if isinstance(it, dict) else it.iter_rows(named=True) for it in reading.parts)
    records = (it for it in rows if not it.get("reason"))
    origin, format = reading.name.origin, reading.files[0].format if reading.files else None
    if format in ("text", "europarl", *DOCUMENTS):
        yield Article("\n".join(map(_text, records)), origin, [], None, may_be_wrapped=format == "text")
        return
    pages = (with_plain_text(it) if ARTICLE_TEXT in it else it for it in records)
    for _, run in groupby(pages, _document):
        first, *others = run
        place = origin if format == "html" else f"{origin}:{first['line']}"
        text = "\n".join(map(_text, [first, *others]))
        yield Article(text, _field(first, _URL) or place, (first.get(ALTERNATES) or "").split(), _field(first, _DATE))


def _document(record: Record) -> object:
    """What the rows of one article have in common. A row that holds a whole article shares it with no other."""
    return (ARTICLE_TEXT not in record and _field(record, _DOCUMENT)) or object()


def _text(record: Record) -> str:
    return str(record.get(ARTICLE_TEXT) or record.get("source_original") or "").replace(BAD_BYTES, "\ufffd")


def _field(record: Record, names: Sequence[str]) -> str | None:
    filled = {"".join(words_of(name)): value for name, value in record.items() if value}
    return next((filled[name] for name in names if name in filled), None)
