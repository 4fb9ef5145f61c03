"""From a reader's records to rows with repaired text and keys."""

from collections.abc import Collection, Mapping

import numpy as np
import polars as pl

from corpustools.core.ledger import RECORD, SIDES, SWAP, with_missing
from corpustools.languages.pair import LanguagePair
from corpustools.text.repair import repair
from corpustools.text.scan import Hashes, Scan, pair_keys
from corpustools.text.spellings import count_diacritics, plain_spelling

# Loose keys ignore case, spacing, punctuation, homophones and what a pack's `keys` name. The exact key ignores nothing.
LOOSE_KEYS = ("_source_key", "_target_key", "_pair_key")
KEY_COLUMNS = (*LOOSE_KEYS, "_exact_key", "_source_length", "_target_length", "_diacritics")
# With no translation beside it, a shorter text may be told from another by its marks alone: Yoruba ọkọ and ọkọ̀.
_LEAST_WORDS_ALONE = 4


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


def turn_swapped(rows: pl.DataFrame) -> pl.DataFrame:
    """Exchange the sides of the rows that were found to stand the wrong way round."""
    is_swapped = pl.col("repairs").list.contains(SWAP)
    return rows.with_columns(
        pl.when(is_swapped).then(other).otherwise(side).alias(side) for side, other in (SIDES, SIDES[::-1])
    )


def scan_sides(rows: pl.DataFrame, pair: LanguagePair) -> dict[str, Scan]:
    return {side: Scan(rows[side], pack.key_fold) for side, pack in pair.packs.items()}


def sentence_keys(texts: pl.Series, side: str, pair: LanguagePair, scan: Scan | None = None) -> Hashes:
    """The loose keys that texts have on one side. `scan` is theirs, if it is at hand."""
    pack = pair.packs[side]
    if "keys" in pack.rules:
        plain = plain_spelling(texts, pack)
        if pair.target is None:
            plain = plain.zip_with(texts.str.count_matches(r"\S+") >= _LEAST_WORDS_ALONE, texts)
        texts, scan = plain, None
    return (scan or Scan(texts, pack.key_fold)).keys()


def keys_of(rows: pl.DataFrame, pair: LanguagePair, scans: Mapping[str, Scan] | None = None) -> pl.DataFrame:
    """The `KEY_COLUMNS` of the sides that there are."""
    scans = scans or scan_sides(rows, pair)
    keys = {side: sentence_keys(rows[side], side, pair, scan) for side, scan in scans.items()}
    marked = [count_diacritics(rows[side], pack) for side, pack in pair.packs.items() if "keys" in pack.rules]
    exact = {side: scan.exact_keys() for side, scan in scans.items()}
    nothing = np.zeros_like(keys["source"])
    return pl.DataFrame(
        [
            *(pl.Series(f"_{side}_key", values) for side, values in keys.items()),
            *(pl.Series(f"_{side}_length", scan.lengths, pl.UInt32) for side, scan in scans.items()),
            pl.Series("_pair_key", pair_keys(*(keys.get(side, nothing) for side in SIDES))),
            pl.Series("_exact_key", pair_keys(*(exact.get(side, nothing) for side in SIDES))),
            sum(marked, pl.zeros(rows.height, pl.UInt32, eager=True)).clip(0, 255).cast(pl.UInt8).alias("_diacritics"),
        ]
    )
