"""The known good pairs that scoring and alignment learn from."""

import polars as pl

from corpustools.ledger import KEPT, SIDES
from corpustools.readers import read
from corpustools.rows import as_records, repair_sides
from corpustools.settings import Settings


def read_trusted(settings: Settings) -> pl.DataFrame:
    """The repaired `source` and `target` of the `--trusted` pairs."""
    batches = read(settings.trusted, settings.for_side_files()) if settings.trusted else ()
    pairs = [repair_sides(as_records(batch), settings).filter(KEPT) for batch in batches]
    nothing = pl.DataFrame(schema=dict.fromkeys(SIDES, pl.String))
    return pl.concat([nothing, *(rows.select(SIDES) for rows in pairs)]).filter(pl.all_horizontal(pl.all() != ""))
