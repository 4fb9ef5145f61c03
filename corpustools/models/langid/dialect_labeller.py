"""A language's dialects, told apart by the words that one of them explains much better than the others."""

from typing import NamedTuple

import numpy as np
import polars as pl

from corpustools.languages.tags import Language
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.models.langid.ngram_model import NAT, NgramModel
from corpustools.models.langid.tokenizer import Bytes, ShapeWeights, Tokens, tokenize
from corpustools.text.scan import Offsets, Scan

# These are chosen by design, as there is too little Fante text to hold any out. Evidence is in nats.
_LANGUAGE_MARGIN = 3  # the lead that a label with another language's code needs, as Fante does over Twi's dialects
_MARKER = 2  # the least evidence of a word that counts against the expected dialect
_MOST_WORDS = 5


class DialectParameters(NamedTuple):
    """Tuned by hand on held-out books. training/lid_search.py fits them again, and the model card compares the two."""

    name_weight: float = 0.4  # of a word in each shape, where a lower-case one weighs 1
    capitals_weight: float = 0.5
    noise: float = 1  # taken off a word's evidence, since chance or style can make it commoner in one dialect's text
    margin: float = 2.5  # the lead that a dialect needs over the next one


class DialectLabeller:
    """The model's labels are BCP 47 tags. Words that fit the label `und` best are foreign, and are passed over."""

    def __init__(self, model: NgramModel, parameters: DialectParameters | None = None) -> None:
        given = parameters or DialectParameters()
        self._model, self._margin, self._noise = model, given.margin, given.noise
        self._weights = 1, 1, given.name_weight, given.capitals_weight, 0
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
        costs = tokens.totals(evidence, self._weights) / NAT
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
        fits_both = has_siblings & ((lead < self._margin) | (costs[rows, best] > costs.min(axis=1) + self._noise))

        against = np.zeros(len(rows))
        if expected and expected.tag in self.tags:
            marked = tokens.totals(evidence * (evidence >= _MARKER * NAT), self._weights) / NAT + handicaps
            against = marked[:, self.tags.index(expected.tag)] - marked[rows, best]

        names = pl.Series("dialect", [*self.tags, *self._codes.tolist()])
        words = _deciding_words(tokens, self._weights, evidence, best, np.where(fits_both, best, rival))
        return pl.DataFrame([names.gather(best + fits_both * len(self.tags)), words, pl.Series("against", against)])

    def _evidence(self, tokens: Tokens) -> Bytes:
        """For each word and dialect, the word's log-odds for its best dialect over that one, less the noise."""
        costs = self._model.costs(tokens.types)[:, self._is_dialect].astype(np.int16)
        is_foreign = costs.min(axis=1, keepdims=True) > 0
        return np.ascontiguousarray(np.where(is_foreign, 0, costs - self._noise * NAT).clip(min=0), np.uint8)


def _deciding_words(tokens: Tokens, weights: ShapeWeights, evidence: Bytes, best: Offsets, rival: Offsets) -> pl.Series:
    """For each row, the words that favour its best dialect over the rival, strongest first."""
    row = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))
    gain = evidence[tokens.ids, rival[row]].astype(np.int16) - evidence[tokens.ids, best[row]]
    votes = pl.DataFrame({"row": row, "word": tokens.ids, "gain": gain * np.array(weights)[tokens.shapes]})
    votes = votes.filter(pl.col("gain") > 0).sort("row", -pl.col("gain"), maintain_order=True)
    votes = votes.unique(["row", "word"], keep="first", maintain_order=True)
    spelled = votes.with_columns(dialect_words=tokens.types.spellings().gather(votes["word"]))
    words = spelled.group_by("row").agg(pl.col("dialect_words").head(_MOST_WORDS))
    every_row = pl.DataFrame({"row": np.arange(len(tokens))})
    return every_row.join(words, on="row", how="left", maintain_order="left")["dialect_words"].fill_null([])
