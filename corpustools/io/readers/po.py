"""Gettext's message catalogues."""

import gettext
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polib

from corpustools.io.readers.declared_languages import other_languages, text_columns
from corpustools.io.readers.decoding import decode
from corpustools.io.readers.names import side_of
from corpustools.io.readers.paragraphs import bytes_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source, UnreadableError
from corpustools.languages.tags import find_language

_SCRIPTS = {"@latin": "-Latn", "@cyrillic": "-Cyrl"}


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each message, and for each of its plural forms. The header is not a message."""
    catalogue = _parse(source, options)
    columns, singular = _columns(catalogue.metadata, source, options), _singular_form(catalogue.metadata)
    if 1 in columns.values() and not any(entry.msgstr or any(entry.msgstr_plural.values()) for entry in catalogue):
        raise UnreadableError(f"{source} has no translations. Give a translated catalogue, not its template.")
    for entry in catalogue:
        state = "obsolete" if entry.obsolete else "fuzzy" if entry.fuzzy else None
        about = {"line": max(entry.linenum, 1), "context": entry.msgctxt, "state": state}
        for texts in _forms(entry, singular):
            is_unfinished = state and texts[1] and 1 in columns.values() and "unfinished" not in options.skip
            sides = {column: texts[at] for column, at in columns.items()}
            yield about | sides | {"reason": "unfinished" if is_unfinished else None}


def _parse(source: Source, options: ReadOptions) -> polib.POFile:
    content = bytes_of(source)
    charsets = re.findall(rb"Content-Type:[^\n]*charset=([\w-]+)", content)[:1]
    text = decode(content, source, options.encoding, [name.decode() for name in charsets])
    with TemporaryDirectory() as folder:  # given a string, polib would also end a line at U+2028
        path = Path(folder, "messages.po")
        path.write_bytes(text.encode())
        try:
            return polib.pofile(str(path), encoding="utf-8")
        except OSError as error:
            line = re.search(r"\(line (\d+)\)", str(error))
            place = f" on line {line[1]}" if line else ""
            raise UnreadableError(f"{source} is not a valid PO file: it has a mistake{place}. Mend it.") from error


def _columns(header: dict[str, str], source: Source, options: ReadOptions) -> dict[str, int]:
    """Few catalogues name the language of their originals. It is --src where the translations are --tgt, or English."""
    original, translation = (_tag(header.get(name, "")) for name in ("X-Source-Language", "Language"))
    if translation and not original and side_of(find_language(translation), options) != "target":
        original = "en"
    if (columns := text_columns(original, translation, options)) is None:
        raise other_languages(source, {original, translation})
    return columns


def _tag(locale: str) -> str:
    """A locale such as sr_RS.UTF-8@latin as a language tag."""
    name, at, variant = locale.partition("@")
    language, _, region = name.partition(".")[0].partition("_")
    return language + _SCRIPTS.get(at + variant, "") + (f"-{region}" if region else "")


def _singular_form(header: dict[str, str]) -> int:
    """The form for one thing. In Arabic it is not the first."""
    rule = re.search(r"plural\s*=([^;]+)", header.get("Plural-Forms", ""))
    try:
        return gettext.c2py(rule[1])(1) if rule else 0
    except (ValueError, SyntaxError, ZeroDivisionError):  # a template has "plural=EXPRESSION"
        return 0


def _forms(entry: polib.POEntry, singular: int) -> list[tuple[str, str]]:
    if not entry.msgid_plural:
        return [(entry.msgid, entry.msgstr)]
    forms = dict(entry.msgstr_plural)
    one = forms.pop(singular, "")
    return [(entry.msgid, one), *((entry.msgid_plural, text) for text in forms.values() or [one])]
