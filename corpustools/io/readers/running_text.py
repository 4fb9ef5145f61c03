"""From whole articles to a row for each sentence."""

import re
from collections.abc import Iterable, Iterator

from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import ARTICLE_TEXT, Part, Record
from corpustools.languages.packs import Pack
from corpustools.text.sentences import split_sentences

_PAGE = re.compile(r"\s*<(?:!doctype|\?xml|html|head|body|article)\b", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|ul|ol|h[1-6]|blockquote)\b[^<>]*>", re.IGNORECASE)


def split_articles(parts: Iterable[Part], options: ReadOptions) -> Iterator[Part]:
    """Other rows pass as they are."""
    pack = None
    for part in parts:
        if ARTICLE_TEXT not in part:
            yield part
            continue
        pack = pack or options.packs["source"]
        for record in [part] if isinstance(part, dict) else part.iter_rows(named=True):
            yield from _sentences(record, pack)


def _sentences(record: Record, pack: Pack) -> Iterator[Record]:
    """Sentences keep their article's line and metadata. An article without text stays one row."""
    if _PAGE.match(record[ARTICLE_TEXT] or ""):  # a table's cell may hold a whole page
        from corpustools.io.readers.pages import extract

        page = extract(record.pop(ARTICLE_TEXT))
        record = page | {name: value for name, value in record.items() if value}
    sentences = split_sentences(_BLOCK_TAG.sub("\n", record.pop(ARTICLE_TEXT) or ""), pack)
    record["article"] = f"{record['origin']}:{record['line']}"
    yield from [{**record, "source_original": sentence} for sentence in sentences] or [record]
