"""The characters of the kept text that may point to damage: invisible ones, symbols, and foreign or rare letters."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

_MOST_SHOWN = 16
_STRAY_SCRIPT = 0.02  # a script with less than this share of the letters is not the language's own
_RARE = 0.00002  # of all letters
_SMALL_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK")  # in a script of hundreds of letters, rare letters are normal


class OddCharacter(NamedTuple):
    text: str
    code: int
    name: str
    times: int


def odd_characters(counts: Mapping[str, int]) -> dict[str, list[OddCharacter]]:
    """The most frequent characters of each odd kind."""
    scripts: Counter[str] = Counter()
    for character, count in counts.items():
        if character.isalpha():
            scripts[_script(character)] += count
    letters = scripts.total()

    def kind(character: str) -> str | None:
        category = unicodedata.category(character)
        if character.isascii() and character.isprintable():
            return None
        if category[0] in "CZ":
            return "Invisible"
        if category in ("So", "Sk"):
            return "Symbols"
        if category[0] != "L" or category == "Lm":
            return None
        if scripts[_script(character)] < _STRAY_SCRIPT * letters:
            return "Letters of other scripts"
        in_either_case = counts.get(character.lower(), 0) + counts.get(character.upper(), 0)
        return "Rare letters" if _script(character) in _SMALL_ALPHABETS and in_either_case < _RARE * letters else None

    groups: dict[str, list[OddCharacter]] = {}
    for character in sorted(counts, key=lambda character: (-counts[character], character)):
        if name := kind(character):
            about = OddCharacter(character, ord(character), unicodedata.name(character, ""), counts[character])
            groups.setdefault(name, []).append(about)
    return {name: group[:_MOST_SHOWN] for name, group in sorted(groups.items())}


def _script(character: str) -> str:
    """Unicode's names start with the script. Compatibility forms, such as º, count as their plain letters."""
    return unicodedata.name(unicodedata.normalize("NFKD", character)[0], "").partition(" ")[0]
