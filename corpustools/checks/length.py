"""Whether the two sides' lengths fit each other, by the corpus's own ratio."""

import math

import polars as pl

from corpustools.checks.script import density
from corpustools.ledger import KEPT
from corpustools.settings import Settings
from corpustools.sides import languages_of

# Added to both lengths, since "Yes" may well become a phrase. In characters of English.
_SLACK = 12
# What the scripts suggest counts as this many pairs, so that a tiny corpus has a ratio too.
_PRIOR_PAIRS = 5


def lengths_disagree(index: pl.DataFrame, settings: Settings) -> pl.Expr:
    """True where one side has far more characters than the kept rows' median ratio predicts."""
    source, target = (
        pl.col(f"_{side}_length").cast(pl.Float32) * density(language)
        for side, language in languages_of(settings).items()
    )
    median, pairs = index.select((target / source).filter(KEPT).log().median(), KEPT.sum()).row(0)
    half_ratio = math.exp((median or 0) * pairs / (pairs + _PRIOR_PAIRS) / 2)
    ratio = (target / half_ratio + _SLACK) / (source * half_ratio + _SLACK)
    return pl.max_horizontal(ratio, 1 / ratio) > settings.limit_of("length_mismatch")
