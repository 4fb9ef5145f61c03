"""Text that scraped articles repeat: a site's boilerplate, and whole articles."""

import polars as pl

from corpustools.ledger import KEPT
from corpustools.settings import Settings
from corpustools.shards.corpus import Corpus

_SAME_PAGE = 0.8  # of an article's text, boilerplate included
_END_LETTERS = 30  # sentences are compared by their two ends, so that an edited one still counts
_BOILERPLATE_SHARE = 0.005  # of a site's pages; on a large site, a few share a sentence by chance


def reject_repeated_text(corpus: Corpus, settings: Settings) -> None:
    """Give the reasons `boilerplate` and `duplicate_article`. It holds a few hashes for each sentence."""
    lines = (
        pl.concat(corpus.map("Comparing articles", _lines))
        .with_columns(article=pl.col("article").rle_id())
        .drop_nulls("site")
    )
    # The copies of one article must not make its sentences look like boilerplate.
    pages = lines.join(_copies(lines, _SAME_PAGE), on="article", how="anti")
    holders = pages.with_columns(site_pages=pl.col("article").n_unique().over("site")).unique(["article", "key"])
    least = (pl.col("site_pages").first() * _BOILERPLATE_SHARE).clip(settings.limit_of("boilerplate"))
    recurring = holders.group_by("site", "key").agg(recurs=pl.len() >= least).filter("recurs")
    story = lines.join(recurring, on=["site", "key"], how="anti", maintain_order="left")
    rejected = {
        "boilerplate": lines.join(recurring, on=["site", "key"], how="semi"),
        "duplicate_article": lines.join(
            _copies(story, settings.limit_of("duplicate_article")), on="article", how="semi"
        ),
    }
    for reason, rows in rejected.items():
        if settings.runs(reason):
            corpus.reject(pl.int_range(1, pl.len() + 1).is_in(rows["id"].implode()), reason)


def _lines(rows: pl.DataFrame) -> pl.DataFrame:
    """The kept sentences. An article's site is its URL's host; those without a URL count as one site."""
    urls = [name for name in rows.columns if name.lower() in ("url", "link")]
    host = pl.coalesce(*urls, pl.lit("")).str.to_lowercase().str.extract(r"//(?:www\.)?([^/?#]+)").fill_null("")
    letters = pl.col("source").str.to_lowercase().str.replace_all(r"\W+", "")
    return rows.filter(KEPT).select(
        "id",
        article=pl.col("article").hash(),
        site=pl.when(pl.col("article").is_not_null()).then(host.hash()),
        key="_source_key",
        ends=pl.concat_list(letters.str.head(_END_LETTERS).hash(), letters.str.tail(_END_LETTERS).hash()),
        length=pl.col("source").str.len_chars(),
    )


def _copies(lines: pl.DataFrame, share: float) -> pl.DataFrame:
    """The articles of which at least `share` first stood in one earlier article."""
    return (
        lines.select("article", "ends", "length")
        .explode("ends")
        .with_columns(first=pl.col("article").min().over("ends"), total=pl.col("length").sum().over("article"))
        .filter(pl.col("first") < pl.col("article"))
        .group_by("article", "first")
        .agg(is_copy=pl.col("length").sum() >= share * pl.col("total").first())
        .filter("is_copy")
        .select("article")
    )
