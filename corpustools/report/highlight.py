"""Corpus text as HTML: escaped, cut to size, and with what cannot be seen spelled out."""

from difflib import SequenceMatcher

import regex
from markupsafe import Markup, escape

_LONGEST = 400
_CONTEXT = 70
_CODE = Markup('<bdi class="unseen">U+{:04X}</bdi>')
# Characters that a browser would not show. The zero-width joiners stay as they are, since they shape letters.
_UNSEEN = regex.compile(r"([[\p{Cc}\p{Cf}\p{Co}\p{Zl}\p{Zp}]--[\u200C\u200D]])", regex.VERSION1)
_UNSEEN_IN_A_CHANGE = regex.compile(r"([[\p{C}\p{Z}\p{Variation_Selector}]--[ ]])", regex.VERSION1)
# Whole words, so that a highlight never breaks a ligature or parts a letter from its accent.
_TOKEN = regex.compile(r"[\p{L}\p{M}\p{N}]{1,20}\p{M}*|.", regex.DOTALL)


def shown(text: str | None) -> Markup:
    return _spelled_out(_cut(text or "", _LONGEST, 0), _UNSEEN)


def changes(before: str | None, after: str | None) -> tuple[Markup, Markup]:
    """Both texts, with what went in `<del>` and what came in `<ins>`."""
    old, new = _TOKEN.findall(before or ""), _TOKEN.findall(after or "")
    was, now = Markup(), Markup()
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        gone, come = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if change == "equal":
            same = _spelled_out(_cut(gone, _CONTEXT, _CONTEXT), _UNSEEN)
            was, now = was + same, now + same
        else:
            was, now = was + _marked("del", gone, come), now + _marked("ins", come, gone)
    return was, now


def _marked(tag: str, text: str, other: str) -> Markup:
    """The changed text in a tag. A single replaced letter gets its code point too: ε and ɛ look alike."""
    if not text:
        return Markup()
    own = set(text) - set(other)
    is_swap = len(text) == len(other) and len(own) == 1 and text.isalpha()
    code = _CODE.format(ord(own.pop())) if is_swap else ""
    text = _cut(text if text.strip(" ") else "␣" * len(text), _CONTEXT, _CONTEXT)
    return Markup("<{0}>{1}</{0}>{2}").format(tag, _spelled_out(text, _UNSEEN_IN_A_CHANGE), code)


def _cut(text: str, head: int, tail: int) -> str:
    """The text's two ends, parted at spaces where the script has them."""
    if len(text) < head + tail + _CONTEXT:
        return text
    start, end = text[:head], text[len(text) - tail :]
    return f"{regex.sub(r' [^ ]{0,20}$', '', start)} […] {regex.sub(r'^[^ ]{0,20} ', '', end)}"


def _spelled_out(text: str, unseen: "regex.Pattern[str]") -> Markup:
    return Markup().join(
        _CODE.format(ord(part)) if at % 2 else escape(part) for at, part in enumerate(unseen.split(text))
    )
