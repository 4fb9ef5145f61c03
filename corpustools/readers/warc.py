"""Web archives."""

import re
from collections.abc import Iterator

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from corpustools.errors import InputError
from corpustools.readers.decoding import MAX_RECORD_BYTES
from corpustools.readers.pages import article, require_one_language
from corpustools.readers.records import ARTICLE_TEXT, Record, malformed
from corpustools.readers.source import Source
from corpustools.settings import Settings


def read(source: Source, settings: Settings) -> Iterator[Record]:
    """An article for each page that was served whole, or for each text of a WET file. `line` counts all records."""
    require_one_language(source, settings)
    with source.open() as stream:
        number = 0
        try:
            for number, record in enumerate(WARCIterator(stream), 1):
                if page := _page(record, number, settings):
                    yield page
                while record.raw_stream.read(1 << 20):
                    pass
                if record.raw_stream.limit:
                    raise EOFError(f"record {number} is not whole")
        # warcio raises AttributeError for a record that lacks its URL or length.
        except (ArchiveLoadFailed, AttributeError) as error:
            raise InputError(f"{source} is not a valid WARC after record {number}. Download it again.") from error


def _page(record: ArcWarcRecord, number: int, settings: Settings) -> Record | None:
    url = record.rec_headers.get_header("WARC-Target-URI")
    http = record.http_headers
    kind = (http or record.rec_headers).get_header("Content-Type", "text/html").lower()
    is_page = record.rec_type in ("response", "resource") and "html" in kind
    if not (is_page or record.rec_type == "conversion") or (http and http.get_statuscode() != "200"):
        return None
    content = record.content_stream().read(MAX_RECORD_BYTES + 1)
    if len(content) > MAX_RECORD_BYTES:
        return malformed(number, url or "")
    if not is_page:
        return {"line": number, ARTICLE_TEXT: content.decode(errors="replace"), "url": url}
    charset = re.search(r"charset=[\"']?([\w-]+)", kind)
    return article(content, number, settings.encoding, url, charset[1] if charset else None)
