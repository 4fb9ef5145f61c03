"""Entities and tags, told from text that only looks like them."""

import html
import re
from html.entities import html5, name2codepoint

import polars as pl

from corpustools.languages.packs import Pack
from corpustools.text.edits import change_where, each_row, rewrite, substituting
from corpustools.text.repair import inline_codes
from corpustools.text.repair.characters import tidy_spaces

# The semicolon is required, or the "&copy=2" of a URL would be an entity.
_NAMED = r"&(?:amp;)*(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
_SURROGATE_PAIR = (
    r"&#(?:5[56][0-9]{3}|[xX][dD][89abAB][0-9A-Fa-f]{2});&#(?:5[67][0-9]{3}|[xX][dD][c-fC-F][0-9A-Fa-f]{2});"
)
_TOKENIZED = r"&(?:amp;)? (?:amp|quot|apos|lt|gt|nbsp|# ?[0-9]{2,5}) ;"
# Office escapes control characters, spaces and the underscore. The same letters also name map tiles: _x0001_y0002.
_OFFICE = r"_x(?i:00[01][0-9A-F]|0020|005F|00A0|200[B-F]|202[89]|FEFF)_(?:y[0-9]{4})?"
ENTITY = f"{_SURROGATE_PAIR}|{_NAMED}|{_TOKENIZED}|{_OFFICE}| @[-,.]@ "
_MOSES = {"&bar;": "|", "&bra;": "[", "&ket;": "]", "@-@": "-", "@,@": ",", "@.@": "."}
# HTML5 added short names that are also words, as in "am&pm;".
_KNOWN = {name[:-1] for name in html5 if name.endswith(";") and len(name) > 4} | {*name2codepoint, "AMP", "LT", "GT"}

_NAME = r"[A-Za-z][A-Za-z0-9_:-]*"
_QUOTED = r"""(?:"[^"<]*"|'[^'<]*'|""[^"<]*""|\\"[^"<]*"|[“”][^“”<]*[“”])"""
# In "a<b and c=d>e" a word has no value. Only a quoted value proves that such a thing is a tag.
_ATTRIBUTES = (
    rf"""(?:\s+{_NAME}\s*=\s*(?:{_QUOTED}|[^\s<>"']+))+|(?:\s+{_NAME}(?:=[^\s<>"']+)?)*\s+{_NAME}={_QUOTED}[^<>]*"""
)
_SURE_TAG = rf"</{_NAME}\s*>|<{_NAME}\s*/>|<{_NAME}(?:{_ATTRIBUTES})\s*/?>|</[0-9]+>|<[0-9]+/>"
_DECLARATION = r"<!--(?s:.*?)-->|<!(?i:doctype)\s[^<>]*>|<\?xml[^<>]*>"
_SCRIPT = "|".join(rf"(?is:<{name}(?:\s[^<>]*[^<>/])?>.*?</{name}>)" for name in ("script", "style"))
# The <it> element must have attributes, since a bare <it> may be a language tag for Italian.
_INLINE_CODE = r"""<(?:ph|x)(?:\s+[\w:-]+="[^"]*")*\s*/>|""" + "|".join(
    rf"(?is:<{name}(?:\s[^<>]*[^<>/]){'' if name == 'it' else '?'}>.*?</{name}>)" for name in inline_codes.NAMES
)
# Lines that are not sentences: eBible's mark for a verse that is part of the one before, the special tokens of
# translation models, and what IWSLT's train.tags files say about each talk.
_MARKER_LINE = r"^(?:\s*<(?i:range|unk|pad|blank|s|eos|transcript)>)+\s*$|" + "|".join(
    rf"^\s*<{name}(?:\s[^<>]*)?>[^<>]*</{name}>\s*$"
    for name in ("url", "keywords", "speaker", "talkid", "reviewer", "translator")
)
# The same marks beside text. Within a sentence they may be placeholders, and <unk> stands for a word.
_MARKERS = r"(?:<(?i:range|pad|s|bos|eos)>\s*)+"
_EDGE_MARKERS = rf"^\s*{_MARKERS}([^\p{{Ll}}\s<])|([\s\p{{P}}\p{{Lo}}]){_MARKERS}$"
TAG = r"<[A-Za-z0-9/!?]"

