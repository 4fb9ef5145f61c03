"""Which columns of a table hold the text, and what the others are called."""

import re
from collections.abc import Container, Sequence
from itertools import product
from statistics import median

from corpustools.core.errors import InputError
from corpustools.core.ledger import PRIVATE, metadata_name
from corpustools.core.progress import log
from corpustools.io.readers.header import METADATA_WORDS, Row, asked_for, is_phrase, is_text, known_language
from corpustools.io.readers.names import FILLERS, ROLES, SPLIT_NAMES, language_in, languages_mentioned, words_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import ARTICLE_TEXT, UNNAMED, require_few_columns
from corpustools.io.readers.source import UnreadableError
from corpustools.languages.tags import Language, closeness

_ARTICLE_CHARACTERS = 1000
_TEXT_LABELS = {"text", "texte", "sentence", "sentences", "phrase", "content", "article"}
_EUROPARL = ["file_id", "chapter_id", "speaker_id", "speaker_name", "language", "affiliation"]
_PRIVATE_LABEL = re.compile(r"e-?mail|(tele)?phone($|[ _]?n)|whatsapp|\b(your|full|first|last)[ _]name", re.IGNORECASE)
_PRIVATE_VALUE = re.compile(r"[^\s@/]+@[^\s@/]+\.\w+$|file://|[A-Za-z]:\\|\\\\\w|~/|/(home|Users|root|mnt|media|tmp)/")


def name_columns(
    header: Row, sample: Sequence[Row], where: object, options: ReadOptions, hidden: Container[int] = ()
) -> list[str]:
    """Each column's name in a record. `header` has an empty name for each column that the file does not name."""
    require_few_columns(len(header), where)
    header = [" ".join(name.split()) for name in header]
    cells = [[row[i] for row in sample if i < len(row) and row[i].strip()] for i in range(len(header))]
    asked = asked_for(options)
    chosen = [_position(name, header, where) for name in asked] or _choose(header, cells, hidden, where, options)
    if len(set(chosen)) < len(chosen):
        raise InputError("--columns names one column twice. Give the source column, then the target column.")
    roles = dict(zip(chosen, ("source_original", "target_original"), strict=False))
    if options.text_column or (not options.tgt and not asked and _holds_articles(cells[chosen[0]], where)):
        roles = {chosen[0]: ARTICLE_TEXT}
    if not any(header) and is_europarl(sample):
        header[2:8] = _EUROPARL[: len(header) - 2]
    names: dict[str, None] = {}
    for index, label in enumerate(header):
        name = roles.get(index) or column_name(label or f"{UNNAMED}{index + 1}", cells[index])
        if index in hidden and index not in roles:
            name = PRIVATE + name.removeprefix(PRIVATE)
        while name in names:
            name += f"_{index + 1}"
        names[name] = None
    return list(names)


def column_name(label: str, values: Row = ()) -> str:
    """The name of a metadata column."""
    if _PRIVATE_LABEL.search(label) or 2 * sum(bool(_PRIVATE_VALUE.match(value)) for value in values) > len(values):
        return PRIVATE + label.removeprefix(PRIVATE)
    if label.lower() == "drafted_by":
        return "drafted_by"
    holds_splits = values and all(value.strip().lower() in SPLIT_NAMES for value in values)
    if label.lower() == "split" or (holds_splits and {"split", "set", "subset", "partition"} & set(words_of(label))):
        return metadata_name("split")
    return f"input_{label}" if label.startswith(("^", "*")) else metadata_name(label)  # patterns, to Polars


def is_europarl(sample: Sequence[Row]) -> bool:
    """Whether rows have the layout of Europarl v10, which comes without a header."""
    return 2 * sum(len(row) > 3 and bool(re.match(r"(.*/)?ep-\d\d-\d\d", row[2])) for row in sample) > len(sample)


def _position(name: str, header: Row, where: object) -> int:
    for names, wanted in ((header, name), ([label.casefold() for label in header], name.casefold())):
        if wanted and wanted in names:
            return names.index(wanted)
    if name.isdecimal() and 1 <= int(name) <= len(header):
        return int(name) - 1
    raise InputError(f"{where} has no column {name!r}. Give a name or a number from: {_listed(header)}.")


