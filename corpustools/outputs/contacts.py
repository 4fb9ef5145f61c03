"""E-mail addresses and phone numbers, found by pattern."""

from collections.abc import Collection

import polars as pl

from corpustools.ledger import KEPT

# Amounts, years and dates have none of these shapes.
_PHONES = (
    r"\+[0-9](?:[ .()-]{0,2}[0-9]){7,14}",  # international
    r"(?:^|[ (:])0[1-9](?:\)?[ .-]?[0-9]){8,9}(?:$|[^0-9:])",  # national, with the trunk zero
    r"(?:^|[ (:-])[0-9]{3}(?:\) ?|[.-])[0-9]{3}[.-][0-9]{4}",  # North American
)
CONTACTS = {"emails": r"[A-Za-z0-9]@[A-Za-z0-9-]+\.[A-Za-z]{2}", "phones": "|".join(_PHONES)}


def count_contacts(sides: Collection[str]) -> list[pl.Expr]:
    """The columns `_emails` and `_phones`: how many each kept row holds."""
    return [
        (pl.sum_horizontal(pl.col(sides).str.count_matches(pattern)) * KEPT).alias(f"_{kind}")
        for kind, pattern in CONTACTS.items()
    ]