_OPENING = re.compile(r"<([\w:-]+)\s*>")
_CLOSING = re.compile(r"</([\w:-]+)\s*>")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def decode_entities(texts: pl.Series) -> pl.Series:
    """Decode HTML entities, however often they were escaped, and the escapes of Moses and of Office."""
    return rewrite(texts, ENTITY, _decode)


def _decode(found: str) -> str:
    if found.startswith("_"):
        return chr(int(found[2:6], 16)) if found.endswith("_") else found
    entity = re.sub("^&(?:amp;)+(?=.+;)", "&", found.replace(" ", ""))
    if entity in _MOSES:
        return _MOSES[entity]
    if entity[1] != "#":
        return html5[entity[1:]] if entity[1:-1] in _KNOWN else entity
    codes = [int(digits, 16 if x else 10) for x, digits in re.findall("#([xX]?)([^;]+)", entity)]
    if len(codes) == 2:
        return "".join(map(chr, codes)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    decoded = html.unescape(entity)
    is_invalid = decoded == "\ufffd" and codes != [0xFFFD]
    return found if is_invalid else decoded


def remove_tags(texts: pl.Series, pack: Pack) -> pl.Series:
    """Remove markup. A bare `<word>` is text, unless the line closes it or the word can only be a tag's name."""
    names = pack.rules["tags"]
    block = "|".join(names["block"])
    plain = [name for name in names["block"] + names["inline"] if name not in names["also_words"]]
    # One capital may name a key or a variable, as in "Press <P> to pause". Europarl's <P> stands between sentences.
    bare = f"<(?:{'|'.join(plain + [name.upper() for name in plain if len(name) > 1])})>"
    paragraph = r"(^|[.!?:>)»”\"]\s*)<P>|<P>(\s*(?:$|\p{Lu}))"

    cleaned = rewrite(texts, _INLINE_CODE, lambda element: _text_of_code(element, pack))
    cleaned = change_where(cleaned, inline_codes.GAP, each_row(inline_codes.close_gaps))
    cleaned = cleaned.str.replace_all(f"{_MARKER_LINE}|{_DECLARATION}|{_SCRIPT}", "")
    cleaned = cleaned.str.replace_all(_EDGE_MARKERS, "${1}${2}")
    cleaned = cleaned.str.replace_all(r"<!\[CDATA\[((?s:.*?))\]\]>", "${1}")
    cleaned = change_where(cleaned, "<sup>", _keep_exponents)
    cleaned = change_where(cleaned, cleaned.str.contains("</"), lambda rows: _mark_closed(rows, bare))
    cleaned = change_where(cleaned, "<P>", substituting(paragraph, "${1} ${2}"))
    starts_block = re.compile(rf"</?(?:{block})[\s/>]", re.IGNORECASE).match
    cleaned = rewrite(cleaned, f"{_SURE_TAG}|{bare}", lambda tag: " " if starts_block(tag) else "")
    return change_where(cleaned, cleaned != texts, tidy_spaces)


def _text_of_code(element: str, pack: Pack) -> str:
    code = element if element.endswith("/>") else element[element.index(">") + 1 : element.rindex("<")]
    return inline_codes.text_of(re.split(r"\W", element)[1].lower(), code, pack)


def _keep_exponents(texts: pl.Series) -> pl.Series:
    """10<sup>6</sup> must not become 106."""
    return rewrite(texts, r"[0-9]<sup>[-−]?[0-9]+</sup>", lambda found: found[0] + found[1:].translate(_SUPERSCRIPTS))


def _mark_closed(texts: pl.Series, bare: str) -> pl.Series:
    """Turn each `<word>` that the line closes into `<word/>`, which is surely a tag."""

    def mark(text: str) -> str:
        closed = {name.lower() for name in _CLOSING.findall(text)}
        return _OPENING.sub(lambda tag: f"<{tag[1]}/>" if tag[1].lower() in closed else tag[0], text)

    return change_where(texts, texts.str.count_matches(r"<[\w:-]+\s*>") > texts.str.count_matches(bare), each_row(mark))
