"""Word documents: their running text, or the pairs in their tables."""

import io
import zipfile
import zlib
from collections.abc import Iterator

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree

from corpustools.io.readers import grid
from corpustools.io.readers.formats import OLD_OFFICE
from corpustools.io.readers.header import SAMPLE_ROWS, count_filled, find_header, names_the_sides
from corpustools.io.readers.paragraphs import (
    MAX_FILE_BYTES,
    as_sentences,
    bytes_of,
    join_lines,
    not_pairs,
    raised,
    too_large,
)
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source, UnreadableError
from corpustools.io.readers.xml_records import Element

_PARAGRAPH, _RUN, _TABLE, _ROW, _CELL = map(qn, ("w:p", "w:r", "w:tbl", "w:tr", "w:tc"))
# Deleted and moved text, readings above the line, and the second copy of each text box.
_UNSEEN = (*map(qn, ("w:del", "w:moveFrom", "w:rt")), "{*}Fallback")
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
_Block = tuple[Element | None, list[str]]  # a row's table and its cells; or None and a paragraph


def paragraphs(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A record for each paragraph and each cell that has text, and then for each note."""
    blocks = _blocks(source)
    if not blocks:
        raise UnreadableError(f"{source} holds no text. If its pages are pictures, run text recognition (OCR) on them.")
    for line, (_, texts) in enumerate(blocks, 1):
        yield from ({"line": line, "source_original": text} for text in texts if text)


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """Sentences in one language, or the rows of the tables of pairs. Text outside those tables has an empty side."""
    if not options.tgt and not options.text_column:
        yield from as_sentences(paragraphs(source, options), source, options)
        return
    blocks = _blocks(source)
    tables = _tables_of_pairs(blocks, options)
    if not tables:
        raise not_pairs(source)
    records = [record for rows in tables for record in grid.read(iter(rows), source, options)]
    in_tables = {line for rows in tables for line, _ in rows}
    for line, (_, texts) in enumerate(blocks, 1):
        if line not in in_tables:
            records.append({"line": line, "source_original": " | ".join(filter(None, texts))})
    yield from sorted(records, key=lambda record: record["line"])


def _tables_of_pairs(blocks: list[_Block], options: ReadOptions) -> list[list[grid.Numbered]]:
    """Tables with a header that names the languages, each with the headless ones of its width that follow it.

    Without such a header, tables hold pairs only if they hold most of the document's text.
    """
    tables: dict[Element, list[grid.Numbered]] = {}
    for line, (table, cells) in enumerate(blocks, 1):
        if table is not None:
            tables.setdefault(table, []).append((line, [join_lines(cell.split("\n")) for cell in cells]))
    named: list[list[grid.Numbered]] = []
    by_width: dict[int, list[grid.Numbered]] = {}
    for rows in tables.values():
        sample, width = [cells for _, cells in rows[:SAMPLE_ROWS]], _width(rows)
        if any(names_the_sides(cells, options) for cells in sample[:3]):
            named.append(rows)
        elif named and width == _width(named[-1]) and find_header(sample, options) is None:
            named[-1] += rows
        elif width > 1:
            by_width.setdefault(width, []).extend(rows)
    if named:
        return named
    total = sum(len(text) for _, texts in blocks for text in texts)
    return [rows for rows in by_width.values() if 2 * _paired_characters(rows) > total]


def _width(rows: list[grid.Numbered]) -> int:
    return max(len(cells) for _, cells in rows)


def _paired_characters(rows: list[grid.Numbered]) -> int:
    return sum(len(cell) for _, cells in rows if count_filled(cells) > 1 for cell in cells)


def _blocks(source: Source) -> list[_Block]:
    """The paragraphs and table rows that have text, in reading order."""
    blocks: list[_Block] = []
    for root in _parts(source):
        etree.strip_elements(root, *_UNSEEN)
        for element in root.iter(_PARAGRAPH, _ROW):
            if next(element.iterancestors(_ROW), None) is not None:
                continue
            if element.tag == _ROW:
                blocks.append((next(element.iterancestors(_TABLE), None), _cells(element)))
            else:
                blocks.append((None, [_text(element)]))
    return [(table, texts) for table, texts in blocks if any(texts)]


def _parts(source: Source) -> list[Element]:
    """The body and the notes. Running heads and comments are parts of their own, and are not read."""
    content = bytes_of(source)
    if content.startswith(OLD_OFFICE):
        raise UnreadableError(
            f"{source} has a password, or is in Word's old format. Save it from Word as .docx, without a password."
        )
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_FILE_BYTES:
            raise too_large(source)
        document = docx.Document(io.BytesIO(content))
        notes = [it.target_part.blob for it in document.part.rels.values() if it.reltype in _NOTES]
        return [document.element, *map(parse_xml, notes)]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise UnreadableError(f"{source} is damaged, or is not a Word document. Save it again as .docx.") from error


def _cells(row: Element) -> list[str]:
    """A cell that spans several columns stands in the first of them."""
    cells = [""] * row.grid_before
    for cell in (cell for cell in row.iter(_CELL) if next(cell.iterancestors(_ROW)) is row):
        cells += ["\n".join(filter(None, map(_text, cell.iter(_PARAGRAPH)))), *[""] * (min(cell.grid_span, 64) - 1)]
    return cells


def _text(paragraph: Element) -> str:
    """With links, fields and tracked insertions, which python-docx's own text of a paragraph lacks."""
    runs = (run for run in paragraph.iter(_RUN) if next(run.iterancestors(_PARAGRAPH)) is paragraph)
    return "".join(map(_shown, runs)).replace("\t", " ").replace("\xad", "").strip()


def _shown(run: Element) -> str:
    if run.rPr is not None and run.rPr.vanish is not None and run.rPr.vanish.val:
        return ""
    return raised(run.text) if run.rPr is not None and run.rPr.superscript else str(run.text)
