"""Which row of a table is its header, and which columns hold the text."""

import re
from collections.abc import Sequence
from statistics import median

from corpustools.errors import InputError
from corpustools.languages import Language
from corpustools.ledger import metadata_name
from corpustools.progress import log
from corpustools.readers.names import FILLERS, ROLES, closeness, language_in, sides_of, words_of
from corpustools.readers.records import ARTICLE_TEXT, UNNAMED
from corpustools.settings import Settings

Row = Sequence[str]
SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 20
_ARTICLE_CHARACTERS = 1000
_METADATA = frozenset(
    """id ids no nr num number index row line key url link title headline date time timestamp horodateur category
    domain topic genre label score note notes comment comments author translator annotator speaker name email address
    split doc document file status lang dialect license""".split()  # noqa: SIM905
)
_NOT_TEXT = re.compile(r"[\W\d_]*|https?://\S+|(?=\S*\d)[\w.:/#-]+", re.ASCII)
_EUROPARL = ["file_id", "chapter_id", "speaker_id", "speaker_name", "language", "affiliation"]


def find_header(rows: Sequence[Row], settings: Settings) -> int | None:
    """The position of the header among a table's first rows. Only titles and empty rows stand above it."""
    if settings.header == "no":
        return None
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = max(median([count for count in filled if count] or [1]), 1)
    first_full = next((index for index, count in enumerate(filled) if count >= min(usual, 2)), 0)
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        set_apart = index <= first_full or not filled[index - 1] or max(filled[:index]) < filled[index]
        if (
            set_apart
            and filled[index] >= min(usual, 2)
            and _is_header(row, rows[index + 1 :], index == first_full, settings)
        ):
            return index
    return first_full if settings.header == "yes" and rows else None


def name_columns(header: Row, sample: Sequence[Row], where: object, settings: Settings) -> list[str]:
    """Each column's name in a record. `header` has an empty name for each column that the file does not name."""
    header = [" ".join(name.split()) for name in header]
    cells = [[row[i] for row in sample if i < len(row) and row[i].strip()] for i in range(len(header))]
    asked = _asked_for(settings)
    chosen = [_position(name, header, where) for name in asked] or _choose(header, cells, where, settings)
    if len(set(chosen)) < len(chosen):
        raise InputError("--columns names one column twice. Give the source column, then the target column.")
    roles = dict(zip(chosen, ("source_original", "target_original"), strict=False))
    if settings.text_column or (not settings.tgt and not asked and _holds_articles(cells[chosen[0]], where)):
        roles = {chosen[0]: ARTICLE_TEXT}
    if not any(header) and is_europarl(sample):
        header[2:8] = _EUROPARL[: len(header) - 2]
    names: dict[str, None] = {}
    for index, label in enumerate(header):
        name = roles.get(index) or (column_name(label) if label else f"{UNNAMED}{index + 1}")
        while name in names:
            name += f"_{index + 1}"
        names[name] = None
    return list(names)


def column_name(label: str) -> str:
    """The name of a metadata column."""
    if label.lower() in ("drafted_by", "split"):
        return "drafted_by" if label.lower() == "drafted_by" else metadata_name("split")
    return f"input_{label}" if label.startswith(("^", "*")) else metadata_name(label)  # patterns, to Polars


def is_europarl(sample: Sequence[Row]) -> bool:
    """Whether rows have the layout of Europarl v10, which comes without a header."""
    return 2 * sum(len(row) > 3 and bool(re.match(r"(.*/)?ep-\d\d-\d\d", row[2])) for row in sample) > len(sample)


def _is_header(row: Row, below: Sequence[Row], is_first: bool, settings: Settings) -> bool:
    if names := [name.casefold() for name in _asked_for(settings) if not name.isdecimal()]:
        if set(names) <= {" ".join(cell.split()).casefold() for cell in row}:
            return True
    labels = {index: cell for index, cell in enumerate(row) if cell.strip()}
    if not labels or any(len(cell) > 200 or cell.strip().isdecimal() for cell in labels.values()):
        return False
    # A value such as "en" that recurs down its column is data.
    fresh = [cell for i, cell in labels.items() if sum(it[i : i + 1] == row[i : i + 1] for it in below[:5]) < 2]
    plain = [cell for cell in fresh if _is_label(cell)]
    languages = [language for cell in fresh if cell not in plain and (language := language_in(cell))]
    wanted = sides_of(settings).values()
    expected = sum(any(closeness(language, side) for language in languages) for side in wanted)
    if expected == len(wanted) and (settings.tgt or len(labels) > 1 or (is_first and expected)):
        return True
    if len(labels) <= 2:  # a glossary may well start with "English, Anglais" or "Date, Date"
        distinct = len({cell.lower() for cell in plain}) + len({language.code for language in languages})
        return is_first and distinct == len(labels) and bool(expected or not languages)
    return len(plain) + expected >= 2 or (is_first and any(cell == labels[min(labels)] for cell in plain))


