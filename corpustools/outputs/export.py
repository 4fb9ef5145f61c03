"""A cleaned dataset in the formats that other tools take."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape, quoteattr

import polars as pl

from corpustools import __version__
from corpustools.errors import InputError
from corpustools.files import replacing
from corpustools.ledger import SIDES, SPLITS

_BATCH_ROWS = 32_768
_XLSX_ROWS, _XLSX_CHARACTERS = 1_048_575, 32_767
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"

# Rows have a column for each language first, then the scores and metadata.
Batches = Iterator[pl.DataFrame]


def export(
    out: str | Path,
    destination: str | Path,
    format: str = "tsv",
    variant: str = "default",
    splits: tuple[str, ...] = (),
    overwrite: bool = False,
) -> list[Path]:
    """Write each split of OUT, or the named ones, into a folder: train.tsv and so on. Returns the files."""
    out, destination = Path(out), Path(destination)
    if format not in _WRITERS:
        raise InputError(f"Unknown format {format!r}. Give one of: {', '.join(_WRITERS)}.")
    if destination.is_file() or destination.resolve().is_relative_to((out / "data").resolve()):
        raise InputError(f"Cannot export to {destination}. Give a folder of its own.")
    tables = _tables(out, variant, splits)
    languages = _languages(out)
    jobs = [
        (destination / f"{split}.{suffix}", table, [suffix] if format == "moses" else languages)
        for split, table in tables.items()
        for suffix in (languages if format == "moses" else [format])
    ]
    if not overwrite and (taken := [path for path, _, _ in jobs if path.exists()]):
        raise InputError(f"{taken[0]} exists. Export to another folder, or add --overwrite.")
    with ExitStack() as finished:  # no file is replaced unless all are written
        for path, table, wanted in jobs:
            with finished.enter_context(replacing(path)).open("wb") as stream:
                _WRITERS[format](_batches(table, languages), wanted, stream)
    return [path for path, _, _ in jobs]


def write_tsv(rows: pl.DataFrame, stream: IO[bytes]) -> None:
    """Lines of tab-separated text with no header and no quoting, as shell tools take them."""
    cells = pl.all().fill_null("").str.replace_all(r"[\t\r\n]", " ")
    lines = rows.select(pl.concat_str(cells, separator="\t") + "\n").to_series()
    stream.write(lines.str.join().item().encode())


def _tables(out: Path, variant: str, splits: tuple[str, ...]) -> dict[str, pl.LazyFrame]:
    if variant not in ("default", "normalized"):
        raise InputError(f"Unknown variant {variant!r}. Give default or normalized.")
    files = {split: found for split in SPLITS if (found := sorted((out / "data" / variant).glob(f"{split}-*.parquet")))}
    if not files or not (out / "audit" / "summary.json").is_file():
        raise InputError(f"{out} holds no dataset. Give the folder that `corpustools clean` wrote.")
    if missing := [split for split in splits if split not in files]:
        raise InputError(f"{out} has no split {missing[0]!r}. It has: {', '.join(files)}.")
    return {split: pl.scan_parquet(files[split], glob=False) for split in splits or files}


def _languages(out: Path) -> list[str]:
    languages = json.loads((out / "audit" / "summary.json").read_bytes())["languages"]
    return [languages[side] for side in SIDES if languages.get(side)]


def _batches(table: pl.LazyFrame, languages: list[str]) -> Batches:
    if len(languages) == 2:
        texts = [pl.col("translation").struct.field(language) for language in languages]
    else:
        texts = [pl.col("text").alias(languages[0])]
    # Indonesian's code is also the name of the id column.
    others = [name for name in table.collect_schema() if name not in ("translation", "text", *languages)]
    return iter(table.select(*texts, *others).collect_batches(chunk_size=_BATCH_ROWS))


def _write_moses(batches: Batches, languages: list[str], stream: IO[bytes]) -> None:
    for rows in batches:
        write_tsv(rows.select(languages), stream)


def _write_table(batches: Batches, _languages: list[str], stream: IO[bytes]) -> None:
    """Quoted as spreadsheets and pandas expect, since text may start with a quote."""
    for number, rows in enumerate(batches):
        rows.write_csv(stream, separator="\t", include_header=number == 0)


def _write_jsonl(batches: Batches, languages: list[str], stream: IO[bytes]) -> None:
    text = pl.struct(languages).alias("translation") if len(languages) == 2 else pl.col(languages).alias("text")
    for rows in batches:
        rows.select(text, pl.exclude(languages)).write_ndjson(stream)


def _write_tmx(batches: Batches, languages: list[str], stream: IO[bytes]) -> None:
    stream.write(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n<header creationtool="corpustools" '
        f'creationtoolversion="{__version__}" segtype="sentence" o-tmf="parquet" adminlang="en" '
        f'srclang="{languages[0]}" datatype="plaintext"/>\n<body>\n'.encode()
    )
    for rows in batches:
        properties = [
            _element(name, f"<prop type={quoteattr(name)}>", "</prop>") for name in rows.columns[len(languages) :]
        ]
        variants = [_element(name, f'<tuv xml:lang="{name}"><seg>', "</seg></tuv>") for name in languages]
        unit = pl.concat_str(pl.lit("<tu>"), *properties, *variants, pl.lit("</tu>\n"), ignore_nulls=True)
        stream.write(rows.select(unit.str.replace_all(_NOT_IN_XML, " ").str.join()).item().encode())
    stream.write(b"</body>\n</tmx>\n")


def _element(column: str, start: str, end: str) -> pl.Expr:
    text = pl.col(column).cast(pl.String).str.replace_many({char: escape(char) for char in "&<>"})
    return pl.concat_str(pl.lit(start), text, pl.lit(end))


def _write_xlsx(batches: Batches, _languages: list[str], stream: IO[bytes]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(stream, {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True}) as book:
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


_WRITERS: dict[str, Callable[[Batches, list[str], IO[bytes]], None]] = {
    "moses": _write_moses,
    "tsv": _write_table,
    "jsonl": _write_jsonl,
    "tmx": _write_tmx,
    "xlsx": _write_xlsx,
}
