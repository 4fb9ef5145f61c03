"""Text that a tokenizer has been through: spaces round its punctuation, within its words, or between Chinese words."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from corpustools.text.habits.habit import (
    COMMA,
    LEAST_ROWS,
    MOST,
    NEARLY_ALL,
    NEIGHBOURS,
    SPACED_LETTER,
    Habit,
    Rule,
    Side,
    Substitution,
    pattern,
    twice,
)

# No typography puts a space before a comma, and no tokenizer leaves one on its word.
_FULL_STOP = "[.።।۔。]"
_LOOSE = rf"\s{COMMA}|\s{_FULL_STOP}(?:$|\s)"
_TIGHT = rf"[^\s\d]{COMMA}|[^\s.]{_FULL_STOP}$"
_HAN = r"[\p{Han}\p{Hiragana}\p{Katakana}ー，。、：；！？（）《》「」]"
_SEGMENTED = rf"{_HAN} {_HAN}{{1,4}} {_HAN}{{1,4}} {_HAN}"
_SET_OFF = {"fr": "[;:!?«»%]"}  # the marks that a language does write with a space
_COMMON_WORDS = 20

_JOINED = "${1}${2}${3}"
_APOSTROPHE = "['’]"
# Marks within numbers and words, each between what stands before and after it.
_INNER_MARKS = (
    (r"\d", ":", r"\d"),
    (r"\d", r"\.", r"\d"),
    (r"\d", ",", r"\d{3}\b"),
    (r"\d", "-", r"\d"),
    (r"\w", "/", r"\w"),
)
_STRAIGHT_QUOTES: list[Rule] = [
    (r'(^|\s)" ([^"]*?) "($|\s|\p{P})', '${1}"${2}"${3}'),
    (r'^" ', '"'),
    (r' "(\W*)$', '"${1}'),
    (r"(^|\s)' ([^']*?) '($|\s|\p{P})", "${1}'${2}'${3}"),
]


def find_tokenization(side: Side) -> Iterator[Habit]:
    if habit := _word_pieces(side) or _spaced_words(side) or _spaced_punctuation(side):
        yield habit


def _word_pieces(side: Side) -> Habit | None:
    """As subword-nmt and SentencePiece write them."""
    if len(side.rows_with("@@ ")) >= side.least:
        return Substitution("tokenization", "words cut into pieces at “@@”", ((r"(\S)@@(?: |$)", "${1}"),), "@@")
    if len(side.rows_with(" ▁")) >= side.least:
        return Substitution("tokenization", "words cut into pieces at “▁”", ((" ", ""), ("▁", " ")), "▁")
    return None


def _spaced_words(side: Side) -> Habit | None:
    segmented = pl.Series(side.texts).str.contains(_SEGMENTED).sum()
    if segmented < side.least:
        return None
    shown_by = _HAN if segmented >= MOST * len(side.texts) else _SEGMENTED
    return Substitution("tokenization", "spaces between words", ((rf" ?({_HAN}|[“”]) ?", "${1}"),), shown_by)


def _spaced_punctuation(side: Side) -> Habit | None:
    """A typist's stray spaces come beside marks without any. A tokenizer's do not."""
    texts = pl.Series(side.texts)
    if (loose := texts.str.contains(_LOOSE)).sum() < side.least:
        return None
    tight, telling = texts.str.contains(_TIGHT), loose & texts.str.contains(f"{COMMA}.*{_FULL_STOP}")
    tokenized = texts.filter(loose & ~tight)
    if len(tokenized) < side.least or (telling & ~tight).sum() < max(side.least / 3, MOST * int(telling.sum())):
        return None
    rules = tuple(_rules("\n".join(tokenized), side.language))
    rows = (" ", None) if len(tokenized) >= MOST * int((loose | tight).sum()) else (_LOOSE, _TIGHT)
    return Substitution("tokenization", "spaces round punctuation", rules, *rows)


def _rules(text: str, language: str) -> Iterator[Rule]:
    for before, mark, after in _INNER_MARKS:
        if _was_split(text, before, mark, after):
            yield from twice(f"({before}) ({mark}) ({after})", _JOINED)
    yield from _hyphens(text)
    yield from _clitics(text)
    yield from _STRAIGHT_QUOTES
    set_off = _SET_OFF.get(language, r"\s")
    opening, closing = ("„‚", "“‘”") if "„" in text else ("“‘«", "”’»")  # German's quotes face the other way
    yield from twice(rf" ([[\p{{Terminal_Punctuation}}\p{{Pe}}{closing}%…]--{set_off}])(\D|$)", NEIGHBOURS)
    yield rf"([[\p{{Ps}}{opening}¿¡]--{set_off}]) ", "${1}"
    yield r"(^|\D )(\p{Sc}) (\d)", _JOINED


def _was_split(text: str, before: str, mark: str, after: str) -> bool:
    """Whether the tokenizer hardly ever left a mark within a word or number. If it did, a spaced one was meant so."""
    split, whole = (len(pattern(f"{before}{it}{after}").findall(text)) for it in (f"(?: {mark} ?|{mark} )", mark))
    return split > 4 * whole


def _hyphens(text: str) -> Iterator[Rule]:
    """Before one of the commonest words, a hyphen is more often a dash. A noncharacter stands in for it meanwhile."""
    if _was_split(text, SPACED_LETTER, "-", SPACED_LETTER):
        common = Counter(pattern(f"{SPACED_LETTER}+").findall(text)).most_common(_COMMON_WORDS)
        yield r"(\w) - (\w+) - (\w)", "${1}-${2}-${3}"
        yield f" - ({'|'.join(word for word, _ in common)}) ", " \ufdd0 ${1} "
        yield from twice(r"(\w) - (\w)", "${1}-${2}")
        yield "\ufdd0", "-"


def _clitics(text: str) -> Iterator[Rule]:
    """An apostrophe is joined beside a piece that seldom stands without it, such as l or s. Elsewhere it is a quote."""
    yield rf"(\w) (n{_APOSTROPHE}t)\b", NEIGHBOURS
    if not _was_split(text, SPACED_LETTER, _APOSTROPHE, SPACED_LETTER):
        return
    text = text.lower()
    words = Counter(pattern(r"\w+").findall(text))
    for beside in (rf"\b(PIECE) ?({_APOSTROPHE}) (\w)", rf"(\w) ({_APOSTROPHE}) ?(PIECE)\b"):
        found = pattern(beside.replace("PIECE", r"?P<piece>\w+")).finditer(text, overlapped=True)
        counts = Counter(each["piece"] for each in found)
        if pieces := [piece for piece, count in sorted(counts.items()) if _is_clitic(piece, count, words[piece])]:
            yield "(?i)" + beside.replace("PIECE", "|".join(pieces)), _JOINED


def _is_clitic(piece: str, with_apostrophe: int, in_all: int) -> bool:
    if len(piece) <= 2:
        return 2 * with_apostrophe > in_all
    return with_apostrophe >= max(LEAST_ROWS, NEARLY_ALL * in_all)
