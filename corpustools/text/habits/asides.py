"""Words that differ from row to row, but that one sign sets off from the sentence: a speaker, a section, a byline."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

import polars as pl

from corpustools.text.habits.boilerplate import Boilerplate, is_reply
from corpustools.text.habits.habit import CLOSER, MOST, NEARLY_ALL, OPENER, QUOTE, STOP, Habit, Side, pattern, share

_SYMBOL = r"[|¦•›>~©¶→►▶]"
_DASH, _COLON = r"\p{Pd}", "[:：፦፥]"
_IN_HEAD = rf"[^\p{{Sentence_Terminal}}\p{{Quotation_Mark}}{_COLON}{_SYMBOL}]"
_HEAD = pattern(
    rf"({_IN_HEAD}{{1,50}}?)(\s{_DASH}{{1,2}}|\s?{_SYMBOL}+|\s?:+|[)\]](?!\s{_DASH}))\s+(?={OPENER}|\p{{L}})"
)
_IN_TAIL = r"(?:[^\p{Sentence_Terminal}]|\.\S|\p{Lu}\p{Ll}?\p{Ll}?\.\s)"
_ENDED = rf"{STOP}(?:\s?{CLOSER})*"
_TAIL = pattern(rf"(?r)(?<={_ENDED}\s?)(?:({_SYMBOL}+|{_DASH}+|[(\[#@]|\p{{L}}+\s?:)({_IN_TAIL}{{2,80}}\.?[)\]]?))$")
_INNER_STOP = pattern(rf"{STOP}...")  # a quick test that most rows fail
_LONGEST = 90  # characters of an aside
_SHORT = 4  # characters. Less cannot show in the lengths.

_Parts = dict[int, tuple[str, str]]  # by row, the aside and the rest of the text


def find_asides(side: Side) -> Iterator[Habit]:
    heads: defaultdict[str, _Parts] = defaultdict(dict)
    tails: defaultdict[str, _Parts] = defaultdict(dict)
    for row, text in enumerate(side.texts):
        if found := _HEAD.match(text):
            heads[found[2]][row] = found[1], text[found.end() :]
        if _INNER_STOP.search(text) and (found := _TAIL.match(text)):
            tails[found[1]][row] = found[2], text[: found.start()]
    for judge, groups in ((_as_head, heads), (_as_tail, tails)):
        for sign, parts in sorted(groups.items()):
            if len(parts) >= side.least and _vary(parts) and (habit := judge(side, sign, parts)):
                yield habit


def _vary(parts: _Parts) -> bool:
    """What differs only in its numbers is a fixed edge."""
    asides = Counter(pattern(r"\p{N}+").sub("", aside) for aside, _ in parts.values())
    return len(asides) >= 3 and max(asides.values()) < MOST * len(parts)


def _as_head(side: Side, sign: str, parts: _Parts) -> Habit | None:
    is_everywhere = len(parts) >= NEARLY_ALL * len(side.texts)
    heads = f"{_IN_HEAD}+?" if is_everywhere or _is_symbol(sign) else _known_heads(side, parts)
    parts = {row: (head, rest) for row, (head, rest) in parts.items() if pattern(heads).fullmatch(head)}
    rests = [rest for _, rest in parts.values()]
    goes_on = share(pattern(r"\W*\p{Ll}").match(rest) for rest in rests) > 1 - MOST and not side.joined.islower()
    if len(parts) < side.least or goes_on or (sign == ")" and not _are_bracketed_or_listed(parts)):
        return None
    counterpart = rf"^.{{0,70}}{_kind_of(sign)}"
    if side.is_paired:
        is_extra = _is_one_sided(side, sign, parts, counterpart)
    else:
        is_extra = is_everywhere and share(pattern(f"{_ENDED}$").search(rest) for rest in rests) >= MOST
    cut, found = rf"^(?:{heads}){pl.escape_regex(sign)}\s+(\S)", f"words and “{sign.strip()}” at the start"
    return (
        Boilerplate("boilerplate", found, cut, None if is_everywhere else counterpart, _LONGEST) if is_extra else None
    )


def _are_bracketed_or_listed(parts: _Parts) -> bool:
    """A bracket that was never opened follows the letters of a list, or else is typed for a letter, as ) is for ɔ."""
    heads = [head.lower() for head, _ in parts.values()]
    is_list = {"a", "b"} <= set(heads) or {"i", "ii"} <= set(heads)
    return is_list or share("(" in head for head in heads) >= MOST


def _known_heads(side: Side, parts: _Parts) -> str:
    """Sentences have colons and dashes too, so a head must be in capitals like the others, or else recur.

    One that leads up to quotations, as "She said:" does, or that also stands within sentences, is part of them.
    """
    heads = Counter(head for head, _ in parts.values())
    if share(map(str.isupper, heads.elements())) >= 0.5:
        return rf"[{_IN_HEAD}--[\p{{Ll}}\p{{Lo}}\d]]+?"
    quoting = Counter(head for head, rest in parts.values() if pattern(QUOTE).match(rest))
    known = (head for head, count in heads.items() if count > max(1, 2 * quoting[head]))
    return "|".join(
        pl.escape_regex(it) for it in sorted(known) if len(it) <= _SHORT or heads[it] >= MOST * side.joined.count(it)
    )


def _as_tail(side: Side, sign: str, parts: _Parts) -> Habit | None:
    counterpart = rf"{_kind_of(sign)}.{{0,100}}$"
    is_everywhere = len(parts) >= MOST * len(side.texts)
    if not (_is_one_sided(side, sign, parts, counterpart) if side.is_paired else is_everywhere or _is_symbol(sign)):
        return None
    if not side.is_paired and share(is_reply(sign + aside) for aside, _ in parts.values()) >= MOST:
        return None
    # A headline has no full stop for its tail to follow. There the sign alone must tell.
    is_telling = is_everywhere or (side.is_paired and (_is_symbol(sign) or sign.endswith(":")))
    sentence = rf"(?:(.*?{_ENDED})\s?|(.*?\S)\s)" if is_telling else rf"(.*?{_ENDED})\s?"
    cut = rf"^{sentence}{pl.escape_regex(sign)}{_IN_TAIL}+\.?[)\]]?$"
    found = f"“{sign}” and words at the end"
    return Boilerplate("boilerplate", found, cut, None if is_everywhere else counterpart, _LONGEST)


def _is_one_sided(side: Side, sign: str, parts: _Parts, counterpart: str) -> bool:
    """Whether the other side lacks both the sign and the words."""
    if share(pattern(counterpart).search(side.others[row]) for row in parts) > 1 - MOST:
        return False
    asides = [aside for aside, _ in parts.values()]
    if all(map(str.isupper, asides)) or (sign in ")]" and median(map(len, asides)) <= _SHORT):
        return True
    return side.is_longer_by({row: len(side.texts[row]) - len(rest) for row, (_, rest) in parts.items()})


def _is_symbol(sign: str) -> bool:
    return bool(pattern(_SYMBOL).search(sign))


def _kind_of(sign: str) -> str:
    """A pattern for the signs that a translator might put for this one."""
    kinds = (_COLON, r"[\p{Ps}\p{Pe}]", rf"(?:\s{_DASH}|[—–])")
    return next((kind for kind in kinds if pattern(kind).search(f" {sign}")), pl.escape_regex(sign.strip()))
