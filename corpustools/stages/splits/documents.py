"""The documents that rows belong to, which go to one split each."""

from collections.abc import Sequence

import polars as pl

from corpustools.core.ledger import KEPT, find_column, metadata_columns, metadata_name
from corpustools.io.readers.names import words_of
from corpustools.stages.corpus import Corpus
from corpustools.text.scan import Scan

NO_DOCUMENTS = "none"  # for --split-by
# Columns that name a document, without their case and punctuation. Europarl numbers the debates of each day.
_NAMES = ("document", "documentid", "doc", "docid", "articleid", "inputarticle", "fileid chapterid", "url", "sourceurl")

Columns = Sequence[Sequence[str]]  # a row's document is named by the first of these sets of columns that it fills


def document_columns(split_by: str | None, filled: Sequence[str]) -> Columns:
    """The column that was asked for, or else those that are known to name a document."""
    if split_by == NO_DOCUMENTS and metadata_name(split_by) not in filled:
        return []
    if split_by:
        return [[find_column(split_by, filled, "--split-by")]]
    own = {"".join(words_of(name)): name for name in metadata_columns(filled)}
    known = [[own[word] for word in name.split()] for name in _NAMES if own.keys() >= set(name.split())]
    return [*known, *([["article"]] if "article" in filled else [])]


def read_documents(corpus: Corpus, columns: Columns) -> pl.Series:
    """A hash of each kept row's document, or null."""
    if not columns:
        return pl.Series(dtype=pl.UInt64).extend_constant(None, corpus.index.height)
    return pl.concat(corpus.map("Grouping documents", _document_keys, columns))


def in_large_documents(documents: pl.Series, size: int) -> pl.Series:
    """The rows of documents with more than `size` rows."""
    return documents.to_frame("key").select(pl.col("key").count().over("key") > size).to_series()


def in_cut_documents(documents: pl.Series, splits: pl.Series) -> pl.Series:
    """The rows of documents that stand in more than one split."""
    known = pl.DataFrame({"key": documents, "split": splits}).drop_nulls().unique()
    return documents.is_in(known["key"].filter(known["key"].is_duplicated()).implode()).fill_null(False)


def _document_keys(rows: pl.DataFrame, columns: Columns) -> pl.Series:
    def value(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.String).replace("", None) if name in rows else pl.lit(None, pl.String)

    name = pl.coalesce(pl.concat_str(map(value, names), separator="\n") for names in columns)
    names = rows.with_columns(_name=pl.when(KEPT).then(name))["_name"]
    return pl.Series(Scan(names).exact_keys()).set(names.is_null(), None)
