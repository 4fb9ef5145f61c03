"""Stretches of a table whose columns changed places without a header that says so."""

from collections.abc import Iterable, Iterator

import polars as pl

from corpustools.core.ledger import KEPT, ORIGINALS, metadata_columns

_FIRST_ROWS = 20
_LEAST_ROWS = 3


def reject_shifted(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Rows are `malformed` where one side holds only names or ids, and a sentence stands in the column for those.

    A file's first pairs of sentences show which of its other columns hold no sentences.
    """
    label_columns: dict[str, list[str]] = {}  # by origin
    for rows in batches:
        metadata = metadata_columns(rows.columns)
        if not metadata or rows["target_original"].has_nulls():
            yield rows
            continue
        if set(rows["origin"].unique()) - set(label_columns):
            first = rows.group_by("origin").head(_FIRST_ROWS).filter(*map(_is_sentence, ORIGINALS))
            are_labels = [~_is_sentence(name).any() & pl.col(name).is_not_null().any() for name in metadata]
            for origin, *flags in first.group_by("origin").agg(are_labels).rows():
                label_columns.setdefault(origin, [name for name, flag in zip(metadata, flags, strict=True) if flag])
        for side, other in (ORIGINALS, ORIGINALS[::-1]):
            has_sentence = (
                pl.col("origin").is_in([origin for origin, names in label_columns.items() if name in names])
                & _is_sentence(name)
                & pl.col(name).is_first_distinct()  # a document's title recurs
                for name in metadata
            )
            runs = (
                rows.select(is_short=~_is_sentence(side)).with_row_index().with_columns(run=pl.col("is_short").rle_id())
            )
            runs = runs.filter("is_short", pl.len().over("run") >= _LEAST_ROWS)
            signs = rows[runs["index"]].select(
                pl.any_horizontal(has_sentence) & _is_sentence(other) & (pl.col(side) != "")
            )
            runs = runs.with_columns(sign=signs.to_series()).filter(pl.col("sign").sum().over("run") >= _LEAST_ROWS)
            is_shifted = pl.int_range(pl.len()).is_in(runs["index"].to_list())
            rows = rows.with_columns(reason=pl.when(is_shifted, KEPT).then(pl.lit("malformed")).otherwise("reason"))
        yield rows


def _is_sentence(column: str) -> pl.Expr:
    """Longer than a name, or with a sentence's stop."""
    text = pl.col(column).fill_null("")
    return (text.str.len_bytes() > 40) | text.str.tail(2).str.contains(r"[^A-Z][.?!።。।؟？！]$")
