"""Giving each kept row its split."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.core.amounts import count_of
from corpustools.core.arrays import Mask
from corpustools.core.errors import InputError
from corpustools.core.ledger import APPROVED, FROZEN, HELD_OUT, KEPT
from corpustools.stages.corpus import Corpus
from corpustools.stages.former_text import under_present_keys
from corpustools.stages.splits.board import SplitBoard
from corpustools.stages.splits.documents import document_columns, in_cut_documents, in_large_documents, read_documents
from corpustools.stages.splits.draw import default_size
from corpustools.stages.splits.earlier import earlier_splits, require_whole_documents, splits_of_documents
from corpustools.stages.splits.lottery import Lottery
from corpustools.stages.splits.near_copies import NearCopies
from corpustools.stages.splits.overlap import GIVEN_SPLIT, kept_in, shares_sentence
from corpustools.stages.stage import CorpusStage, Group, Limits, Reason, Scores
from corpustools.text.rows import LOOSE_KEYS

_OVERLAP, _NEAR_COPY, _DOUBTFUL = "split_overlap", "near_copy", "doubtful_held_out"
_DISPLACED = "displaced"
MOST_NEAR_COPIES = 0.25  # the share of the corpus that may make way for held-out rows
FORMULAIC = (
    "The text is formulaic: test and validation have too many near-copies in train to leave them out, so scores on "
    "them will be too high."
)


@dataclass
class Splits(CorpusStage):
    """Keeps the splits that rows already have, draws the rest, and finds the rows that fit in none."""

    test_size: str | None
    validation_size: str | None
    split_by: str | None
    earlier_splits: pl.DataFrame | None  # the keys and the `split` of the rows of the dataset's earlier versions
    board: SplitBoard | None  # has the splits of the dataset's other pairs
    skip: tuple[str, ...]
    limits: Limits

    reads = (
        *LOOSE_KEYS,
        "_source_length",
        "given_split",
        "_split_is_declared",
        "frozen",
        "adequacy",
        "_drafted",
        "split",
    )
    writes = ("split",)
    reasons = (
        Reason(_OVERLAP, "A side also stands in another split.", Group.SPLITS, yields_to_review=False),
        Reason(
            _NEAR_COPY,
            "A side nearly repeats a sentence of another split.",
            Group.SPLITS,
            limit=0.8,  # the share of words
            yields_to_review=False,
        ),
        Reason(
            _DOUBTFUL,
            "The row's document is in test or validation, which take only confident pairs.",
            Group.SPLITS,
            limit=0.9,  # adequacy
        ),
        Reason(
            _DISPLACED,
            "The row was held out in a split that a frozen source now fills.",
            Group.SPLITS,
            yields_to_review=False,
        ),
    )

    def measure(self, corpus: Corpus) -> Scores:
        assignment = _Assignment(corpus, self)
        assignment.run()
        index = assignment.index
        return {"split": index["split"]} | {f"_{it.name}": index["reason"] == it.name for it in self.reasons}


class _Assignment:
    """Works on a copy of the index, since each row that is set aside changes what the later steps may draw."""

    def __init__(self, corpus: Corpus, options: Splits) -> None:
        self.index, self._findings, self._options = corpus.index, corpus.findings, options
        self._keys = corpus.pair.key_columns
        earlier = options.earlier_splits
        self._earlier = None if earlier is None else under_present_keys(earlier, corpus, options.skip)
        self._asked = {"test": options.test_size, "validation": options.validation_size}
        self._frozen = self.index.select(pl.col("given_split").filter(FROZEN).unique()).to_series().to_list()
        self._asked |= dict.fromkeys(self._frozen)
        self._in_other_pairs = options.board.splits_of(corpus) if options.board else None
        self._document_columns = document_columns(options.split_by, corpus.filled)
        self._documents = read_documents(corpus, self._document_columns)
        share = None if _NEAR_COPY in options.skip else options.limits[_NEAR_COPY]
        self._near_copies = NearCopies(corpus, share, options.skip)
        # Pairs fit to measure a model by. Where scores run low throughout, that is the better half.
        median = self.index.select(pl.col("adequacy").filter(KEPT).median()).item() or 0
        least = 0 if _DOUBTFUL in options.skip else min(options.limits[_DOUBTFUL], median)
        self._confident = APPROVED | ((pl.col("adequacy") >= least).fill_null(True) & ~pl.col("_drafted"))

    def run(self) -> None:
        earlier = self._earlier
        comes_in_splits = self._mask(GIVEN_SPLIT.is_not_null()).any()
        self._set_split(GIVEN_SPLIT)
        given = [split for split in HELD_OUT if self._rows_in(split)]
        before = None if earlier is None else earlier_splits(self.index, earlier, self._keys)
        documents = self._documents_to_follow(before, given)
        is_fixed = self.index["split"].is_not_null()
        if before is not None:
            is_fixed |= before["pair"].is_not_null()
            self._follow_earlier(before, given, documents)
            self._set_aside(kept_in(*self._frozen) & pl.col("split").ne_missing(pl.col("given_split")), _DISPLACED)
        self._set_aside(kept_in(*HELD_OUT) & pl.col("_drafted") & ~APPROVED, _DOUBTFUL)
        for split in HELD_OUT:
            self._set_aside(~kept_in(split) & shares_sentence(self._keys, kept_in(split)), _OVERLAP)

        sizes = self._sizes(given)
        self._make_way_for(pl.lit(is_fixed))
        if self._in_other_pairs is not None:
            self._follow_other_pairs(self._in_other_pairs, documents, [it for it, size in sizes.items() if not size])
        is_clear, is_forced = self._draw({it: size - self._rows_in(it) for it, size in sizes.items()}, documents)
        self._set_split(pl.col("split").fill_null("train"))
        self._make_way_for(pl.lit(pl.Series(is_forced)))
        self._give_way(pl.lit(~is_fixed & ~pl.Series(is_clear | is_forced)))
        if not comes_in_splits:
            self._report_documents()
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

    def _mask(self, where: pl.Expr) -> Mask:
        return self.index.select(where).to_series().to_numpy()

    def _set_split(self, split: pl.Expr) -> None:
        self.index = self.index.with_columns(split=pl.when(KEPT).then(split).cast(self.index.schema["split"]))

    def _set_aside(self, where: pl.Expr | Mask, reason: str) -> None:
        if reason not in self._options.skip:
            where = where if isinstance(where, pl.Expr) else pl.lit(pl.Series(where))
            named = pl.lit(reason, self.index.schema["reason"])
            self.index = self.index.with_columns(reason=pl.when(KEPT & ~FROZEN & where).then(named).otherwise("reason"))
            self._set_split(pl.col("split"))

    def _documents_to_follow(self, before: pl.DataFrame | None, given: list[str]) -> pl.Series:
        """Unless the column was asked for, a document is ignored where following it would spoil the splits."""
        documents = self._documents
        if not self._document_columns:
            return documents
        if self._options.split_by:
            if before is not None:
                require_whole_documents(before["pair"], documents, self._options.split_by)
            return documents
        if size := min(filter(None, self._sizes(given).values()), default=0):
            is_large = in_large_documents(documents, size)
            if 2 * is_large.sum() > self.index["reason"].null_count():  # or else train can take the large ones whole
                documents = documents.set(is_large, None)
        return documents if before is None else documents.set(in_cut_documents(documents, before["pair"]), None)

    def _follow_earlier(self, before: pl.DataFrame, given_splits: list[str], documents: pl.Series) -> None:
        """An earlier row returns to its split, and a new row goes where its document or its sentences stand.

        Only an input's own test or validation set moves a row, and no held-out row ever moves to train.
        """
        pair, first, last = (pl.lit(column) for column in before)
        given = pl.lit(self.index["split"].cast(pl.String))
        is_new = pair.is_null() & given.is_null()
        alone, of_document = pl.lit(documents.is_null()), pl.lit(splits_of_documents(before["pair"], documents))
        followed = pl.when(alone).then(pl.coalesce(first, last)).otherwise(of_document)
        leaves_document = (first != followed.fill_null("train")) | (last != followed.fill_null("train"))
        clashes = pl.when(alone).then(first != last).otherwise(leaves_document)
        self._set_split(pl.coalesce(pl.when(given.is_in(HELD_OUT)).then(given), pair, given, followed))
        self._set_aside(is_new & (clashes | followed.is_in(given_splits)), _OVERLAP)  # a given set takes no other rows
        self._set_aside(is_new & kept_in(*HELD_OUT) & ~self._confident, _DOUBTFUL)
        # A frozen row may stand in both test and validation.
        is_in_both = FROZEN & pl.col("_pair_key").is_in(pl.col("_pair_key").filter(FROZEN & (given == pair)).implode())
        if conflicts := self.index.select((KEPT & (given != pair) & ~is_in_both).sum()).item():
            self._findings.notes.append(
                f"The input gives {conflicts:,} rows another split than they had before. Each is in the one that is "
                "held out, so scores do not compare with the earlier version's. To follow the input alone, choose a "
                "new -o."
            )

    def _follow_other_pairs(self, splits: pl.Series, documents: pl.Series, closed: list[str]) -> None:
        """A row without a split goes where other pairs have its document or its sentence, if that split takes rows."""
        followed = pl.coalesce(pl.lit(splits_of_documents(splits, documents)), pl.lit(splits))
        self._set_split(pl.coalesce(pl.col("split").cast(pl.String), followed.replace(closed, "train")))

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

    def _draw(self, sizes: dict[str, int], documents: pl.Series) -> tuple[Mask, Mask]:
        """Fill the held-out splits. Gives the rows drawn as free of near-copies, and those drawn for want of such."""
        is_clear, is_forced = np.zeros((2, self.index.height), bool)
        if max(sizes.values()) > 0:
            lottery = Lottery(self.index, self._keys, documents, self._mask(self._confident))
            for split, drawn, forced in lottery.draw(sizes, self._near_copies):
                self.index = self.index.with_columns(self.index["split"].scatter(np.flatnonzero(drawn | forced), split))
                is_clear |= drawn & documents.is_null().to_numpy()
                is_forced |= forced
        return is_clear, is_forced

    def _make_way_for(self, is_fixed: pl.Expr) -> None:
        """Set aside the near-copies of held-out rows that must stay. Test outranks validation, and both train."""
        held = self._mask(kept_in(*HELD_OUT) & is_fixed)
        if not held.any():
            return
        others = self._splits_as_groups(KEPT & ~kept_in("test"))
        copies = self._near_copies.copies_of(self._near_copies.rows(held, self._splits_as_groups(KEPT)), others)
        if copies.sum() <= MOST_NEAR_COPIES * self.index["reason"].null_count():
            self._set_aside(copies, _NEAR_COPY)
        elif FORMULAIC not in self._findings.notes:
            self._findings.notes.append(FORMULAIC)

    def _give_way(self, has_followed: pl.Expr) -> None:
        """Set aside unfit rows that followed their document or sentence to a held-out split, and cannot leave."""
        followers = kept_in(*HELD_OUT) & has_followed
        self._set_aside(followers & ~self._confident, _DOUBTFUL)
        if not self._mask(followers).any():
            return
        for split in reversed(HELD_OUT):
            leaks = shares_sentence(self._keys, KEPT & ~kept_in(split))
            self._set_aside(kept_in(split) & has_followed & leaks, _OVERLAP)
        copied = self._near_copies.copied(self._mask(followers), self._splits_as_groups(KEPT))
        if 2 * copied.sum() <= self._mask(kept_in(*HELD_OUT)).sum():
            self._set_aside(copied, _NEAR_COPY)
        else:  # too little would be left to measure a model by
            self._make_way_for(has_followed)

    def _splits_as_groups(self, where: pl.Expr) -> pl.Series:
        return self.index.select(pl.when(where).then(pl.col("split").fill_null("train").to_physical())).to_series()

    def _report_documents(self) -> None:
        documents = self._documents.set(self.index["reason"].is_not_null(), None)
        if documents.is_null().all() or not self._rows_in("test") + self._rows_in("validation"):
            return
        names = [name for columns in self._document_columns for name in columns]
        if not (cut := documents.filter(in_cut_documents(documents, self.index["split"])).n_unique()):
            self._findings.split_by = names
        elif not self._options.split_by:
            self._findings.notes.append(
                f"The splits cut through {cut:,} of the {documents.drop_nulls().n_unique():,} documents, which are "
                "too large to hold out or whose rows already had splits (see --split-by and --resplit)."
            )

    def _note_missed_sizes(self, sizes: dict[str, int]) -> None:
        for split, size in sizes.items():
            rows, is_asked = self._rows_in(split), self._asked[split] is not None
            is_fixed = self._options.earlier_splits is not None and not self._document_columns
            slack = 1.1 if is_asked and is_fixed else 2
            if (size or is_asked) and not size / slack <= rows <= size * slack:
                self._findings.notes.append(
                    f"The {split} split has {rows:,} rows, not {size:,}: it takes only confident pairs and whole "
                    "groups, and rows keep the split that they had in OUT, in the input or in another pair (see "
                    "--split-by and --resplit)."
                )
