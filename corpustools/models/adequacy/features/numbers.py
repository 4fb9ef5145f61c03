"""Numbers that each side has and the other lacks, however they are written."""

import re
import unicodedata

import langcodes
import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.ledger import SIDES
from corpustools.languages.pair import LanguagePair

_DIGITS = r"[\d፩-፼]"
_NUMBER = re.compile(r"\d+(?:(?:[.,'’٫٬:፡] ?|[ \u00a0\u202f](?=\d{3}(?!\d)))\d+)*")
_ETHIOPIC_NUMBER = re.compile("[፩-፼]+")
_LIST_NUMBER = r"^\W*\d+ ?[.)-]\s"
_MOST_NUMBERS = _MOST_DIGITS = 20
# How far a year differs in the Thai and Persian calendars, and an hour on the East African and 24-hour clocks.
_YEAR_GAPS, _HOUR_GAPS = (543, 621, 622), (6, 12, 18)
_ETHIOPIAN_GAPS, _ETHIOPIAN_REGIONS = (7, 8), ("ET", "ER")  # elsewhere, years so near each other are a conflict
_UNIT_RATIOS = (1.609, 3.281, 2.54, 2.205)  # miles, feet, inches and pounds against the metric units
_COUNTED_IN = 5  # many West African languages count francs in fives

_Number = list[str]  # its groups of digits, in 0 to 9: 1,500.5 is ["1", "500", "5"]


def year_gaps(pair: LanguagePair) -> tuple[int, ...]:
    """By how much one year may differ between the two languages' calendars."""
    regions = {langcodes.Language.get(tag).maximize().territory for tag in pair.tags.values()}
    return _YEAR_GAPS + (() if regions.isdisjoint(_ETHIOPIAN_REGIONS) else _ETHIOPIAN_GAPS)


def number_conflicts(pairs: pl.DataFrame, gaps: tuple[int, ...]) -> Floats:
    """[pair, 4]: the fewer and the more of the two sides' unmatched numbers, whether two of those have as many digits,
    and whether there is a conflict that another clock or unit would explain.

    Numbers on one side alone are no conflict, since the other may spell them out.
    """
    found = np.zeros((pairs.height, 4), np.float32)
    rows = pairs.select(SIDES).with_row_index().filter(pl.all_horizontal(pl.col(SIDES).str.contains(_DIGITS)))
    rows = rows.with_columns(pl.col(SIDES).str.replace(_LIST_NUMBER, ""))
    source, target = (pl.col(side).str.extract_all(f"{_DIGITS}+") for side in SIDES)
    differ = (source.list.set_difference(target).list.len() > 0) & (target.list.set_difference(source).list.len() > 0)
    for row, *texts in rows.filter(differ).iter_rows():
        first, second = map(_numbers_in, texts)
        left, right = _unmatched(first, second, gaps), _unmatched(second, first, gaps)
        if left and right:
            unexplained = [
                [it for it in side if not _is_converted(it, other)] for side, other in ((left, right), (right, left))
            ]
            are_alike = not {len(it[0]) for it in left}.isdisjoint(len(it[0]) for it in right)
            found[row] = (*sorted(map(len, unexplained)), are_alike, 0) if all(unexplained) else (0, 0, 0, 1)
    return np.sqrt(found)


def _numbers_in(text: str) -> list[_Number]:
    text = _ETHIOPIC_NUMBER.sub(lambda match: f" {_ethiopic_value(match[0])} ", text)
    return [
        ["".join(str(unicodedata.digit(digit)) for digit in group) for group in re.findall(r"\d+", number)]
        for number in _NUMBER.findall(text)[:_MOST_NUMBERS]
    ]


def _ethiopic_value(numeral: str) -> int:
    """Units and tens add up, and the signs for 100 and 10,000 multiply what stands before them: ፲፱፻፹፭ is 1985."""
    myriads = hundreds = units = 0
    for value in (int(unicodedata.numeric(sign)) for sign in numeral[:_MOST_NUMBERS]):
        if value == 10_000:
            myriads, hundreds, units = max(myriads + hundreds + units, 1) * value, 0, 0
        elif value == 100:
            hundreds, units = max(units, 1) * value, 0
        else:
            units += value
    return myriads + hundreds + units


def _unmatched(numbers: list[_Number], others: list[_Number], gaps: tuple[int, ...]) -> list[_Number]:
    """Zeros at either end do not count, so that 1.5 million matches 1,500,000 and 150万."""
    groups = {group for other in others for group in other}
    significant = {digits.strip("0") for digits in (*groups, *map("".join, others))}

    def is_matched(group: str) -> bool:
        return group.strip("0") in ("", *significant) or any(_is_one_year(group, other, gaps) for other in groups)

    return [it for it in numbers if "".join(it).strip("0") not in significant and not all(map(is_matched, it))]


def _is_one_year(first: str, second: str, gaps: tuple[int, ...]) -> bool:
    """Whether two numbers can be one year, in another calendar or with the century left out."""
    short, long = sorted((first, second), key=len)
    return len(long) == 4 and (long[2:] == short or (len(short) == 4 and abs(int(long) - int(short)) in gaps))


def _is_converted(number: _Number, others: list[_Number]) -> bool:
    """Whether one of the others can be the same hour on another clock, or the same amount in another unit."""
    for other in others:
        hours = [int(it[0][:3]) for it in (number, other)]
        if max(hours) <= 24 and abs(hours[0] - hours[1]) in _HOUR_GAPS:
            return True
        low, high = sorted(int("".join(it)[:_MOST_DIGITS]) for it in (number, other))
        if low >= 10 and (high == _COUNTED_IN * low or any(abs(high / low / it - 1) < 0.015 for it in _UNIT_RATIOS)):
            return True
    return False