def _choose(
    header: Row, cells: Sequence[Row], hidden: Container[int], where: object, options: ReadOptions
) -> list[int]:
    """Columns go by language, then by role. Those left over are taken in order, if they hold text."""
    sides = options.languages
    candidates = [i for i, label in enumerate(header) if i not in hidden and not _is_provenance(label, header, options)]
    texts = [i for i in candidates if is_text(cells[i]) and not set(words_of(header[i])) & METADATA_WORDS]
    chosen: dict[str, int] = {}
    fits = {side: {i: _fit(header[i], side, language) for i in candidates} for side, language in sides.items()}
    if options.tgt and options.other_languages and not any(any(fit[:2]) for fit in fits["target"].values()):
        raise UnreadableError(f"{where}: no column is named for the {sides['target'].name} text.")
    for way, side in product(range(3), sides):
        scores = {i: fit[way] for i, fit in fits[side].items() if i not in chosen.values() and side not in chosen}
        best = [i for i, value in scores.items() if value and value == max(scores.values())]
        best = [i for i in best if is_text(cells[i])] or best
        if len(best) == 1:
            chosen[side] = best[0]
        elif best and min(len(header), len(texts)) > len(sides):
            cause = f"more than one column could hold the {sides[side].name} text"
            raise InputError(_columns_message(where, cause, header, options))
    missing = [side for side in sides if side not in chosen]
    for side, (i, label) in product(missing, enumerate(header)):
        if i in hidden and _names_side(label, side, options):
            raise InputError(_columns_message(where, f"the column {label!r} is hidden", header, options))
    free = [i for i in candidates if i not in chosen.values()]
    texts = [i for i in texts if i in free]
    # A column that repeats a few short labels holds domains or speakers.
    prose = [i for i in texts if 3 * len(set(cells[i])) > len(cells[i]) or not all(is_phrase(it, 3) for it in cells[i])]
    if len(prose) >= len(missing):
        texts = prose
    if len(free) > len(missing) or (options.tgt and {label.lower() for label in header} <= METADATA_WORDS):
        free = texts if len(texts) >= len(missing) or any(header) else free
    if not any(header) or not missing:
        free = free[: len(missing)]
    fit = [
        i
        for i in free
        if not _names_other_language(header[i], options) and (not header[i] or not cells[i] or is_text(cells[i]))
    ]
    if not len(free) == len(fit) == len(missing):
        cause = f"no column is named for the {' and '.join(sides[side].name for side in missing)} text"
        raise (UnreadableError if len(fit) < len(missing) else InputError)(
            _columns_message(where, cause, header, options)
        )
    chosen |= zip(missing, free, strict=True)
    return [chosen[side] for side in sides]


def _is_provenance(label: str, header: Row, options: ReadOptions) -> bool:
    """Where other columns are named for all the text, and none is "target", "source" tells where it came from."""
    labels = {name.lower() for name in header}
    if label.lower() != "source" or labels & {"target", "tgt"} or not labels & _TEXT_LABELS:
        return False
    return not options.tgt or any(_names_side(name, "target", options) for name in header)


def _fit(label: str, side: str, language: Language) -> tuple[int, int, int]:
    """How well a label names a side: as its language, by mentioning its language, and by its role."""
    named, words = language_in(label), words_of(label)
    mentioned = max((closeness(found, language) for found in languages_mentioned(label) if not named), default=0)
    role = 0
    if words and all(word in ROLES or word in FILLERS for word in words) and "language" not in words:
        roles = [ROLES[word] for word in words if word in ROLES] or ["target"] * ("translated" in words)
        role = 2 * (roles[0] == side) if roles else int(side == "source")  # a bare "text" is the source
    return closeness(named, language), mentioned, role


def _names_side(label: str, side: str, options: ReadOptions) -> bool:
    by_language, _, by_role = _fit(label, side, options.languages[side])
    return bool(by_language or by_role)


def _names_other_language(name: str, options: ReadOptions) -> bool:
    found = known_language(name)
    return bool(found) and not any(closeness(found, language) for language in options.languages.values())


def _holds_articles(cells: Row, where: object) -> bool:
    if not cells or median(map(len, cells)) < _ARTICLE_CHARACTERS:
        return False
    log.info("%s holds whole articles, which are split into sentences. --columns takes cells as they are.", where)
    return True


def _columns_message(where: object, cause: str, header: Row, options: ReadOptions) -> str:
    flag = "--columns SOURCE,TARGET" if options.tgt else "--columns NAME, or --text-column NAME for whole articles"
    return f"{where}: {cause}. Its columns are: {_listed(header)}. Check --src and --tgt, or choose with {flag}."


def _listed(header: Row) -> str:
    return ", ".join(f"{number} {name[:40]!r}" if name else str(number) for number, name in enumerate(header[:30], 1))
