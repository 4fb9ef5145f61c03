"""Tables in the formats that commands write. A full disk is always an OSError, never a library's own error."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from xml.sax.saxutils import escape, quoteattr

import polars as pl

from corpustools import __version__
from corpustools.core.errors import InputError
from corpustools.io.formulas import escape_formulas

Batches = Iterable[pl.DataFrame]
TABLE_SUFFIXES = (".tsv", ".csv", ".jsonl", ".parquet")

_XLSX_ROWS, _XLSX_CHARACTERS = 1_048_575, 32_767
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def format_for(path: Path, plain_suffixes: Sequence[str] = ()) -> str:
    """The format that a file's name asks for. A name with one of `plain_suffixes` gets TSV without quoting."""
    suffix = path.suffix.lower()
    if suffix not in (*plain_suffixes, *TABLE_SUFFIXES):
        raise InputError(f"-o {path}: give the name of a file that ends in one of {', '.join(TABLE_SUFFIXES)}.")
    return "plain" if suffix in plain_suffixes else suffix[1:]


def write_table(batches: Batches, stream: IO[bytes], format: str) -> None:
    """Write rows under their columns' names, as "plain", "tsv", "csv", "jsonl", "parquet" or "xlsx"."""
    if format == "plain":
        write_plain(batches, stream, header=True)
    elif format == "xlsx":
        _write_xlsx(batches, stream)
    elif format == "parquet":
        pl.concat(batches).write_parquet(file := io.BytesIO())
        stream.write(file.getbuffer())
    else:
        for number, rows in enumerate(batches):
            if format == "jsonl":
                rows.write_ndjson(stream)
            elif format == "csv":  # Excel needs the byte order mark to read UTF-8, and no cell may run as a formula
                escape_formulas(rows).write_csv(stream, include_header=not number, include_bom=not number)
            else:  # quoted as spreadsheets and pandas expect, since text may start with a quote
                rows.write_csv(stream, separator="\t", include_header=not number)


def write_plain(batches: Batches, stream: IO[bytes], header: bool = False, decimals: int | None = None) -> None:
    """Tab-separated lines without quoting, as shell tools take them."""
    for number, rows in enumerate(batches):
        cells = rows.with_columns(pl.col(pl.String).str.replace_all(r"[\t\r\n]", " "))
        text = cells.write_csv(
            separator="\t", quote_style="never", include_header=header and not number, float_precision=decimals
        )
        stream.write(text.encode())


def write_tmx(batches: Batches, stream: IO[bytes], tags: Sequence[str]) -> None:
    """The columns named by language `tags` are a unit's text, and the others its properties."""
    stream.write(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n<header creationtool="corpustools" '
        f'creationtoolversion="{__version__}" segtype="sentence" o-tmf="parquet" adminlang="en" '
        f'srclang="{tags[0]}" datatype="plaintext"/>\n<body>\n'.encode()
    )
    for rows in batches:
        properties = [_element(it, f"<prop type={quoteattr(it)}>", "</prop>") for it in rows.columns if it not in tags]
        variants = [_element(tag, f'<tuv xml:lang="{tag}"><seg>', "</seg></tuv>") for tag in tags]
        unit = pl.concat_str(pl.lit("<tu>"), *properties, *variants, pl.lit("</tu>\n"), ignore_nulls=True)
        stream.write(rows.select(unit.str.replace_all(_NOT_IN_XML, " ").str.join()).item().encode())
    stream.write(b"</body>\n</tmx>\n")


@contextmanager
def workbook(write: Callable[[bytes], object], **options: bool) -> Iterator[Any]:
    """An XlsxWriter workbook to fill. `write` gets the finished file."""
    import xlsxwriter

    archive = io.BytesIO()
    with TemporaryDirectory(prefix="corpustools-", ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(archive, {"tmpdir": scratch, **options})
        yield book
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(f"{scratch}: {error}") from None
    write(archive.getvalue())


def _element(column: str, start: str, end: str) -> pl.Expr:
    text = pl.col(column).cast(pl.String).str.replace_many({char: escape(char) for char in "&<>"})
    return pl.concat_str(pl.lit(start), text, pl.lit(end))


def _write_xlsx(batches: Batches, stream: IO[bytes]) -> None:
    with workbook(stream.write, constant_memory=True, nan_inf_to_errors=True, use_zip64=True) as book:
        sheet, line = book.add_worksheet(), 0
        sheet.freeze_panes(1, 0)
        for rows in batches:
            for row in [rows.columns, *rows.rows()] if line == 0 else rows.rows():
                for column, value in enumerate(row):
                    if line > _XLSX_ROWS or len(str(value)) > _XLSX_CHARACTERS:
                        raise InputError(
                            f"Row {line:,} does not fit a worksheet, which holds {_XLSX_ROWS:,} rows and "
                            f"{_XLSX_CHARACTERS:,} characters in a cell. Export one split, or another format."
                        )
                    if value is not None:  # as a string, "=1+1" is no formula
                        (sheet.write_string if isinstance(value, str) else sheet.write_number)(line, column, value)
                line += 1
