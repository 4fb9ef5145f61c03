"""What differs between the published rows of two versions of one language pair, and why."""

from collections.abc import Iterable
from itertools import chain

import polars as pl

from corpustools.core.ledger import KEPT, SIDES, SPLITS
from corpustools.core.summary import CHANGE_KINDS, Changes
from corpustools.dataset.versions.matching import match, renamed_inputs
from corpustools.dataset.versions.snapshot import MARKED, Snapshot, marks_of
from corpustools.stages.published import TEXT_KEY


def find_changes(old: Snapshot | None, new: Snapshot | None) -> pl.DataFrame:
    """A row for each `change`, with `why`, and the row's position in `old` and in `new` where it has one."""
    if old is None or new is None:
        return _whole_pair(old, new)
    before, after = _facts(old), _facts(new)
    partners = match(before, after)
    successors = partners.clear(before.height).scatter(partners.drop_nulls(), partners.is_not_null().arg_true())

    def was(name: str) -> pl.Expr:
        return pl.lit(before[name]).gather(partners)

    def is_now(name: str) -> pl.Expr:
        return pl.lit(after[name]).gather(successors)

    def first_of(**causes: pl.Expr | pl.Series | bool) -> pl.Expr:
        return pl.coalesce(pl.when(holds).then(pl.lit(why)) for why, holds in causes.items())

    stays = pl.col("is_kept") & was("is_kept")
    is_reworded = pl.any_horizontal(pl.col(side).ne_missing(was(side)) for side in ("first", "last"))
    is_edited = pl.col("original") != was("original")
    # An input that only shares a few rows with one that is gone is another input.
    renamed = renamed_inputs(before, after, partners).filter(
        2 * pl.col("len") > pl.min_horizontal(_size_of("old", before), _size_of("new", after))
    )
    whys = {
        "added": pl.when(pl.col("is_kept") & ~was("is_kept").fill_null(False)).then(
            first_of(
                no_longer_rejected=partners.is_not_null(),
                new_input=_is_none_of(before["origin"], renamed["new"]),
                unknown=not old.has_ledger,
                new_row=True,
            )
        ),
        "changed": pl.when(stays & (is_reworded | (pl.col("normalized") != was("normalized")))).then(
            first_of(
                normalization=~is_reworded,
                review=pl.col("is_corrected") | was("is_corrected"),
                input_edited=is_edited,
                repairs=~is_edited,
                unknown=True,
            )
        ),
        "moved": pl.when(stays & (pl.col("split") != was("split"))).then(
            first_of(given_split=pl.col("is_as_given"), unknown=not new.has_ledger, drawn_again=True)
        ),
    }
    left = first_of(
        input_removed=_is_none_of(after["origin"], renamed["old"]),
        unknown=not new.has_ledger,
        row_removed=True,
    )
    is_removed = pl.col("is_kept") & ~is_now("is_kept").fill_null(False)
    removed = pl.when(is_removed).then(pl.coalesce(is_now("reason").cast(pl.String), left))
    positions = pl.int_range(pl.len(), dtype=pl.UInt32)
    parts = {kind: _listed(after, kind, why, old=partners, new=positions) for kind, why in whys.items()}
    parts["removed"] = _listed(before, "removed", removed, old=positions, new=successors)
    return pl.concat(parts[kind] for kind in CHANGE_KINDS)


def count_changes(found: Iterable[pl.DataFrame]) -> Changes:
    """For each kind of change that there is, the rows by cause, largest first."""
    counts = pl.concat(changes.group_by("change", "why").len() for changes in found).cast({"why": pl.String})
    counts = counts.group_by("change", "why").sum().sort("change", "len", "why", descending=[False, True, False])
    return {kind: dict(own.drop("change").rows()) for (kind,), own in counts.group_by("change", maintain_order=True)}


def _size_of(origin: str, rows: pl.DataFrame) -> pl.Expr:
    return pl.col(origin).replace_strict(*rows["origin"].value_counts())


def _is_none_of(*origins: pl.Series) -> pl.Expr:
    return ~pl.col("origin").is_in(pl.concat(it.unique().alias("origin") for it in origins).implode())


def _listed(rows: pl.DataFrame, kind: str, why: pl.Expr, **places: pl.Expr | pl.Series) -> pl.DataFrame:
    listed = rows.select(change=pl.lit(kind, pl.Enum(CHANGE_KINDS)), why=why.cast(pl.Categorical), **places)
    return listed.drop_nulls("why")


def _whole_pair(old: Snapshot | None, new: Snapshot | None) -> pl.DataFrame:
    rows = pl.concat(rows.select(is_kept=KEPT) for it in (old, new) if it for rows in it.batches(["reason"]))
    positions, nowhere = pl.int_range(pl.len(), dtype=pl.UInt32), pl.lit(None, pl.UInt32)
    if new:
        return _listed(rows, "added", pl.when("is_kept").then(pl.lit("new_pair")), old=nowhere, new=positions)
    return _listed(rows, "removed", pl.when("is_kept").then(pl.lit("pair_removed")), old=positions, new=nowhere)


def _facts(snapshot: Snapshot) -> pl.DataFrame:
    """Each row's marks, and what else can differ."""
    facts = pl.concat(
        marks_of(rows, snapshot.languages).hstack(
            rows.select(
                pl.col("reason").cast(pl.Categorical),
                pl.col("split").cast(pl.Enum(SPLITS)),
                is_as_given=pl.col("split") == pl.col("given_split"),
                is_corrected=pl.col("review") == "corrected",
            )
        )
        for rows in snapshot.batches([*MARKED, "split", "given_split", "review"])
    )
    nothing = pl.DataFrame(schema={"id": pl.Int64, **dict.fromkeys(SIDES, pl.String)})
    hashes = pl.concat(rows.select("id", normalized=TEXT_KEY) for rows in chain([nothing], snapshot.normalized()))
    return facts.join(hashes, on="id", how="left", maintain_order="left")
