"""The kinds of letter that a plain keyboard lacks, in the alphabets whose writers must use them."""

import unicodedata
from functools import cache

import regex

from corpustools.text.scan import Offsets, Scan

# Text often loses one kind and keeps another: Yoruba its tones but not its dots, Fon its ɖ but not its é.
SPECIAL, ABOVE, BELOW = KINDS = "special_letters", "accents", "marks_below"
# The scripts that have capitals, with the letters that count as plain. Russian may write е for ё.
PLAIN = {"Latn": "a-z", "Cyrl": "а-яё", "Grek": "α-ω", "Armn": "ա-և"}
_COMBINING_BELOW = (202, 220)  # Unicode's classes for attached and detached marks


@cache
def kinds_of(character: str, script: str) -> frozenset[str]:
    """`ɗ` is a special letter, `é` has an accent, and `ẹ` and `ç` have a mark below. A lone mark counts too."""
    base, *marks = list(unicodedata.normalize("NFD", character.lower()[0]))
    if regex.match(r"[\u0300-\u036f]", base):
        base, marks = "", [base]
    elif not regex.match(rf"[\p{{Ll}}&&\p{{sc={script}}}--[{PLAIN[script]}]]", character.lower(), regex.VERSION1):
        return frozenset()
    kinds = {BELOW if unicodedata.combining(mark) in _COMBINING_BELOW else ABOVE for mark in marks}
    return frozenset(kinds | ({SPECIAL} if regex.match(f"[^{PLAIN[script]}]", base) else set()))


def letters_of(kind: str, script: str, characters: str) -> str:
    """Those of the characters that are of a kind."""
    return "".join(character for character in characters if kind in kinds_of(character, script))


def count_kind(scan: Scan, kind: str, script: str) -> Offsets:
    """For each row, how many of its characters are of a kind."""
    return scan.count(f"[\\0{letters_of(kind, script, scan.alphabet)}]")
