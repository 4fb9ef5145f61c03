"""From whole articles to a row for each sentence."""

from collections.abc import Iterable, Iterator

from corpustools.readers.records import ARTICLE_TEXT, Part
from corpustools.settings import Settings
from corpustools.sides import packs_of
from corpustools.text.sentences import split_sentences


def split_articles(parts: Iterable[Part], settings: Settings) -> Iterator[Part]:
    """Sentences keep their article's line and metadata. An article without text stays one empty row."""
    pack = None
    for part in parts:
        if ARTICLE_TEXT not in part:
            yield part
            continue
        pack = pack or packs_of(settings)["source"]
        for record in [part] if isinstance(part, dict) else part.iter_rows(named=True):
            text = record.pop(ARTICLE_TEXT)
            if text is None:
                yield record
                continue
            record["article"] = f"{record['origin']}:{record['line']}"
            for sentence in split_sentences(text, pack) or [""]:
                yield {**record, "source_original": sentence}
