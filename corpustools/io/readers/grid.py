"""From rows of cells to records, for every kind of table. A later header may change what the columns hold."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice, takewhile

import polars as pl
from langcodes.data_dicts import LANGUAGE_ALPHA3
from language_data.names import code_to_names

from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.readers import header as headers
from corpustools.io.readers.header import SAMPLE_ROWS, Row, count_filled, language_fit
from corpustools.io.readers.names import ROLES, words_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import BATCH_ROWS, TEXTS, UNNAMED, Record, malformed
from corpustools.io.readers.text_columns import is_europarl, name_columns
from corpustools.languages.tags import Language

_MAX_HEADER_CHARACTERS = 80  # of a later header's text columns together
_NOTE_KEYS = headers.METADATA_WORDS | {"by", "source", "target", "language", "version", "project"}
Numbered = tuple[int, Row]


def read(
    rows: Iterator[Numbered], where: object, options: ReadOptions, hidden: Container[int] = ()
) -> Iterator[Record]:
    """A record for each numbered row that is not a title or the header."""
    chunk = list(islice(rows, BATCH_ROWS))
    gap = next((at for at, (_, cells) in enumerate(chunk) if any(cells)), 0)
    head = chunk[gap : gap + SAMPLE_ROWS]
    table = TableLayout(head, max(len(cells) for _, cells in head), where, options, hidden)
    yield from table.opening
    chunk = chunk[gap + table.start :] if table.start else chunk
    while chunk:
        ahead = list(islice(rows, BATCH_ROWS))
        known = [cells for _, cells in chain(chunk, ahead[:SAMPLE_ROWS])]
        for index, (line, cells) in enumerate(chunk):
            yield table.record(line, cells, map(known.__getitem__, range(index + 1, len(known))))
        chunk = ahead


class TableLayout:
    """What the columns hold at some row. `opening` has the records of the first `start` rows."""

    def __init__(
        self, head: Sequence[Numbered], width: int, where: object, options: ReadOptions, hidden: Container[int] = ()
    ) -> None:
        self._where, self._options, self._hidden = where, options, hidden
        self._mere_words: set[tuple[str, ...]] = set()  # rows such as "to | de", which proved to be no header
        rows = [cells for _, cells in head]
        at = headers.find_header(rows, options)
        self.start, self.opening = 0 if at is None else at + 1, list[Record]()
        header = [""] * (8 if is_europarl(rows) else width) if at is None else rows[at]
        self._set_columns(header, name_columns(header, rows[self.start :], where, options, hidden))
        self._is_glossary = headers.is_glossary(rows[self.start :], self.texts)
        if at is None:
            self._doubt_first_row(head)
        elif any(count_filled(row) > 1 for row in rows[:at]):
            self.opening = [*self._above(head[:at], header), self._set_aside(*head[at])]
        elif count_filled(header) == 2 and options.header == "auto":  # two words may as well be a pair
            is_known = all(map(headers.is_label, filter(None, header))) and not self._is_glossary
            self.opening = [] if is_known or headers.names_the_sides(header, options) else [self._set_aside(*head[at])]

    def record(self, line: int, cells: Row, following: Iterable[Row], text: str | None = None) -> Record:
        """A row's record. `text` is given for a row that was cut from a line, where a cell too many is a wrong cut."""
        if self._has_header_word(cells):
            if self._may_head(cells) and self._take_up_header(cells, following):
                return {"line": line, "source_original": " | ".join(filter(None, cells)), "reason": "header"}
            if not self._is_glossary and headers.names_a_translation(cells, self.texts):
                return self._set_aside(line, cells)
        if len(cells) != len(self.names) or not self.texts:
            lacks_text = len(cells) <= max(self.texts, default=len(cells))
            surplus = cells if lacks_text else cells[len(self.names) :] if text is not None else ()
            if "".join(surplus).strip() or (not cells and text):
                return malformed(line, text or "\t".join(cells))
        record: Record = dict(zip(self.names, cells, strict=False), line=line)
        for index in range(len(self.names), len(cells) if text is None else 0):
            record[f"{UNNAMED}{index + 1}"] = cells[index]
        return record

    def lines_with_header_word(self, rows: pl.DataFrame) -> pl.Series:
        """`_has_header_word` in bulk. Where no column holds our text, every line that is not blank needs a look."""
        if not (texts := [self.names[index] for index in self.texts]):
            return rows.filter(pl.any_horizontal(pl.col(self.names) != ""))["line"]
        length = pl.sum_horizontal(pl.col(name).str.len_chars() for name in texts)
        short = rows.filter(length.is_between(1, self._header_length - 1))
        lower = pl.concat_str(texts, separator="\t").str.to_lowercase()
        return short.filter(lower.str.contains(self._header_word.pattern))["line"]

    def _set_columns(self, header: Row, names: list[str]) -> None:
        self.names, self._labels = names, _plain(header)
        self.texts = self._text_columns(names)  # empty below a header of other languages
        labels = frozenset(self._labels[index] for index in self.texts if index < len(header)) - {""}
        self._header_word = re.compile(_header_pattern(labels, tuple(self._options.languages.values())))
        self._header_length = max(_MAX_HEADER_CHARACTERS, 2 * sum(map(len, labels)))

    def _text_columns(self, names: Sequence[str]) -> dict[int, Language]:
        columns = (names.index(name) for name in TEXTS if name in names)
        return dict(zip(columns, self._options.languages.values(), strict=False))

    def _set_aside(self, line: int, cells: Row) -> Record:
        reason = {"reason": "header"} if "header" not in self._options.skip else {}
        return dict(zip(self.names, cells, strict=False), line=line) | reason

    def _doubt_first_row(self, head: Sequence[Numbered]) -> None:
        """Set it aside if it may be a header in unknown words. Above a word list, being short is no sign of that."""
        at = next((index for index, (_, row) in enumerate(head) if count_filled(row) >= len(self.texts)), 0)
        least_fit = None if headers.is_glossary([row for _, row in head[at + 1 :]], self.texts) else 1
        if self._options.header == "auto" and headers.may_be_labels(head[at][1], self.texts, least_fit):
            self.opening = [*(self.record(*numbered, ()) for numbered in head[:at]), self._set_aside(*head[at])]
            self.start = at + 1
            self._set_columns(head[at][1], self.names)

    def _above(self, above: Sequence[Numbered], header: Row) -> Iterator[Record]:
        """Rows of several cells above the header are a table of their own, or notes such as "Compiled by | Ama"."""
        width, options = max(len(cells) for _, cells in above), replace(self._options, header="no")
        try:
            table = TableLayout(above, width, self._where, options, self._hidden)
        except InputError:
            table = self
        has_title = any(count_filled(cells) < count_filled(header) for _, cells in above)
        for line, cells in above:
            record = table.record(line, cells, (), "\t".join(cells))
            seems_a_note = has_title or _NOTE_KEYS.intersection(words_of("".join(cells[:1])))
            least_fit = 1 if seems_a_note else None if self._is_glossary else 0
            is_note = count_filled(cells) == 1 or headers.may_be_labels(cells, table.texts, least_fit)
            yield record | {"reason": "header"} if is_note and "header" not in options.skip else record

    def _has_header_word(self, cells: Row) -> bool:
        """A quick test that nearly all pairs fail."""
        texts = [cells[index] for index in self.texts] if len(cells) == len(self.names) and self.texts else cells
        is_short = sum(map(len, texts)) < self._header_length
        return is_short and self._options.header != "no" and bool(self._header_word.search("\t".join(texts).lower()))

    def _is_plain_header(self, labels: Row) -> bool:
        return sorted(labels) == sorted(self._labels) or headers.names_the_sides(labels, self._options)

    def _may_head(self, cells: Row) -> bool:
        """Whether a row has the header's labels, names both sides, or names two languages."""
        labels = _plain(cells)
        if tuple(labels) in self._mere_words or not self._has_header_word(cells):
            return False
        codes = {language.code for language in headers.languages_named(labels).values()}
        return self._is_plain_header(labels) or (len(codes) > 1 and all(map(headers.is_label, filter(None, labels))))

    def _take_up_header(self, cells: Row, following: Iterable[Row]) -> bool:
        """Whether a row is a header, which then holds from here on.

        A pair may look like one, as "to | en" or a language menu does, so the text below must confirm it.
        """
        labels, header = _plain(cells), [cell.removeprefix("\ufeff") for cell in cells]
        if labels == self._labels:
            return True
        below = list(takewhile(lambda row: not self._may_head(row), islice(filter(any, following), 20)))
        try:
            if sorted(labels) == sorted(self._labels) and len(set(labels)) == len(labels):
                names = [self.names[self._labels.index(label)] for label in labels]
            else:
                names = name_columns(header, below, self._where, self._options, self._hidden)
            claimed = self._text_columns(names)
        except InputError:
            names, claimed = [f"{UNNAMED}{n + 1}" for n in range(len(cells))], headers.languages_named(header)
        is_plain, fit = self._is_plain_header(labels), language_fit(below, claimed)
        keeps_a_label = any(new and new == old for new, old in zip(labels, self._labels, strict=False))
        if fit <= 0 and not is_plain and not keeps_a_label:
            self._mere_words.add(tuple(labels))
            return False
        gain = fit - language_fit(below, self.texts or claimed)
        wins_a_tie = keeps_a_label or (is_plain and (fit >= 0 or any(self._labels)))
        if not below or gain < 0 or (gain == 0 and not wins_a_tie):
            return is_plain
        self._set_columns(header, names)
        if not self.texts:
            log.warning("%s: the rows below %r are malformed, as it lacks one of the languages.", self._where, header)
        return True


def _plain(cells: Row) -> list[str]:
    """Where files were joined, a byte order mark may stand before a header."""
    return [cell.removeprefix("\ufeff").strip().lower() for cell in cells]


@cache
def _header_pattern(labels: frozenset[str], languages: tuple[Language, ...]) -> str:
    """In cells joined by tabs, finds a role, one of some labels, or a name or a code of one of the languages."""
    names = {name for it in languages for name in (it.name, *code_to_names(it.code).values()) if len(name) > 2}
    words, cells = (
        "|".join(re.sub(r"\W", ".", it.lower()) for it in sorted(each)) for each in ({*names, *ROLES}, labels)
    )
    codes = "|".join(code for it in languages for code in (it.code, LANGUAGE_ALPHA3.get(it.code, it.code)))
    whole_cells = rf"(?:{cells})|" * bool(cells) + rf"(?:[a-z]+[_.])?(?:{codes})(?:[-_][a-z]+)?"
    anywhere = rf"(?:^|[^a-z])(?:{words})(?:[^a-z]|$)|{headers.TRANSLATION.pattern}"
    return rf"{anywhere}|(?:^|\t)[^a-z\t]?(?:{whole_cells}) ?(?:\t|$)"
