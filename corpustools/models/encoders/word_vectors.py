"""LaBSE's vocabulary with a short vector for each token, which compares sentences without running the model."""

from functools import cache
from itertools import chain
from threading import Lock

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.ledger import SIDES
from corpustools.models.encoders import labse
from corpustools.models.encoders.matching import Sentences, match_features

MAX_CHARACTERS = 20 * labse.MAX_TOKENS  # the rest would be tokenized only to be cut off

_CHUNK = 2048  # texts tokenized at once
_loading = Lock()  # so that shards do not each load their own


class WordVectors:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        folder = labse.model_folder()
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(labse.MAX_TOKENS)
        self._vectors = np.asarray(np.load(folder / labse.WORD_VECTORS, mmap_mode="r"))
        self.kinds = np.load(folder / labse.TOKEN_KINDS)

    def tokenize(self, texts: list[str]) -> list[list[int]]:
        """Each text's tokens, between the two that mark its ends for the model."""
        chunks = (texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK))
        return [encoding.ids for chunk in chunks for encoding in self._tokenizer.encode_batch_fast(chunk)]

    def compare(self, pairs: pl.DataFrame) -> Floats:
        """The `match_features` of each pair."""
        sides = []
        for side in SIDES:
            offsets, ids = flattened(self.tokenize(pairs[side].str.head(MAX_CHARACTERS).to_list()))
            sides.append(Sentences(offsets, ids, ids))
        return match_features(self._vectors, self.kinds, *sides)


def flattened(sentences: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and the tokens of `Sentences`, without the tokens that mark the ends."""
    offsets = np.cumsum([0, *(len(ids) - 2 for ids in sentences)])
    return offsets, np.fromiter(chain.from_iterable(ids[1:-1] for ids in sentences), np.int32, offsets[-1])


def load_word_vectors() -> WordVectors:
    with _loading:
        return _loaded()


_loaded = cache(WordVectors)
