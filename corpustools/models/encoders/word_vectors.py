"""LaBSE's vocabulary with a short vector for each token, which compares sentences without running the model."""

from functools import cache
from threading import Lock

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.ledger import SIDES
from corpustools.models.encoders import labse
from corpustools.models.encoders.matching import Sentences, match_features

MAX_CHARACTERS = 20 * labse.MAX_TOKENS  # the rest would be tokenized only to be cut off

_MOST_TOKENS = labse.MAX_TOKENS - 2  # of a text, beside the two that mark its ends
_loading = Lock()  # so that shards do not each load their own


class WordVectors:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        folder = labse.model_folder()
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._vectors = np.asarray(np.load(folder / labse.WORD_VECTORS, mmap_mode="r"))
        self.kinds = np.load(folder / labse.TOKEN_KINDS)

    def tokenize(self, texts: pl.Series) -> Sentences:
        """Each text's tokens. No token spans a space, so each distinct word is cut up only once."""
        words = pl.DataFrame({"word": texts.str.head(MAX_CHARACTERS).str.split(" ")}).with_row_index().explode("word")
        distinct = words["word"].unique()
        (cut,) = self._tokenizer.encode_batch([distinct.to_list()], is_pretokenized=True, add_special_tokens=False)
        pieces = pl.DataFrame(
            {"word": distinct.gather(np.array(cut.word_ids, np.int64)), "id": pl.Series(cut.ids, dtype=pl.Int32)}
        )
        tokens = words.join(pieces, on="word", maintain_order="left_right").drop("word")
        tokens = tokens.filter(pl.col("index").ne_missing(pl.col("index").shift(_MOST_TOKENS)))
        ids = tokens["id"].to_numpy(writable=True)
        return Sentences(np.searchsorted(tokens["index"].to_numpy(), np.arange(len(texts) + 1)), ids, ids)

    def model_inputs(self, texts: list[str]) -> list[list[int]]:
        """Each text's tokens, between the two that mark its ends for the model."""
        (first, last), (offsets, ids, _) = self._tokenizer.encode("").ids, self.tokenize(pl.Series(texts))
        return [[first, *own.tolist(), last] for own in np.split(ids, offsets[1:-1])]

    def compare(self, pairs: pl.DataFrame) -> Floats:
        """The `match_features` of each pair."""
        return match_features(self._vectors, self.kinds, *(self.tokenize(pairs[side]) for side in SIDES))


def load_word_vectors() -> WordVectors:
    with _loading:
        return _loaded()


_loaded = cache(WordVectors)
