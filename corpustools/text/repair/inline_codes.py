"""The inline codes of TMX and XLIFF, which wrap the formatting and placeholders of the translated document."""

import html
import re

from corpustools.languages.packs import Pack

NAMES = ("bpt", "ept", "it", "ph", "ut")
GAP = "\ufffc"  # where a line break, a picture or the like stood

_EQUIVALENT = re.compile(r'''(?:\sequiv(?:-text)?|<mq:(?:rxt|ch)\s[^<>]{0,200}?\bval)="([^"]+)"''')
_RTF_BREAK = re.compile(r"\\(?:(?:line|par|page|tab|cell|[nrt])\b|~)")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3000-\u303F\uFF00-\uFF65"
_BETWEEN_WORDS = rf"(?<=[^\s{GAP}{_UNSPACED}\p{{Ps}}“«'’-]){GAP}+(?=[^\s{GAP}{_UNSPACED}\p{{Pe}}”»'’.,;:!?…።፣፤])"


def text_of(name: str, code: str, pack: Pack) -> str:
    """What an inline code leaves in the text: its placeholder, a GAP, or nothing for formatting such as bold."""
    if equivalent := _EQUIVALENT.search(code):
        code = html.unescape(equivalent[1])
    stands_alone = name not in ("bpt", "ept", "it")
    tags = {tag.lower() for tag in re.findall(r"</?([\w:-]+)", code)}
    if tags & set(pack.rules["tags"]["block"]) or _RTF_BREAK.search(code):
        return GAP
    if not stands_alone or tags & set(pack.rules["tags"]["inline"]) or "\\" in code or code.strip() == "}":
        return ""
    is_markup = tags and not re.fullmatch(r"</?[^\W\d]+>", code)  # a bare <name> is for the `tags` repair to judge
    return GAP if is_markup or not code.strip("{} \t\n") else code


def close_gaps(text: str) -> str:
    """A gap becomes a space where words would otherwise be joined, and else nothing."""
    if GAP not in text:
        return text
    import regex

    return str(regex.sub(_BETWEEN_WORDS, " ", text).replace(GAP, ""))
