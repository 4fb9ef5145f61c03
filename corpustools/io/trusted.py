"""The known good pairs that scoring and alignment learn from."""

import polars as pl

from corpustools.core.ledger import KEPT, SIDES
from corpustools.core.settings import Settings
from corpustools.io.readers import read
from corpustools.languages.pair import LanguagePair
from corpustools.text.rows import as_records, repair_sides


def read_trusted(settings: Settings, pair: LanguagePair) -> pl.DataFrame:
    """The repaired `source` and `target` of the `--trusted` pairs."""
    batches = read(settings.trusted, settings.for_side_files()) if settings.trusted else ()
    pairs = [repair_sides(as_records(batch), pair, settings.skip).filter(KEPT) for batch in batches]
    nothing = pl.DataFrame(schema=dict.fromkeys(SIDES, pl.String))
    return pl.concat([nothing, *(rows.select(SIDES) for rows in pairs)]).filter(pl.all_horizontal(pl.all() != ""))
