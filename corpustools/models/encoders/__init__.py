"""Sentence encoders: LaBSE in CTranslate2 on a CPU, and sentence-transformers for GPUs and other models."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.arrays import Floats
from corpustools.core.errors import InputError, require_extra
from corpustools.core.executors import count_cores
from corpustools.core.progress import log
from corpustools.languages.pair import LanguagePair
from corpustools.models.encoders import labse
from corpustools.models.encoders.matching import Quantized, Sentences, match_features, quantized
from corpustools.models.encoders.word_vectors import MAX_CHARACTERS, load_word_vectors
from corpustools.text.scan import Offsets

Vectors = NDArray[np.float32]
_Encoded = tuple[Vectors, list[Quantized]]  # for each text its vector, and if they are asked for, its tokens' vectors

_BATCH_TOKENS = 512  # more would fall out of a core's cache


class Encoder:
    """Turns sentences of any language into unit vectors. The model is loaded when it is first needed."""

    name: str  # tells apart any two encoders whose vectors differ
    is_labse = True

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""
        distinct, rows = _distinct(texts)
        return self._checked(distinct, with_tokens=False)[0][rows] if distinct else np.zeros((0, 0), np.float32)

    def compare(self, source: Sequence[str], target: Sequence[str]) -> Floats:
        """For each pair its cosine, and from LaBSE also the `match_features` of its last layer's token vectors."""
        distinct, rows = _distinct([*source, *target])
        vectors, token_vectors = self._checked(distinct, self.is_labse)
        left, right = np.split(rows, 2)
        cosines: Floats = (vectors[left] * vectors[right]).sum(axis=1, keepdims=True).clip(-1, 1)
        if not self.is_labse:
            return cosines
        words = load_word_vectors()
        offsets, ids, _ = words.tokenize(pl.Series(distinct))
        sides = []
        for own in (left, right):
            places = np.concatenate([np.arange(offsets[row], offsets[row + 1], dtype=np.int32) for row in own])
            sides.append(Sentences(np.r_[0, np.diff(offsets)[own].cumsum()], ids[places], places))
        return np.hstack([cosines, match_features(np.concatenate(token_vectors), words.kinds, *sides)])

    def unknown_languages(self, pair: LanguagePair) -> list[str]:
        """The names of the languages in which this encoder's cosines mean nothing."""
        languages = pair.languages.values() if self.is_labse else []  # calibration finds how far another knows them
        return [language.name for language in languages if not labse.was_trained_on(language)]

    def _checked(self, texts: list[str], with_tokens: bool) -> _Encoded:
        vectors, token_vectors = self._encode(texts, with_tokens)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if (broken := ~np.isfinite(lengths) | (lengths == 0)).any():
            raise InputError(
                f"The encoder gave no usable vector (NaN, infinite or zero) for {texts[broken.argmax()][:60]!r}. "
                "Choose another --encoder, or use --adequacy lexical, which needs none."
            )
        return vectors / lengths, token_vectors

    def _encode(self, texts: list[str], with_tokens: bool) -> _Encoded:
        raise NotImplementedError


class QuantizedLabse(Encoder):
    """LaBSE as int8 in CTranslate2. Each core runs a batch of its own."""

    name = f"{labse.NAME} int8"

    def __init__(self, cores: int) -> None:
        self._cores = cores

    @cached_property
    def _model(self) -> Any:
        import ctranslate2

        folder = str(labse.model_folder())
        return ctranslate2.Encoder(folder, compute_type="int8", inter_threads=self._cores, intra_threads=1)

    def _encode(self, texts: list[str], with_tokens: bool) -> _Encoded:
        labse.model_folder()  # fetched in this thread, so that Ctrl-C stops the download
        with ThreadPoolExecutor(self._cores) as pool:
            model = pool.submit(lambda: self._model)  # loads while the tokenizer does
            tokens = load_word_vectors().model_inputs(texts)

            def encode(rows: list[int]) -> _Encoded:
                output = model.result().forward_batch([tokens[row] for row in rows])
                states = list(quantized(np.array(output.last_hidden_state)[:, 1:-1])) if with_tokens else []
                return np.array(output.pooler_output), states

            batches = _batches([len(ids) for ids in tokens])
            parts = list(pool.map(encode, batches))
        order, states = np.argsort(np.concatenate(batches)), [own for _, batch in parts for own in batch]
        return np.concatenate([vectors for vectors, _ in parts])[order], states and [states[row] for row in order]


class SentenceTransformer(Encoder):
    """Any sentence-transformers model, in half precision on a GPU until that overflows."""

    def __init__(self, model: str, device: str, cores: int) -> None:
        require_extra("encoders", "sentence_transformers", "--encoder or --device")
        self._source, self._device, self._cores = model, device, cores
        self._precision = "float32" if device == "cpu" else "float16"
        changed = max((file.stat().st_mtime_ns for file in Path(model).rglob("*")), default="")  # for a folder
        self.name = f"{model} {self._precision} {changed}"
        self.is_labse = model == labse.NAME

    @cached_property
    def _model(self) -> Any:
        import sentence_transformers
        import torch

        torch.set_num_threads(self._cores)
        revision = labse.REVISION if self.is_labse else None
        try:
            model = sentence_transformers.SentenceTransformer(self._source, device=self._device, revision=revision)
        except (OSError, ValueError, RuntimeError, AssertionError) as error:  # torch asserts that it has CUDA
            raise InputError(
                f"Could not load the encoder {self._source} on the device {self._device}: {error}\n"
                "Check --encoder and --device, or use --adequacy lexical, which needs no encoder."
            ) from error
        return model.to(getattr(torch, self._precision))

    def _encode(self, texts: list[str], with_tokens: bool) -> _Encoded:
        options = {"batch_size": 32 if self._device == "cpu" else 256, "show_progress_bar": False}
        if with_tokens:
            outputs = self._model.encode(texts, output_value=None, **options)
            vectors = np.stack([output["sentence_embedding"].float().cpu().numpy() for output in outputs])
        else:
            outputs, vectors = [], np.asarray(self._model.encode(texts, **options), np.float32)
        if self._precision == "float32" or (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
            states = (it["token_embeddings"][it["attention_mask"].bool()][1:-1] for it in outputs)
            return vectors, [quantized(own.float().cpu().numpy()) for own in states]
        log.info("%s does not work in half precision, so it now runs in full precision.", self._source)
        self._precision = "float32"
        del self._model  # loaded anew, since its weights have been rounded
        return self._encode(texts, with_tokens)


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


def _distinct(texts: Sequence[str]) -> tuple[list[str], Offsets]:
    """The texts to encode, and each given text's place among them."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return [text[:MAX_CHARACTERS] for text in places], np.array([places[text] for text in texts], np.int64)


def _batches(lengths: list[int]) -> list[list[int]]:
    """Rows of one length each, longest first. Without padding, a vector does not depend on its batch."""
    batches = []
    for length, group in groupby(sorted(range(len(lengths)), key=lambda row: -lengths[row]), lengths.__getitem__):
        rows, size = list(group), _BATCH_TOKENS // length
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches
