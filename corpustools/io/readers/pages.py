"""Saved web pages."""

import re
import warnings
from collections.abc import Iterator

from lxml import etree

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import BAD_BYTES, MAX_RECORD_BYTES, decode, require_bounded
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import ALTERNATES, ARTICLE_TEXT, Record
from corpustools.io.readers.source import Source

with warnings.catch_warnings(action="ignore"):  # it warns that it could not download through SOCKS
    import trafilatura

_HEAD_BYTES = 1 << 16
_DATES = {"original_date": True, "extensive_search": False}  # the extensive search guesses from any year on the page


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """The page as one article. In a folder of pages, one that cannot be decoded costs only itself."""
    require_one_language(source, options)
    yield {"line": 1, **article(content_of(source), None if source.found else source, options)}


def content_of(source: Source) -> bytes:
    content = source.read(MAX_RECORD_BYTES + 1)
    require_bounded(len(content), source)
    return content


def article(content: bytes, named: Source | None, options: ReadOptions, content_type: str = "") -> Record:
    """A page that cannot be decoded is refused if the user `named` it, and is otherwise a rejected row."""
    try:
        html = decode(content, named, options.encoding, _charsets(content, content_type))
    except InputError:
        if named:
            raise
        return {"source_original": content[:1000].decode(errors="replace"), "reason": "bad_encoding"}
    page = extract(html.replace(BAD_BYTES, "\ufffd"))  # trafilatura would drop the noncharacter without a trace
    return page | {ARTICLE_TEXT: page[ARTICLE_TEXT].replace("\ufffd", BAD_BYTES)}


def extract(html: str) -> Record:
    """A page's main text, URL, title and date, and its `hreflang` links."""
    page = trafilatura.bare_extraction(
        html, with_metadata=True, include_comments=False, date_extraction_params={**_DATES}
    )
    if not isinstance(page, trafilatura.settings.Document):
        return {ARTICLE_TEXT: ""}
    found = {ARTICLE_TEXT: page.text or "", "url": page.url, "title": page.title, "date": page.date}
    return found | {ALTERNATES: " ".join(_alternates(html))}


def require_one_language(source: Source, options: ReadOptions) -> None:
    """Web pages are not pairs."""
    if options.tgt:
        raise InputError(
            f"{source} is from the web, and holds one language. Leave out --tgt, "
            "or pair translated pages with `corpustools align` or `mine`."
        )


def _alternates(html: str) -> list[str]:
    if "hreflang" not in html:
        return []
    root = etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    return [] if root is None else list(root.xpath("//*[@hreflang]/@href"))


def _charsets(content: bytes, content_type: str) -> list[str]:
    """What the server and the page declare. trafilatura is not given the bytes, as it would guess at a code page."""
    root = etree.fromstring(content[:_HEAD_BYTES], etree.HTMLParser(encoding="latin1"))
    if root is None:
        return []
    in_page = root.xpath("//meta[@http-equiv]/@content")
    labels = re.findall(r"""(?i)charset\s*=["' ]*([\w-]+)""", ";".join([content_type, *in_page]))
    return [*labels, *root.xpath("//meta/@charset")]
