"""XLIFF 1.2 and 2.x, the files that translation tools exchange."""

from collections.abc import Iterator

from lxml import etree

from corpustools.core.errors import InputError
from corpustools.io.readers.declared_languages import other_languages, text_columns
from corpustools.io.readers.decoding import utf8_chunks
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source
from corpustools.io.readers.xml_records import Element
from corpustools.languages.packs import Pack
from corpustools.text.repair import inline_codes

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_UNFINISHED = ("new", "needs-translation", "initial")
_SUGGESTIONS = ("fuzzy-match", "mt-suggestion", "leveraged-mt", "tm-suggestion")
_APPROVED = ("translated", "signed-off", "final")
_FORMATTING = ("bx", "ex", "sc", "ec", "sm", "em")
_Segment = tuple[Element, Element | None]  # an original and its translation


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each segment. In a file with several pairs of languages, those of another pair are rejected."""
    held: set[str | None] = set()
    for unit in _units(source, options):
        if text_columns(*(tags := _languages(unit)), options):
            break
        held.update(tags)
    else:
        if held:
            raise other_languages(source, held)
    pack = options.packs["source"]
    seen: dict[tuple[str | None, str | None], dict[str, int] | None] = {}
    for unit in _units(source, options):
        if (tags := _languages(unit)) not in seen:
            seen[tags] = text_columns(*tags, options)
        if not seen[tags] and options.other_languages:
            continue
        columns = seen[tags] or {f"{side}_original": at for at, side in enumerate(options.languages)}
        document = next((file.get("original") for file in unit.iterancestors("{*}file")), None)
        for segment in _segments(unit):
            texts = [inline_codes.close_gaps(_text(it, unit, pack)) if it is not None else "" for it in segment]
            state, is_unfinished = _state(segment[1]) if texts[1] and 1 in columns.values() else (None, False)
            reason = "wrong_language" if not seen[tags] else "unfinished" if is_unfinished else None
            yield {
                "line": segment[0].sourceline,
                **{column: texts[at] for column, at in columns.items()},
                "reason": None if reason in options.skip else reason,
                "file": document,
                "unit": unit.get("id"),
                "state": state,
            }


def _units(source: Source, options: ReadOptions) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        tag=("{*}trans-unit", "{*}unit"),
        encoding="utf-8",
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for chunk in utf8_chunks(source, options.encoding):
            parser.feed(chunk)
            for _, unit in parser.read_events():
                yield unit
                unit.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{source} is cut off or is not valid XML ({error.msg}). Export it again.") from error


def _languages(unit: Element) -> tuple[str | None, str | None]:
    """Version 1.2 names them for each file or text, and version 2 for the whole."""

    def named(text: str, *attributes: str) -> str | None:
        tags = [parent.get(name) for parent in unit.iterancestors("{*}file", "{*}xliff") for name in attributes]
        return next(filter(None, [*tags, *(it.get(_LANG) for it in unit.iterchildren(text))]), None)

    return named("{*}source", "source-language", "srcLang"), named("{*}target", "target-language", "trgLang")


def _segments(unit: Element) -> Iterator[_Segment]:
    """Version 2 has an element for each segment, and 1.2 may mark them within the two texts."""
    if etree.QName(unit).localname == "unit":
        yield from _whole(*unit.iterchildren("{*}segment"))
        return
    originals, translations = (
        {mark.get("mid"): mark for mark in unit.iterfind(f"{{*}}{text}//{{*}}mrk[@mtype='seg']")}
        for text in ("seg-source", "target")
    )
    if originals and translations and translations.keys() <= originals.keys():
        yield from ((mark, translations.get(name)) for name, mark in originals.items())
    else:
        yield from _whole(unit)


def _whole(*parents: Element) -> Iterator[_Segment]:
    for parent in parents:
        original = parent.find("{*}source")
        yield parent.makeelement("source") if original is None else original, parent.find("{*}target")


def _state(translation: Element) -> tuple[str | None, bool]:
    """What the file says of a translation's progress, and whether that means that no translator has finished it."""
    marked = [translation, *translation.iterancestors("{*}target", "{*}segment")]
    state, origin = (next(filter(None, (it.get(name) for it in marked)), None) for name in ("state", "state-qualifier"))
    return state, state in _UNFINISHED or (origin in _SUGGESTIONS and state not in _APPROVED)


def _text(element: Element, unit: Element, pack: Pack) -> str:
    """The text with its placeholders, but without formatting."""
    return (element.text or "") + "".join(_inline(child, unit, pack) + (child.tail or "") for child in element)


def _inline(element: Element, unit: Element, pack: Pack) -> str:
    if element.tag is etree.Entity:
        return str(element.text)
    name = etree.QName(element).localname
    if name in _FORMATTING or element.get("mtype") == "x-sdl-deleted":
        return ""
    if name in ("sub", "cp"):  # another text, such as a footnote; or a control character
        return inline_codes.GAP
    text = _text(element, unit, pack)
    if name not in (*inline_codes.NAMES, "x"):
        return text
    stored = (
        data.text for data in unit.iterfind("{*}originalData/{*}data") if data.get("id") == element.get("dataRef")
    )
    codes = [text, *stored, *map(element.get, ("equiv-text", "disp", "equiv"))]
    return inline_codes.text_of(name, next(filter(None, codes), ""), pack)
