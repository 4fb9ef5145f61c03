"""Saved web pages."""

import warnings
from collections.abc import Iterator

from corpustools.errors import InputError
from corpustools.readers.decoding import MAX_RECORD_BYTES, decode, require_bounded
from corpustools.readers.records import ARTICLE_TEXT, Record
from corpustools.readers.source import Source
from corpustools.settings import Settings

with warnings.catch_warnings(action="ignore"):  # it warns that it could not download through SOCKS
    import trafilatura

_DATES = {"original_date": True, "extensive_search": False}  # the extensive search guesses from any year on the page


def read(source: Source, settings: Settings) -> Iterator[Record]:
    """The page as one article."""
    require_one_language(source, settings)
    yield article(_content(source), 1, settings.encoding)


def main_text(source: Source, settings: Settings) -> str:
    """The article's paragraphs, one on each line."""
    return str(extract(decode(_content(source), source, settings.encoding))[ARTICLE_TEXT])


def article(
    content: bytes, line: int, encoding: str | None, url: str | None = None, charset: str | None = None
) -> Record:
    """A page that cannot be decoded costs only itself."""
    try:
        html = decode(content, "The page", encoding, charset)
    except InputError:
        return {"line": line, "source_original": content[:1000].decode(errors="replace"), "reason": "bad_encoding"}
    return {"line": line, **extract(html), **({"url": url} if url else {})}


def extract(html: str) -> Record:
    """A page's main text, URL, title and date."""
    page = trafilatura.bare_extraction(
        html, with_metadata=True, include_comments=False, date_extraction_params={**_DATES}
    )
    if not isinstance(page, trafilatura.settings.Document):
        return {ARTICLE_TEXT: ""}
    return {ARTICLE_TEXT: page.text or "", "url": page.url, "title": page.title, "date": page.date}


def require_one_language(source: Source, settings: Settings) -> None:
    """Web pages are not pairs."""
    if settings.tgt:
        raise InputError(
            f"{source} is from the web, and holds one language. Leave out --tgt, "
            "or pair translated pages with `corpustools align`."
        )


def _content(source: Source) -> bytes:
    content = source.read(MAX_RECORD_BYTES + 1)
    require_bounded(len(content), source)
    return content
