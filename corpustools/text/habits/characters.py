"""A character that does the work of another, as ‚ may do the comma's. It is known by where it stands."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from unicodedata import east_asian_width

import polars as pl

from corpustools.text.habits.habit import (
    COMMA,
    LEAST_ROWS,
    MOST,
    NEARLY_ALL,
    SPACED_LETTER,
    STOP,
    Habit,
    Rule,
    Side,
    Substitution,
    pattern,
    share,
    twice,
)

# Each script's comma and full stop. A side that has some of its own gets those.
_OWN_MARKS = {
    r"\p{Arabic}": "،.",
    r"\p{Ethiopic}": "፣።",
    r"[\p{Han}\p{Hiragana}\p{Katakana}]": "，。",
    r"[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}]": ",।",
    r"[\p{Latin}\p{Cyrillic}\p{Greek}]": ",.",
}
_IN_ITS_PLACE = pattern(r"""[[!-/:-@\p{Pd}\p{Pe}\p{Pf}\p{Pi}\p{Sc}°…]--[*#]]""")
_TERMINAL, _CASED = pattern(r"\p{Terminal_Punctuation}"), pattern(r"[\p{Latin}\p{Cyrillic}]")
_OTHER_SCRIPT = r"[\p{L}--[\p{Latin}\p{Cyrillic}\p{Lm}]]"  # a row with such letters keeps their punctuation
_SPELLS_NOTHING = pattern(r"[`[^\p{ASCII}·‧]]")  # some orthographies use the other signs as letters
_SELDOM = 0.2
_AFTER_ABBREVIATIONS = 0.04  # the most commas that follow a full stop. More of a footnote's marks do.

_Role = tuple[str, list[Rule]]  # the character that was meant, and how to put it in


def find_wrong_characters(side: Side) -> Iterator[Habit]:
    for sign in side.signs:
        if _IN_ITS_PLACE.match(sign) or _is_scripts_own(sign, side) or _belongs_to_name(sign, side):
            continue
        typed, rows = pl.escape_regex(sign), side.rows_with(sign)
        roles = (role(side, typed, rows) for role in (_as_comma, _as_stop, _as_apostrophe, _as_space))
        for meant, rules in islice(filter(None, roles), 1):
            found = f"“{sign}” (U+{ord(sign):04X}) for “{meant}”"
            belied_by = _OTHER_SCRIPT if _TERMINAL.match(sign) else None
            yield Substitution("wrong_character", found, tuple(rules), typed, belied_by)


def _is_scripts_own(sign: str, side: Side) -> bool:
    """Whether it is punctuation that the side may well be written with. Latin and Cyrillic have only ASCII's."""
    letters = pattern(r"\p{L}").findall(side.joined[:2000])
    is_punctuation = _TERMINAL.match(sign) or pattern(r"[\p{Po}--[\p{ASCII}†‡•¶§]]").match(sign)
    return bool(is_punctuation) and share(map(_CASED.match, letters)) < MOST


def _belongs_to_name(sign: str, side: Side) -> bool:
    """Whether mostly the same word comes before it, as in "Google +"."""
    before = Counter(pattern(rf"(\w{{4}})\s?{pl.escape_regex(sign)}").findall(side.joined))
    return max(before.values(), default=0) >= side.joined.count(sign) / 2


def _as_comma(side: Side, sign: str, rows: list[int]) -> _Role | None:
    """It parts clauses, in rows that have no comma although their translations do."""
    between_words = rf"[\w\p{{Pe}}\p{{Pf}}\"%]\s?{sign}(?: |(?<=[，、])|(?=[\p{{L}}--{SPACED_LETTER}])|(?<=\d.)(?=\d))"
    if _share_placed(side, sign, between_words) < MOST:
        return None
    if _share_placed(side, sign, rf"{STOP}{sign}") > _AFTER_ABBREVIATIONS:
        return None
    comma = f"[{COMMA}--{sign}]"
    if share(pattern(comma).search(side.texts[row]) for row in rows) > _SELDOM:
        return None
    if side.is_paired and not _goes_with(side, rows, f"[{COMMA}{sign}]"):
        return None
    is_shared = not side.is_paired or share(pattern(sign).search(side.others[row]) for row in rows) > 0.5
    if is_shared and (_share_placed(side, sign, rf"{sign}\s\p{{Lu}}") > 0.5 or _stands_between_spaces(side, sign)):
        return None
    meant = _own_mark(side, f"[{comma}--、]", 0)
    return meant, [*twice(rf"(\d){sign}(\d)", "${1},${2}"), *_after_word(sign, meant)]


def _stands_between_spaces(side: Side, sign: str) -> bool:
    """As an operator or an arrow does. A comma does so only in tokenized text."""
    is_tokenized = share(pattern(rf" {STOP}$").search(text) for text in side.texts) > 0.5
    return not is_tokenized and _share_placed(side, sign, f" {sign} ") > 0.5


def _as_stop(side: Side, sign: str, rows: list[int]) -> _Role | None:
    """It ends sentences that have no other end, although their translations do."""
    if _share_placed(side, sign, rf"(?m)[\w\p{{Pe}}%]\s?{sign}[\W--{STOP}]?$") < 0.5:
        return None
    ends = [found[1] for row in rows if (found := pattern(rf"({STOP}|{sign})\W?$").search(side.others[row]))]
    if side.is_paired and len(ends) < MOST * len(rows):
        return None
    # Both sides may put a sign such as ™ after some texts.
    is_translated = side.is_paired and share(map(pattern(STOP).match, ends)) >= 0.5
    if not is_translated and len(rows) < MOST * len(side.texts):
        return None
    if share(end in "?？؟" for end in ends) > 0.5:
        return "?", _after_word(sign, "?")
    meant = _own_mark(side, rf"[{STOP}--[?!？！؟…{sign}]](?=\n)", 1)
    return meant, _after_word(sign, meant)


def _as_apostrophe(side: Side, sign: str, rows: list[int]) -> _Role | None:
    """It stands within words that the side also spells with an apostrophe, or beside a few clitics."""
    words = pattern(rf"({SPACED_LETTER}+){sign}({SPACED_LETTER}+)").findall(side.joined.lower())
    if len(words) < MOST * len(pattern(sign).findall(side.joined)):
        return None
    spelled = pattern(rf"({SPACED_LETTER}+)(['’])({SPACED_LETTER}+)").findall(side.joined.lower())
    known = {(first, last) for first, _, last in spelled}
    clitics = Counter(min((first, ""), ("", last), key=lambda parts: len("".join(parts))) for first, last in words)
    commonest = sum(count for parts, count in clitics.most_common(8) if len("".join(parts)) <= 3)
    has_clitics = commonest >= NEARLY_ALL * len(words)
    if share(word in known for word in words) < 1 / 3 and not (_SPELLS_NOTHING.match(sign) and has_clitics):
        return None
    meant = max("'’", key=[mark for _, mark, _ in spelled].count)
    return meant, twice(rf"({SPACED_LETTER}){sign}({SPACED_LETTER})", f"${{1}}{meant}${{2}}")


def _as_space(side: Side, sign: str, rows: list[int]) -> _Role | None:
    """It parts the words of sentences that have no space."""
    unspaced = [row for row in rows if " " not in side.texts[row] and len(pattern(sign).findall(side.texts[row])) > 2]
    if len(unspaced) < MOST * len(rows) or not pattern(r"[\p{S}_]").match(sign[-1]):
        return None
    are_sentences = share(pattern(STOP).search(side.texts[row][-2:]) for row in unspaced) >= 0.5
    return (" ", [(sign, " ")]) if are_sentences else None


def _after_word(sign: str, meant: str) -> list[Rule]:
    """Between a space and a word, the sign may be what it looks like, such as a quote that opens."""
    rules = twice(rf"(\S)(?:\s{sign}(\s|$)|{sign})", f"${{1}}{meant}${{2}}")
    if east_asian_width(sign[-1]) in "FW":  # a wide mark holds its own space
        rules.insert(0, (rf"{sign}([\p{{Latin}}\p{{Cyrillic}}\d])", f"{meant} ${{1}}"))
    return rules


def _share_placed(side: Side, sign: str, placed: str) -> float:
    return len(pattern(placed).findall(side.joined)) / len(pattern(sign).findall(side.joined))


def _goes_with(side: Side, rows: list[int], mark: str) -> bool:
    """Whether the other side has a mark in these rows more often than in those where this side has nothing for it."""
    has_mark, chosen = pattern(mark).search, set(rows)
    bare = [row for row, text in enumerate(side.texts) if row not in chosen and not has_mark(text)]
    within, without = (share(has_mark(side.others[row]) for row in group) for group in (rows, bare))
    return within >= (without + 0.1 if len(bare) >= LEAST_ROWS else MOST)


def _own_mark(side: Side, mark: str, place: int) -> str:
    used = Counter(pattern(mark).findall(side.joined)).most_common(1)
    if used and used[0][1] >= side.least:
        return str(used[0][0])
    script = max(reversed(_OWN_MARKS), key=lambda script: len(pattern(script).findall(side.joined[:2000])))
    return _OWN_MARKS[script][place]