def _is_label(cell: str) -> bool:
    """Whether a cell is a usual column name that is not a language's."""
    words = words_of(cell)
    if cell.rstrip().endswith((".", "?", "!")) or not words:
        return cell.strip().lower() in ("#", "no.")
    if all(word in _METADATA or word in FILLERS or word in ROLES for word in words):
        return True
    return bool(re.fullmatch(r"[a-z]+(_[a-z]+)+", cell)) and not language_in(cell)


def _asked_for(settings: Settings) -> list[str]:
    if settings.text_column:
        if settings.tgt:
            raise InputError("--text-column splits articles of one language. Leave out --tgt, or use --columns.")
        return [settings.text_column]
    if not settings.columns:
        return []
    names = [name.strip() for name in settings.columns.split(",")] if settings.tgt else [settings.columns]
    if settings.tgt and len(names) != 2:
        raise InputError("--columns takes two names or numbers with a comma between them, such as 2,1.")
    return names


def _position(name: str, header: Row, where: object) -> int:
    for names, wanted in ((header, name), ([label.casefold() for label in header], name.casefold())):
        if wanted and wanted in names:
            return names.index(wanted)
    if name.isdecimal() and 1 <= int(name) <= len(header):
        return int(name) - 1
    raise InputError(f"{where} has no column {name!r}. Give a name or a number from: {_listed(header)}.")


def _choose(header: Row, cells: Sequence[Row], where: object, settings: Settings) -> list[int]:
    """Columns go by language, then by role. Those left over are taken in order, if they hold text."""
    sides = sides_of(settings)
    chosen: dict[str, int] = {}
    for score in (_names_language, _mentions_language, _names_role):
        for side, language in sides.items():
            scores = {i: score(name, side, language) for i, name in enumerate(header) if i not in chosen.values()}
            best = [i for i, value in scores.items() if value and value == max(scores.values())]
            best = [i for i in best if _is_text(cells[i])] or (best if score is _names_language else [])
            if side not in chosen and len(best) == 1:
                chosen[side] = best[0]
            elif side not in chosen and best and len(header) > len(sides):
                raise _ambiguous(where, f"more than one column could hold the {language.name} text", header, settings)
    missing = [side for side in sides if side not in chosen]
    free = [i for i in range(len(header)) if i not in chosen.values()]
    if len(free) > len(missing):
        texts = [i for i in free if _is_text(cells[i]) and not set(words_of(header[i])) & _METADATA]
        free = texts if len(texts) >= len(missing) or any(header) else free
    if not any(header) or not missing:
        free = free[: len(missing)]
    if len(free) != len(missing) or any(_names_other_language(header[i], settings) for i in free):
        names = " and ".join(sides[side].name for side in missing)
        raise _ambiguous(where, f"no column is named for the {names} text", header, settings)
    chosen |= zip(missing, free, strict=True)
    return [chosen[side] for side in sides]


def _names_language(name: str, _side: str, language: Language) -> int:
    return closeness(language_in(name), language)


def _mentions_language(name: str, _side: str, language: Language) -> int:
    """For a form's question, such as "Write the sentence in Twi:"."""
    words = [] if language_in(name) else [word for word in words_of(name) if len(word) > 2]
    return max((closeness(language_in(word), language) for word in words), default=0)


def _names_role(name: str, side: str, _language: Language) -> int:
    """2 for "source" or "Target text"; 1 for a bare "text", which is the source."""
    words = words_of(name)
    if not words or not all(word in ROLES or word in FILLERS for word in words) or "language" in words:
        return 0
    roles = [ROLES[word] for word in words if word in ROLES] or ["target"] * ("translated" in words)
    return 2 * (roles[0] == side) if roles else int(side == "source")


def _names_other_language(name: str, settings: Settings) -> bool:
    found = None if _is_label(name) or len(name) < 2 else language_in(name)
    # Most words of three letters are the code of some rare language.
    is_known = found is not None and (len(found.code) == 2 or len(name) > 3 or name.lower() in found.name.lower())
    return is_known and not any(closeness(found, language) for language in sides_of(settings).values())


def _is_text(cells: Row) -> bool:
    """False for a column of numbers, ids, dates, URLs or one recurring code."""
    cells = cells[:30]
    is_code = len(cells) > 3 and len(set(cells)) == 1 and len(cells[0]) < 12 and bool(language_in(cells[0]))
    return not is_code and 2 * sum(not (cell.isascii() and _NOT_TEXT.fullmatch(cell[:300])) for cell in cells) > len(
        cells
    )


def _holds_articles(cells: Row, where: object) -> bool:
    if not cells or median(map(len, cells)) < _ARTICLE_CHARACTERS:
        return False
    log.info("%s holds whole articles, which are split into sentences. --columns takes cells as they are.", where)
    return True


def _ambiguous(where: object, cause: str, header: Row, settings: Settings) -> InputError:
    flag = "--columns SOURCE,TARGET" if settings.tgt else "--columns NAME, or --text-column NAME for whole articles"
    return InputError(
        f"{where}: {cause}. Its columns are: {_listed(header)}. Check --src and --tgt, or choose with {flag}."
    )


def _listed(header: Row) -> str:
    return ", ".join(f"{number} {name[:40]!r}" if name else str(number) for number, name in enumerate(header[:30], 1))
