"""From bytes to lines of text."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

import polars as pl

from corpustools.errors import InputError
from corpustools.readers.source import Source

BLOCK_BYTES = 4 << 20
MAX_RECORD_BYTES = 32 << 20
# Stands for undecodable bytes until their row is rejected. It is a noncharacter, as U+FFFD may be the file's own.
BAD_BYTES = "\ufdd0"

_MAX_DOCUMENT_BYTES = 256 << 20
_MARK = "corpustools.mark"
_DECLARED = re.compile(rb"""<(?:\?xml[^>]{0,99}encoding|meta[^>]{0,99}charset)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1251", "cp1253"),
    *("cp1254", "cp1255", "cp1256", "cp874", "koi8-r", "mac-roman", "cp850", "gb18030", "big5", "cp932", "cp949"),
)

codecs.register_error(_MARK, lambda error: (BAD_BYTES, error.end))


def decode(content: bytes, name: object, encoding: str | None, declared: str | None = None) -> str:
    """A page's text. What a server declares is believed only for text that is not UTF-8."""
    codec = _codec(encoding, name) if encoding else _detect(content, name, declared)
    return content.decode(codec, _MARK).removeprefix("\ufeff")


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
    return content.decode("utf-8-sig").replace("\r\n" if b"\n" in content else "\r", "\n").removesuffix("\n")


def text_blocks(source: Source, encoding: str | None) -> Iterator[bytes]:
    """The text as UTF-8, some megabytes of whole lines at a time. Each block ends with LF."""
    rest, line_end = b"", None
    for chunk in utf8_chunks(source, encoding):
        if line_end is None:
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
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
    """The text as UTF-8, cut between any two characters."""
    with source.open() as stream:
        chunks = iter(lambda: stream.read(BLOCK_BYTES), b"")
        for chunk in chunks:
            if encoding or not chunk.isascii() or b"\0" in chunk:
                break
            yield chunk  # ASCII does not tell the encoding yet
        else:
            return
        codec = _codec(encoding, source) if encoding else _detect(chunk, source)
        decoder = codecs.getincrementaldecoder(codec)(_MARK)
        for part in chain([chunk], chunks, [b""]):
            try:
                whole = not decoder.getstate()[0]
                text = decoder.decode(part, final=not part)
                unchanged = codec == "utf-8" and whole and not decoder.getstate()[0] and BAD_BYTES not in text
                yield part if unchanged else text.encode()
            except UnicodeError as error:
                raise InputError(f"{source} is not {codec} text ({error}). Give another --encoding.") from error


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


def _codec(encoding: str, name: object) -> str:
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise InputError(
            f"{name}: unknown encoding {encoding!r}. Give --encoding a name such as utf-8 or cp1252."
        ) from None
    return codecs.lookup(encoding).name


def _detect(content: bytes, name: object, declared: str | None = None) -> str:
    """Unicode, Windows-1252 or what the markup declares. A guess at any other code page is the user's to confirm."""
    if _is_utf8(content):
        return "utf-8"
    import chardet

    guess = chardet.detect(content, max_bytes=len(content), include_encodings=_CANDIDATES)["encoding"]
    codec = guess and _codec(guess, name)
    if codec and codec.startswith("utf"):
        return codec
    if not declared and (markup := _DECLARED.search(content, 0, 4096)):
        declared = markup[1].decode().lower()
    if codec and declared and not declared.startswith("utf"):
        return "cp1252" if declared in ("iso-8859-1", "us-ascii") else _codec(declared, name)  # as browsers read them
    if codec and content.decode(codec, "replace") == content.decode("cp1252", "replace"):
        return "cp1252"
    if _has_few_bad_lines(content):
        return "utf-8"
    if not codec:
        raise InputError(f"{name} is a binary file, not text. Save it as UTF-8 text, or give its --encoding.")
    raise InputError(
        f"{name} is not UTF-8, and looks like {codec}. If that is right, add --encoding {codec}; "
        "for Western European text from Windows, add --encoding cp1252."
    )


def _is_utf8(content: bytes) -> bool:
    """Detectors rule UTF-8 out at the first bad byte, which would garble every good row for the sake of one."""
    if b"\0" in content and content.count(b"\0") * 20 > len(content):
        return False
    text = content.decode(errors="replace")
    if "\ufffd" not in text:
        return True
    bad = text.count("\ufffd") - content.count("\ufffd".encode())
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return 2 * good >= bad or (good > 0 and _has_few_bad_lines(content))


def _has_few_bad_lines(content: bytes) -> bool:
    is_bad = ["\ufffd" in line for line in content.decode(errors="replace").split("\n") if line]
    return b"\0" not in content and sum(is_bad) <= min(len(is_bad) / 3, 2 + len(is_bad) / 50)
