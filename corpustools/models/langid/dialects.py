"""A language's dialects, told apart by the words that one of them explains much better than the others."""

from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl

from corpustools.core.errors import InputError
from corpustools.io.readers import read_lines
from corpustools.languages.packs import Pack
from corpustools.languages.tags import Language, find_language
from corpustools.models.langid.ftz import read_ftz
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.models.langid.markers import learn_markers
from corpustools.models.langid.model import NAT, Model
from corpustools.models.langid.words import Bytes, Tokens, Weights, count_words, tokenize
from corpustools.text.repair import repair
from corpustools.text.scan import Offsets, Scan

_SHAPES: Weights = (1, 1, 0.4, 0.5, 0)
# In nats. A word may be somewhat more common in one dialect's text by chance or by style, which is no evidence.
_STYLE = 1
_DIALECT_MARGIN = 2.5
_LANGUAGE_MARGIN = 3  # for a label with another language's code, as Fante has beside Twi's dialects
_MARKER = 2  # the least evidence of a word that counts against the expected dialect
_MOST_WORDS = 5
_HEADER = r"(?i)^(dialect|tag|label|language)$"

_loading = Lock()
_loaded: dict[str, "Dialects"] = {}  # by the pack's digest


class Dialects:
    """A model whose labels are BCP 47 tags. Words that fit a label `und` best are foreign, and are passed over."""

    def __init__(self, model: Model, margin: float = _DIALECT_MARGIN) -> None:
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
        costs = self._model.costs(tokens.vocabulary)[:, self._is_dialect].astype(np.int16)
        is_foreign = costs.min(axis=1, keepdims=True) > 0
        return np.ascontiguousarray(np.where(is_foreign, 0, costs - _STYLE * NAT).clip(min=0), np.uint8)


def _deciding_words(tokens: Tokens, evidence: Bytes, best: Offsets, rival: Offsets) -> pl.Series:
    """For each row, the words that favour its best dialect over the rival, strongest first."""
    row = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))
    gain = evidence[tokens.ids, rival[row]].astype(np.int16) - evidence[tokens.ids, best[row]]
    votes = pl.DataFrame({"row": row, "word": tokens.ids, "gain": gain * np.array(_SHAPES)[tokens.shapes]})
    votes = votes.filter(pl.col("gain") > 0).sort("row", -pl.col("gain"), maintain_order=True)
    votes = votes.unique(["row", "word"], keep="first", maintain_order=True)
    spelled = votes.with_columns(dialect_words=tokens.vocabulary.spellings().gather(votes["word"]))
    words = spelled.group_by("row").agg(pl.col("dialect_words").head(_MOST_WORDS))
    every_row = pl.DataFrame({"row": np.arange(len(tokens))})
    return every_row.join(words, on="row", how="left", maintain_order="left")["dialect_words"].fill_null([])


def load_dialects(pack: Pack) -> Dialects | None:
    """What the pack's `dialects` key names: a model that training/ built, or labelled text to learn from."""
    if pack.dialects is None:
        return None
    with _loading:
        if pack.digest not in _loaded:
            model = read_ftz(pack.dialects) if pack.dialects.suffix == ".ftz" else _learn(pack.dialects, pack)
            _loaded[pack.digest] = Dialects(model)
        return _loaded[pack.digest]


def _learn(path: Path, pack: Pack) -> Model:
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
