"""E-mail addresses and phone numbers, found by pattern."""

from collections.abc import Collection, Iterator

import polars as pl

from corpustools.ledger import KEPT

# Amounts, years and dates have none of these shapes.
_PHONES = (
    r"\+[0-9](?:[ .()-]{0,2}[0-9]){7,14}",  # international
    r"(?:^|[ (:])0[1-9](?:\)?[ .-]?[0-9]){8,9}(?:$|[^0-9:])",  # national, with the trunk zero
    r"(?:^|[ (:-])[0-9]{3}(?:\) ?|[.-])[0-9]{3}[.-][0-9]{4}",  # North American
)
# For each kind, a pattern that is quick to search for, and the exact one.
CONTACTS = {
    "emails": ("@", r"[A-Za-z0-9]@[A-Za-z0-9-]+\.[A-Za-z]{2}"),
    "phones": (r"[0-9](?:[ .()-]{0,2}[0-9]){7}", "|".join(_PHONES)),
}


def count_contacts(sides: Collection[str]) -> Iterator[pl.Expr]:
    """The columns `_emails` and `_phones`: how many each kept row holds."""
    texts = pl.col(sides)
    for kind, (quick, exact) in CONTACTS.items():
        suspects = pl.when(KEPT & texts.str.contains(quick)).then(texts)
        yield pl.sum_horizontal(suspects.str.count_matches(exact)).alias(f"_{kind}")
