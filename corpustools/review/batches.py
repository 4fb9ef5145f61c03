"""For people offline: a batch of pairs goes out as a spreadsheet, and comes back in."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import xlsxwriter

from corpustools.core.errors import InputError
from corpustools.core.files import replacing
from corpustools.core.pairs import pair_folder
from corpustools.io.readers.workbook import read_sheets
from corpustools.io.writers import workbook
from corpustools.review.answers import Answer, reviewer_name
from corpustools.review.dataset import ReviewedDataset
from corpustools.review.dispatcher import Dispatcher, ShownPair
from corpustools.review.opinions import DEFAULT_OVERLAP, Queue
from corpustools.review.queues import HEAD_ROWS

_PAIRS, _GUIDE = "Pairs", "Guide"
_WIDTHS = {"Id": 6, "Source": 50, "Target": 50, "Score": 8, "Correction": 50, "Reject": 8, "Dialect": 16, "Note": 24}
_YES, _NO = {"x", "y", "yes", "oui", "true", "1", "reject", "✓"}, {"", "n", "no", "non", "false", "0"}
_HOW_TO = (
    "On the sheet Pairs, give each row a Score from 1 to 10. Under 8, write the whole text as it should be under "
    "Correction, or put x under Reject. Where there is no translation yet, write it under Correction. "
    "You may leave rows untouched. Leave the Id as it is."
)


def export_batch(
    out: str | Path,
    file: str | Path,
    reviewer: str,
    *,
    pair: str | None = None,
    size: int = 200,
    queue: Queue = "priority",
    overlap: float = DEFAULT_OVERLAP,
    **options: Any,
) -> int:
    """Write a queue's next pairs to an xlsx file, and set them aside for one reviewer. Gives their number."""
    file, reviewer = Path(file), reviewer_name(reviewer)
    if file.suffix.lower() != ".xlsx":
        raise InputError(f"{file}: a batch is a spreadsheet. Give a name that ends in .xlsx.")
    if file.exists():
        raise InputError(f"{file} exists, and may hold someone's work. Choose another name.")
    if not 1 <= size <= HEAD_ROWS:
        raise InputError(f"--size {size}: give 1 to {HEAD_ROWS:,} pairs.")
    dispatcher = Dispatcher(pair_folder(out, pair), overlap, **options)
    with replacing(file) as scratch:
        scratch.touch()  # fail before any pair is set aside
        pairs = dispatcher.lend(reviewer, queue, size)
        if not pairs:
            raise InputError(f"The queue '{queue}' has no pair left for {reviewer}. Choose another --queue.")
        try:
            with workbook(scratch.write_bytes) as book:
                _write_pairs(book, pairs, dispatcher.dataset)
                _write_guide(book, reviewer, dispatcher.dataset)
        except OSError:  # no one gets these pairs, so they must not stay set aside
            for lent in pairs:
                dispatcher.hand_back(reviewer, int(lent["key"]))
            raise
    return len(pairs)


def import_batch(
    out: str | Path, file: str | Path, reviewer: str | None = None, *, pair: str | None = None, **options: Any
) -> Counter[str]:
    """Keep a batch's answers, and count them by kind. A bad row costs only itself; it is named in an InputError."""
    written_for, rows = _read(Path(file))
    reviewer = reviewer_name(reviewer or written_for)
    dispatcher = Dispatcher(pair_folder(out, pair), **options)
    counts: Counter[str] = Counter()
    problems = []
    for number, cells in rows.items():
        try:
            counts[_take_back(dispatcher, reviewer, cells)] += 1
        except InputError as error:
            problems.append(f"  row {number}: {error}")
    if problems:
        saved = counts.total() - counts["untouched"]
        advice = f"{file}: answers saved: {saved}. Mend these rows, and import the file again:"
        raise InputError("\n".join([advice, *problems]))
    return counts


