"""Which row of a table is its header, if any is."""

import re
from collections.abc import Collection, Mapping, Sequence
from statistics import median

import polars as pl

from corpustools.core.errors import InputError
from corpustools.io.readers.names import FILLERS, ROLES, language_in, languages_mentioned, side_of, words_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.languages.tags import Language, closeness

Row = Sequence[str]
SAMPLE_ROWS = 200
METADATA_WORDS = frozenset(
    """id ids no nr num number index row line key url link title headline date time timestamp horodateur category
    domain topic genre label score note notes comment comments author translator annotator speaker name email address
    split doc document file status lang dialect license idx count rows total phone""".split()  # noqa: SIM905
)
# These head columns too, but tell nothing about them.
_OTHER_WORDS = frozenset("question answer instruction response from to front back unnamed".split())  # noqa: SIM905
_MAX_TITLE_ROWS = 20
_NOT_TEXT = re.compile(r"[\W\d_]*|https?://\S+|\S+@\S+|(?=\S*\d)[\w.:/#-]+|(\d ?)?[A-Za-z]+\.? \d+:\d+")
_STOPS = (".", "?", "!", "።", "。", "।", "؟", "？", "！")
_COLON = re.compile(":$")
TRANSLATION = re.compile(
    "tradu[cçikzt]|transl|übersetz|vertal|tafsir|fassara|nkyerɛase|terjemah|перевод|ترجم|ትርጉም|अनुवाद|译|譯|訳|번역",
    re.IGNORECASE,
)


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The position of the header among a table's first rows."""
    if options.header == "no" or not rows:
        return None
    least = min(2, median([count for row in rows if (count := count_filled(row))] or [1]))
    full = [index for index, row in enumerate(rows[:_MAX_TITLE_ROWS]) if count_filled(row) >= least]
    for index in full:
        below = rows[index + 1 : index + 11]
        # Below other rows, "French | English" may as well be a web page's language menu.
        if names_the_sides(rows[index], options, below) and (index == full[0] or _fits_rows_below(rows[index], below)):
            return index
    first = min(full, default=0)
    is_header = options.header == "yes" or _looks_like_header(rows[first], rows[first + 1 : first + 11], options)
    return first if is_header else None


def may_be_labels(row: Row, columns: Mapping[int, Language], least_fit: int | None) -> bool:
    """Whether a row may be a note or a header in unknown words, which is short and seldom in both languages.

    `least_fit` is the `language_fit` that clears a short row of that doubt. With None, being short raises none.
    """
    cells = [row[index].strip() for index in columns if index < len(row)]
    if not cells or len(cells) < len(columns) or not all(cell and is_phrase(cell) for cell in cells):
        return False
    # In a pair, both sides would end in a colon, or speak of a translation.
    if any(sum(bool(sign.search(cell)) for cell in cells) == 1 < len(cells) for sign in (_COLON, TRANSLATION)):
        return True
    return least_fit is not None and language_fit([row], columns) < least_fit


def names_a_translation(row: Row, columns: Mapping[int, Language]) -> bool:
    """Whether a row is like "Phrase originale | Phrase traduite": short, not in both languages, and no pair."""
    speaks_of_it = sum(bool(TRANSLATION.search(row[index])) for index in columns if index < len(row))
    return speaks_of_it == 1 and may_be_labels(row, columns, None) and language_fit([row], columns) < 1


def is_glossary(rows: Sequence[Row], columns: Collection[int]) -> bool:
    """Whether many rows are as short as a header."""
    short = [all(is_phrase(row[index]) for index in columns) for row in rows if max(columns) < len(row) and any(row)]
    return 3 * sum(short) >= len(short)


def language_fit(rows: Sequence[Row], columns: Mapping[int, Language]) -> int:
    """The number of columns that read as their language, less those that the identifier can tell do not."""
    from corpustools.models.langid.identifiers import load_identifier

    identifier = load_identifier(None)
    texts = [" ".join(row[index][:200] for row in rows[:20] if index < len(row)) for index in columns]
    guesses = identifier.guess(pl.Series(texts, dtype=pl.String))["language"]
    kin = [identifier.labels.codes[identifier.labels.of(language)] for language in columns.values()]
    is_wrong = (len(codes) > 0 or any(guess in it for it in kin) for guess, codes in zip(guesses, kin, strict=True))
    return sum(1 if guess in codes else -wrong for guess, codes, wrong in zip(guesses, kin, is_wrong, strict=True))


def languages_named(row: Row) -> dict[int, Language]:
    """The language that each cell names, by its column."""
    return {index: language for index, cell in enumerate(row) if (language := known_language(cell.strip()))}


def count_filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def asked_for(options: ReadOptions) -> list[str]:
    """The columns that the user named."""
    if options.text_column:
        if options.tgt:
            raise InputError("--text-column splits articles of one language. Leave out --tgt, or use --columns.")
        return [options.text_column]
    if not options.columns:
        return []
    names = [name.strip() for name in options.columns.split(",")] if options.tgt else [options.columns]
    if options.tgt and len(names) != 2:
        raise InputError("--columns takes two names or numbers with a comma between them, such as 2,1.")
    return names


