"""Loading the dialect model that a pack names, or learning one from the pack's labelled text."""

from functools import cache
from pathlib import Path
from threading import Lock

import polars as pl

from corpustools.core.errors import InputError
from corpustools.io.readers import read_lines
from corpustools.languages.packs import Pack
from corpustools.languages.tags import find_language
from corpustools.models.langid.dialect_labeller import DialectLabeller
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.models.langid.markers import learn_markers
from corpustools.models.langid.ngram_model import SUFFIX, NgramModel
from corpustools.models.langid.tokenizer import count_words
from corpustools.text.repair import repair

_HEADER = r"(?i)^(dialect|tag|label|language)$"
_loading = Lock()  # shards must not each learn their own model


def load_dialects(pack: Pack) -> DialectLabeller | None:
    """The labeller of the pack's dialects, if it has any. It is loaded once."""
    with _loading:
        return _load(pack.dialects, pack) if pack.dialects else None


@cache
def _load(path: Path, pack: Pack) -> DialectLabeller:
    return DialectLabeller(NgramModel.load(path) if path.name.endswith(SUFFIX) else _learn(path, pack))


def _learn(path: Path, pack: Pack) -> NgramModel:
    """From lines of a tag, a tab and text, after an optional header."""
    lines = pl.concat([pl.Series(dtype=pl.String), *read_lines(path)])
    rows = lines.str.splitn("\t", 2).struct.rename_fields(["tag", "text"]).struct.unnest().with_row_index("line", 1)
    rows = rows.with_columns(pl.col("tag").str.strip_chars()).filter(
        lines.str.strip_chars() != "", (pl.col("line") > 1) | ~pl.col("tag").str.contains(_HEADER)
    )
    way_out = "Give each line as a dialect's BCP 47 tag, a tab and a sentence, such as: pt-BR<TAB>Peguei o ônibus."
    if len(bare := rows.filter(pl.col("text").is_null())):
        raise InputError(f"{path}, line {bare['line'][0]}: there is no tab. {way_out}")
    tags = {}
    for line, given in rows.unique("tag", keep="first", maintain_order=True).select("line", "tag").iter_rows():
        language = find_language(given)
        if language is None and given != UNDETERMINED:
            raise InputError(f"{path}, line {line}: {given!r} is not a tag; try one like bm-x-segou. {way_out}")
        tags[given] = language.tag if language else given
    rows = rows.with_columns(pl.col("tag").replace(tags), repair(rows["text"], pack)["text"])
    words = {tag: count_words(own["text"]) for (tag,), own in rows.group_by("tag", maintain_order=True)}
    words = {tag: own for tag, own in words.items() if len(own)}
    if len(words.keys() - {UNDETERMINED}) < 2:
        raise InputError(f"{path} needs text in two dialects or more. {way_out}")
    return learn_markers(words)