def _write_pairs(book: xlsxwriter.Workbook, pairs: list[ShownPair], dataset: ReviewedDataset) -> None:
    sheet = book.add_worksheet(_PAIRS)
    # In a cell formatted as text, what a reviewer types is never taken for a formula or a date.
    text = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
    faint = book.add_format({"font_color": "#999999", "valign": "top", "num_format": "@", "shrink": True})
    absent = {"Target": "target" not in dataset.packs, "Dialect": not dataset.dialects}
    choices = {"Score": list(range(1, 11)), "Reject": ["x"], "Dialect": list(dataset.dialects.values())}
    for column, (name, width) in enumerate(_WIDTHS.items()):
        style = {"Id": faint, "Score": book.add_format({"valign": "top"})}.get(name, text)
        sheet.set_column(column, column, width, style, {"hidden": absent.get(name, False)})
        if choices.get(name):
            sheet.data_validation(1, column, len(pairs), column, {"validate": "list", "source": choices[name]})
    sheet.write_row(0, 0, _WIDTHS, book.add_format({"bold": True, "bg_color": "#E3F1EC"}))
    sheet.freeze_panes(1, 0)
    for row, pair in enumerate(pairs, 1):
        note = "A second opinion" if pair["second_look"] else pair["explanation"] or ""
        cells = {"Id": f"#{pair['key']}", "Source": pair["source"], "Target": pair["target"], "Note": note}
        for column, name in enumerate(_WIDTHS):
            if cells.get(name):
                sheet.write_string(row, column, cells[name])


def _write_guide(book: xlsxwriter.Workbook, reviewer: str, dataset: ReviewedDataset) -> None:
    sheet = book.add_worksheet(_GUIDE)
    sheet.set_column(0, 0, 16, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 100, book.add_format({"text_wrap": True, "valign": "top"}))
    lines = [("Reviewer", reviewer), *((side.title(), pack.language.name) for side, pack in dataset.packs.items())]
    if letters := [f"{letter} {letter.upper()}" for pack in dataset.packs.values() for letter in pack.letters]:
        lines.append(("Letters to copy", "   ".join(letters)))
    lines += [("How to", _HOW_TO), *(("", line) for line in ["", *dataset.guide().splitlines()])]
    for row, line in enumerate(lines):
        for column, cell in enumerate(line):
            sheet.write_string(row, column, cell)


def _read(file: Path) -> tuple[str, dict[int, dict[str, str]]]:
    """Whom a batch was written for, and its rows that are not blank, by number."""
    try:
        sheets = read_sheets(file.read_bytes(), "it", [_PAIRS, _GUIDE])
        (_, (_, reviewer, *_)), *_ = sheets[_GUIDE].rows()
        (_, header), *rows = sheets[_PAIRS].rows()
    except (InputError, OSError, KeyError, ValueError) as error:
        raise InputError(
            f"{file}: cannot read the batch: {str(error).rstrip('.')}. Give the xlsx file that --export wrote."
        ) from None
    if missing := [name for name in _WIDTHS if name not in header and name != "Note"]:
        raise InputError(
            f"{file}: the first row has no column '{missing[0]}'. Put back the heading that --export wrote."
        )
    stripped = ((number, [cell.strip() for cell in row]) for number, row in rows)
    return reviewer, {n: dict(zip(header, row, strict=True)) for n, row in stripped if any(row)}


def _take_back(dispatcher: Dispatcher, reviewer: str, cells: dict[str, str]) -> str:
    """Record one row of a batch, and give the kind of its answer."""
    if not re.fullmatch(r"#-?\d{1,19}", cells["Id"]) or abs(key := int(cells["Id"][1:])) >= 2**63:
        raise InputError("Its Id is missing or was changed.")
    shown = dispatcher.shown(key)
    edited = {side: cells[side.title()] for side in dispatcher.dataset.packs if cells[side.title()] != shown[side]}
    if len(edited) == 2:
        raise InputError("Neither side is the text that went out under this Id. Were some columns sorted alone?")
    if cells["Correction"]:
        edited[[*dispatcher.dataset.packs][-1]] = cells["Correction"]
    mark = cells["Reject"].casefold()
    if mark not in _YES | _NO:
        raise InputError(f"Put x or nothing under Reject, not {cells['Reject']!r}.")
    tags = {name.casefold(): tag for tag, name in dispatcher.dataset.dialects.items()}
    dialect = tags.get(cells["Dialect"].casefold(), cells["Dialect"] or None)
    answer = Answer(key, _score(cells["Score"]), edited.get("source"), edited.get("target"), dialect, mark in _YES)
    if answer == Answer(key):
        dispatcher.hand_back(reviewer, key)
        return "untouched"
    return dispatcher.record(reviewer, answer).action


def _score(cell: str) -> int | None:
    if found := re.fullmatch(r"(\d{1,2})([.,]0+)?( ?/ ?10)?", cell):
        return int(found[1])
    if cell:
        raise InputError(f"A score is a whole number from 1 to 10, not {cell!r}.")
    return None
