"""Giving each kept row its split."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.core.amounts import count_of
from corpustools.core.errors import InputError
from corpustools.core.ledger import APPROVED, HELD_OUT, KEPT, find_column
from corpustools.stages.corpus import Corpus
from corpustools.stages.former_text import under_present_keys
from corpustools.stages.splits.draw import default_size, draw, odds_by_length
from corpustools.stages.splits.earlier import earlier_splits, splits_of_documents
from corpustools.stages.splits.groups import connect
from corpustools.stages.splits.overlap import kept_in, shares_sentence
from corpustools.stages.stage import CorpusStage, Group, Limits, Reason, Scores
from corpustools.text.rows import LOOSE_KEYS
from corpustools.text.scan import Scan

_OVERLAP, _DOUBTFUL = "split_overlap", "doubtful_held_out"


@dataclass
class Splits(CorpusStage):
    """Keeps the splits that rows already have, draws the rest, and finds the rows that fit in none."""

    test_size: str | None
    validation_size: str | None
    split_by: str | None
    earlier_splits: pl.DataFrame | None  # the keys and the `split` of the rows of the dataset's earlier versions
    skip: tuple[str, ...]
    limits: Limits

    reads = (*LOOSE_KEYS, "_source_length", "given_split", "adequacy", "_drafted", "split")
    writes = ("split",)
    reasons = (
        Reason(_OVERLAP, "A side also stands in another split.", Group.SPLITS, yields_to_review=False),
        Reason(
            _DOUBTFUL,
            "The row's document is in test or validation, which take only confident pairs.",
            Group.SPLITS,
            limit=0.9,  # adequacy
        ),
    )

    def measure(self, corpus: Corpus) -> Scores:
        assignment = _Assignment(corpus, self)
        assignment.run()
        index = assignment.index
        return {"split": index["split"]} | {f"_{name}": index["reason"] == name for name in (_OVERLAP, _DOUBTFUL)}


class _Assignment:
    """Works on a copy of the index, since each row that is set aside changes what the later steps may draw."""

    def __init__(self, corpus: Corpus, options: Splits) -> None:
        self.index, self._findings, self._options = corpus.index, corpus.findings, options
        self._keys = corpus.pair.key_columns
        earlier = options.earlier_splits
        self._earlier = None if earlier is None else under_present_keys(earlier, corpus, options.skip)
        self._asked = {"test": options.test_size, "validation": options.validation_size}
        self._documents = None
        if options.split_by:
            column = find_column(options.split_by, corpus.filled, "--split-by")
            self._documents = pl.concat(corpus.map("Grouping documents", _document_keys, column))
        # Pairs fit to measure a model by. Where scores run low throughout, that is the better half.
        median = self.index.select(pl.col("adequacy").filter(KEPT).median()).item() or 0
        least = 0 if _DOUBTFUL in options.skip else min(options.limits[_DOUBTFUL], median)
        self._confident = APPROVED | ((pl.col("adequacy") >= least).fill_null(True) & ~pl.col("_drafted"))

    def run(self) -> None:
        earlier = self._earlier
        comes_in_splits = self.index["given_split"].n_unique() > 1  # a corpus that is all "train" has yet to be split
        self._set_split(pl.when(comes_in_splits).then("given_split"))
        given = [split for split in HELD_OUT if self._rows_in(split)]
        before = None if earlier is None else earlier_splits(self.index, earlier, self._keys)
        if before is not None:
            self._follow_earlier(before, given)
        self._set_aside(kept_in(*HELD_OUT) & pl.col("_drafted") & ~APPROVED, _DOUBTFUL)
        for split in HELD_OUT:
            self._set_aside(~kept_in(split) & shares_sentence(self._keys, kept_in(split)), _OVERLAP)

        sizes = self._sizes(given)
        self._draw({split: size - self._rows_in(split) for split, size in sizes.items()})
        self._set_split(pl.col("split").fill_null("train"))
        self._note_missed_sizes(sizes)
        if before is not None:
            self._findings.in_earlier_split = int((self.index["split"].cast(pl.String) == before["pair"]).sum())
            if before["first"].is_null().all() and before["last"].is_null().all():
                self._findings.notes.append(
                    "No sentence of the earlier version was found again. If its rows were reworded, they have new "
                    "splits, and scores do not compare with that version's."
                )

    def _rows_in(self, split: str) -> int:
        return int(self.index.select(kept_in(split).sum()).item())

    def _set_split(self, split: pl.Expr) -> None:
        self.index = self.index.with_columns(split=pl.when(KEPT).then(split).cast(self.index.schema["split"]))

    def _set_aside(self, where: pl.Expr, reason: str) -> None:
        if reason not in self._options.skip:
            named = pl.lit(reason, self.index.schema["reason"])
            self.index = self.index.with_columns(reason=pl.when(KEPT & where).then(named).otherwise("reason"))

    def _follow_earlier(self, before: pl.DataFrame, given_splits: list[str]) -> None:
        """An earlier row returns to its split, and a new row goes where its document or its sentences stand.

        Only an input's own test or validation set moves a row, and no held-out row ever moves to train.
        """
        pair, first, last = (pl.lit(column) for column in before)
        given = pl.lit(self.index["split"].cast(pl.String))
        is_new = pair.is_null() & given.is_null()
        if self._documents is None:
            followed, clashes = pl.coalesce(first, last), first != last
        else:
            followed = pl.lit(splits_of_documents(self.index, before["pair"], self._documents, self._options.split_by))
            clashes = (first != followed.fill_null("train")) | (last != followed.fill_null("train"))
        self._set_split(pl.coalesce(pl.when(given.is_in(HELD_OUT)).then(given), pair, given, followed))
        self._set_aside(is_new & (clashes | followed.is_in(given_splits)), _OVERLAP)  # a given set takes no other rows
        self._set_aside(is_new & kept_in(*HELD_OUT) & ~self._confident, _DOUBTFUL)
        if conflicts := self.index.select((KEPT & (given != pair)).sum()).item():
            self._findings.notes.append(
                f"The input gives {conflicts:,} rows another split than they had before. Each is in the one that is "
                "held out, so scores do not compare with the earlier version's. To follow the input alone, choose a "
                "new -o."
            )

    def _sizes(self, given: list[str]) -> dict[str, int]:
        """The size of each held-out split. One that the input gave takes no more rows, unless a size was asked for."""
        kept = self.index["reason"].null_count()
        sizes = {split: 0 if split in given else default_size(kept) for split in HELD_OUT}
        sizes |= {split: count_of(size, kept, f"--{split}-size") for split, size in self._asked.items() if size}
        if any(self._asked.values()) and sum(sizes.values()) > kept:
            raise InputError(
                f"Test and validation would take {sum(sizes.values()):,} rows, but only {kept:,} were kept. "
                "Lower --test-size or --validation-size, or give shares such as 10%."
            )
        return sizes

    def _draw(self, sizes: dict[str, int]) -> None:
        """Fill the held-out splits with whole groups: documents, or else rows that share a sentence."""
        if max(sizes.values()) <= 0:
            return
        was_free, positions = self.index["split"].is_null(), self.index["reason"].is_null().arg_true()

        def of_kept(values: str | pl.Expr | pl.Series) -> pl.Series:
            return self.index.select(values).to_series().gather(positions)

        free = of_kept(was_free).to_numpy(writable=True)
        if self._documents is not None:
            ranks = of_kept(self._documents).to_numpy()
            leaders, odds = connect([ranks], ranks), np.ones(len(positions), np.float32)
        else:
            ranks = of_kept("_pair_key").to_numpy()
            leaders = connect((of_kept(key).to_numpy() for key in self._keys), ranks)
            free &= of_kept(self._confident).to_numpy()
            free[np.isin(leaders, leaders[~free], kind="table")] = False
            odds = odds_by_length(of_kept("_source_length").to_numpy(), free)

        for salt, (split, size) in enumerate(sizes.items()):
            drawn = draw(leaders, free, ranks, odds, size, salt)
            free &= ~drawn
            self.index = self.index.with_columns(self.index["split"].scatter(positions.filter(drawn), split))
        if self._documents is not None:  # a drawn document's rows cannot move to train
            self._set_aside(kept_in(*HELD_OUT) & was_free & ~self._confident, _DOUBTFUL)
            for split in reversed(HELD_OUT):
                leaks = shares_sentence(self._keys, KEPT & ~kept_in(split))
                self._set_aside(kept_in(split) & was_free & leaks, _OVERLAP)

    def _note_missed_sizes(self, sizes: dict[str, int]) -> None:
        for split, size in sizes.items():
            rows, is_asked = self._rows_in(split), self._asked[split] is not None
            is_fixed = self._options.earlier_splits is not None and self._documents is None
            slack = 1.1 if is_asked and is_fixed else 2
            if (size or is_asked) and not size / slack <= rows <= size * slack:
                self._findings.notes.append(
                    f"The {split} split has {rows:,} rows, not {size:,}: it takes only confident pairs and whole "
                    "groups, and rows keep the split that they had in OUT or in the input (see --split-by and "
                    "--resplit)."
                )


def _document_keys(rows: pl.DataFrame, column: str) -> pl.Series:
    """A row without a value is a document of its own."""
    values = rows.get_column(column, default=pl.repeat(None, rows.height, dtype=pl.String, eager=True)).cast(pl.String)
    return pl.Series(Scan(values).exact_keys()).zip_with(values.fill_null("") != "", rows["_pair_key"])
