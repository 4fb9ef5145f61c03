"""Mojibake: UTF-8 that was read in a one-byte encoding.

That of Windows-1252, Latin-1 and Mac Roman is undone here. ftfy restores fewer such lines: it misses ɛ and ɔ, and many
lines that are garbled in part or that lost a no-break space. It gets the lines that look like other encodings' work.
"""

import codecs
from contextlib import suppress
from functools import partial

import polars as pl
import regex

from corpustools.languages.packs import Pack
from corpustools.text.edits import TextEdit, change_where, each_row, rewrite

_WINDOWS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}
_BYTES = {byte: byte for byte in range(256)} | {ord(character): byte for byte, character in _WINDOWS.items()}

# What the bytes of one UTF-8 character look like: a lead byte, then one to three continuation bytes ("tails").
_TAILS = "".join(sorted({*map(chr, range(0x80, 0xC0)), *_WINDOWS.values()}))
_TAIL = f"[{_TAILS}]"
_SEQUENCE = f"(?:[Â-ß]{_TAIL}|[à-ï]{_TAIL}{{2}}|[ð-ô]{_TAIL}{{3}})"

# Correct text also has such sequences: “CAFÉ”, « été », groß“, Úžasný, Èƒo. But its tails are
# characters that can stand within a word or after one. Any other tail is odd.
_IN_WORD = "’‘´·–—…\xa0\xadšžŠŽƒ"
_AFTER_WORD = _IN_WORD + "”“»«›‹®™©°¹²³•½"
_ODD = f"[{''.join(tail for tail in _TAILS if tail not in _AFTER_WORD)}]"
_WORD_END = f"[{''.join(tail for tail in _TAILS if tail not in _IN_WORD)}]"
_CAPITAL_LEAD = "[Â-ÖØ-Þ]"
_EVIDENCE = (  # patterns that prove mojibake, since correct text does not hold them
    f"[Â-ÖÙ-ß]{_ODD}|ð{_ODD}{_TAIL}{{2}}",  # × and Ø are left out, since measures follow them: Ø¾
    rf"(?:[à-ãï]|(?:^|\P{{L}})[ä-î])(?:{_ODD}{_TAIL}|{_WORD_END}{_ODD})",
    _SEQUENCE * 2,
    rf"\p{{Ll}}{_CAPITAL_LEAD}{_TAIL}",  # a capital inside a word
    rf"{_CAPITAL_LEAD}{_WORD_END}[A-Za-z]|á»{_WORD_END}[a-z]",  # a word goes on after its closing mark
    rf"(?:^|[^\p{{Lu}}“‘«])[ÂÃ]{_TAIL}|[ÂÃ][©®°²³¹«]|Ã{_TAIL}[a-z]|Ã\xa0[ ,.-]",  # Â and Ã seldom end a word
)
# Weaker signs, which count only if the whole line then decodes: a lead that lost its tail, or a very short word.
_HINT = rf"\p{{Ll}} ?Ã(?: |$)|\p{{Ll}}Â |â€|[ÃÅ]\xad|á[¹»]{_TAIL}|(?:^|\P{{Lu}})\p{{Lu}}?[ÄÅÈÉ]{_WORD_END}"
# Weaker signs in a word, which count if its line has proven mojibake elsewhere.
_HINT_IN_WORD = r"^[Ä-ï][^\xa0’…]|á[¹»]"

# The commonest letters and marks as Mac Roman shows them, and as Windows-1250, Windows-1251 and DOS do.
_MAC = r"‚Ä[ôúùìî¶ò]|\p{L}√[^\s0-9(A-Za-z]|√[©†®™ß¢¥º§∂â]|(?:·[àâäãå].){2}|(?:[–—ÿŸ][^\x00-\x7F–—]){3}"
_OTHER = r"Ă[©¨§ˇ¤¶Ľł]|вЂ|[A-Za-z]Г[^\sА-я]|(?:[РС][^\x00-\x7FА-я]){2}|ΓÇ|ÔÇ[Ö£Ø]|[A-Za-z]├[^\s─]"
# Windows punctuation read as Latin-1. U+0085 alone may be a real line break.
_C1_CONTROL = r"[\x80-\x84\x86-\x9F]"


