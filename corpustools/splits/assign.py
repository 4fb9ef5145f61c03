"""Giving each kept row its split."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpustools.amounts import count_of
from corpustools.errors import InputError
from corpustools.ledger import APPROVED, HELD_OUT, KEPT
from corpustools.settings import Settings, flag_of
from corpustools.shards.corpus import Corpus
from corpustools.sides import key_columns
from corpustools.splits.draw import default_size, draw, odds_by_length
from corpustools.splits.earlier import earlier_splits, splits_of_documents
from corpustools.splits.groups import connect
from corpustools.splits.overlap import kept_in, shares_sentence
from corpustools.text.scan import Scan

_UNREVIEWED_DRAFT = pl.col("_drafted") & ~APPROVED


def assign_splits(corpus: Corpus, settings: Settings, earlier: pl.DataFrame | None) -> tuple[list[str], int]:
    """Keep the splits that rows already have, draw the rest, and reject what would leak.

    `earlier` has the keys and the `split` of the rows of the dataset's earlier versions. Returns notes on what the user
    may not expect, and how many rows are in their earlier split.
    """
    keys = key_columns(settings)
    confident = _confident(corpus.index, settings)
    documents = _document_keys(corpus, settings.split_by) if settings.split_by else None
    # A corpus that is all "train" has yet to be split.
    comes_in_splits = corpus.index["given_split"].n_unique() > 1
    _set_split(corpus, pl.when(KEPT & comes_in_splits).then("given_split"))
    given = [split for split in HELD_OUT if _rows_in(corpus, split)]
    before = None if earlier is None else earlier_splits(corpus.index, earlier, keys)
    notes = [] if before is None else _follow_earlier(corpus, before, given, documents, confident, settings)
    corpus.reject(kept_in(*HELD_OUT) & _UNREVIEWED_DRAFT, "doubtful_held_out")
    _protect(corpus, keys, settings)

    sizes = _sizes(corpus.index, settings, given)
    lacking = {split: size - _rows_in(corpus, split) for split, size in sizes.items()}
    _draw_held_out(corpus, lacking, keys, documents, confident, settings)
    _set_split(corpus, pl.when(KEPT).then(pl.col("split").fill_null("train")))
    for split, size in sizes.items():
        rows, is_asked = _rows_in(corpus, split), getattr(settings, f"{split}_size") is not None
        slack = 1.1 if is_asked and before is not None and documents is None else 2
        if (size or is_asked) and not size / slack <= rows <= size * slack:
            notes.append(
                f"The {split} split has {rows:,} rows, not {size:,}: it takes only confident pairs and whole groups, "
                "and rows keep the split that they had in OUT or in the input (see --split-by and --resplit)."
            )
    return notes, 0 if before is None else int((corpus.index["split"].cast(pl.String) == before["pair"]).sum())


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
    corpus: Corpus,
    before: pl.DataFrame,
    given_splits: Sequence[str],
    documents: pl.Series | None,
    confident: pl.Expr,
    settings: Settings,
) -> list[str]:
    """An earlier row returns to its split, and a new row goes where its document or its sentences stand.

    Only an input's own test or validation set moves a row, and no held-out row ever moves to train.
    """
    pair, first, last = (pl.lit(column) for column in before)
    given = pl.lit(corpus.index["split"].cast(pl.String))
    is_new = pair.is_null() & given.is_null()
    if documents is None:
        followed = pl.coalesce(first, last)
        clashes = first != last
    else:
        followed = pl.lit(splits_of_documents(corpus, before["pair"], documents, settings.split_by))
        clashes = (first != followed.fill_null("train")) | (last != followed.fill_null("train"))
    clashes |= followed.is_in(given_splits)  # a given test set takes no other rows
    split = pl.coalesce(pl.when(given.is_in(HELD_OUT)).then(given), pair, given, followed)
    _set_split(corpus, pl.when(KEPT).then(split))
    if settings.runs("split_overlap"):
        corpus.reject(is_new & clashes, "split_overlap")
    corpus.reject(is_new & kept_in(*HELD_OUT) & ~confident, "doubtful_held_out")
    if conflicts := corpus.index.select((KEPT & (given != pair)).sum()).item():
        return [
            f"The input gives {conflicts:,} rows another split than they had before. Each is in the one that is held "
            "out, so scores do not compare with the earlier version's. To follow the input alone, choose a new -o."
        ]
    return []


def _protect(corpus: Corpus, keys: Sequence[str], settings: Settings) -> None:
    """Reject the rows outside a held-out split that share a sentence with it."""
    for split in HELD_OUT if settings.runs("split_overlap") else ():
        corpus.reject(~kept_in(split) & shares_sentence(keys, kept_in(split)), "split_overlap")


def _sizes(index: pl.DataFrame, settings: Settings, given: Sequence[str]) -> dict[str, int]:
    """The size of each held-out split. One that the input gave takes no more rows, unless a size was asked for."""
    kept = index.select(KEPT.sum()).item()
    asked = {split: getattr(settings, f"{split}_size") for split in HELD_OUT}
    sizes = {split: 0 if split in given else default_size(kept) for split in HELD_OUT}
    sizes |= {split: count_of(size, kept, flag_of(f"{split}_size")) for split, size in asked.items() if size}
    if any(asked.values()) and sum(sizes.values()) > kept:
        raise InputError(
            f"Test and validation would take {sum(sizes.values()):,} rows, but only {kept:,} were kept. "
            "Lower --test-size or --validation-size, or give shares such as 10%."
        )
    return sizes


def _draw_held_out(
    corpus: Corpus,
    sizes: dict[str, int],
    keys: Sequence[str],
    documents: pl.Series | None,
    confident: pl.Expr,
    settings: Settings,
) -> None:
    if max(sizes.values()) <= 0:
        return
    index = corpus.index
    ids = corpus.ids(KEPT)

    def column(values: pl.Expr | pl.Series) -> pl.Series:
        return index.select(values).to_series().gather(ids - 1)

    free = column(pl.col("split").is_null()).to_numpy(writable=True)
    if documents is not None:
        ranks = column(documents).to_numpy()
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
    corpus.reject(kept_in(*HELD_OUT) & was_free & ~confident, "doubtful_held_out")
    for split in reversed(HELD_OUT) if settings.runs("split_overlap") else ():
        corpus.reject(kept_in(split) & was_free & shares_sentence(keys, KEPT & ~kept_in(split)), "split_overlap")


def _document_keys(corpus: Corpus, name: str) -> pl.Series:
    return pl.concat(corpus.map("Grouping documents", _hash_column, name))


def _hash_column(rows: pl.DataFrame, name: str) -> pl.Series:
    """A row without a value is a document of its own."""
    values = rows.get_column(name, default=pl.repeat(None, rows.height, dtype=pl.String, eager=True)).cast(pl.String)
    return pl.Series(Scan(values).exact_keys()).zip_with(values.fill_null("") != "", rows["_pair_key"])
