"""Repairs of single characters: emoji, invisible characters, spaces and Unicode composition."""

import polars as pl

from corpustools.text.edits import change_where, substituting

LINE_BREAK = r"[\t\n\v\f\r\x1C-\x1F\x85\u2028\u2029]"
# No-break, figure, thin and ideographic spaces are typography, and stay.
_ODD_SPACE = rf"[{LINE_BREAK}\u2000-\u2006\u2008\u200A\u205F]"
BAD_SPACES = rf"\s\s|^\s|\s$|{_ODD_SPACE}"

# Most signs below U+1F000 that can be drawn as emoji are also text (©, ↔, ♀, ♠, ✔), unless U+FE0F follows them.
_SIGN = "[©®™‼⁉]"
_PICTURE = (
    r"(?:[\p{Emoji_Presentation}[\p{Extended_Pictographic}&&\U0001F200-\U0001FAFF]❤❣☺☹☝✌✍☠☀☁☂☃❄✈]"
    rf"|[\p{{Extended_Pictographic}}--{_SIGN}]\uFE0F)"
)
_PICTURES = rf"{_PICTURE}(?:{_PICTURE}|[\uFE0E\uFE0F\U000E0020-\U000E007F]|\u200D\p{{Extended_Pictographic}}?)*"
_EMOJI_STYLE = r"\uFE0F|[0-9#*]\u20E3"
EMOJI = f"{_PICTURE}|{_EMOJI_STYLE}"
_SPACED_LETTER = r"[\p{L}\p{N}--\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"

_JUNK = rf"[\p{{Cc}}\xAD\u2060-\u2064\uFEFF\uFFF9-\uFFFC\p{{Noncharacter_Code_Point}}--{LINE_BREAK}]"
# Invisible characters that are part of some scripts' writing, each with a pattern for a line that may need it.
_NEEDED_BY = {
    r"\u200B": r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Javanese}\p{Balinese}\p{Tai_Tham}]",
    r"[\u200C\u200D]": r"[\p{L}\p{Extended_Pictographic}--\p{Latin}\p{Greek}\p{Cyrillic}\p{Ethiopic}\p{Han}\p{Lm}]",
    r"\p{Bidi_Control}": r"[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\U00010800-\U00010FFF\U0001E800-\U0001EFFF]",
}
INVISIBLE = "|".join([_JUNK, *_NEEDED_BY])
# A soft hyphen where no word could be broken was meant to be seen: "A5-0191", "Cohn-Bendit", or a dash.
_MEANT_HYPHENS = (
    r"([\p{L}\p{N}])\xAD(\p{N}|\p{Lu}\p{Ll})",
    r"([\p{Ll}\p{N}])\xAD(\p{Lu})",
    r"(\S\s)\xAD([\s,])",
)

# All but the commonest of the characters that NFC leaves alone wherever they stand.
MAY_COMPOSE = r"[^\x00-\u02FF\u0400-\u0482\u1200-\u135A\u1360-\u137C\u1E00-\u1EFF\u2002-\u20BF\u4E00-\u9FFF]"


def remove_emoji(texts: pl.Series) -> pl.Series:
    """Remove emoji, without joining the words around them or leaving a space before a full stop."""
    removed = (
        texts.str.replace_all(rf"\s*{_PICTURES}(?:\s*{_PICTURES})*([.,)።፣])", "${1}")
        .str.replace_all(rf"([\p{{L}}\p{{M}}\p{{N}}.,;:!?።፣፤]){_PICTURES}({_SPACED_LETTER})", "${1} ${2}")
        .str.replace_all(_PICTURES, "")
        .str.replace_all(r"[\uFE0F\u20E3]", "")
    )
    return tidy_spaces(removed)


def remove_invisible(texts: pl.Series) -> pl.Series:
    """Remove control and format characters, but not those that the line's script is written with."""
    for pattern in _MEANT_HYPHENS:
        texts = texts.str.replace_all(pattern, "${1}-${2}")
    for characters, script in _NEEDED_BY.items():
        stray = texts.str.contains(characters) & ~texts.str.contains(script)
        texts = change_where(texts, stray, substituting(characters, ""))
    return texts.str.replace_all(_JUNK, "")


def tidy_spaces(texts: pl.Series) -> pl.Series:
    """One space for a tab, a line break or a run of spaces, and none at the ends."""
    return texts.str.replace_all(rf"[\s{_ODD_SPACE}]{{2,}}|{_ODD_SPACE}", " ").str.strip_chars()
