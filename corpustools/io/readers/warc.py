"""Web archives."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO

import brotli
from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataException, ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import MAX_RECORD_BYTES, decode
from corpustools.io.readers.pages import article, require_one_language
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import ARTICLE_TEXT, Record, malformed
from corpustools.io.readers.source import Source

_LIMIT = MAX_RECORD_BYTES + 1
# Some crawlers store a page unpacked, under the headers that it came with.
_UNPACKED = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[!?]|html|head|body)", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"[0-9A-Fa-f]+ *(?:;.*)?\r\n")


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """An article for each page that was served whole, or for each text of a WET file. `line` counts all records."""
    require_one_language(source, options)
    with source.open() as stream:
        number = 0
        try:
            for number, record in enumerate(WARCIterator(stream), 1):
                if page := _page(record, number, options):
                    yield page
                while record.raw_stream.read(1 << 20):
                    pass
                if record.raw_stream.limit:
                    raise EOFError(f"record {number} is not whole")
        # warcio raises AttributeError for a record that lacks its URL or length.
        except (ArchiveLoadFailed, AttributeError) as error:
            raise InputError(f"{source} is not a valid WARC after record {number}. Download it again.") from error


def _page(record: ArcWarcRecord, number: int, options: ReadOptions) -> Record | None:
    url = record.rec_headers.get_header("WARC-Target-URI")
    http = record.http_headers
    kind = (http or record.rec_headers).get_header("Content-Type", "text/html").lower()
    is_page = record.rec_type in ("response", "resource") and "html" in kind
    if not (is_page or record.rec_type == "conversion") or (http and http.get_statuscode() != "200"):
        return None
    try:
        content = _payload(record)
    except (EOFError, ChunkedDataException, InputError, brotli.error, zlib.error):
        return {**malformed(number, url or ""), "url": url}
    if not is_page:
        return {"line": number, ARTICLE_TEXT: decode(content, url, "utf-8"), "url": url}
    return {"line": number} | article(content, None, options, kind) | ({"url": url} if url else {})


def _payload(record: ArcWarcRecord) -> bytes:
    """The page, unpacked and whole. warcio's own `content_stream` lacks zstd and hides a missing end."""
    headers = {name.lower(): value.lower() for name, value in getattr(record.http_headers, "headers", ())}
    content: bytes = record.raw_stream.read(_LIMIT)
    length = re.fullmatch("[0-9]{1,18}", headers.get("content-length", ""))
    if "chunked" in headers.get("transfer-encoding", "") and _CHUNK_SIZE.match(content):
        content = ChunkedDataReader(BytesIO(content), raise_exceptions=True).read()
    elif length and len(content) < int(length[0]):
        raise EOFError
    for coding in reversed(re.findall(r"br|deflate|gzip|zstd", headers.get("content-encoding", ""))):
        content = content if _UNPACKED.match(content) else _unpack(content, coding)
    if record.rec_headers.get_header("WARC-Truncated") or len(content) >= _LIMIT:
        raise EOFError
    return content


def _unpack(content: bytes, coding: str) -> bytes:
    if coding == "br":
        decoder = brotli.Decompressor()
        unpacked, is_whole = decoder.process(content, output_buffer_limit=_LIMIT), decoder.is_finished()
    elif coding == "deflate":  # servers send it with or without zlib's header, whose method number is 8
        decoder = zlib.decompressobj(zlib.MAX_WBITS if content and content[0] % 16 == 8 else -zlib.MAX_WBITS)
        unpacked, is_whole = decoder.decompress(content, _LIMIT), decoder.eof
    else:
        return Source("The page", lambda: BytesIO(content)).read(_LIMIT)
    if not is_whole:
        raise EOFError
    return bytes(unpacked)
