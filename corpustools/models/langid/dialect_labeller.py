"""A language's dialects, told apart by the words that one of them explains much better than the others."""

import numpy as np
import polars as pl

from corpustools.languages.tags import Language
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.models.langid.ngram_model import NAT, NgramModel
from corpustools.models.langid.tokenizer import Bytes, ShapeWeights, Tokens, tokenize
from corpustools.text.scan import Offsets, Scan

_SHAPES: ShapeWeights = (1, 1, 0.4, 0.5, 0)
# In nats. A word may be somewhat more common in one dialect's text by chance or by style, which is no evidence.
_STYLE = 1
_DIALECT_MARGIN = 2.5
_LANGUAGE_MARGIN = 3  # for a label with another language's code, as Fante has beside Twi's dialects
_MARKER = 2  # the least evidence of a word that counts against the expected dialect
_MOST_WORDS = 5


class DialectLabeller:
    """A model whose labels are BCP 47 tags. Words that fit a label `und` best are foreign, and are passed over."""

    def __init__(self, model: NgramModel, margin: float = _DIALECT_MARGIN) -> None:
        self._model, self._margin = model, margin
        self._is_dialect = np.array(model.labels) != UNDETERMINED
        self.tags = tuple(label for label in model.labels if label != UNDETERMINED)
        self._codes = np.array([tag.split("-")[0] for tag in self.tags])

    def label(self, texts: pl.Series, expected: Language | None = None) -> pl.DataFrame:
        """Each text's `dialect`, the `dialect_words` that decided it, and the evidence `against` the expected one.

        Texts are taken to be in the expected language, or else the first label's, unless another's label is clear.
        One that fits several of a language's dialects gets that language's bare code.
        """
        tokens = tokenize(Scan(texts))
        evidence = self._evidence(tokens)
        costs = tokens.totals(evidence, _SHAPES) / NAT
        rows = np.arange(len(costs))

        home = expected.code if expected and expected.code in self._codes else self._codes[0]
        handicaps = np.where(self._codes == home, 0, _LANGUAGE_MARGIN)
        best = (costs + handicaps).argmin(axis=1)
        is_sibling = self._codes[best, None] == self._codes
        has_siblings = is_sibling.sum(axis=1) > 1
        rivals = np.where(is_sibling | ~has_siblings[:, None], costs, np.inf)
        rivals[rows, best] = np.inf
        rival = rivals.argmin(axis=1)
        lead = costs[rows, rival] - costs[rows, best]
        fits_both = has_siblings & ((lead < self._margin) | (costs[rows, best] > costs.min(axis=1) + _STYLE))

        against = np.zeros(len(rows))
        if expected and expected.tag in self.tags:
            marked = tokens.totals(evidence * (evidence >= _MARKER * NAT), _SHAPES) / NAT + handicaps
            against = marked[:, self.tags.index(expected.tag)] - marked[rows, best]

        names = pl.Series("dialect", [*self.tags, *self._codes.tolist()])
        words = _deciding_words(tokens, evidence, best, np.where(fits_both, best, rival))
        return pl.DataFrame([names.gather(best + fits_both * len(self.tags)), words, pl.Series("against", against)])

    def _evidence(self, tokens: Tokens) -> Bytes:
        """How much each word speaks against each dialect."""
        costs = self._model.costs(tokens.types)[:, self._is_dialect].astype(np.int16)
        is_foreign = costs.min(axis=1, keepdims=True) > 0
        return np.ascontiguousarray(np.where(is_foreign, 0, costs - _STYLE * NAT).clip(min=0), np.uint8)


def _deciding_words(tokens: Tokens, evidence: Bytes, best: Offsets, rival: Offsets) -> pl.Series:
    """For each row, the words that favour its best dialect over the rival, strongest first."""
    row = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))
    gain = evidence[tokens.ids, rival[row]].astype(np.int16) - evidence[tokens.ids, best[row]]
    votes = pl.DataFrame({"row": row, "word": tokens.ids, "gain": gain * np.array(_SHAPES)[tokens.shapes]})
    votes = votes.filter(pl.col("gain") > 0).sort("row", -pl.col("gain"), maintain_order=True)
    votes = votes.unique(["row", "word"], keep="first", maintain_order=True)
    spelled = votes.with_columns(dialect_words=tokens.types.spellings().gather(votes["word"]))
    words = spelled.group_by("row").agg(pl.col("dialect_words").head(_MOST_WORDS))
    every_row = pl.DataFrame({"row": np.arange(len(tokens))})
    return every_row.join(words, on="row", how="left", maintain_order="left")["dialect_words"].fill_null([])
