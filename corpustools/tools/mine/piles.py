"""From a user's inputs to two piles of articles, each in one language and cut into repaired sentences."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from urllib.parse import urljoin

import polars as pl

from corpustools.config import pair_of, read_options
from corpustools.core.errors import InputError
from corpustools.core.ledger import SIDES
from corpustools.core.progress import log, track
from corpustools.core.settings import Settings
from corpustools.io.readers import Input
from corpustools.io.readers.articles import Article, read_articles
from corpustools.io.readers.path_languages import words_in
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.running_text import unwrap
from corpustools.models.langid.identifiers import load_identifier
from corpustools.models.mining import PILE
from corpustools.text.repair import repair
from corpustools.text.scan import Scan
from corpustools.text.sentences import split_sentences
from corpustools.tools.align import MOST_SENTENCES, Split

_ANY_LANGUAGE = "qtz"  # a private code, with which no file of a crawl is passed over for the language in its name
_ARTICLES_AT_ONCE = 1000
_IDENTIFIED = 1500  # characters of an article tell its language
_BOILERPLATE = 5  # articles that hold a line
_MOSTLY = 0.8  # of an article's text


def read_piles(source: Input, target: Input | None, split: Split, settings: Settings) -> list[pl.DataFrame]:
    """Without a `target`, the `source` holds both languages."""
    options = read_options(settings)
    parts: dict[str, list[pl.DataFrame]] = {side: [PILE.to_frame()] for side in SIDES}
    for given, side in [(source, None)] if target is None else zip((source, target), SIDES, strict=True):
        language = _ANY_LANGUAGE if side is None else options.languages[side].tag
        left_out = 0
        with track("Reading articles") as advance:
            for articles in _batches(read_articles([given], replace(options, src=language, tgt=None))):
                sides = _sides(articles, side, settings)
                for own in SIDES:
                    chosen = [article for article, found in zip(articles, sides, strict=True) if found == own]
                    parts[own] += [_pile(chosen, own, split, settings)] if chosen else []
                left_out += sides.count(None)
                advance(len(articles))
        if left_out:
            log.info("Articles left out of the %s, as in another language: %d.", side or "crawl", left_out)
    piles = [_without_repeats(pl.concat(parts[side])) for side in SIDES]
    for pile, (side, own_language) in zip(piles, options.languages.items(), strict=True):
        if pile.is_empty():
            raise InputError(
                f"The {'crawl' if target is None else side} holds no articles in {own_language.name}. "
                "Check --src and --tgt, and the order of the inputs."
            )
    return piles


def _batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    with_text = (article for article in articles if article.text.strip())
    return iter(lambda: list(islice(with_text, _ARTICLES_AT_ONCE)), [])


def _sides(articles: list[Article], given: str | None, settings: Settings) -> list[str | None]:
    """Each article's side, or None. One that is `given` for a side stays there, unless it reads as the other's."""
    identifier, languages = load_identifier(settings.lid_model), pair_of(settings).languages
    source, target = (identifier.labels.of(language) for language in languages.values())
    texts = pl.Series([" ".join(article.text[:_IDENTIFIED].split()) for article in articles])
    if given:
        own, other = (source, target) if given == "source" else (target, source)
        is_other = identifier.verify(texts, Scan(texts), own, other)["reads_as_other"]
        return [None if flag else given for flag in is_other]
    if (source == target).all():
        names = " from ".join(language.name for language in languages.values())
        raise InputError(f"The language model cannot tell {names}. Give two piles, or a model with --lid-model.")
    labels = dict(zip(SIDES, (source, target), strict=True))
    sides = {code: side for side, own in labels.items() for code in identifier.labels.codes[own]}
    unknown = next((side for side, own in labels.items() if not own.any()), None)  # gets all that is not the other's
    return [sides.get(code, unknown) for code in identifier.guess(texts)["language"]]


def _pile(articles: list[Article], side: str, split: Split, settings: Settings) -> pl.DataFrame:
    pack, options = pair_of(settings).packs[side], read_options(settings)
    cut = [
        it.text.split("\n")
        if split == "lines"
        else split_sentences(unwrap(it.text) if it.may_be_wrapped else it.text, pack)
        for it in articles
    ]
    for article, own in zip(articles, cut, strict=True):
        if len(own) > MOST_SENTENCES:
            raise InputError(f"{article.address} has over {MOST_SENTENCES:,} sentences. Cut it into articles.")
    texts = pl.Series([sentence for own in cut for sentence in own], dtype=pl.String)
    repaired = iter(repair(texts, pack, settings.skip)["text"].fill_null("").to_list())
    rows = [
        (list(islice(repaired, len(own))), it.address, _neutral(it.address, options), list(_absolute(it)), it.date)
        for it, own in zip(articles, cut, strict=True)
    ]
    pile = pl.DataFrame(rows, PILE | {"date": pl.String()}, orient="row")
    return pile.with_columns(pl.col("date").str.head(10).str.to_date("%Y-%m-%d", strict=False))


def _neutral(address: str, options: ReadOptions) -> str | None:
    """`fr.site.org/a?lang=fr` and `site.org/bm/a` are alike. A row's place in a table says nothing."""
    if re.fullmatch(r"[^:]*:\d+", address):
        return None
    words = words_in(re.sub(r"^https?://(?:www\.)?|[?&](?:lang|language|locale|hl)=[^&]*", "", address), options)
    return " ".join(word.text for word in words if not word.side)


def _absolute(article: Article) -> Iterator[str]:
    for link in article.alternates:
        with suppress(ValueError):  # a broken link is no hint
            yield urljoin(article.address, link)


def _without_repeats(pile: pl.DataFrame) -> pl.DataFrame:
    """Drop exact copies, and blank a site's boilerplate, which would make any two of its pages seem to be partners.

    An article that is mostly repeated lines is one of several versions of a story, and stays whole.
    """
    line, length = pl.col("sentences"), pl.col("sentences").str.len_chars()
    pile = pile.filter(line.hash().is_first_distinct(), line.list.eval(pl.element() != "").list.any())
    lines = pile.select(line).with_row_index("article").explode("sentences")
    lines = lines.with_columns(recurs=pl.col("article").n_unique().over(line.hash()) >= _BOILERPLATE)
    is_version = ((length * pl.col("recurs")).sum() >= _MOSTLY * length.sum()).over("article")
    lines = lines.with_columns(pl.when(is_version | ~pl.col("recurs")).then(line).otherwise(pl.lit("")))
    return pile.with_columns(lines.group_by("article", maintain_order=True).agg(line)["sentences"])
