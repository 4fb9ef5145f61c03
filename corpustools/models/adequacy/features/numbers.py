"""Numbers that each side has and the other lacks, however they are written."""

import re
import unicodedata
from itertools import product
from typing import NamedTuple

import langcodes
import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.ledger import SIDES
from corpustools.languages.packs import load_table
from corpustools.languages.pair import LanguagePair

_DIGITS = r"[\d፩-፼]"
_NUMBER = re.compile(r"\d+(?:(?:[.,'’٫٬:፡] ?|[ \u00a0\u202f](?=\d{3}(?!\d)))\d+)*")
_ETHIOPIC_NUMBER = re.compile("[፩-፼]+")
_LIST_NUMBER = r"^\W*\d+ ?[.)-]\s"
_MOST_NUMBERS = _MOST_DIGITS = 20
_HOUR_GAPS = 6, 12, 18  # on the East African and 24-hour clocks
_LAST_DAY, _LAST_CENTURY = 31, 21
_UNIT_RATIOS = (1.609, 3.281, 2.54, 2.205)  # miles, feet, inches and pounds against the metric units
_COUNTED_IN = 5  # many West African languages count francs in fives

_Number = list[str]  # its groups of digits, in 0 to 9: 1,500.5 is ["1", "500", "5"]


class Calendars(NamedTuple):
    """Those that a language pair's dates may be given in, from rules/tables/calendars.toml."""

    gaps: list[int]
    months: list[str]

    @classmethod
    def of(cls, pair: LanguagePair) -> "Calendars":
        regions = {langcodes.Language.get(tag).maximize().territory for tag in pair.tags.values()}
        used = [it for it in load_table("calendars").values() if regions.intersection(it.get("regions", regions))]
        return cls([gap for it in used for gap in it["gaps"]], [it["months"] for it in used if "months" in it])

    def converted(self, texts: list[str], first: list[_Number], second: list[_Number]) -> set[str]:
        """If a date was converted, the groups of digits that may belong to it: its years, and any that can be a day."""
        left, right = ({group for number in side for group in number} for side in (first, second))
        shares_year = any(len(group) == 4 for group in left & right)
        has_month = not shares_year and any(re.search(months, text) for months in self.months for text in texts)
        years = {year for both in product(left, right) if self._are_one_year(both, has_month) for year in both}
        return years | {it for it in left | right if len(it) <= 2 and int(it) <= _LAST_DAY and (years or has_month)}

    def _are_one_year(self, years: tuple[str, str], may_be_short: bool) -> bool:
        lengths = set(map(len, years))
        if lengths == {4}:
            return abs(int(years[0]) - int(years[1])) in self.gaps
        if not (may_be_short and lengths <= {2, 4}):
            return False
        gap = (int(years[0]) - int(years[1])) % 100
        return min(gap, 100 - gap) in self.gaps


def number_conflicts(pairs: pl.DataFrame, calendars: Calendars) -> Floats:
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
        of_dates = calendars.converted(texts, first, second)
        left, right = _unmatched(first, second, of_dates), _unmatched(second, first, of_dates)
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


def _unmatched(numbers: list[_Number], others: list[_Number], of_dates: set[str]) -> list[_Number]:
    """Zeros at either end do not count, so that 1.5 million matches 1,500,000 and 150万."""
    groups = {group for other in others for group in other}
    significant = {digits.strip("0") for digits in (*groups, *map("".join, others))}

    def is_matched(group: str) -> bool:
        is_short_year = any(_lacks_century(group, other) or _lacks_century(other, group) for other in groups)
        return group.strip("0") in ("", *significant) or group in of_dates or is_short_year

    return [it for it in numbers if "".join(it).strip("0") not in significant and not all(map(is_matched, it))]


def _lacks_century(short: str, year: str) -> bool:
    return len(year) == 4 and year[2:] == short


def _is_converted(number: _Number, others: list[_Number]) -> bool:
    """Whether one of the others can be the same hour, century or amount, counted in another way."""
    for other in others:
        hours = [int(it[0][:3]) for it in (number, other)]
        if max(hours) <= 24 and abs(hours[0] - hours[1]) in _HOUR_GAPS:
            return True
        low, high = sorted(int("".join(it)[:_MOST_DIGITS]) for it in (number, other))
        if low <= _LAST_CENTURY and high == 100 * (low - 1):  # the 18th century is the 1700s
            return True
        if low >= 10 and (high == _COUNTED_IN * low or any(abs(high / low / it - 1) < 0.015 for it in _UNIT_RATIOS)):
            return True
    return False
