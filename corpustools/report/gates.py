"""The limits of `--fail-on`."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Final

from corpustools.core.errors import InputError, suggestion
from corpustools.core.ledger import NO_PARTNER
from corpustools.core.summary import PairsSummary, Summary, has_pairs
from corpustools.stages.pipeline import all_reasons

_TOTALS: Final = ("read", "kept", "rejected", "repaired")
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_SYNTAX = re.compile(r"\s*([^<>]+?)\s*([<>]=?)\s*([0-9]*\.?[0-9]+)\s*(%?)\s*")


def parse_gate(expression: str) -> Callable[[Summary | PairsSummary], str | None]:
    """For a condition such as `rejected>10%` or `kept<1000`, a function that gives the message if it holds."""
    match = _SYNTAX.fullmatch(expression)
    if not match:
        raise InputError(
            f"--fail-on {expression!r}: give a name, > or <, and a count or a share, as in 'rejected>10%'. "
            "Keep the quotes, or the shell takes > for itself."
        )
    typed, comparison, number, percent = match.groups()
    name, names = re.sub(r"[ -]", "_", typed.lower()), [*_TOTALS, "leakage", *all_reasons()]
    if name not in names:
        raise InputError(f"--fail-on {expression!r}: '{name}' is not counted. {suggestion(name, names)}")
    limit, is_share = Fraction(number) / (100 if percent else 1), bool(percent) or "." in number
    if is_share and limit > 1:
        raise InputError(f"--fail-on {expression!r}: give a whole number of rows, or a share of at most 100%.")

    def failure(summary: Summary | PairsSummary) -> str | None:
        """A share is of the rows read, less those that never had a partner. A sample's counts are scaled up."""
        counts = summary["reasons"] | {total: summary[total] for total in _TOTALS}
        pairs = summary["pairs"].values() if has_pairs(summary) else [summary]
        counts["leakage"] = sum(leak["rows"] for pair in pairs for leak in pair["leakage"] or [])
        lone = 0 if name in ("read", NO_PARTNER) else counts.get(NO_PARTNER, 0)
        counts["rejected"] -= lone
        count, rows = counts.get(name, 0), summary["read"] - lone
        share = Fraction(count, rows or 1)
        whole = Fraction(count, summary["read"] or 1) * (summary["sampled_from"] or summary["read"])
        if not _COMPARISONS[comparison](share if is_share else whole, limit):
            return None
        scaled = f" in the sample, so about {round(whole):,} in all" if summary["sampled_from"] else ""
        found = f"{count:,} of {rows:,} rows ({float(share):.2%})"
        return f"--fail-on {expression.strip()}: found {found}{scaled}"

    return failure
