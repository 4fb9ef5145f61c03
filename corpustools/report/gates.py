"""The limits of `--fail-on`."""

import difflib
import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Final

from corpustools.core.errors import InputError
from corpustools.core.summary import Summary
from corpustools.stages.pipeline import all_reasons

_TOTALS: Final = ("read", "kept", "rejected", "repaired")
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_SYNTAX = re.compile(r"\s*([^<>]+?)\s*([<>]=?)\s*([0-9]*\.?[0-9]+)\s*(%?)\s*")


@dataclass(frozen=True)
class Gate:
    """A condition that fails the run when it holds."""

    text: str
    name: str
    comparison: str
    limit: Fraction
    is_share: bool  # of the rows read


def parse_gates(expressions: Iterable[str], custom_checks: Iterable[str] = ()) -> list[Gate]:
    """Gates from expressions such as `rejected>10%`, `wrong_language>=50` or `kept<1000`."""
    names = [*_TOTALS, "leakage", *all_reasons(), *custom_checks]
    return [_parse(expression, names) for expression in expressions]


def failed_gates(gates: Iterable[Gate], summary: Summary) -> list[str]:
    """A message for each gate whose condition holds. A sample's counts are scaled to the whole input."""
    counts = summary["reasons"] | {name: summary[name] for name in _TOTALS}
    counts["leakage"] = sum(leak["rows"] for leak in summary["leakage"] or [])
    failures = []
    for gate in gates:
        count = counts.get(gate.name, 0)
        share = Fraction(count, summary["read"] or 1)
        whole = share * (summary["sampled_from"] or summary["read"])
        if _COMPARISONS[gate.comparison](share if gate.is_share else whole, gate.limit):
            scaled = f" in the sample, so about {round(whole):,} in all" if summary["sampled_from"] else ""
            failures.append(
                f"--fail-on {gate.text}: found {count:,} of {summary['read']:,} rows ({float(share):.2%}){scaled}"
            )
    return failures


def _parse(expression: str, names: list[str]) -> Gate:
    match = _SYNTAX.fullmatch(expression)
    if not match:
        raise InputError(
            f"--fail-on {expression!r}: give a name, > or <, and a count or a share, as in 'rejected>10%'. "
            "Keep the quotes, or the shell takes > for itself."
        )
    name, comparison, number, percent = match.groups()
    if name not in names:
        name = re.sub(r"[ -]", "_", name.lower())
    if name not in names:
        close = difflib.get_close_matches(name, names, n=1)
        hint = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."
        raise InputError(f"--fail-on {expression!r}: '{name}' is not counted. {hint}")
    limit, is_share = Fraction(number) / (100 if percent else 1), bool(percent) or "." in number
    if is_share and limit > 1:
        raise InputError(f"--fail-on {expression!r}: give a whole number of rows, or a share of at most 100%.")
    return Gate(expression.strip(), name, comparison, limit, is_share)
