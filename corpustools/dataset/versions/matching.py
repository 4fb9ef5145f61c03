"""Which row of an earlier version each row is, by the marks that `snapshot.marks_of` gives them."""

import numpy as np
import polars as pl

from corpustools.core.arrays import Integers, Mask
from corpustools.dataset.versions.snapshot import UNNAMED
from corpustools.text.scan import Hashes

_ORIGINAL, _ORIGIN, _IS_KEPT = pl.col("original"), pl.col("origin"), pl.col("is_kept")
_TEXT = pl.col("first").hash() ^ pl.col("last").hash(1)
# The surest first. A published row stays itself when another copy of its text takes its place.
_SAME_ROW = (
    pl.when(_IS_KEPT).then(_ORIGINAL ^ _ORIGIN),
    pl.when(_IS_KEPT).then(_ORIGINAL),
    pl.when(_IS_KEPT).then(_TEXT),
    _ORIGINAL ^ _ORIGIN,
    _ORIGINAL,
    pl.when(pl.col("first").is_not_null()).then(_TEXT),
)


def match(old: pl.DataFrame, new: pl.DataFrame) -> pl.Series:
    """For each new row, the position of the old row that it is, or null. No old row is given twice.

    A row that was edited is known by its other side, if that is unique and the row is in the same input as before.
    """
    partners, is_taken = np.full(new.height, -1), np.zeros(old.height, bool)

    def pair_up(old_key: pl.Expr, new_key: pl.Expr) -> None:
        if is_taken.all() or (partners >= 0).all():
            return
        found, own = _equal_keys(*_keys(old, old_key, ~is_taken), *_keys(new, new_key, partners < 0))
        partners[own], is_taken[found] = found, True

    for key in _SAME_ROW:
        pair_up(key, key)
    renamed = renamed_inputs(old, new, _as_series(partners))
    former_origin = _ORIGIN.replace(renamed["new"], renamed["old"])
    if old.select((_ORIGIN == UNNAMED).all()).item():  # the clone of a dataset with one input, which may be any
        former_origin = UNNAMED
    for side in (pl.col("first"), pl.col("last")):
        is_own = side.is_unique() | (_IS_KEPT & pl.when(_IS_KEPT).then(side).is_unique())
        pair_up(pl.when(is_own).then(side ^ _ORIGIN), pl.when(is_own).then(side ^ former_origin))
    return _as_series(partners)


def renamed_inputs(old: pl.DataFrame, new: pl.DataFrame, partners: pl.Series) -> pl.DataFrame:
    """The `origin` of each `new` input that has rows of an `old` one that is gone, that one's, and the rows' `len`."""
    moves = pl.DataFrame({"new": new["origin"], "old": old["origin"].gather(partners)}).filter(
        ~pl.col("new").is_in(old["origin"].unique().implode()), ~pl.col("old").is_in(new["origin"].unique().implode())
    )
    counts = moves.drop_nulls().group_by("new", "old", maintain_order=True).len().sort("len", maintain_order=True)
    return counts.unique("new", keep="last")


def _as_series(partners: Integers) -> pl.Series:
    return pl.Series(partners).replace(-1, None).cast(pl.UInt32)


def _keys(rows: pl.DataFrame, key: pl.Expr, is_free: Mask) -> tuple[Hashes, Integers]:
    """The free rows' keys in order, and their positions. Rows with one key keep their order."""
    keys = rows.select(key).to_series()
    positions = np.flatnonzero(is_free & keys.is_not_null().to_numpy())
    values = keys.gather(positions).to_numpy()
    order = np.argsort(values, kind="stable")
    return values[order], positions[order]


def _equal_keys(old: Hashes, old_rows: Integers, new: Hashes, new_rows: Integers) -> tuple[Integers, Integers]:
    """The nth new row with a key goes with the nth old one."""
    places = np.searchsorted(old, new) + np.arange(len(new)) - np.searchsorted(new, new)
    is_found = places < np.searchsorted(old, new, "right")
    return old_rows[places[is_found]], new_rows[is_found]
