"""The Hub's `TranslationVariableLanguages`: each row lists its own languages, and a text for each."""

import polars as pl

from corpustools.core.errors import InputError
from corpustools.io.readers.names import pick_languages
from corpustools.io.readers.read_options import ReadOptions

_FIELDS = {"language", "translation"}


def fix_languages(rows: pl.DataFrame, options: ReadOptions) -> tuple[pl.DataFrame, pl.Series]:
    """The rows with a column for each of the run's languages, and the number from 0 of the row that each came from.

    A row with several texts in a language gives every combination. Any other table comes back as it is.
    """
    numbers = pl.int_range(rows.height, eager=True)
    name = next((name for name, dtype in rows.schema.items() if _lists_languages(dtype)), None)
    if name is None:
        return rows, numbers
    entries = rows.select(name, row=numbers)
    if isinstance(rows.schema[name], pl.List):
        entries = entries.explode(name).unnest(name)
    elif rows.select((pl.col(name).struct[0].list.len() != pl.col(name).struct[1].list.len()).any()).item():
        raise InputError(f"In the column {name!r}, a row has more or fewer texts than languages. Mend the dataset.")
    else:
        entries = entries.unnest(name).explode(*_FIELDS)
    picked = pick_languages(entries["language"].drop_nulls().unique().sort().to_list(), options)
    texts = numbers.to_frame("row")
    for side, language in options.languages.items():
        own = entries.filter(language=picked.get(f"{side}_original", "")).select(
            "row", pl.col("translation").alias(language.tag)
        )
        texts = texts.join(own, "row", how="left", maintain_order="left_right")
    return texts.drop("row").hstack(rows[texts["row"]].drop(name, *texts.columns[1:], strict=False)), texts["row"]


def _lists_languages(dtype: pl.DataType) -> bool:
    """A struct of two lists; or a list of structs, as older versions of `datasets` wrote it."""
    inner = dtype.inner if isinstance(dtype, pl.List) else dtype
    if not isinstance(inner, pl.Struct) or set(fields := inner.to_schema()) != _FIELDS:
        return False
    return all(isinstance(field, pl.List) == (inner is dtype) for field in fields.values())
