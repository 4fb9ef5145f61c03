"""Text that scraped articles repeat: a site's boilerplate, and whole articles."""

from dataclasses import dataclass

import polars as pl

from corpustools.core.ledger import KEPT
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Decisions, Group, Limits, Reason, Scores

_SAME_PAGE = 0.8  # of an article's text, boilerplate included
_END_LETTERS = 30  # sentences are compared by their two ends, so that an edited one still counts
_BOILERPLATE_SHARE = 0.005  # of a site's pages; on a large site, a few share a sentence by chance


@dataclass
class RepeatedArticles(CorpusStage):
    """Holds a few hashes for each sentence of an article."""

    limits: Limits

    writes = ("_pages", "_copied_share")
    reasons = (
        Reason(
            "boilerplate",
            "The line stands on many of a site's pages, as bylines and share prompts do.",
            Group.REPEATS,
            limit=3,  # pages
            yields_to_review=False,
        ),
        Reason(
            "duplicate_article",
            "The line belongs to an article that nearly repeats an earlier one.",
            Group.REPEATS,
            limit=0.6,  # the share of the article that stood in one earlier article
            yields_to_review=False,
        ),
    )

    def measure(self, corpus: Corpus) -> Scores:
        if "article" not in corpus.filled:
            return dict.fromkeys(self.writes, pl.lit(None, pl.UInt8))
        lines = pl.concat(corpus.map("Comparing articles", _lines))
        lines = lines.with_columns(article=pl.col("article").rle_id()).drop_nulls("site")
        # The copies of one article must not make its sentences look like boilerplate.
        pages = lines.join(_copied_shares(lines).filter(pl.col("share") >= _SAME_PAGE), on="article", how="anti")
        holders = pages.with_columns(site_pages=pl.col("article").n_unique().over("site")).unique(["article", "key"])
        counts = holders.group_by("site", "key").agg(pl.first("site_pages"), pages=pl.len())
        counts = counts.filter(pl.col("pages") >= pl.col("site_pages") * _BOILERPLATE_SHARE)
        recurring = counts.filter(pl.col("pages") >= self.limits["boilerplate"])
        story = lines.join(recurring, on=["site", "key"], how="anti", maintain_order="left")
        repeated, copied = lines.join(counts, on=["site", "key"]), lines.join(_copied_shares(story), on="article")
        return {
            "_pages": corpus.spread(repeated["id"], repeated["pages"]),
            "_copied_share": corpus.spread(copied["id"], copied["share"]),
        }

    def decide(self, limits: Limits) -> Decisions:
        return {
            "boilerplate": pl.col("_pages") >= limits["boilerplate"],
            "duplicate_article": pl.col("_copied_share") >= limits["duplicate_article"],
        }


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


def _copied_shares(lines: pl.DataFrame) -> pl.DataFrame:
    """For each article that repeats any text, the largest `share` of it that first stood in one earlier article."""
    return (
        lines.select("article", "ends", "length")
        .explode("ends")
        .with_columns(first=pl.col("article").min().over("ends"), total=pl.col("length").sum().over("article"))
        .filter(pl.col("first") < pl.col("article"))
        .group_by("article", "first")
        .agg(share=pl.col("length").sum() / pl.col("total").first())
        .group_by("article")
        .agg(pl.max("share"))
    )
