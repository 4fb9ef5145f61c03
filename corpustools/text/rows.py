"""From a reader's records to rows with repaired text and keys."""

from collections.abc import Collection, Mapping

import numpy as np
import polars as pl

from corpustools.core.ledger import RECORD, SIDES, with_missing
from corpustools.languages.pair import LanguagePair
from corpustools.text.repair import repair
from corpustools.text.scan import Scan, pair_keys

# Loose keys ignore case, spacing, punctuation and homophones. The exact key ignores nothing.
LOOSE_KEYS = ("_source_key", "_target_key", "_pair_key")
KEY_COLUMNS = (*LOOSE_KEYS, "_exact_key", "_source_length", "_target_length")


def as_records(batch: pl.DataFrame) -> pl.DataFrame:
    """A reader's rows, ready to be repaired."""
    return with_missing(batch, RECORD).with_columns(
        source="source_original", target="target_original", repairs=pl.lit([], pl.List(pl.String))
    )


def repair_sides(records: pl.DataFrame, pair: LanguagePair, skip: Collection[str]) -> pl.DataFrame:
    """Repair `source` and `target`, and add the repairs' names to `repairs`."""
    repaired = {side: repair(records[side], pack, skip) for side, pack in pair.packs.items()}
    names = pl.concat_list("repairs", *(found["repairs"].fill_null([]) for found in repaired.values()))
    texts = {side: found["text"].fill_null("") for side, found in repaired.items()}
    return records.with_columns(**texts, repairs=names.list.unique(maintain_order=True))


def with_repair(name: str, changed: pl.Series) -> pl.Expr:
    """The column `repairs`, with a name added once to the rows that were changed."""
    repairs = pl.col("repairs")
    return (
        pl.when(pl.lit(changed) & ~repairs.list.contains(name))
        .then(repairs.list.concat(pl.lit([name])))
        .otherwise(repairs)
    )


def scan_sides(rows: pl.DataFrame, pair: LanguagePair) -> dict[str, Scan]:
    return {side: Scan(rows[side], pack.key_fold) for side, pack in pair.packs.items()}


def keys_of(scans: Mapping[str, Scan]) -> pl.DataFrame:
    """The `KEY_COLUMNS` of the sides that there are."""
    keys = {side: scan.keys() for side, scan in scans.items()}
    exact = {side: scan.exact_keys() for side, scan in scans.items()}
    nothing = np.zeros_like(keys["source"])
    return pl.DataFrame(
        [
            *(pl.Series(f"_{side}_key", values) for side, values in keys.items()),
            *(pl.Series(f"_{side}_length", scan.lengths, pl.UInt32) for side, scan in scans.items()),
            pl.Series("_pair_key", pair_keys(*(keys.get(side, nothing) for side in SIDES))),
            pl.Series("_exact_key", pair_keys(*(exact.get(side, nothing) for side in SIDES))),
        ]
    )
