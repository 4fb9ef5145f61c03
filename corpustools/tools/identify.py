"""The language of any text, with no language expected."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from corpustools.io.dialect_models import load_dialects
from corpustools.io.readers import read_lines
from corpustools.languages.packs import load_pack
from corpustools.languages.tags import Language, find_language, parse_language
from corpustools.models.langid.identifiers import Identifier, load_identifier
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.text.repair import repair, stand_ins

File = str | os.PathLike[str]

_LEAST_CONFIDENCE = 0.2  # chosen by design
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
    identifier, folder = load_identifier(Path(lid_model) if lid_model else None), Path(rules) if rules else None
    batches = (series.slice(start, _TEXTS_AT_ONCE) for start in range(0, max(len(series), 1), _TEXTS_AT_ONCE))
    return pl.concat(_identify(batch.str.head(_LONGEST), identifier, folder) for batch in batches)


def identify_file(
    file: File, lid_model: File | None = None, rules: File | None = None, encoding: str | None = None
) -> Iterator[pl.DataFrame]:
    """`identify` for each line of a file ("-": stdin), some megabytes at a time."""
    return (identify(lines, lid_model, rules) for lines in read_lines(file, encoding))


def _guess(texts: pl.Series, identifier: Identifier, rules: Path | None) -> pl.DataFrame:
    """Each repaired `text` and its guess.

    A candidate's stand-ins are replaced where the text then reads as its language, or gets another and surer guess.
    """
    pack = load_pack(Language(UNDETERMINED, UNDETERMINED, None, None), rules)
    texts = repair(texts, pack)["text"]
    guesses = identifier.guess(texts).with_columns(text=texts).with_row_index("row")
    for candidate in (load_pack(parse_language(code), rules) for code in pack.rules["candidates"]):
        respelled = stand_ins.replace_stand_ins(texts, candidate)
        if len(rows := (respelled != texts).arg_true()):
            again = identifier.guess(respelled[rows]).with_columns(text=respelled[rows], row=rows)
            fits = again["language"].is_in(identifier.labels.codes[identifier.labels.of(candidate.language)])
            is_surer = again["confidence"] > guesses["confidence"][rows]
            is_new = again["language"] != guesses["language"][rows]
            guesses = guesses.update(again.filter(fits | (is_new & is_surer)), on="row")
    return guesses


def _identify(texts: pl.Series, identifier: Identifier, rules: Path | None) -> pl.DataFrame:
    guesses = _guess(texts, identifier, rules)
    texts = guesses["text"]
    is_known = (pl.col("confidence") >= _LEAST_CONFIDENCE) & (pl.col("language") != UNDETERMINED)
    is_known &= texts.str.contains(r"\p{L}")
    guesses = guesses.select(
        language=pl.when(is_known).then("language").otherwise(pl.lit(UNDETERMINED)),
        confidence=pl.when(is_known).then("confidence").otherwise(0).cast(pl.Float32),
    )
    tags = guesses["language"].clone()
    for code in guesses["language"].unique():
        language = find_language(code)
        if language and (dialects := load_dialects(load_pack(language, rules))):
            rows = (guesses["language"] == code).arg_true()
            tags.scatter(rows, dialects.label(texts.gather(rows))["dialect"])
    return guesses.with_columns(tags)
