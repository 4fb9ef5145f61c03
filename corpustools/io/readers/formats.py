"""Which format a file is in."""

import re

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import BAD_BYTES, BINARY, decode, is_binary
from corpustools.io.readers.names import language_in, side_of
from corpustools.io.readers.path_languages import side_in_path
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source

_BY_SUFFIX = {
    **{name: name for name in ("tsv", "csv", "json", "jsonl", "parquet", "xlsx", "tmx", "sgm", "html", "warc")},
    **{"tab": "tsv", "ndjson": "jsonl", "sgml": "sgm", "htm": "html", "xhtml": "html", "wet": "warc"},
    **dict.fromkeys(("xls", "xlsm", "xlsb", "ods"), "xlsx"),
}
FORMATS = sorted({*_BY_SUFFIX.values(), "text", "wmt-xml", "europarl"})
_BY_START = {
    "tmx": r"<tmx[\s>]",
    "wmt-xml": r"<dataset[\s>]",
    "sgm": r"<((src|ref|tst)set\s|mteval[\s>])",
    "europarl": r"<(CHAPTER|SPEAKER)\sID=",
    "html": r"(?i:<(!doctype html|html|head|body)[\s>])",
    "warc": r"WARC/\d",
    "json": r'(\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_PROLOG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE (?!html)[^>\[]*(?:\[.*?\])?\s*>)*+", re.DOTALL)
_HEAD_BYTES = 8192


class UnreadableError(InputError):
    """A file that holds no corpus. It is passed over when it merely lies in a folder or an archive."""


def format_of(source: Source, options: ReadOptions) -> str:
    """One of FORMATS, or "zip" or "tar". The extension decides where it is a known one, and else the content."""
    head = source.read(_HEAD_BYTES)
    if len(head) < _HEAD_BYTES and not head.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        raise UnreadableError(f"{source} is empty. Check that it was saved or downloaded whole.")
    if head.startswith(b"PK\x03\x04"):
        if _BY_SUFFIX.get(source.suffix) == "xlsx" or re.search(rb"xl/(workbook|worksheets|_rels)", head):
            return "xlsx"
        if source.suffix in ("docx", "odt", "pptx", "epub"):
            raise UnreadableError(f"{source} is a document, not a corpus. Save it as plain text or as a table.")
        return "zip"
    if head[257:262] == b"ustar" and b"\0" in head[:100]:
        return "tar"
    if source.suffix == "zip":
        raise InputError(f"{source} is not a zip archive, or is damaged. Download it again.")
    if head.startswith(b"%PDF"):
        raise UnreadableError(f"{source} {BINARY}")
    if options.input_format:
        return _named(options.input_format)
    if source.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[source.suffix]
    if head.startswith(b"PAR1"):
        return "parquet"
    return _of_text(source, head, options)


def _of_text(source: Source, head: bytes, options: ReadOptions) -> str:
    text = _rough_text(source, head, options)
    start = text[prolog.end() :] if (prolog := _PROLOG.match(text)) else text
    marked = next((name for name, pattern in _BY_START.items() if re.match(pattern, start)), None)
    if side_in_path(f"name.{source.suffix}", options):  # a.en, whatever its first sentence looks like
        return marked if marked in ("sgm", "europarl") else "text"
    if marked:
        return marked
    if source.suffix == "xml" or text.startswith("<?xml"):
        raise UnreadableError(f"{source} is XML, but neither TMX nor from WMT or IWSLT. Convert it to TMX or TSV.")
    lines = [line for line in text.splitlines() if line.strip()]
    has_cells = 2 * sum("\t" in line.strip() or " ||| " in line for line in lines) > len(lines)
    asked = options.text_column or (options.delimiter and options.delimiter in text)
    labels = re.split("[,;|]", lines[0])[:50] if lines and not lines[0].count(", ") else []
    has_header = {"source", "target"} <= {side_of(language_in(label), options) for label in labels}
    return "tsv" if has_cells or has_header or asked else "text"


def _rough_text(source: Source, head: bytes, options: ReadOptions) -> str:
    """Enough of the text to see markup and tabs. The reader refuses a wrong encoding, on more than these few bytes."""
    text = decode(head, source, options.encoding or "utf-8")
    if is_binary(text):
        raise UnreadableError(f"{source} {BINARY}")
    return text.replace(BAD_BYTES, "").replace("\0", "")


def _named(name: str) -> str:
    name = {**_BY_SUFFIX, "txt": "text", "xml": "wmt-xml"}.get(name.lower(), name.lower())
    if name not in FORMATS:
        raise InputError(f"Unknown format {name!r}. Give --input-format one of: {', '.join(FORMATS)}.")
    return name
