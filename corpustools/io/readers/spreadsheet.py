"""The tables in a workbook's sheets."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median

from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.readers import grid, workbook
from corpustools.io.readers.header import SAMPLE_ROWS, Row, find_header
from corpustools.io.readers.names import SPLIT_NAMES
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source, UnreadableError


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """Every sheet that holds the corpus, or the one that `--sheet` names. `line` is the row's number in its sheet."""
    with source.open() as stream:
        content = stream.read(workbook.MAX_WORKBOOK_BYTES + 1)
    sheets = workbook.read_sheets(content, source, [options.sheet] if options.sheet else [])
    if len(sheets) == 1:
        ((name, sheet),) = sheets.items()
        yield from _records(sheet, sheet.rows(), f"{source}, sheet {name!r}", options)
        return
    header: Row = ()
    skipped = []
    for name, sheet in sheets.items():
        sample = list(islice(filter(any, sheet.cells.iter_rows()), SAMPLE_ROWS)) or sheet.cells.head(1).rows()
        rows = sheet.rows()
        where = f"{source}, sheet {name!r} (see --sheet)"
        if (at := find_header(sample, options) if sheet.cells.width > 1 or not options.tgt else None) is not None:
            header, above = sample[at], sample[at + 1 :]
        elif header and _lengths_agree(sample, above):
            rows = chain([(0, header)], rows)  # the table goes on from the sheet before
        else:
            skipped.append(f"{where} has no header.")
            continue
        extra = {"sheet": name} | ({"input_split": name} if name.lower() in SPLIT_NAMES else {})
        try:
            yield from (record | extra for record in _records(sheet, rows, where, options))
        except UnreadableError as error:
            skipped.append(str(error))
    if sheets and len(skipped) == len(sheets):
        refusal = UnreadableError if options.other_languages else InputError
        raise refusal(f"{source} has several sheets: {', '.join(sheets)}. Choose one with --sheet.")
    for cause in skipped:
        log.warning("Skipped: %s", cause)


def _lengths_agree(rows: Sequence[Row], others: Sequence[Row]) -> bool:
    """Whether two tables have as many columns, with cells of like lengths in each. A sheet of notes has not."""
    lengths = [[median(map(len, column)) + 5 for column in zip(*table, strict=True)] for table in (rows, others)]
    return len(lengths[0]) == len(lengths[1]) and all(max(pair) <= 2 * min(pair) for pair in zip(*lengths, strict=True))


def _records(
    sheet: workbook.Sheet, rows: Iterator[tuple[int, Row]], where: str, options: ReadOptions
) -> Iterator[Record]:
    for record in grid.read(rows, where, options, sheet.hidden_columns):
        is_hidden = record["line"] in sheet.hidden_rows and "hidden_row" not in options.skip
        yield {"reason": "hidden_row"} | record if is_hidden else record
