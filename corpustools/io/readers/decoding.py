"""From bytes to lines of text."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import polars as pl
import webencodings

from corpustools.core.errors import InputError
from corpustools.io.readers.source import Source

BLOCK_BYTES = 4 << 20
MAX_RECORD_BYTES = 32 << 20
# Stands for undecodable bytes until their row is rejected. It is a noncharacter, as U+FFFD may be the file's own.
BAD_BYTES = "\ufdd0"
BINARY = "is a binary file, not text. Save it as UTF-8 text or as a table, or give its --encoding, such as utf-16-le."

_MAX_DOCUMENT_BYTES = 256 << 20
_FEW_LINES = 20
_MARK = "corpustools.mark"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# UTF-16 that is read as UTF-8 may be valid, but its zero bytes recur within a line or the next. A stray one does not.
_ZERO_OF_UTF16 = re.compile(r"\0(?!\0)(?=[^\0\n]*+\n?[^\0\n]*+\0)")

codecs.register_error(_MARK, lambda error: (BAD_BYTES, error.end))


def decode(content: bytes, name: object, encoding: str | None, declared: Sequence[str] = ()) -> str:
    """The text of a page, or of the start of a file. `declared` holds what its markup and its server call it."""
    return b"".join(_as_utf8([content], name, encoding, declared)).decode()


def whole_text(source: Source, encoding: str | None) -> str:
    """The text of a file that is a single document, with LF for each line end."""
    content = bytearray()
    for chunk in utf8_chunks(source, encoding):
        content += chunk
        if len(content) > _MAX_DOCUMENT_BYTES:
            raise InputError(
                f"{source} is read whole, and is over the limit of {_MAX_DOCUMENT_BYTES >> 20} MB. "
                "Cut it into parts, or save it as JSON Lines or TSV."
            )
    return content.decode().replace("\r\n" if b"\n" in content else "\r", "\n").removesuffix("\n")


def text_blocks(source: Source, encoding: str | None) -> Iterator[bytes]:
    """The text as UTF-8, some megabytes of whole lines at a time. Each block ends with LF."""
    rest, line_end = b"", None
    for chunk in utf8_chunks(source, encoding):
        if line_end is None:
            line_end = b"\r" if b"\n" not in chunk and chunk.count(b"\r") > 1 else b"\n"
        if line_end == b"\r":
            chunk = chunk.replace(b"\r", b"\n")
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join((rest, memoryview(chunk)[:end]))
            rest = b""
        rest += chunk[end:]
        require_bounded(len(rest), source)
    if rest:
        yield rest + b"\n"


def utf8_chunks(source: Source, encoding: str | None) -> Iterator[bytes]:
    """The text as UTF-8 without a byte order mark, cut between any two characters."""
    with source.open() as stream:
        yield from _as_utf8(
            iter(lambda: stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES), b""), source, encoding
        )


def line_series(block: bytes) -> pl.Series:
    """A block's lines, without LF or CRLF."""
    # The line put in front keeps Polars from taking text for the start of a compressed file.
    return pl.read_lines(b"\n" + block).to_series()[1:]


def line_list(block: bytes) -> list[str]:
    """The same lines as Python strings, which is quicker for a small file."""
    return block.decode().replace("\r\n", "\n").split("\n")[:-1]


def require_bounded(size: int, name: object) -> None:
    """Refuse a record that is too large to be real."""
    if size > MAX_RECORD_BYTES:
        raise InputError(
            f"{name} has a line or record of more than {MAX_RECORD_BYTES >> 20} MB, which is the limit. "
            "Check that it is a corpus, and save it with one record on each line."
        )


def is_binary(text: str) -> bool:
    """Whether what was decoded has bad bytes, and control characters that no text is written with."""
    return BAD_BYTES in text and len(re.findall(r"[\x01-\x08]|\0\0", text.rstrip("\0"))) > len(text) / 100


