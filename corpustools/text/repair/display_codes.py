"""Codes that tell a video player or a terminal how to show text."""

import polars as pl

from corpustools.text.edits import change_where, substituting
from corpustools.text.repair.characters import tidy_spaces

_TIME = r"(?:[0-9]{1,2}:)?[0-9]{2}:[0-9]{2}[.,][0-9]{2,3}"
_CUE_TIMES = rf"{_TIME} *--> *{_TIME}"
_TIMING = "|".join(
    [
        rf"(?:^[0-9]+\s+)?(?:\[{_CUE_TIMES}\]|{_CUE_TIMES})(?: +(?:align|line|position|size|vertical|[XY][12]):\S+)*",
        rf"^Dialogue: *[^,]*,{_TIME},{_TIME},(?:[^,]*,){{6}}",  # ASS and SSA
        rf"^{_TIME},{_TIME}|^\[{_TIME}\]",  # SubViewer, LRC
        r"^\{[0-9]+\}\{[1-9][0-9]+\}",  # MicroDVD's frame numbers, unlike the placeholders {0}{1}
    ]
)
# An argument tells an ASS override, {\i1}, from LaTeX's {\i} and {\bf bold}.
_OVERRIDE = (
    r"\{\\(?:(?:an?|[biuskKpq]|k[fo]|be|blur|[xy]?(?:bord|shad)|fs(?:p|c[xy])?|fr[xyz]?|fa[xy]|fe)-?[0-9]"
    r"|(?:[1-4]?[ac]|alpha)&H|(?:pos|move|fade?|org|i?clip|t)\(|fn[A-Z@])[^{}]*\}"
)
_MICRODVD_STYLE = r"\{(?:[yY]:[ibu](?:, ?[ibus])*|[cC]:\$[0-9A-Fa-f]{6})\}"
_WEBVTT = rf"<{_TIME}>|<c(?:\.[\w-]+)+>|<v(?:\.[\w-]+)* \p{{Lu}}[\w .'’-]*>|<lang [a-z]{{2,3}}(?:-\w+)*>|^WEBVTT$"
_SURE = "|".join([_TIMING, _OVERRIDE, _MICRODVD_STYLE, _WEBVTT])
# ASS's line break and hard space. Before a vowel, \h alone proves nothing: it may start a folder's name.
_BREAK = r"\\N|\\h[\\\p{L}\p{N}--\p{Ll}]|\S\\h(?:[b-df-hj-np-tv-xz\s!?:;»%€-]|$)|^\\h[\s-]"
SUBTITLE = f"{_SURE}|{_BREAK}"
# Signs that a line's \N or \h is part of a path, a user name or a formula, or is being spoken of.
_OTHER_BACKSLASH = (
    r"\\[^Nh]|\b[A-Za-z]:\\|\.\\N\p{Ll}|\$.*\$|\\[Nh]\S*\.[a-z]{2,4}\b|\\N(?:ew|ote|ame|etwork|\{)"
    r"|(?:^|[\s\\])\p{Lu}\w+\\N\p{Ll}|\s\\N(?:[\s.,]|$)|^\\N\s"
    r"|\\h(?:\w+\{|(?:line|fill|bar|skip|rule|ome|elp|tml|tdocs)\b)"
)

_COLOUR = r"\[(?:0?[01];)?(?:[39][0-7]|1)m"
_SPELLED_ESCAPE = r"(?:\\(?:033|e|x1[bB]|u001[bB]))?"
_ESCAPE_SEQUENCE = r"(?:[\x1B␛]|\^\[)\[[0-9;:?]*[A-Za-z]|\x1B\][^\x07\x1B]*(?:\x07|\x1B\\)|\x1B\([AB0]"
# Where the escape character was lost or spelled out, only a colour that is reset again proves a code.
_COLOURED = rf"(?:{_SPELLED_ESCAPE}{_COLOUR})+(\p{{L}}[^\[\]]*?){_SPELLED_ESCAPE}\[(?:00?|39)m"
TERMINAL = f"{_ESCAPE_SEQUENCE}|{_COLOURED}"


def remove_subtitle_codes(texts: pl.Series) -> pl.Series:
    """Remove times and styles. Line breaks become spaces."""
    cleaned = change_where(texts, _SURE, _remove_from_subtitle)
    has_breaks = cleaned.str.contains(_BREAK) & ~cleaned.str.contains(_OTHER_BACKSLASH)
    cleaned = change_where(cleaned, has_breaks, substituting(r"\\[Nh]", " "))
    return change_where(cleaned, cleaned != texts, tidy_spaces)


def _remove_from_subtitle(texts: pl.Series) -> pl.Series:
    """One sure code proves that a line is a subtitle, so that the doubtful ones can go too."""
    microdvd = rf"{_MICRODVD_STYLE}|^\{{[0-9]+\}}\{{"
    return (
        change_where(texts, microdvd, lambda rows: rows.str.replace_all("|", " ", literal=True))
        .str.replace_all(rf"{_TIMING}|\\[Nnh]", " ")
        .str.replace_all(rf"\{{\\[^{{}}]*\}}|\{{[yYcCfFsSP]:[^{{}}]*\}}|{_WEBVTT}", "")
    )


def remove_terminal_codes(texts: pl.Series) -> pl.Series:
    """Remove ANSI escape sequences: colours, cursor moves, titles and links."""
    return tidy_spaces(texts.str.replace_all(_ESCAPE_SEQUENCE, "").str.replace_all(_COLOURED, "${1}"))
