"""Built-in word tables, from which a lexical model starts when a corpus is too small to teach it the words.

A table has the columns `source`, `target` and `weight`: two words, and how often their stems are expected to translate
each other. A row with an empty side counts the times that the other side's word had no partner.
"""

import json
from functools import cache
from pathlib import Path

import polars as pl

from corpustools.core.ledger import SIDES
from corpustools.languages.pair import LanguagePair
from corpustools.languages.tags import model_code

# Each language's words, and each table's links as places in those lists. Both files have a row group for each `name`.
WORDS = Path(__file__).with_name("word_tables.words.parquet")
LINKS = Path(__file__).with_name("word_tables.links.parquet")
ENGLISH = "eng_Latn"

_LEAST_COMPOSED = 0.1  # a weaker link through English counts as no partner
_LEAST_UNLINKED = 2.0  # a smaller count is lost in the lexicon's smoothing


def word_table(pair: LanguagePair) -> pl.DataFrame | None:
    """The built-in table of two different languages, or None if one of them has no built-in words."""
    if pair.target is None:
        return None
    source, target = (model_code(_names(WORDS), language) for language in pair.languages.values())
    if source is None or target is None or source == target:
        return None
    if {f"{source}-{target}", f"{target}-{source}"} & _names(LINKS):
        return _read(source, target)
    return _compose(_read(source, ENGLISH), _read(ENGLISH, target))


def with_unlinked(links: pl.DataFrame, source_counts: pl.DataFrame, target_counts: pl.DataFrame) -> pl.DataFrame:
    """A table of the links and of what they leave over of their words' counts (a side's column, and `weight`)."""
    parts = [links]
    for side, counts in zip(SIDES, (source_counts, target_counts), strict=True):
        linked = links.group_by(side).agg(linked=pl.col("weight").sum())
        left_over = counts.join(linked, on=side).select(side, pl.col("weight") - pl.col("linked"))
        parts.append(left_over.filter(pl.col("weight") >= _LEAST_UNLINKED))
    return pl.concat(parts, how="diagonal_relaxed").fill_null("").select(*SIDES, "weight").sort(SIDES)


@cache
def _names(path: Path) -> frozenset[str]:
    return frozenset(json.loads(pl.read_parquet_metadata(path)["names"]))


def _row_group(path: Path, name: str) -> pl.DataFrame:
    return pl.scan_parquet(path, glob=False).filter(name=name).drop("name").collect()


def _read(source: str, target: str) -> pl.DataFrame:
    if f"{source}-{target}" not in _names(LINKS):
        return _read(target, source).select(source="target", target="source", weight="weight")
    links = _row_group(LINKS, f"{source}-{target}")
    return links.with_columns(
        source=_row_group(WORDS, source)["word"].gather(links["source"]),
        target=_row_group(WORDS, target)["word"].gather(links["target"]),
    )


def _compose(to_english: pl.DataFrame, from_english: pl.DataFrame) -> pl.DataFrame:
    """Share each link to an English word among that word's own translations."""
    weight, has_words = pl.col("weight"), pl.all_horizontal(pl.col(SIDES) != "")
    onward = from_english.with_columns(weight / weight.sum().over("source")).filter(has_words)
    paths = to_english.filter(has_words).join(onward, left_on="target", right_on="source", maintain_order="left_right")
    paths = paths.select("source", target="target_right", weight=weight * pl.col("weight_right"))
    links = paths.group_by(SIDES).agg(weight.sum()).filter(weight >= _LEAST_COMPOSED)
    return with_unlinked(
        links, to_english.group_by("source").agg(weight.sum()), from_english.group_by("target").agg(weight.sum())
    )
