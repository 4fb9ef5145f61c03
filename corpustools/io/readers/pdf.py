"""PDF files, as running text."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double

import pypdfium2
from pypdfium2 import raw

from corpustools.core.progress import log
from corpustools.io.readers.hyphens import LineEndHyphens
from corpustools.io.readers.page_layout import join_paragraphs, running_heads
from corpustools.io.readers.paragraphs import as_sentences, bytes_of, not_pairs
from corpustools.io.readers.printed_lines import Letter, Line, lines_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source, UnreadableError

_PDFIUM = threading.Lock()  # the library is not thread-safe
_LINE_END_HYPHEN = 2  # PDFium's code for it
_OCR = "Run text recognition (OCR) on it first, with OCRmyPDF for example."


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    if options.tgt:
        raise not_pairs(source)
    yield from as_sentences(paragraphs(source, options), source, options)


def paragraphs(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A record for each paragraph, at the page where it starts. Running heads and page numbers are `header`."""
    pages, scanned = _pages(source)
    heads = running_heads(pages)
    body = [line for page in pages for line in page if line not in heads]
    text = "".join(line.text for line in body)
    if not text or 10 * (len(pages) - len(scanned)) < len(pages):
        raise UnreadableError(f"{source} has no text to read: its pages are scans or pictures. {_OCR}")
    if 2 * text.count("\ufffd") > len(text):
        raise UnreadableError(f"{source} has fonts that do not say which letters they show. {_OCR}")
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + (" and more" if scanned[10:] else "")
        log.warning("%s: these pages are pictures, and gave no text: %s.", source, listed)
    hyphens = LineEndHyphens([line.text for line in body])
    reason = None if "header" in options.skip else "header"
    records = [
        *(_record(lines[0].page, hyphens.join([line.text for line in lines])) for lines in join_paragraphs(body)),
        *(_record(line.page, line.text, reason) for page in pages for line in page if line in heads),
        *(_record(page, "", "empty") for page in scanned),
    ]
    yield from sorted(records, key=lambda record: record["line"])


def _record(page: int, text: str, reason: str | None = None) -> Record:
    return {"line": page, "source_original": text, "reason": reason}


def _pages(source: Source) -> tuple[list[list[Line]], list[int]]:
    """Each page's lines, and the numbers of the pages that have a picture and no text."""
    content = bytes_of(source)
    pages, scanned = [], []
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            for number, page in enumerate(document, 1):
                with closing(page):
                    pages.append(lines_of(_letters(page.get_textpage()), number))
                    if not pages[-1] and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                        scanned.append(number)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(
                f"{source} is encrypted. Open it with its password, and save a copy without."
            ) from error
        raise UnreadableError(f"{source} is cut off or damaged, or is not a PDF. Download or save it again.") from error
    return pages, scanned


def _letters(page: pypdfium2.PdfTextPage) -> Iterator[Letter]:
    may_start_word, half = False, ""
    for index in range(page.count_chars()):
        if raw.FPDFText_IsGenerated(page, index) == 1:
            may_start_word = True
            continue
        code = raw.FPDFText_GetUnicode(page, index)
        text = "-" if code == _LINE_END_HYPHEN else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if "\ud800" <= text < "\udc00":  # a letter beyond U+FFFF comes in two halves
            half = text
            continue
        if "\udc00" <= text < "\ue000":
            text = (half + text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")[-1]
        if text.isspace():
            text = " "
        elif raw.FPDFText_HasUnicodeMapError(page, index) == 1:
            text = "\ufffd"
        yield Letter(text, *_place(page, index), may_start_word)
        may_start_word, half = False, ""


def _place(page: pypdfium2.PdfTextPage, index: int) -> tuple[float, float, float, float]:
    """A letter's left, right, baseline and size, once the page is turned so that it stands upright."""
    matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    left, bottom, right, top = page.get_charbox(index, loose=True)
    turns = round(math.atan2(-matrix.c, matrix.d) / (math.pi / 2)) % 4
    sides = [(left, right, y.value), (bottom, top, -x.value), (-right, -left, -y.value), (-top, -bottom, x.value)]
    return *sides[turns], max(abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d), 0.1)
