"""A user's check that is given as one expression."""

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import KEPT
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Reason, Scores

MEANING = "A check of the maintainer's own rejected the row."


class ExpressionCheck(CorpusStage):
    """The expression sees the corpus as one table, so that one which compares rows does not depend on the shards."""

    def __init__(self, name: str, expression: pl.Expr) -> None:
        self.reasons = (Reason(name, MEANING),)
        self._name, self._expression = name, expression

    def measure(self, corpus: Corpus) -> Scores:
        try:
            rejected = corpus.scan().select((KEPT & self._expression).alias(f"_{self._name}"))
            return rejected.collect(engine="streaming").to_dict()
        except pl.exceptions.PolarsError as error:
            raise InputError(f"The check '{self._name}' failed: {error}") from error
