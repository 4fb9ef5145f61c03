"""Ways to change a column of text that spend time only where there is something to change."""

from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

import polars as pl

TextEdit = Callable[[pl.Series], pl.Series]


def any_of(characters: Iterable[str]) -> str:
    """A pattern for any one of some characters."""
    return f"[{pl.escape_regex(''.join(characters))}]"


def change_where(texts: pl.Series, chosen: str | pl.Series, change: TextEdit) -> pl.Series:
    """Change the rows that hold a pattern, or that a mask picks."""
    rows = (texts.str.contains(chosen) if isinstance(chosen, str) else chosen).arg_true()
    return texts if rows.is_empty() else texts.clone().scatter(rows, change(texts.gather(rows)))


def each_row(change: Callable[[str], str]) -> TextEdit:
    """A Python function of one text, as a change to a column without nulls."""
    return lambda texts: pl.Series(texts.name, [change(text) for text in texts.to_list()], pl.String)


def substituting(pattern: str, replacement: str) -> TextEdit:
    """The change that replaces every match of a pattern."""
    return lambda texts: texts.str.replace_all(pattern, replacement)


def rewrite(texts: pl.Series, pattern: str, replacement: Callable[[str], str]) -> pl.Series:
    """Like `re.sub` with a function, but that is called only once for each distinct match."""
    matches = texts.str.extract_all(pattern).explode().drop_nulls().unique().to_list()
    # Two noncharacters bracket the matches, so that the same letters in other places are not replaced.
    table = {f"\ufdd0{match}\ufdd1": replacement(match) for match in matches}
    return texts.str.replace_all(pattern, "\ufdd0${0}\ufdd1").str.replace_many(table) if table else texts


def merge_edits(base: str, repaired: str, corrected: str) -> str:
    """A person's correction of `base`, with the edits that led to `repaired` wherever they left the text as it was."""
    untouched = SequenceMatcher(None, base, corrected, autojunk=False).get_matching_blocks()
    for kind, start, end, first, last in reversed(SequenceMatcher(None, base, repaired, autojunk=False).get_opcodes()):
        shifts = [there - here for here, there, size in untouched if size and here <= start and end <= here + size]
        if kind != "equal" and shifts:
            corrected = corrected[: start + shifts[0]] + repaired[first:last] + corrected[end + shifts[0] :]
    return corrected