def suspects(pack: Pack) -> str:
    """A pattern that any row with mojibake holds."""
    return "|".join(pattern for pattern, _ in _attempts(pack))


def undo_mojibake(texts: pl.Series, pack: Pack) -> pl.Series:
    """Undo one round of mojibake, in whole lines or in parts of them."""
    fixed = texts
    for pattern, undo in _attempts(pack):
        fixed = change_where(fixed, fixed == texts, partial(change_where, chosen=pattern, change=undo))
    return fixed


def _attempts(pack: Pack) -> list[tuple[str, TextEdit]]:
    """What to try on a row that holds each pattern, until something changes it."""
    # A pack's garbled letter (É” for ɔ) is evidence too, unless it ends a word in capitals (“CAFÉ”).
    evidence = "|".join([*_EVIDENCE, *(rf"(?:^|\P{{Lu}})\p{{Lu}}?{form}" for form in _garbled(pack, "cp1252"))])
    return [
        (f"{evidence}|{_HINT}", each_row(_undo_whole)),
        ("|".join([_MAC, *_garbled(pack, "mac_roman")]), each_row(_undo_mac_roman)),
        (f"{_MAC}|{_OTHER}", each_row(_ask_ftfy)),
        (evidence, partial(_undo_parts, evidence=evidence)),
        (_C1_CONTROL, each_row(lambda text: text.translate(_WINDOWS))),
    ]


def _garbled(pack: Pack, encoding: str) -> list[str]:
    """Patterns for the pack's special letters in an encoding's mojibake."""
    forms = (case.encode().decode(encoding, "replace") for letter in pack.letters for case in (letter, letter.upper()))
    return [pl.escape_regex(form) for form in forms if len(form) > 1]


def _decode(text: str) -> str | None:
    with suppress(UnicodeError):
        return codecs.charmap_encode(text, "strict", _BYTES)[0].decode()
    return None


# Tools that tidy spaces turn the tail U+00A0 into a space, and Windows-1252 has no character for the last byte of ”.
_LOST_SPACE = regex.compile(f"([ÂÃ]|[à-ï]{_TAIL}|(?<={_TAIL})[Ä-ï]|[ÎÐ×](?= {_SEQUENCE}))(?: |$)")
_LOST_QUOTE = regex.compile(f"â€(?!{_TAIL})[?\ufffd]?")
# "Ã " is à with a lost tail. Where à is a word, as in French, the space after it was merged away too. The exceptions
# are Portuguese às and àquele, and lines with the leads of languages that have à inside words, such as Yoruba.
_WORD_A = regex.compile(r"Ã (?=[^ .,)-])(?!s\b|quel)")
_UNLIKE_FRENCH = regex.compile("[ÄÆÉÌá]|Ã  ")


def _undo_whole(text: str) -> str:
    if decoded := _decode(text):
        return decoded
    spaced = text if _UNLIKE_FRENCH.search(text) else _WORD_A.sub("Ã  ", text)
    restored = _LOST_SPACE.sub("\\1\xa0", _LOST_QUOTE.sub("â€\x9d", spaced))
    return _decode(restored) or text


def _undo_mac_roman(text: str) -> str:
    with suppress(UnicodeError):
        return text.encode("mac_roman").decode()
    return text


def _ask_ftfy(text: str) -> str:
    import ftfy

    return ftfy.fix_encoding(text, ftfy.TextFixerConfig(explain=False, replace_lossy_sequences=False))


_RUN = regex.compile(f"{_SEQUENCE}+")


def _undo_parts(texts: pl.Series, evidence: str) -> pl.Series:
    """In lines that mix mojibake with correct letters, judge each word on its own."""
    proves = regex.compile(f"{evidence}|{_HINT_IN_WORD}").search

    def undo(word: str) -> str:
        return _RUN.sub(lambda run: _decode(run[0]) or run[0], word) if proves(word) else word

    return rewrite(texts, rf"[A-Za-z“‘«]*(?:{_SEQUENCE}[A-Za-z]*)+", undo)
