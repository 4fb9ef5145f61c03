"""Which format a file is in, and which module reads it."""

import re
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import BAD_BYTES, BINARY, decode, is_binary
from corpustools.io.readers.names import language_in, side_of
from corpustools.io.readers.path_languages import side_in_path
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source, UnreadableError


class _Format(NamedTuple):
    module: str  # it has `read`, and `read_pair` if a file holds one side of the pairs
    suffixes: str = ""
    start: str = ""  # a pattern that tells the format where the suffix does not


_FORMATS = {
    "tsv": _Format("delimited", "tsv tab"),
    "csv": _Format("delimited", "csv"),
    "text": _Format("plain"),
    "json": _Format("json_records", "json", r'(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "jsonl": _Format("json_records", "jsonl ndjson"),
    "parquet": _Format("frames", "parquet"),
    "xlsx": _Format("spreadsheet", "xlsx xls xlsm xlsb ods"),
    "tmx": _Format("tmx", "tmx", r"<tmx[\s>]"),
    "sgm": _Format("wmt_sgm", "sgm sgml", r"<((src|ref|tst)set\s|mteval[\s>])"),
    "wmt-xml": _Format("wmt_xml", start=r"<dataset[\s>]"),
    "europarl": _Format("europarl", start=r"<(CHAPTER|SPEAKER)\sID="),
    "html": _Format("pages", "html htm xhtml", r"(?i:<(!doctype html|html|head|body)[\s>])"),
    "warc": _Format("warc", "warc wet", r"WARC/\d"),
    "xliff": _Format("xliff", "xlf xliff sdlxliff mqxliff mxliff", r"<xliff[\s>]"),
    "po": _Format("po", "po", r'(#.*\s+)*+msg(id|ctxt)\s+"'),
    "subtitles": _Format(
        "subtitles",
        "srt vtt ass ssa ttml dfxp",
        r"WEBVTT\s|\[Script Info\]|<tt\s|\d+ *[\r\n]+[\d:,.]{8,} *-->|\{\d+\}\{\d+\}",
    ),
    "usfm": _Format("usfm", "usfm", r"\\id\s+\w{3}\b"),
    "docx": _Format("word", "docx"),
    "pdf": _Format("pdf", "pdf"),
}
DOCUMENTS = ("subtitles", "usfm", "docx", "pdf")  # their modules also have `paragraphs`
_BY_SUFFIX = {suffix: name for name, format in _FORMATS.items() for suffix in format.suffixes.split()}
_PROLOG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE (?!html)[^>\[]*(?:\[.*?\])?\s*>)*+", re.DOTALL)
_HEAD_BYTES = 8192
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # starts a .doc, and any Office file with a password


def reader_of(source: Source) -> ModuleType:
    """The module is imported only now, since some need libraries that are slow to load."""
    return import_module(f"corpustools.io.readers.{_FORMATS[source.format].module}")


def format_of(source: Source, options: ReadOptions) -> str:
    """A format's name, or "zip" or "tar". The extension decides where it is a known one, and else the content."""
    head = source.read(_HEAD_BYTES)
    if len(head) < _HEAD_BYTES and not head.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        raise UnreadableError(f"{source} is empty. Check that it was saved or downloaded whole.")
    if head.startswith(b"PK\x03\x04"):
        if _BY_SUFFIX.get(source.suffix) == "xlsx" or re.search(rb"xl/(workbook|worksheets|_rels)", head):
            return "xlsx"
        if source.suffix == "docx" or (source.suffix != "zip" and b"word/_rels/" in head):
            return "docx"
        if source.suffix in ("odt", "pptx", "epub"):
            raise UnreadableError(f"{source} is in a format that is not read. Save it as docx, PDF or plain text.")
        return "zip"
    if head[257:262] == b"ustar" and b"\0" in head[:100]:
        return "tar"
    if source.suffix == "zip":
        raise InputError(f"{source} is not a zip archive, or is damaged. Download it again.")
    if head.startswith(b"%PDF"):
        return "pdf"
    if source.suffix == "doc" and head.startswith(OLD_OFFICE):
        return "docx"  # whose reader says how to convert it
    if asked := (options.input_format or "").lower():
        name = {**_BY_SUFFIX, "txt": "text", "xml": "wmt-xml"}.get(asked, asked)
        if name not in _FORMATS:
            raise InputError(f"Unknown format {name!r}. Give --input-format one of: {', '.join(sorted(_FORMATS))}.")
        return name
    return _BY_SUFFIX.get(source.suffix) or ("parquet" if head.startswith(b"PAR1") else _of_text(source, head, options))


def _of_text(source: Source, head: bytes, options: ReadOptions) -> str:
    """Markup and tabs show even in a wrong encoding, which the reader then refuses."""
    text = decode(head, source, options.encoding or "utf-8")
    if is_binary(text):
        raise UnreadableError(f"{source} {BINARY}")
    text = text.replace(BAD_BYTES, "").replace("\0", "")
    start = text[prolog.end() :] if (prolog := _PROLOG.match(text)) else text
    marked = next((name for name, format in _FORMATS.items() if format.start and re.match(format.start, start)), None)
    if side_in_path(f"name.{source.suffix}", options):  # a.en, whatever its first sentence looks like
        return marked if marked in ("sgm", "europarl") else "text"
    if marked:
        return marked
    if source.suffix == "xml" or text.startswith("<?xml"):
        raise UnreadableError(
            f"{source} is XML, but neither TMX, XLIFF nor from WMT or IWSLT. Convert it to TMX or TSV."
        )
    lines = [line for line in text.splitlines() if line.strip()]
    has_cells = 2 * sum("\t" in line.strip() or " ||| " in line for line in lines) > len(lines)
    asked = options.text_column or (options.delimiter and options.delimiter in text)
    labels = re.split("[,;|]", lines[0])[:50] if lines and not lines[0].count(", ") else []
    has_header = {"source", "target"} <= {side_of(language_in(label), options) for label in labels}
    return "tsv" if has_cells or has_header or asked else "text"
