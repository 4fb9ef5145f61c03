"""Fit the projection of LaBSE's word vectors: python training/word_vectors.py DATA

LaBSE's input vectors say as much about a token's language as about its meaning. Linear discriminant analysis finds the
directions in which FLORES-200's sentences differ from each other, but each sentence's translations do not. A sentence's
vector is the mean of its tokens'. After a new fit, raise the version of the model's folder in labse.py.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.numpy import save_file
from scipy.linalg import eigh
from scipy.sparse import csr_matrix
from tokenizers import Tokenizer

from corpustools.languages.tags import parse_language
from corpustools.models.encoders import labse

CREDIT = "Fitted by training/word_vectors.py on FLORES-200 (NLLB Team, CC BY-SA 4.0), and under the same licence."
DIMENSIONS = 128  # twice as many tell translations from their neighbours no better
SHRINKAGE = 0.3  # towards the identity, so that the directions do not depend on FLORES's topics


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with langid/")
    flores = pl.read_parquet(parser.parse_args().data / "langid/train.parquet").filter(collection="flores")
    tokenizer = Tokenizer.from_file(hf_hub_download(labse.NAME, "tokenizer.json", revision=labse.REVISION))
    with safe_open(hf_hub_download(labse.NAME, "model.safetensors", revision=labse.REVISION), "numpy") as tensors:
        words = tensors.get_tensor(labse.WORDS)
    origin = words.mean(axis=0)
    words -= origin
    words /= np.sqrt(np.einsum("wd,wd->w", words, words))[:, None]

    def mean_vectors(texts: list[str]) -> np.ndarray:
        ids = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts, add_special_tokens=False)]
        sizes = np.array([len(own) for own in ids])
        shares = np.repeat(1 / sizes, sizes).astype(np.float32)
        return csr_matrix((shares, np.concatenate(ids), np.r_[0, sizes.cumsum()]), (len(ids), len(words))) @ words

    labels = [label for label in sorted(set(flores["label"])) if labse.was_trained_on(parse_language(label))]
    vectors = np.stack([mean_vectors(flores.filter(label=label)["text"].to_list()[::2]) for label in labels])
    meanings = vectors.mean(axis=0)
    vectors -= meanings
    residuals = vectors.reshape(-1, vectors.shape[-1])
    between, within = (it / it.diagonal().mean() for it in (np.cov(meanings.T), residuals.T @ residuals))
    directions = eigh(between + SHRINKAGE * np.eye(len(between)), within)[1][:, ::-1][:, :DIMENSIONS]
    arrays = {"origin": origin, "centre": meanings.mean(axis=0), "directions": directions}
    save_file({name: np.array(it, np.float16) for name, it in arrays.items()}, labse.PROJECTION, {"credit": CREDIT})


if __name__ == "__main__":
    main()
