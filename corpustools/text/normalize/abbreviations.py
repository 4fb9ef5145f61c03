"""Spelling out abbreviations and contractions."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from itertools import groupby
from typing import TYPE_CHECKING, Literal

import polars as pl
import regex

from corpustools.languages.packs import Pack
from corpustools.text.edits import change_where, each_row

if TYPE_CHECKING:
    from corpustools.languages.pack_schema import ShortForms, Slashed

Expansions = Counter[tuple[str, str]]


@dataclass(frozen=True)
class _Expander:
    suspects: str  # a pattern for Polars, which picks the rows that Python reads
    pattern: regex.Pattern[str]
    spell_out: Callable[[str], str]


def expand_abbreviations(texts: pl.Series, pack: Pack) -> pl.Series:
    """Spell out the pack's abbreviations."""
    return _expand(texts, _abbreviations(pack), Counter())


def expand_contractions(texts: pl.Series, pack: Pack) -> pl.Series:
    """Spell out the pack's contractions."""
    return _expand(texts, _whole_word_rules(pack, "contractions"), Counter())


def count_abbreviations(texts: pl.Series, pack: Pack) -> Expansions:
    """How often each (short form, full form) is spelled out in repaired text."""
    counts: Expansions = Counter()
    _expand(texts, _abbreviations(pack), counts)
    return counts


def _abbreviations(pack: Pack) -> list[_Expander]:
    expanders = [*_whole_word_rules(pack, "abbreviations")]
    if "slashed" in pack.rules:
        spell_out = cache(_SlashedReader(pack.rules["slashed"], pack.key_fold).spell_out)
        expanders.append(_Expander(f"{_FIDEL}[/.]{_FIDEL}", _SLASHED, spell_out))
    return expanders


def _expand(texts: pl.Series, expanders: list[_Expander], counts: Expansions) -> pl.Series:
    def apply(rows: pl.Series, expander: _Expander) -> pl.Series:
        def replace(found: regex.Match[str]) -> str:
            short: str = found[0]
            full = expander.spell_out(short)
            if full == short:
                return short
            counts[short, full] += 1
            ends_line = short.endswith(".") and found.end() == len(found.string)
            return f"{full}." if ends_line else full

        return change_where(rows, expander.suspects, each_row(lambda text: expander.pattern.sub(replace, text)))

    suspects = "|".join(each.suspects for each in expanders)
    return change_where(texts, suspects, lambda rows: reduce(apply, expanders, rows)) if expanders else texts


@lru_cache(maxsize=16)
def _whole_word_rules(pack: Pack, kind: Literal["abbreviations", "contractions"]) -> list[_Expander]:
    return [_whole_words(rule) for rule in pack.rules.get(kind, [])]


def _whole_words(rule: "ShortForms") -> _Expander:
    forms = dict(_spellings(rule["forms"])) | rule["forms"]
    any_form = _longest_of(sorted(forms))
    # Not a part of a word, a file name or an address. The pattern starts with the forms, since those are quick to find.
    left = rf"(?<=(?<![\w@/-]|\w[.'’])(?<={rule.get('after', '')})\1)"
    right = rf"(?![\w@/]|[.'’]\w)(?={rule.get('before', '')})"
    return _Expander(any_form, regex.compile(f"({any_form}){left}{right}"), forms.__getitem__)


def _longest_of(words: list[str]) -> str:
    """A pattern for sorted words in the form of a trie, which is faster than trying each word in turn."""
    branches = [
        pl.escape_regex(first) + _longest_of([word[1:] for word in group])
        for first, group in groupby(filter(None, words), key=lambda word: word[0])
    ]
    if branches and "" in words:
        return f"(?:{'|'.join(branches)})?"
    return f"(?:{'|'.join(branches)})" if len(branches) > 1 else "".join(branches)