def is_text(cells: Row) -> bool:
    """False for a column of numbers, ids, verses, dates, addresses or one recurring word."""
    cells = cells[:30]
    if len(cells) > 1 and len(set(cells)) == 1 and cells[0].isascii() and cells[0].isalpha():
        return False
    return 2 * sum(not (cell.isascii() and _NOT_TEXT.fullmatch(cell[:300])) for cell in cells) > len(cells)


def known_language(label: str) -> Language | None:
    """Like `language_in`, but not for "url" or "yes": most words of three letters are some rare language's code."""
    found = None if _is_usual_label(label) else language_in(label)
    return found if found and (len(found.code) == 2 or len(label) > 3 or label.lower() == found.name.lower()) else None


def names_the_sides(row: Row, options: ReadOptions, below: Sequence[Row] = ()) -> bool:
    """Whether a row names both languages, both roles, or the columns that the user asked for."""
    asked = {name.casefold() for name in asked_for(options) if not name.isdecimal()}
    if asked and asked <= {" ".join(cell.split()).casefold() for cell in row}:
        return True
    labels = _labels(row, below)
    named = [language for cell in labels if (language := language_in(cell))]
    found = [any(closeness(language, side) for language in named) for side in options.languages.values()]
    roles = {ROLES.get(cell.lower()) for cell in labels}
    return (all(found) and len(named) >= len(found) and len(labels) > 1) or {"source", "target"} <= roles


def names_plain_columns(row: Row, below: Sequence[Row], options: ReadOptions) -> bool:
    """Whether the first line of plain text files is a header. Above a word list, any word may be an entry."""
    if not all(cell and len(cell) <= 40 and is_phrase(cell) for cell in row):
        return False
    is_named = names_the_sides(row, options) or all(
        _is_usual_label(it) or side_of(known_language(it), options) for it in row
    )
    return is_named and not is_glossary(below, range(len(row)))


def is_label(cell: str) -> bool:
    """Whether a cell is a language's name, a number, or made of words that often head columns."""
    return bool(cell.isdecimal() or known_language(cell) or _is_usual_label(cell))


def _fits_rows_below(header: Row, below: Sequence[Row]) -> bool:
    """Whether the rows below fit the two languages of a header at least as well as they fit the reverse order."""
    named = languages_named(header)
    reverse = dict(zip(reversed(named), named.values(), strict=True))
    return len(named) != 2 or language_fit(below, named) >= language_fit(below, reverse)


def _looks_like_header(row: Row, below: Sequence[Row], options: ReadOptions) -> bool:
    """Weaker signs, which count only in the first row."""
    if len(row) > 1 and [cell for cell in row if cell] == [str(number) for number in range(sum(map(bool, row)))]:
        return True  # pandas' default
    labels = _labels(row, below)
    usual = {cell.lower() for cell in labels if _is_usual_label(cell)}
    languages = [language for cell in labels if (language := known_language(cell) or _wanted_in(cell, options))]
    codes = {language.code for language in languages}
    if labels and len(usual) + len(codes) >= min(2, count_filled(row)):
        return True
    if len(labels) == 2 and len(codes) < len(languages):
        return False  # a glossary may well start with "English, Anglais"
    if any(side_of(language_in(cell), options) for cell in labels):
        return True
    columns = [[it[index] for it in below if index < len(it) and it[index].strip()] for index in range(len(row))]
    return len(row) > len(options.languages) and any(
        cell.strip() in labels and is_text([cell]) and cells and not any(is_text([it]) for it in cells)
        for cell, cells in zip(row, columns, strict=True)
    )


def is_phrase(cell: str, words: int = 5) -> bool:
    """Whether a cell is short and has no full stop."""
    return len(cell) <= 12 * words and len(cell.split()) <= words and not cell.rstrip('"”» ').endswith(_STOPS)


def _labels(row: Row, below: Sequence[Row]) -> list[str]:
    """The cells that could name their columns. A value such as "en" that recurs down its column is data."""
    if any(len(cell) > 200 or cell.strip().isdecimal() for cell in row):
        return []
    fresh = (cell for i, cell in enumerate(row) if sum(i < len(it) and it[i] == cell for it in below) < 2)
    return [cell.strip() for cell in fresh if cell.strip()]


def _wanted_in(label: str, options: ReadOptions) -> Language | None:
    """The one language of the run that a form's question speaks of."""
    wanted = [language for language in languages_mentioned(label) if side_of(language, options)]
    return wanted[0] if len(wanted) == 1 and options.tgt else None


def _is_usual_label(cell: str) -> bool:
    words = words_of(cell)
    if cell.endswith(_STOPS) or not words:
        return cell.lower() in ("#", "no.")
    if all(word in METADATA_WORDS or word in FILLERS or word in ROLES or word in _OTHER_WORDS for word in words):
        return True
    return bool(re.fullmatch(r"[a-z]+(_[a-z]+)+|[A-Za-z]\d?", cell)) and not language_in(cell)
