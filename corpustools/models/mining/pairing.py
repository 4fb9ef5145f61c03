"""Which article may translate which. Content decides, and addresses and dates tip close cases."""

import polars as pl

from corpustools.core.ledger import SIDES
from corpustools.models.lexical.model import LexicalModel
from corpustools.models.lexical.tokens import stems
from corpustools.models.mining.neighbours import cosines, shortlist, weigh
from corpustools.models.mining.terms import bags_of

_NEIGHBOURS = 4
# What a hint adds to a margin, which is about 1 for unrelated articles. Chosen by design.
_HREFLANG, _SAME_ADDRESS, _SAME_DAYS = 1.0, 0.4, 0.15
_DAYS = 3
_NOTHING = pl.Series(dtype=pl.String)


def pair_articles(source: pl.DataFrame, target: pl.DataFrame, words: LexicalModel) -> pl.DataFrame:
    """The rows of a `source` and a `target` article, one to one, with the highest `margin` first.

    A margin is a pair's cosine over the mean of its articles' nearest neighbours (Artetxe and Schwenk's ratio margin).
    """
    bags = weigh(
        bags_of(source["sentences"], lambda texts: words.gloss(texts, _NOTHING)[0]), bags_of(target["sentences"], stems)
    )
    pairs = shortlist(*bags).join(_links(source, target), SIDES, "full", coalesce=True).sort(SIDES)
    days = (source["date"].gather(pairs["source"]) - target["date"].gather(pairs["target"])).dt.total_days().abs()
    pairs = pairs.with_columns(cosine=cosines(*bags, *(pairs[side].to_numpy() for side in SIDES)), near=days <= _DAYS)
    usual = pl.mean_horizontal(pl.col("cosine").top_k(_NEIGHBOURS).sum().over(side) for side in SIDES) / _NEIGHBOURS
    hints = pl.col("link").fill_null(0) + _SAME_DAYS * pl.col("near").fill_null(False)
    pairs = pairs.select(*SIDES, margin=(pl.col("cosine") / usual).fill_nan(1) + hints)
    return _one_to_one(pairs.sort("margin", descending=True, maintain_order=True))


def _links(source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """The pairs that addresses suggest, each with the strength of its `link`."""

    def matches(source_column: str, target_column: str, strength: float) -> pl.DataFrame:
        left, right = _unique_keys(source[source_column], "source"), _unique_keys(target[target_column], "target")
        return left.join(right, "key").select(*SIDES, link=pl.lit(strength))

    found = [
        matches("alternates", "address", _HREFLANG),
        matches("address", "alternates", _HREFLANG),
        matches("neutral_address", "neutral_address", _SAME_ADDRESS),
    ]
    return pl.concat(found).group_by(SIDES).max()


def _unique_keys(addresses: pl.Series, side: str) -> pl.DataFrame:
    """An address that several articles give, such as that of the other language's home page, says nothing."""
    keys = addresses.to_frame("key").with_columns(pl.int_range(pl.len()).alias(side))
    keys = keys.explode("key") if addresses.dtype == pl.List else keys
    keys = keys.with_columns(pl.col("key").str.replace_all(r"^(?:https?:)?//(?:www\.)?|/?#.*|/$", ""))
    return keys.drop_nulls().unique().filter(pl.col("key").is_unique())


def _one_to_one(pairs: pl.DataFrame) -> pl.DataFrame:
    sources, targets, chosen = set(), set(), []
    for row, (source, target) in enumerate(pairs.select(SIDES).iter_rows()):
        if source not in sources and target not in targets:
            sources.add(source)
            targets.add(target)
            chosen.append(row)
    return pairs[chosen]
