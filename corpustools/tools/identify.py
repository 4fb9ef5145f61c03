"""The language of any text, with no language expected."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from corpustools.core.settings import Settings
from corpustools.io.dialect_models import load_dialects
from corpustools.io.readers import read_lines
from corpustools.languages.packs import load_pack
from corpustools.languages.tags import find_language, parse_language
from corpustools.models.langid.identifiers import load_identifier
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.text.repair import repair

File = str | os.PathLike[str]

_LEAST_CONFIDENCE = 0.2
_TEXTS_AT_ONCE = 8192
_LONGEST = 5000  # characters that are read of a text


def identify(
    texts: Iterable[str | None] | str, lid_model: File | None = None, rules: File | None = None
) -> pl.DataFrame:
    """For each text, its `language` as a BCP 47 tag, and the `confidence` that it is in that or a close relative.

    The tag names a dialect where the language's pack has dialects, and is `und` where the text does not tell.
    `lid_model` is a fastText model to use in place of the built-in one, and `rules` a folder of more packs.
    """
    series = pl.Series([texts] if isinstance(texts, str) else texts, dtype=pl.String).fill_null("")
    settings = Settings(lid_model=Path(lid_model) if lid_model else None, rules=Path(rules) if rules else None)
    starts = range(0, max(len(series), 1), _TEXTS_AT_ONCE)
    return pl.concat(_identify(series.slice(start, _TEXTS_AT_ONCE).str.head(_LONGEST), settings) for start in starts)


def identify_file(
    file: File, lid_model: File | None = None, rules: File | None = None, encoding: str | None = None
) -> Iterator[pl.DataFrame]:
    """`identify` for each line of a file ("-": stdin), some megabytes at a time."""
    return (identify(lines, lid_model, rules) for lines in read_lines(file, encoding))


def _identify(texts: pl.Series, settings: Settings) -> pl.DataFrame:
    # Twi's pack also mends ɛ and ɔ for the other languages that have them, and spares real Greek and Cyrillic.
    texts = repair(texts, load_pack(parse_language("tw"), settings.rules), settings.skip)["text"]
    guesses = load_identifier(settings.lid_model).guess(texts)
    is_known = (pl.col("confidence") >= _LEAST_CONFIDENCE) & (pl.col("language") != UNDETERMINED)
    is_known &= texts.str.contains(r"\p{L}")
    guesses = guesses.select(
        language=pl.when(is_known).then("language").otherwise(pl.lit(UNDETERMINED)),
        confidence=pl.when(is_known).then("confidence").otherwise(0).cast(pl.Float32),
    )
    tags = guesses["language"].clone()
    for code in guesses["language"].unique():
        language = find_language(code)
        if language and (dialects := load_dialects(load_pack(language, settings.rules))):
            rows = (guesses["language"] == code).arg_true()
            tags.scatter(rows, dialects.label(texts.gather(rows))["dialect"])
    return guesses.with_columns(tags)
