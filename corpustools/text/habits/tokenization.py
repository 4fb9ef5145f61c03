"""Text that a tokenizer has been through: spaces round its punctuation, within its words, or between Chinese words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from corpustools.text.edits import change_where
from corpustools.text.habits.habit import COMMA, MOST, SPACED_LETTER, Habit, Side, pattern

# No typography puts a space before a comma, nor a tokenizer leaves one on its word.
_FULL_STOP = "[.።।۔。]"
_LOOSE = rf"\s{COMMA}|\s{_FULL_STOP}(?:$|\s)"
_TIGHT = rf"[^\s\d]{COMMA}|[^\s.]{_FULL_STOP}$"
_HAN = r"[\p{Han}\p{Hiragana}\p{Katakana}ー，。、：；！？（）《》「」]"
_SEGMENTED = rf"{_HAN} {_HAN}{{1,4}} {_HAN}{{1,4}} {_HAN}"
_COMMON_WORDS = 20

_Rule = tuple[str, str]
_BOTH = "${1}${2}"
_CLITICS: dict[str, list[_Rule]] = {
    "en": [(r"(?i)(\w) (n['’]t)\b", _BOTH), (r"(?i)(\w) (['’]) ?(s|t|d|m|re|ve|ll)\b", "${1}${2}${3}")],
    **{
        code: [(r"(?i)\b([cdjlmnst]|\w*qu|aujourd|\w*ll|un) ?(['’]) (\w)", "${1}${2}${3}")]
        for code in ("fr", "it", "ca")
    },
}
_QUOTES: list[_Rule] = [
    (r'(^|\s)" ([^"]*?) "($|\s|\p{P})', '${1}"${2}"${3}'),
    (r'^" ', '"'),
    (r' "(\W*)$', '"${1}'),
    (r'^([^"]*[,.!?]) " ([^"]*)$', '${1} " ${2}'),
    (r"(^|\s)' ([^']*?) '($|\s|\p{P})", "${1}'${2}'${3}"),
]


@dataclass(frozen=True)
class Tokenization(Habit):
    rules: tuple[_Rule, ...]
    shown_by: str  # a pattern that a tokenized row holds
    belied_by: str | None = None  # and one that it does not

    def undo(self, texts: pl.Series, others: pl.Series) -> pl.Series:
        chosen = texts.str.contains(self.shown_by)
        return change_where(
            texts, chosen & ~texts.str.contains(self.belied_by) if self.belied_by else chosen, self._join
        )

    def _join(self, texts: pl.Series) -> pl.Series:
        for spaced, joined in self.rules:
            texts = texts.str.replace_all(spaced, joined)
        return texts


def find_tokenization(side: Side) -> Iterator[Habit]:
    if len(side.rows_with("@@ ")) >= side.least:
        yield Tokenization("tokenization", "words cut into pieces at “@@”", ((r"(\S)@@(?: |$)", "${1}"),), "@@")
    elif len(side.rows_with(" ▁")) >= side.least:
        yield Tokenization("tokenization", "words cut into pieces at “▁”", ((" ", ""), ("▁", " ")), "▁")
    elif len(pattern(rf"(?m){_SEGMENTED}.*$").findall(side.joined)) >= side.least:
        rules = ((rf" ?({_HAN}|[“”]) ?", "${1}"),)
        is_thorough = len(pattern(rf"(?m){_SEGMENTED}.*$").findall(side.joined)) >= MOST * len(side.texts)
        yield Tokenization("tokenization", "spaces between words", rules, _HAN if is_thorough else _SEGMENTED)
    elif habit := _spaced_punctuation(side):
        yield habit


def _spaced_punctuation(side: Side) -> Habit | None:
    """A typist's stray spaces come beside marks without any. A tokenizer's do not."""
    is_loose, is_tight = pattern(_LOOSE), pattern(_TIGHT)
    loose = [text for text in side.texts if " " in text and is_loose.search(text)]
    tokenized = [text for text in loose if not is_tight.search(text)]
    telling = [text for text in loose if pattern(rf"{COMMA}.*{_FULL_STOP}").search(text)]
    proven = len(set(telling).intersection(tokenized))
    if len(tokenized) < side.least or proven < max(side.least / 3, MOST * len(telling)):
        return None
    is_thorough = len(tokenized) >= MOST * sum(
        bool(is_tight.search(text)) or is_loose.search(text) is not None for text in side.texts
    )
    rules = tuple(_rules("\n".join(tokenized), side.language))
    return Tokenization(
        "tokenization", "spaces round punctuation", rules, *((" ", None) if is_thorough else (_LOOSE, _TIGHT))
    )


def _rules(text: str, language: str) -> Iterator[_Rule]:
    """A mark within words or numbers is joined only if the tokenizer never left one there."""

    def was_split(before: str, mark: str, after: str) -> bool:
        split, whole = (len(pattern(f"{before}{gap}{mark}{gap}{after}").findall(text)) for gap in (" ", ""))
        return split > 4 * whole

    for before, mark, after in (
        (r"\d", ":", r"\d"),
        (r"\d", r"\.", r"\d"),
        (r"\d", ",", r"\d{3}\b"),
        (r"\d", "-", r"\d"),
        (r"\w", "/", r"\w"),
    ):
        if was_split(before, mark, after):
            yield from [(f"({before}) ({mark}) ({after})", "${1}${2}${3}")] * 2
    if was_split(SPACED_LETTER, "-", SPACED_LETTER):
        # Before one of the commonest words it is more often a dash, which a noncharacter stands in for meanwhile.
        common = Counter(pattern(rf"{SPACED_LETTER}+").findall(text)).most_common(_COMMON_WORDS)
        yield r"(\w) - (\w+) - (\w)", "${1}-${2}-${3}"
        yield rf" - ({'|'.join(word for word, _ in common)}) ", " \ufdd0 ${1} "
        yield from [(r"(\w) - (\w)", "${1}-${2}")] * 2
        yield "\ufdd0", "-"
    yield from _CLITICS.get(language, [])
    if language not in _CLITICS and was_split(SPACED_LETTER, "['’]", SPACED_LETTER) and "‘" not in text:
        yield r"(\w) (['’]) (\w)", "${1}${2}${3}"
    yield from _QUOTES
    # French sets these off, and German's quotes face the other way.
    spaced = "[;:!?«»%]" if language == "fr" else r"[^\s\S]"
    opening, closing = ("„‚", "“‘”") if "„" in text else ("“‘«", "”’»")
    yield rf" ([[\p{{Terminal_Punctuation}}\p{{Pe}}{closing}%…]--{spaced}])(\d)", " ${1}\ufdd0${2}"
    yield rf" ([[\p{{Terminal_Punctuation}}\p{{Pe}}{closing}%…]--{spaced}])\ufdd0", "\ufdd1${1}"
    yield rf" ([[\p{{Terminal_Punctuation}}\p{{Pe}}{closing}%…]--{spaced}])", "${1}"
    yield "\ufdd1", " "
    yield rf"([[\p{{Ps}}{opening}¿¡]--{spaced}]) ", "${1}"
    if language == "en":
        yield r"(\p{Sc}) (\d)", _BOTH
