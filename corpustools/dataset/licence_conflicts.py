"""Where the licences of a dataset and its sources cannot all be met. Only their best-known terms are compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from corpustools.dataset.credits import Credit

_NO_TERMS = "cc0-1.0|pddl|unlicense|wtfpl"
_CREDIT_ONLY = r"odc-by|cdla-permissive-.*|etalab-2.0|apache-2.0|mit|isc|bsd.*"
_SHARE_ALIKE = r"odbl|cdla-sharing-1.0|gfdl|lgpl-lr|a?gpl.*|eupl-1.1"


class _Terms(NamedTuple):
    needs_credit: bool = True
    is_non_commercial: bool = False
    forbids_changes: bool = False
    shares_alike: str | None = None  # the licence that a changed version must have, in any of its versions


def licence_conflicts(credits: Sequence[Credit], own: Sequence[str]) -> list[str]:
    """Each conflict in a sentence. `own` are the licences that the maintainer gives the whole dataset."""
    sources = {licence: terms for licence in _names_by_licence(credits) if (terms := _terms_of(licence))}
    names = {licence: f"{listed} ({licence})" for licence, listed in _names_by_licence(credits).items()}
    changed = _names_by_licence([credit for credit in credits if not credit.is_frozen])
    conflicts = [
        f"The licence of {changed[licence]} ({licence}) does not allow a changed version to be shared."
        for licence, terms in sources.items()
        if terms.forbids_changes and licence in changed
    ]
    for (one, first), (other, second) in permutations(sources.items(), 2):
        is_unlike = second.shares_alike not in (None, first.shares_alike)
        is_narrower = second.is_non_commercial > first.is_non_commercial and not second.shares_alike
        if first.shares_alike and ((is_unlike and one < other) or is_narrower):
            conflicts.append(
                f"No one licence covers both {names[one]} and {names[other]}: the first must be shared on its own "
                "terms, and the second's differ."
            )
    for licence in own:
        for other, terms in sources.items():
            conflicts += (f"The dataset's licence, {licence}, {it} {names[other]}." for it in _breaches(licence, terms))
    return conflicts


def unknown_terms(credits: Sequence[Credit]) -> Iterator[str]:
    """What could not be compared."""
    for licence, names in _names_by_licence(credits).items():
        if licence == "unknown":
            yield f"No licence is known for {names}."
        elif not _terms_of(licence):
            yield f"The licence of {names} ({licence}) was not compared with the others."


def _breaches(licence: str, source: _Terms) -> Iterator[str]:
    if (own := _terms_of(licence)) is None:
        return
    if source.is_non_commercial and not own.is_non_commercial:
        yield "allows commercial use, unlike that of"
    elif source.shares_alike and source.shares_alike != own.shares_alike:
        yield "is not the share-alike licence of"
    elif source.needs_credit and not own.needs_credit:
        yield "asks for no credit, unlike that of"


def _names_by_licence(credits: Sequence[Credit]) -> dict[str, str]:
    names: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for credit in credits:
        names[credit.licence or "unknown"][credit.name] = None
    return {licence: ", ".join(listed) for licence, listed in names.items()}


def _terms_of(licence: str) -> _Terms | None:
    family = re.sub(r"-[\d.]+$", "", licence)
    if re.fullmatch(r"cc-by(-nc)?(-sa|-nd)?", family):
        return _Terms(True, "-nc" in family, "-nd" in family, family if "-sa" in family else None)
    known = {_NO_TERMS: _Terms(False), _CREDIT_ONLY: _Terms(), _SHARE_ALIKE: _Terms(shares_alike=family)}
    return next((terms for pattern, terms in known.items() if re.fullmatch(pattern, licence)), None)