def _as_utf8(
    chunks: Iterable[bytes], name: object, encoding: str | None, declared: Sequence[str] = ()
) -> Iterator[bytes]:
    """Decode by the byte order mark, --encoding or a declaration, and else as UTF-8. No code page is guessed."""
    chunks = iter(chunks)
    head = next(chunks, b"")
    chunks = chain([head], chunks)
    codec = named = _codec(encoding, name) if encoding else _declared_codec(head, declared)
    # Declarations go stale, and one --encoding meets every file of a run, so plain signs of UTF-8 overrule both.
    lacks_zeros = codec and codec.name.startswith(("utf-16", "utf-32")) and b"\0" not in head
    if not codec or lacks_zeros or _utf8_balance(start := head.decode(errors=_MARK), start.encode()) > 0:
        codec = codecs.lookup("utf-8")
    try:
        if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):  # the web's standard has no UTF-32
            texts = codecs.iterdecode(chunks, "utf-32", _MARK)
        else:
            texts, _ = webencodings.iter_decode(chunks, webencodings.Encoding(codec.name, codec), _MARK)
        marked = ((_ZERO_OF_UTF16.sub(BAD_BYTES, text) if "\0" in text else text) for text in texts)
        yield from map(str.encode, marked) if named or head.startswith(_BYTE_ORDER_MARKS) else _if_utf8(marked, name)
    except UnicodeError as error:
        raise InputError(f"{name} is not {codec.name} text ({error}). Give another --encoding.") from error


def _if_utf8(texts: Iterable[str], name: object) -> Iterator[bytes]:
    """Refuse a file whose bad bytes are on more than a few lines, and outweigh the UTF-8 that it holds."""
    line_ends = bad_lines = balance = 0
    for text in texts:
        content = text.encode()
        balance += _utf8_balance(text, content)
        line_ends += content.count(b"\n") or content.count(b"\r")
        if BAD_BYTES in text:
            bad_lines += sum(BAD_BYTES in line for line in text.splitlines())
            lines = line_ends + (not text.endswith(("\n", "\r")))
            if balance < 0 and bad_lines > min(lines / 3, 2 + lines / 50, _FEW_LINES):
                raise _not_utf8(name, text)
        yield content


def _not_utf8(name: object, text: str) -> InputError:
    if is_binary(text):
        return InputError(f"{name} {BINARY}")
    at = text.index(BAD_BYTES)
    example = " ".join(text[max(at - 20, 0) : at + 20].replace(BAD_BYTES, "?").split())
    return InputError(
        f"{name} is not UTF-8 (near {example!r}), and its bytes do not tell which encoding it is in. Save it as UTF-8, "
        "or name the encoding: --encoding cp1252 is the usual one for Western European text from Windows. "
        "UTF-16 without a byte order mark needs --encoding utf-16-le or utf-16-be."
    )


def _utf8_balance(text: str, content: bytes) -> int:
    """Bytes that continue a valid UTF-8 character, less bad bytes. A code page seldom makes the first by chance."""
    return len(content) - len(text) - len(BAD_BYTES.encode()) * text.count(BAD_BYTES)


def _codec(encoding: str, name: object) -> codecs.CodecInfo:
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise InputError(
            f"{name}: unknown encoding {encoding!r}. Give --encoding a name such as utf-8 or cp1252."
        ) from None
    return codecs.lookup(encoding)


def _declared_codec(head: bytes, declared: Sequence[str]) -> codecs.CodecInfo | None:
    """The code page of a declaration, as browsers read it. Windows-1252 yields to others, as it is a default."""
    in_xml = re.match(rb"""\s*<\?xml[^>]{0,99}encoding\s*=\s*["']([\w-]+)""", head)
    labels = [*declared, in_xml[1].decode()] if in_xml else declared
    pages = [it for it in map(webencodings.lookup, labels) if it and not it.name.startswith(("utf", "replacement"))]
    return min(pages, key=lambda page: page.name == "windows-1252").codec_info if pages else None
