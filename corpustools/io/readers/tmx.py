"""Translation memories."""

from collections.abc import Iterator

from corpustools.io.readers.names import pick_languages
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record, malformed
from corpustools.io.readers.source import Source
from corpustools.io.readers.text_columns import column_name
from corpustools.io.readers.xml_records import Element, elements
from corpustools.languages.packs import Pack
from corpustools.text.repair import inline_codes

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each unit, with its id, properties and note. A language that a unit lacks is an empty side."""
    seen: dict[tuple[str, ...], dict[str, str]] = {}
    pack = options.packs["source"]
    for line, unit in elements(source, "tu", "tmx", "tuv/@xml:lang|tuv/@lang", options):
        if isinstance(unit, str):
            yield malformed(line, unit)
            continue
        record: Record = {"line": line}
        if (tuid := unit.get("tuid")) is not None:
            record["tuid"] = tuid
        texts: dict[str, str] = {}
        for child in unit:
            if child.tag == "tuv":
                for segment in child.iterchildren("seg"):
                    text = inline_codes.close_gaps(_text(segment, pack)) if len(segment) else segment.text or ""
                    texts.setdefault(child.get(_LANG) or child.get("lang", ""), text)
            elif child.tag in ("prop", "note"):
                value = child.text or ""
                name = column_name(child.get("type") or child.tag, [value])
                record[name] = f"{record[name]}; {value}" if name in record else value
        if (tags := tuple(texts)) not in seen:
            seen[tags] = pick_languages(tags, options)
        for column, tag in seen[tags].items():
            record[column] = texts[tag]
        yield record


def _text(element: Element, pack: Pack) -> str:
    """The text with its placeholders, but without formatting. A `sub` is another text, such as a footnote."""
    text: str = element.text or ""
    for child in element:
        inner = inline_codes.GAP if child.tag == "sub" else _text(child, pack)
        is_code = child.tag in (*inline_codes.NAMES, "x")
        text += (inline_codes.text_of(child.tag, inner, pack) if is_code else inner) + (child.tail or "")
    return text
