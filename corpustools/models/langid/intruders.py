"""Lines of a big language among text in a language that the identifier lacks.

All that is known of that language is how often its words are unlike the big one's, which the corpus itself shows:
nearly always for Livonian and English, and less than half the time for Nigerian Pidgin. The closer the two are, the
more words it takes to call a line foreign.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats, Mask
from corpustools.models.langid.builtin import BuiltinIdentifier
from corpustools.models.langid.labels import family_of
from corpustools.models.langid.ngram_model import NAT
from corpustools.models.langid.tokenizer import tokenize
from corpustools.text.scan import Scan

BIG_LANGUAGES = ("en", "fr", "es", "pt", "de", "it", "nl", "ru", "ar", "hi", "zh", "id", "sw", "tr")
LEAST_EVIDENCE = 4.0  # nats. training/lid_limits.py fits it.

# These are chosen by design.
_UNLIKE = 3  # nats by which another language must explain a word better
_NATIVE_RATE = 0.07  # of a language's own words are unlike it
_HIGHEST_RATE = 0.8  # even an unrelated language has lines of loan words
_DOUBT = 10  # words that count as alike in any corpus, so that a few rows show little
_COMMON = 0.002  # of running words
_ROUNDS = 20
# The model tells these from all their neighbours, so a side that is as like them as their own text is the wrong file.
_DISTINCT, _ALIKE_RATE, _ENOUGH_WORDS = ("en", "fr"), 0.12, 100
# Any other takes twice the evidence, and is looked for only if this share of the side's words is unlike it. Where a
# script has few languages to compare, most words of an unknown one suit its big neighbour best.
_UNRELATED = 0.5


class _Words:
    """The words of some texts, and for each suspect which of them are unlike it."""

    def __init__(self, identifier: BuiltinIdentifier, texts: pl.Series, suspects: Sequence[str]) -> None:
        self.tokens, self._weights = tokenize(Scan(texts)), identifier.verifying.weights
        costs, families = identifier.model.costs(self.tokens.types), identifier.labels.families
        least = np.column_stack([costs[:, families == family_of(code)].min(axis=1) for code in suspects])
        self.is_unlike = least >= _UNLIKE * NAT
        self.total, self.unlike = self.count(np.ones((len(costs), 1), bool)), self.count(self.is_unlike)

    def count(self, chosen: Mask) -> Floats:
        """For each row, its words that each column chooses. Names are left out."""
        return self.tokens.totals(chosen.astype(np.uint8), self._weights)

    def evidence(self, rates: Floats) -> Floats:
        """For each row and suspect, the log-odds of the row's being in that language."""
        rates = rates.clip(_NATIVE_RATE, _HIGHEST_RATE)
        alike = self.total - self.unlike
        return np.asarray(self.unlike * np.log(_NATIVE_RATE / rates) + alike * np.log((1 - _NATIVE_RATE) / (1 - rates)))


@dataclass(frozen=True)
class Intruders:
    """What a corpus shows of its own language, against the languages that may intrude."""

    suspects: Sequence[str]
    rates: Floats  # for each suspect, the share of the language's words that are unlike it
    markers: list[str]  # its commonest words, such as Pidgin's "dey". One that is unlike a suspect clears a row.

    @classmethod
    def learn(cls, identifier: BuiltinIdentifier, texts: pl.Series, suspects: Sequence[str]) -> Self:
        """By expectation-maximization, since the sample itself may be mostly foreign."""
        words = _Words(identifier, texts, suspects)
        overall = words.unlike.sum(axis=0) / (words.total.sum() + _DOUBT)
        rates, foreign_share = overall, np.full(len(suspects), 0.1)
        for _ in range(_ROUNDS):
            is_own = 1 / (1 + np.exp(words.evidence(rates).clip(-30, 30)) * foreign_share / (1 - foreign_share))
            foreign_share = (1 - is_own.mean(axis=0)).clip(0.01, 0.99)
            rates = (is_own * words.unlike).sum(axis=0) / ((is_own * words.total).sum(axis=0) + _DOUBT)
        is_distinct = np.isin(suspects, _DISTINCT)
        rates = np.where(is_distinct, rates, overall * (overall >= _UNRELATED))
        is_wrong_file = is_distinct & (overall < _ALIKE_RATE) & (words.total.sum() >= _ENOUGH_WORDS)
        if is_wrong_file.any():
            return cls(suspects, np.where(is_wrong_file, _HIGHEST_RATE, rates), [])
        ids = words.tokens.ids
        is_common = np.bincount(ids, minlength=len(words.tokens.types)) >= max(_DOUBT, _COMMON * len(ids))
        is_common &= words.tokens.types.lengths > 1  # a lone letter may be left of an apostrophe
        return cls(suspects, rates, words.tokens.types.spellings().filter(is_common).to_list())

    def find(self, identifier: BuiltinIdentifier, texts: pl.Series, limit: float = LEAST_EVIDENCE) -> pl.Series:
        """The language of each text that is plainly in one of the suspects, which must also suit it best of all."""
        words = _Words(identifier, texts, self.suspects)
        is_marker = words.tokens.types.spellings().is_in(self.markers).to_numpy()[:, None] & words.is_unlike
        limits = np.where(np.isin(self.suspects, _DISTINCT), limit, 2 * limit)
        is_clear = (words.evidence(self.rates) >= limits) & (words.count(is_marker) == 0)
        rows, found = np.flatnonzero(is_clear.any(axis=1)), pl.Series(dtype=pl.String).clear(len(texts))
        if not len(rows):
            return found
        guesses = identifier.guess(texts.gather(rows))["language"]
        families = np.array([family_of(code) for code in guesses])[:, None]
        agrees = (is_clear[rows] & (families == [family_of(code) for code in self.suspects])).any(axis=1)
        return found.scatter(rows[agrees], guesses.filter(agrees))