def _spellings(forms: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each form, also capitalized. Only contractions count in all capitals too, since "MR" is not "Mr"."""
    for short, full in forms.items():
        for typed in (short, short.replace("'", "’")):
            if "'" in short:
                yield typed.upper(), full.upper()
            yield typed[0].upper() + typed[1:], full[0].upper() + full[1:]
            yield typed, full


_FIDEL = "[ሀ-ፚ]"  # the syllables of Unicode's Ethiopic block. Each language's forms and affixes are in its pack.
# Only a dotted abbreviation takes a last dot along.
_SLASHED = regex.compile(rf"(?<!{_FIDEL}){_FIDEL}++(?:[/.]{_FIDEL}++)++(?:(?<=\.{_FIDEL})[./](?![.\w]))?")
_LONGEST_SLASHED = 40
_VOWELLESS_ORDER = 6


def _lacks_vowel(letter: str) -> bool:
    """Unicode gives each Ethiopic consonant eight code points, one for each vowel order. The sixth has no vowel."""
    return ord(letter) % 8 + 1 == _VOWELLESS_ORDER


class _SlashedReader:
    """Spells out words such as የፍ/ቤቱ: a prefix, an abbreviation, and a suffix that may change its last letter."""

    def __init__(self, rule: "Slashed", fold: dict[str, str]) -> None:
        self._fold = str.maketrans(fold | {".": "/"})
        self._forms = {short.replace(".", "/"): full for short, full in rule["forms"].items()}
        self._prefixes = ["", *sorted(rule.get("prefixes", []), key=len)]
        self._is_suffix = regex.compile(rule.get("suffixes", "")).fullmatch
        self._replaced_prefix = rule.get("replaced_prefix", "")
        self._vowel_suffixes = rule.get("vowel_suffixes", {})
        self._initials = rule.get("initials", [])
        self._by_sound: dict[str, list[str]] = {}
        for short in sorted(self._forms, key=len, reverse=True):
            self._by_sound.setdefault(short[:2].translate(self._fold), []).append(short)

    def spell_out(self, word: str) -> str:
        """The word in full, or as it is when the pack does not know it."""
        bare = word.rstrip("./").replace(".", "/")
        for prefix in self._prefixes if len(word) <= _LONGEST_SLASHED else []:
            if bare.startswith(prefix) and (full := self._in_full(bare.removeprefix(prefix))):
                stem = full.removeprefix(self._replaced_prefix) if prefix else full
                return prefix + stem + ("/" if word.endswith("/") else "")
        return word

    def _in_full(self, word: str) -> str | None:
        # The same spelling outranks the same sound: አ.አ is Addis Ababa, and ዓ.ዓ an era.
        alike = self._by_sound.get(word[:2].translate(self._fold), [])
        for short in sorted(alike, key=lambda short: not word.startswith(short)):
            full, ending = self._forms[short], self._ending(word, short)
            if ending is None:
                continue
            if (order := self._vowel_suffixes.get(ending[1:2])) and _lacks_vowel(full[-1]):
                return full[:-1] + chr(ord(full[-1]) - _VOWELLESS_ORDER + order) + ending[2:]
            if ending[0].translate(self._fold) == short[-1].translate(self._fold):
                return full + ending[1:]
            if full[-1] == short[-1]:
                return full[:-1] + ending
        initial, _, rest = word.partition("/")
        rest = (self._in_full(rest) or "") if "/" in rest else rest
        for rule in self._initials:
            if initial in rule["forms"] and any(self._ending(rest.split(" ")[0], each) for each in rule["words"]):
                return f"{rule['forms'][initial]} {rest}"
        return None

    def _ending(self, word: str, stem: str) -> str | None:
        """If the word is the stem, bare or with a suffix: the word from the stem's last letter on."""
        last = len(stem) - 1
        sound, stem = word.translate(self._fold), stem.translate(self._fold)
        if len(word) <= last or sound[:last] != stem[:last] or not self._is_suffix(word[last + 1 :]):
            return None
        takes_vowel = _lacks_vowel(stem[last]) and ord(sound[last]) // 8 == ord(stem[last]) // 8
        return word[last:] if sound[last] == stem[last] or takes_vowel else None
