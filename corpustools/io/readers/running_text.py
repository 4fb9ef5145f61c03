"""Running text: articles, which give a row for each sentence, and the documents that the aligner takes."""

import re
from collections.abc import Iterable, Iterator

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import whole_text
from corpustools.io.readers.formats import DOCUMENTS, reader_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import ALTERNATES, ARTICLE_TEXT, Part, Record
from corpustools.io.readers.source import Source
from corpustools.languages.packs import Pack
from corpustools.text.sentences import split_sentences

_PAGE = re.compile(r"\s*<(?:!doctype|\?xml|html|head|body|article)\b", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|ul|ol|h[1-6]|blockquote)\b[^<>]*>", re.IGNORECASE)


def split_articles(parts: Iterable[Part], options: ReadOptions) -> Iterator[Part]:
    """A row for each sentence of an article. Other rows pass as they are."""
    pack = None
    for part in parts:
        if ARTICLE_TEXT not in part:
            yield part
            continue
        pack = pack or options.packs["source"]
        for record in [part] if isinstance(part, dict) else part.iter_rows(named=True):
            yield from _sentences(record, pack)


def document_text(source: Source, options: ReadOptions) -> str:
    """A page's main text, a document's paragraphs, Europarl without its tags, or a text file as it is."""
    if source.format == "html":
        from corpustools.io.readers.pages import article, content_of

        return str(article(content_of(source), source, options)[ARTICLE_TEXT])
    if source.format == "europarl":
        from corpustools.io.readers.europarl import paragraphs

        return "\n".join(paragraph["source_original"] for paragraph in paragraphs(source, options))
    if source.format in DOCUMENTS:
        records = reader_of(source).paragraphs(source, options)
        return "\n".join(record["source_original"] for record in records if not record.get("reason"))
    if source.format not in ("text", "tsv"):
        raise InputError(f"{source} is {source.format}, not a document. Give a text file, a web page, a docx or a PDF.")
    return whole_text(source, options.encoding)


def unwrap(text: str) -> str:
    """Join the lines of text that was wrapped at a fixed width. In other text a line's end ends a sentence."""
    lines = [line.strip() for line in text.split("\n")]
    width = max(map(len, lines))
    full = [0.7 * width < len(line) for line in lines]
    broken = sum(is_full and bool(re.search(r"[\w,]$", line)) for is_full, line in zip(full, lines, strict=True))
    if not 40 <= width <= 132 or 2 * broken <= sum(full) or 3 * broken < sum(map(bool, lines)):
        return text
    return "".join(line + (" " if is_full else "\n") for is_full, line in zip(full, lines, strict=True))


def with_plain_text(record: Record) -> Record:
    """An article with a line for each of its paragraphs."""
    if _PAGE.match(record[ARTICLE_TEXT] or ""):  # a table's cell may hold a whole page
        from corpustools.io.readers.pages import extract

        page = extract(record.pop(ARTICLE_TEXT))
        record = page | {name: value for name, value in record.items() if value}
    return record | {ARTICLE_TEXT: _BLOCK_TAG.sub("\n", record[ARTICLE_TEXT] or "")}


def _sentences(record: Record, pack: Pack) -> Iterator[Record]:
    """Sentences keep their article's line and metadata. An article without text stays one row."""
    record = with_plain_text(record)
    record.pop(ALTERNATES, None)
    sentences = split_sentences(record.pop(ARTICLE_TEXT), pack)
    record["article"] = f"{record['origin']}:{record['line']}"
    yield from [{**record, "source_original": sentence} for sentence in sentences] or [record]
