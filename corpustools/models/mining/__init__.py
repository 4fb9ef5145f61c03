"""Mining: finding the articles, and then the sentences, that translate each other in two piles of articles."""

import polars as pl

# A pile has a row for each article.
PILE = pl.Schema(
    {
        "sentences": pl.List(pl.String()),
        "address": pl.String(),  # its URL, or else its place in the input
        "neutral_address": pl.String(),  # the address without the words that name a language
        "alternates": pl.List(pl.String()),  # the URLs that it declares as its translations
        "date": pl.Date(),
    }
)

# A mined pair. Articles are rows of their piles, and sentences are numbered from 0 in their article.
MINED = pl.Schema(
    {
        "source_article": pl.Int64(),
        "target_article": pl.Int64(),
        "source_sentences": pl.List(pl.Int64()),
        "target_sentences": pl.List(pl.Int64()),
        "source": pl.String(),
        "target": pl.String(),
        "confidence": pl.Float64(),
    }
)
