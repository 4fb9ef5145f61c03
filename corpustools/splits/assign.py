"""Giving each kept row its split."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpustools.amounts import count_of
from corpustools.errors import InputError
from corpustools.ledger import APPROVED, KEPT
from corpustools.settings import Settings, flag_of
from corpustools.shards.corpus import Corpus
from corpustools.sides import key_columns
from corpustools.splits.draw import default_size, draw, odds_by_length
from corpustools.splits.groups import connect
from corpustools.splits.overlap import kept_in, shares_sentence
from corpustools.text.scan import Scan

_HELD_OUT = ("test", "validation")  # where two splits share a sentence, the earlier one here keeps it
_UNREVIEWED_DRAFT = pl.col("_drafted") & ~APPROVED


def assign_splits(corpus: Corpus, settings: Settings, earlier: pl.DataFrame | None) -> list[str]:
    """Keep the splits that rows already have, draw the rest, and reject what would leak.

    `earlier` has the keys and the `split` of the rows of `--keep-splits`. Returns a note for each split that is far
    from its size.
    """
    keys = key_columns(settings)
    confident = _confident(corpus.index, settings)
    comes_in_splits = pl.col("given_split").n_unique() > 1  # a corpus that is all "train" has yet to be split
    _set_split(corpus, pl.when(KEPT & comes_in_splits).then("given_split"))
    given = [split for split in _HELD_OUT if _rows_in(corpus, split)]
    if earlier is not None:
        _follow_earlier(corpus, earlier, keys, confident, settings)
    corpus.reject(kept_in(*_HELD_OUT) & _UNREVIEWED_DRAFT, "doubtful_held_out")
    _protect(corpus, keys, settings)

    sizes = _sizes(corpus.index, settings, given)
    lacking = {split: size - _rows_in(corpus, split) for split, size in sizes.items()}
    _draw_held_out(corpus, lacking, keys, confident, settings)
    _set_split(corpus, pl.when(KEPT).then(pl.col("split").fill_null("train")))
    return [
        f"The {split} split has {rows:,} rows, not {size:,}: it takes only confident pairs and whole groups, "
        "and rows that came with a split keep it (see --split-by and --resplit)."
        for split, size in sizes.items()
        if size and not size / 2 <= (rows := _rows_in(corpus, split)) <= size * 2
    ]


def _rows_in(corpus: Corpus, split: str) -> int:
    return int(corpus.index.select(kept_in(split).sum()).item())


def _set_split(corpus: Corpus, split: pl.Expr) -> None:
    corpus.index = corpus.index.with_columns(split=split.cast(corpus.index.schema["split"]))


def _confident(index: pl.DataFrame, settings: Settings) -> pl.Expr:
    """Pairs fit to measure a model by. Where scores run low throughout, that is the better half."""
    median = index.select(pl.col("adequacy").filter(KEPT).median()).item() or 0
    least = min(settings.limit_of("doubtful_held_out"), median) if settings.runs("doubtful_held_out") else 0
    return APPROVED | ((pl.col("adequacy") >= least).fill_null(True) & ~pl.col("_drafted"))


def _follow_earlier(
    corpus: Corpus, earlier: pl.DataFrame, keys: Sequence[str], confident: pl.Expr, settings: Settings
) -> None:
    """An earlier row returns to its split, and a new row goes where its sentences stand."""

    def earlier_split(key: str) -> pl.Expr:
        known = earlier.unique(key, keep="first")
        return pl.col(key).replace_strict(known[key], known["split"], default=None, return_dtype=pl.String)

    found = corpus.index.select(earlier_split(key).cast(corpus.index.schema["split"]) for key in ["_pair_key", *keys])
    own, first, last = found["_pair_key"], found[keys[0]], found[keys[-1]]
    _set_split(corpus, pl.when(KEPT).then(pl.coalesce(own, first, last, "split")))
    if settings.runs("split_overlap"):
        corpus.reject(own.is_null() & (first != last), "split_overlap")
    joined_held_out = kept_in(*_HELD_OUT) & own.is_null() & pl.col("given_split").is_null()
    corpus.reject(joined_held_out & ~confident, "doubtful_held_out")


def _protect(corpus: Corpus, keys: Sequence[str], settings: Settings) -> None:
    """Reject the rows outside a held-out split that share a sentence with it."""
    for split in _HELD_OUT if settings.runs("split_overlap") else ():
        corpus.reject(~kept_in(split) & shares_sentence(keys, kept_in(split)), "split_overlap")


def _sizes(index: pl.DataFrame, settings: Settings, given: Sequence[str]) -> dict[str, int]:
    """The size of each held-out split. One that the input gave takes no more rows, unless a size was asked for."""
    kept = index.select(KEPT.sum()).item()
    asked = {split: getattr(settings, f"{split}_size") for split in _HELD_OUT}
    sizes = {split: 0 if split in given else default_size(kept) for split in _HELD_OUT}
    sizes |= {split: count_of(size, kept, flag_of(f"{split}_size")) for split, size in asked.items() if size}
    if any(asked.values()) and sum(sizes.values()) > kept:
        raise InputError(
            f"Test and validation would take {sum(sizes.values()):,} rows, but only {kept:,} were kept. "
            "Lower --test-size or --validation-size, or give shares such as 10%."
        )
    return sizes


def _draw_held_out(
    corpus: Corpus, sizes: dict[str, int], keys: Sequence[str], confident: pl.Expr, settings: Settings
) -> None:
    if max(sizes.values()) <= 0:
        return
    index = corpus.index
    ids = corpus.ids(KEPT)

    def column(values: pl.Expr | pl.Series) -> pl.Series:
        return index.select(values).to_series().gather(ids - 1)

    free = column(pl.col("split").is_null()).to_numpy(writable=True)
    if settings.split_by:
        ranks = column(_document_keys(corpus, settings.split_by)).to_numpy()
        leaders, odds = connect([ranks], ranks), np.ones(len(ids), np.float32)
    else:
        ranks = column(pl.col("_pair_key")).to_numpy()
        leaders = connect((column(pl.col(key)).to_numpy() for key in keys), ranks)
        free &= column(confident).to_numpy()
        free[np.isin(leaders, leaders[~free], kind="table")] = False
        odds = odds_by_length(column(pl.col("_source_length")).to_numpy(), free)

    for salt, (split, size) in enumerate(sizes.items()):
        drawn = draw(leaders, free, ranks, odds, size, salt)
        free &= ~drawn
        corpus.update(ids.filter(drawn).to_frame("id").with_columns(split=pl.lit(split)))
    if settings.split_by:
        _trim_documents(corpus, index["split"].is_null(), keys, confident, settings)


def _trim_documents(
    corpus: Corpus, was_free: pl.Series, keys: Sequence[str], confident: pl.Expr, settings: Settings
) -> None:
    """A drawn document's rows cannot move to train, so those that are doubtful or would leak are rejected."""
    corpus.reject(kept_in(*_HELD_OUT) & was_free & ~confident, "doubtful_held_out")
    for split in reversed(_HELD_OUT) if settings.runs("split_overlap") else ():
        corpus.reject(kept_in(split) & was_free & shares_sentence(keys, KEPT & ~kept_in(split)), "split_overlap")


def _document_keys(corpus: Corpus, name: str) -> pl.Series:
    return pl.concat(corpus.map("Grouping documents", _hash_column, name))


def _hash_column(rows: pl.DataFrame, name: str) -> pl.Series:
    """A row without a value is a document of its own."""
    values = rows.get_column(name, default=pl.repeat(None, rows.height, dtype=pl.String, eager=True)).cast(pl.String)
    return pl.Series(Scan(values).exact_keys()).zip_with(values.fill_null("") != "", rows["_pair_key"])
