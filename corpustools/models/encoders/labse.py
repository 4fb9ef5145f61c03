"""LaBSE as an int8 CTranslate2 model: fetched from the Hub and converted once, without torch."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from corpustools.core.arrays import Floats
from corpustools.core.errors import InputError
from corpustools.core.progress import log, track
from corpustools.languages.tags import Language, model_code
from corpustools.models.encoders.matching import Quantized, kinds_of, quantized

NAME = "sentence-transformers/LaBSE"
REVISION = "836121a0533e5664b21c7aacc5d22951f2b8b25b"  # so that a change on the Hub cannot change a verdict
MAX_TOKENS = 256

WORDS = "embeddings.word_embeddings.weight"
PROJECTION = Path(__file__).with_name("projection.safetensors")  # training/word_vectors.py writes it
# Beside the converted model, for each token of its vocabulary: a short vector, and one of the kinds in `matching`.
WORD_VECTORS, TOKEN_KINDS = "word_vectors.npy", "token_kinds.npy"

_LAYERS, _HEADS = 12, 12
_SLICE = 8192  # rows of the word table that are converted at once
_FILES = ("tokenizer.json", "2_Dense/model.safetensors", "model.safetensors")
_LANGUAGES = """
    af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fil fr fy ga gd gl gu ha haw he hi hmn
    hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my nb ne nl no ny or pa pl
    pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tl tr tt ug uk ur uz vi wo xh yi yo zh zu
    sr-Latn sr-ME sr-Latn-ME zh-Hant
"""


def was_trained_on(language: Language) -> bool:
    """Whether the language, in that script, is among the 109 that LaBSE learned."""
    return model_code(_LANGUAGES.split(), language) is not None


def model_folder() -> Path:
    """Where the converted model is. Only the first call on a machine needs the network."""
    folder = platformdirs.user_cache_path("corpustools") / "labse-int8-v2"
    if folder.exists():
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.exists():  # another process may have made it while this one waited
                _convert(Path(scratch, "model"), *_download()).rename(folder)
    except Exception as error:  # the Hub's client, the network, the disk and safetensors each raise their own kinds
        raise InputError(
            f"Could not fetch {NAME} into {folder.parent}: {error}\n"
            "Run again with a network connection and 2.5 GB of free disk, "
            "or use --adequacy lexical, which downloads nothing."
        ) from error
    return folder


def _download() -> list[Path]:
    from huggingface_hub import hf_hub_download

    log.info("Fetching LaBSE (1.9 GB) and converting it. This happens once; --adequacy lexical does without it.")
    return [Path(hf_hub_download(NAME, name, revision=REVISION)) for name in _FILES]


def _convert(folder: Path, tokenizer: Path, dense: Path, weights: Path) -> Path:
    from ctranslate2 import specs
    from safetensors import safe_open
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    encoder = specs.TransformerEncoderSpec(
        _LAYERS,
        _HEADS,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    model = specs.TransformerEncoderModelSpec(encoder, pooling_layer=True, pooling_activation=specs.Activation.Tanh)
    with track("Converting LaBSE"), safe_open(weights, "numpy") as tensors:
        _fill_encoder(encoder, tensors)
        pooling = load_file(dense)
        model.pooler_dense.weight, model.pooler_dense.bias = pooling["linear.weight"], pooling["linear.bias"]
        vocabulary = Tokenizer.from_file(str(tokenizer)).get_vocab()
        tokens = sorted(vocabulary, key=vocabulary.__getitem__)
        model.register_vocabulary(tokens)
        model.register_file(str(tokenizer), "tokenizer.json")
        model.config.unk_token, model.config.layer_norm_epsilon = "[UNK]", 1e-12
        model.validate()
        model.optimize("int8")
        _fill_words(encoder.embeddings[0], tensors.get_slice(WORDS))
        folder.mkdir()
        model.save(str(folder))
        np.save(folder / WORD_VECTORS, _projected(tensors.get_slice(WORDS), **load_file(PROJECTION)))
        np.save(folder / TOKEN_KINDS, kinds_of(tokens))
    return folder


def _fill_encoder(encoder: Any, tensors: Any) -> None:
    def fill_linear(linear: Any, *names: str) -> None:
        linear.weight = np.concatenate([tensors.get_tensor(f"{name}.weight") for name in names])
        linear.bias = np.concatenate([tensors.get_tensor(f"{name}.bias") for name in names])

    def fill_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = (tensors.get_tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))

    words, token_types = encoder.embeddings
    words.weight = np.ones((tensors.get_slice(WORDS).get_shape()[0], 1), np.float32)  # see `_fill_words`
    token_types.weight = tensors.get_tensor("embeddings.token_type_embeddings.weight")
    encoder.position_encodings.encodings = tensors.get_tensor("embeddings.position_embeddings.weight")
    encoder.scale_embeddings = False
    fill_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        attention = layer.self_attention
        fill_linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        fill_linear(attention.linear[1], f"{name}.attention.output.dense")
        fill_norm(attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{name}.output")


def _fill_words(words: Any, table: Any) -> None:
    """Quantize the 1.5 GB of word vectors in slices. `optimize` would hold three copies, too much for a laptop."""
    rows, width = table.get_shape()
    weight, scale = np.empty((rows, width), np.int8), np.empty(rows, np.float32)
    for start in range(0, rows, _SLICE):
        part = slice(start, min(start + _SLICE, rows))
        vectors = table[part]
        scale[part] = 127 / np.abs(vectors).max(axis=1)
        weight[part] = np.rint(vectors * scale[part, None])
    words.weight, words.weight_scale = weight, scale
    words.validate()  # turns the arrays into the variables that `save` writes


def _projected(table: Any, origin: Floats, centre: Floats, directions: Floats) -> Quantized:
    """The word vectors in the few directions that carry their meaning rather than their language."""
    rows, parts = table.get_shape()[0], []
    for start in range(0, rows, _SLICE):
        vectors = table[start : min(start + _SLICE, rows)] - origin
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        parts.append(quantized((vectors - centre) @ directions.astype(np.float32)))
    return np.concatenate(parts)
