"""The Tatoeba Challenge: beside .src and .trg, an .id file gives each line's languages, and in train its corpus."""

from collections.abc import Iterator

import polars as pl

from corpustools.core.errors import InputError
from corpustools.io.readers import plain
from corpustools.io.readers.decoding import line_series, text_blocks
from corpustools.io.readers.names import side_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import batches
from corpustools.io.readers.source import Source
from corpustools.languages.tags import find_language


def read(source: Source, target: Source, labels: Source, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """A package is for a macrolanguage, so a row in another member or script is rejected as `wrong_language`."""
    blocks = (line_series(block) for block in text_blocks(labels, options.encoding))
    held = pl.Series(dtype=pl.String)
    for rows in batches(plain.read_pair(source, target, options), options):
        while len(held) < rows.height and (block := next(blocks, None)) is not None:
            held = pl.concat([held, block])
        if len(held) < rows.height:
            raise InputError(f"{labels} has fewer lines than {source}, which it labels. Download it again.")
        yield _by_labels(rows, held[: rows.height].str.strip_chars().str.split("\t"), source.suffix == "src", options)
        held = held[rows.height :]


def _by_labels(rows: pl.DataFrame, fields: pl.Series, is_in_order: bool, options: ReadOptions) -> pl.DataFrame:
    tags = [fields.list.get(at, null_on_oob=True).fill_null("") for at in ((-2, -1) if is_in_order else (-1, -2))]
    found = {tag: find_language(tag) for tag in pl.concat(tags).unique()}
    sides = {tag: side_of(language, options) or ("other" if language else "") for tag, language in found.items()}
    first, second = (column.replace_strict(sides, return_dtype=pl.String) for column in tags)
    is_reversed = (first != second) & ((first == "target") | (second == "source"))
    is_other = ((first == "other") | (second == "other")) & ("wrong_language" not in options.skip)
    return rows.with_columns(
        source_original=pl.when(is_reversed).then("target_original").otherwise("source_original"),
        target_original=pl.when(is_reversed).then("source_original").otherwise("target_original"),
        reason=pl.coalesce("reason", pl.when(is_other).then(pl.lit("wrong_language"))),
        **({"corpus": fields.list.get(-3, null_on_oob=True)} if (fields.list.len() > 2).any() else {}),
    )
