"""Which dialect each row is in, and whether that is the one the user asked for."""

import polars as pl

from corpustools.langid.dialects import load_dialects
from corpustools.ledger import KEPT
from corpustools.packs import Pack
from corpustools.settings import Settings
from corpustools.sides import packs_of


def dialects_of(pack: Pack) -> tuple[str, ...]:
    """The tags of a language's dialects, if it has any."""
    dialects = load_dialects(pack)
    return dialects.tags if dialects else ()


def label_dialects(rows: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """For each kept row: `dialect`, the `dialect_words` that decided it, and `wrong_dialect`.

    Against a dialect that the user named, one unusual word is too little: such a row counts as fitting both.
    Where both sides have dialects, either can be wrong, and the label is the target's.
    """
    labels = pl.DataFrame(schema={"dialect": pl.String, "dialect_words": pl.List(pl.String)}).clear(rows.height)
    wrong = pl.repeat(False, rows.height, eager=True)
    for side, pack in packs_of(settings).items():
        if dialects := load_dialects(pack):
            language = pack.language
            texts = rows.select(pl.when(KEPT).then(side)).to_series()
            labels = dialects.label(texts, language).select(pl.when(texts.is_not_null()).then(pl.all()).name.keep())
            is_other = ~labels["dialect"].is_in([language.tag, language.code]) & (language.tag in dialects.tags)
            is_clear = labels["against"] >= settings.limit_of("wrong_dialect")
            wrong |= (is_other & is_clear).fill_null(False)
            labels = labels.with_columns(
                dialect=pl.when(is_other & ~is_clear).then(pl.lit(language.code)).otherwise("dialect")
            )
    return labels.select("dialect", "dialect_words", wrong_dialect=wrong)
