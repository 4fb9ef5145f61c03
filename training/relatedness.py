"""Fit the weights in corpustools/models/aligner/relatedness.py, which tell unrelated documents from translations.

python -m training.relatedness DATA

The documents are runs of NTREX-128 (Microsoft) and Bayelemabaga (RobotsMali), both CC BY-SA 4.0. They are aligned
as private-use languages, which have no word table.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.alignment import Pair, bayelemabaga
from corpustools.config import configure
from corpustools.models.aligner.relatedness import document_features
from corpustools.tools.align import align_texts

# The sizes of the documents that are aligned together, and the share of them that are translations.
TRIALS = [([size], share) for size in [3, 5, 8, 12, 20, 40] * 3 + [150] for share in (0, 1)]
TRIALS += [([4, 8, 12, 20, 30] * count, share) for count, share in ((2, 0.5), (3, 0), (3, 1), (6, 0.5))]


def ntrex(data: Path, label: str) -> list[Pair]:
    """English news with its translation into one language."""
    lines = pl.read_parquet(data / "langid/train.parquet").filter(collection="ntrex")
    return list(zip(*(lines.filter(label=own)["text"] for own in ("eng", label)), strict=True))


def document(pairs: list[Pair], side: int, start: int, size: int, chance: random.Random) -> list[str]:
    """One side of a run of pairs, with some sentences dropped and some joined to the one before."""
    roughness, lines = chance.choice([0, 0.07, 0.14, 0.14]), [pairs[start][side]]
    for pair in pairs[start + 1 : start + size]:
        if (draw := chance.random()) >= roughness:
            lines.append(pair[side])
        elif draw > roughness / 2:
            lines[-1] += f" {pair[side]}"
    return lines


def examples(data: Path) -> Iterator[tuple[np.ndarray, bool]]:
    """The features of each pair of documents, and whether the two are unrelated."""
    chance, settings = random.Random(0), configure(src="qaa", tgt="qab", adequacy="lexical")
    for pairs in (ntrex(data, "tir"), ntrex(data, "zul"), bayelemabaga(data)):
        for sizes, share in TRIALS:
            starts = chance.sample(range(0, len(pairs) - max(sizes), max(sizes)), 2 * len(sizes))
            unrelated = [chance.random() >= share for _ in sizes]
            documents = [
                (document(pairs, 0, own, size, chance), document(pairs, 1, other if apart else own, size, chance))
                for own, other, size, apart in zip(starts[::2], starts[1::2], sizes, unrelated, strict=True)
            ]
            yield from zip(map(document_features, documents, align_texts(documents, settings)), unrelated, strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    features, labels = map(np.array, zip(*examples(parser.parse_args().data), strict=True))
    # Ridge logistic regression by Newton's method. With no constant, a tiny document gives little evidence either way.
    weights, balance = np.zeros(features.shape[1]), np.log(labels.sum() / (~labels).sum())
    for _ in range(30):
        predicted = 1 / (1 + np.exp(-(features @ weights + balance)))
        curvature = (features.T * predicted * (1 - predicted)) @ features + np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (labels - predicted) - weights)
    print(f"WEIGHTS = np.array({weights.round(2).tolist()})")


if __name__ == "__main__":
    main()
