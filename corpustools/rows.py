"""From a reader's records to rows with repaired text and keys."""

import numpy as np
import polars as pl

from corpustools.ledger import RECORD, SIDES, with_missing
from corpustools.settings import Settings
from corpustools.sides import packs_of
from corpustools.text.repair import repair
from corpustools.text.scan import Scan, pair_keys


def as_records(batch: pl.DataFrame) -> pl.DataFrame:
    """A reader's rows, ready to be repaired."""
    return with_missing(batch, RECORD).with_columns(
        source="source_original", target="target_original", repairs=pl.lit([], pl.List(pl.String))
    )


def repair_sides(records: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Repair `source` and `target`, and add the repairs' names to `repairs`."""
    repaired = {side: repair(records[side], pack, settings) for side, pack in packs_of(settings).items()}
    names = pl.concat_list("repairs", *(found["repairs"].fill_null([]) for found in repaired.values()))
    texts = {side: found["text"].fill_null("") for side, found in repaired.items()}
    return records.with_columns(**texts, repairs=names.list.unique(maintain_order=True))


def add_keys(rows: pl.DataFrame, settings: Settings) -> tuple[pl.DataFrame, dict[str, Scan]]:
    """The rows with their hashes and lengths, and the scans that gave them."""
    scans = {side: Scan(rows[side], pack.key_fold) for side, pack in packs_of(settings).items()}
    keys = {side: scan.keys() for side, scan in scans.items()}
    exact = {side: scan.exact_keys() for side, scan in scans.items()}
    nothing = np.zeros(rows.height, np.uint64)
    return rows.with_columns(
        *(pl.Series(f"_{side}_key", values) for side, values in keys.items()),
        *(pl.Series(f"_{side}_length", scan.lengths, pl.UInt32) for side, scan in scans.items()),
        _pair_key=pair_keys(*(keys.get(side, nothing) for side in SIDES)),
        _exact_key=pair_keys(*(exact.get(side, nothing) for side in SIDES)),
    ), scans
