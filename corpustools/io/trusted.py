"""The known good pairs that scoring and alignment learn from."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import polars as pl

from corpustools.core.ledger import KEPT, SIDES
from corpustools.io.readers import read
from corpustools.io.readers.read_options import ReadOptions
from corpustools.languages.pair import LanguagePair
from corpustools.text.rows import as_records, repair_sides


def read_trusted(files: Sequence[Path], options: ReadOptions, pair: LanguagePair) -> pl.DataFrame:
    """The `trusted_pairs` of the `--trusted` files."""
    return trusted_pairs(read(files, options.for_side_files()) if files else (), pair, options.skip)


def trusted_pairs(records: Iterable[pl.DataFrame], pair: LanguagePair, skip: Collection[str]) -> pl.DataFrame:
    """The repaired `source` and `target` of the records that have both."""
    pairs = [repair_sides(as_records(batch), pair, skip).filter(KEPT) for batch in records]
    nothing = pl.DataFrame(schema=dict.fromkeys(SIDES, pl.String))
    return pl.concat([nothing, *(rows.select(SIDES) for rows in pairs)]).filter(pl.all_horizontal(pl.all() != ""))
