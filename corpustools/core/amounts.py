"""Sizes that users give as a count or as a share."""

import re

from corpustools.core.errors import InputError


def count_of(amount: str, total: int, flag: str) -> int:
    """The rows that "500", "5%" or "0.05" ask for, out of `total`."""
    amount = amount.strip().replace("_", "")
    if re.fullmatch(r"[0-9]+", amount):
        return int(amount)
    if re.fullmatch(r"0?\.[0-9]+|[0-9]+(\.[0-9]+)? ?%", amount):
        share = float(amount[:-1]) / 100 if amount.endswith("%") else float(amount)
        if share <= 1:
            return round(share * total)
    raise InputError(f"{flag} {amount}: give a count, such as 500, or a share of at most 100%, such as 5%.")
