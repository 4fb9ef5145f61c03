"""The splits of a dataset's earlier versions, which its rows keep."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.layout import FORMER_ROWS
from corpustools.core.ledger import HELD_OUT, KEPT, PARQUET_METADATA
from corpustools.languages.pair import LanguagePair
from corpustools.stages.former_text import IS_FORMER_TEXT
from corpustools.text.scan import pair_keys


def read_former_rows(out: Path, pair: LanguagePair) -> list[pl.DataFrame]:
    """The keys and the `split` of the rows that an earlier version held and the last one lacks, if there are any.

    They are stored by language, so that a run with the languages the other way round can read them.
    """
    if not (out / FORMER_ROWS).exists():
        return []
    rows, keys = pl.read_parquet(out / FORMER_ROWS, glob=False), pair.key_columns
    sides = [rows[name] for name in rows.columns[:-1]]
    if sides[0].name != _stored_names(pair)[0] and sides[-1].name == _stored_names(pair)[0]:
        sides.reverse()
    hashes = [side.to_numpy() for side in sides]
    pairs = pair_keys(hashes[0], hashes[1] if len(hashes) > 1 else np.zeros_like(hashes[0]))
    return [pl.DataFrame({"_pair_key": pairs, **dict(zip(keys, sides, strict=True)), "split": rows["split"]})]


def write_former_rows(earlier: pl.DataFrame, index: pl.DataFrame, pair: LanguagePair, out: Path) -> None:
    if IS_FORMER_TEXT in earlier:
        earlier = earlier.filter(pl.col(IS_FORMER_TEXT).is_null())
    former = earlier.join(index.filter(KEPT).select("_pair_key"), on="_pair_key", how="anti", maintain_order="left")
    if former.height:
        keys = dict(zip(_stored_names(pair), pair.key_columns, strict=True))
        former = former.unique("_pair_key", keep="first", maintain_order=True).select(**keys, split="split")
        former.write_parquet(out / FORMER_ROWS, metadata=PARQUET_METADATA)


def _stored_names(pair: LanguagePair) -> list[str]:
    return [f"{name}_key" for name in pair.data_keys.values()]


def earlier_splits(index: pl.DataFrame, earlier: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """For each row, the split that held the very `pair`, its `first` side and its `last` side; null where none did."""
    # Spellings that an earlier release told apart may stand in two splits. The held-out one decides.
    earlier = earlier.sort(pl.col("split").is_in(HELD_OUT), descending=True, nulls_last=True, maintain_order=True)

    def split_by(key: str) -> pl.Expr:
        known = earlier.unique(key, keep="first")
        return pl.col(key).replace_strict(known[key], known["split"], default=None, return_dtype=pl.String)

    return index.select(pair=split_by("_pair_key"), first=split_by(keys[0]), last=split_by(keys[-1]))


def splits_of_documents(pair_splits: pl.Series, documents: pl.Series) -> pl.Series:
    """For each row, the split that held most of its document."""
    rows = pl.DataFrame({"document": documents, "split": pair_splits})
    commonest = rows.drop_nulls().group_by("document", "split").len().sort("len", "split")
    commonest = commonest.unique("document", keep="last")
    return rows.select("document").join(commonest, on="document", how="left", maintain_order="left")["split"]


def require_whole_documents(pair_splits: pl.Series, documents: pl.Series, column: str) -> None:
    held_out = pair_splits.is_in(HELD_OUT) & documents.is_not_null()
    if 2 * (held_out & (pair_splits != splits_of_documents(pair_splits, documents))).sum() > held_out.sum():
        raise InputError(
            f"--split-by {column}: the earlier splits, which rows keep, were not drawn by that column and cut through "
            "its values. Add --resplit to draw new ones, or leave --split-by out."
        )
