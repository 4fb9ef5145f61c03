"""Sentence encoders: LaBSE in CTranslate2 on a CPU, and sentence-transformers for GPUs and other models."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpustools.core.errors import InputError, require_extra
from corpustools.core.executors import count_cores
from corpustools.core.progress import log
from corpustools.languages.pair import LanguagePair
from corpustools.models.encoders import labse

Vectors = NDArray[np.float32]

_BATCH_TOKENS = 512  # more would fall out of a core's cache
_MAX_CHARACTERS = 20 * labse.MAX_TOKENS  # the rest would be tokenized only to be cut off


class Encoder:
    """Turns sentences of any language into unit vectors. The model is loaded when it is first needed."""

    name: str  # tells apart any two encoders whose vectors differ

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        if not distinct:
            return np.zeros((0, 0), np.float32)
        vectors = self._encode([text[:_MAX_CHARACTERS] for text in distinct])
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if (broken := ~np.isfinite(lengths) | (lengths == 0)).any():
            text = list(distinct)[broken.argmax()]
            raise InputError(
                f"The encoder gave no usable vector (NaN, infinite or zero) for {text[:60]!r}. "
                "Choose another --encoder, or use --adequacy lexical, which needs none."
            )
        vectors /= lengths
        return vectors[[distinct[text] for text in texts]]

    def unknown_languages(self, pair: LanguagePair) -> list[str]:
        """The names of the languages in which this encoder's cosines mean nothing."""
        return [language.name for language in pair.languages.values() if not labse.was_trained_on(language)]

    def _encode(self, texts: list[str]) -> Vectors:
        raise NotImplementedError


class QuantizedLabse(Encoder):
    """LaBSE as int8 in CTranslate2. Each core runs a batch of its own."""

    name = f"{labse.NAME} int8"

    def __init__(self, cores: int) -> None:
        self._cores = cores

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(labse.model_folder() / "tokenizer.json"))
        tokenizer.enable_truncation(labse.MAX_TOKENS)
        return tokenizer

    @cached_property
    def _model(self) -> Any:
        import ctranslate2

        folder = str(labse.model_folder())
        return ctranslate2.Encoder(folder, compute_type="int8", inter_threads=self._cores, intra_threads=1)

    def _encode(self, texts: list[str]) -> Vectors:
        labse.model_folder()  # fetched in this thread, so that Ctrl-C stops the download
        with ThreadPoolExecutor(self._cores) as pool:
            model = pool.submit(lambda: self._model)  # loads while the tokenizer does
            tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)]

            def encode(rows: list[int]) -> Vectors:
                return np.array(model.result().forward_batch([tokens[row] for row in rows]).pooler_output)

            batches = _batches([len(ids) for ids in tokens])
            vectors = np.concatenate(list(pool.map(encode, batches)))
        return vectors[np.argsort(np.concatenate(batches))]


class SentenceTransformer(Encoder):
    """Any sentence-transformers model, in half precision on a GPU until that overflows."""

    def __init__(self, model: str, device: str, cores: int) -> None:
        require_extra("encoders", "sentence_transformers", "--encoder or --device")
        self._source, self._device, self._cores = model, device, cores
        self._precision = "float32" if device == "cpu" else "float16"
        changed = max((file.stat().st_mtime_ns for file in Path(model).rglob("*")), default="")  # for a folder
        self.name = f"{model} {self._precision} {changed}"

    def unknown_languages(self, pair: LanguagePair) -> list[str]:
        """A model that the user chose is assumed to know every language. Calibration finds how far it does."""
        return super().unknown_languages(pair) if self._source == labse.NAME else []

    @cached_property
    def _model(self) -> Any:
        import sentence_transformers
        import torch

        torch.set_num_threads(self._cores)
        revision = labse.REVISION if self._source == labse.NAME else None
        try:
            model = sentence_transformers.SentenceTransformer(self._source, device=self._device, revision=revision)
        except (OSError, ValueError, RuntimeError, AssertionError) as error:  # torch asserts that it has CUDA
            raise InputError(
                f"Could not load the encoder {self._source} on the device {self._device}: {error}\n"
                "Check --encoder and --device, or use --adequacy lexical, which needs no encoder."
            ) from error
        return model.to(getattr(torch, self._precision))

    def _encode(self, texts: list[str]) -> Vectors:
        batch_size = 32 if self._device == "cpu" else 256
        vectors = np.asarray(self._model.encode(texts, batch_size=batch_size, show_progress_bar=False), np.float32)
        if self._precision == "float32" or (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
            return vectors
        log.info("%s does not work in half precision, so it now runs in full precision.", self._source)
        self._precision = "float32"
        del self._model  # loaded anew, since its weights have been rounded
        return self._encode(texts)


@dataclass(frozen=True)
class EncoderOptions:
    """Which encoder to use and where. Unlike the encoder itself, this can be sent to a worker."""

    model: str | None = None  # LaBSE by default
    device: str = "cpu"
    jobs: int | None = None

    def load(self) -> Encoder:
        """A process keeps the last encoder that it used."""
        return _encoder(self.model, self.device, count_cores(self.jobs))


@lru_cache(maxsize=1)
def _encoder(model: str | None, device: str, cores: int) -> Encoder:
    if model is None and device == "cpu":
        return QuantizedLabse(cores)
    return SentenceTransformer(model or labse.NAME, device, cores)


def _batches(lengths: list[int]) -> list[list[int]]:
    """Rows of one length each, longest first. Without padding, a vector does not depend on its batch."""
    batches = []
    for length, group in groupby(sorted(range(len(lengths)), key=lambda row: -lengths[row]), lengths.__getitem__):
        rows, size = list(group), _BATCH_TOKENS // length
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches
