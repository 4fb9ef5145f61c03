"""The columns that `--split-by` and `--keep-columns` name, which only some of a dataset's pairs need have."""

from collections.abc import Sequence
from dataclasses import replace

from corpustools.core.errors import InputError
from corpustools.core.ledger import find_column
from corpustools.core.settings import Settings
from corpustools.dataset.privacy import columns_asked, withheld_columns
from corpustools.stages.splits.documents import NO_DOCUMENTS, document_columns


def with_own_columns(settings: Settings, filled: Sequence[str]) -> Settings:
    """One pair's settings, without the columns that it lacks."""
    kept = tuple(name for name in columns_asked(settings.keep_columns, filled) if _is_in(name, filled))
    can_split = settings.split_by == NO_DOCUMENTS or _is_in(settings.split_by or "", filled)
    return replace(settings, keep_columns=kept, split_by=settings.split_by if can_split else None)


def require_named_columns(settings: Settings, filled: Sequence[str]) -> None:
    """Refuse a name that none of these columns has."""
    withheld_columns(filled, set(), settings.keep_columns)
    document_columns(settings.split_by, filled)


def _is_in(name: str, filled: Sequence[str]) -> bool:
    try:
        return bool(find_column(name, filled, ""))
    except InputError:
        return False
