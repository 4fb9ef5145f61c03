"""How many test rows have a near-copy in train, and how their lengths compare, on four real corpora.

Each test sentence is compared with every train sentence, by code that shares nothing with the package.
"""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import regex
from timing import CORPUSTOOLS

CORPORA = {
    "Bayelemabaga": (["bayelemabaga"], "fr", "bm"),
    "GhanaNLP": (["ghananlp"], "en", "tw"),
    "amharic-news": (["amharic-news/english.txt", "amharic-news/amharic.txt"], "en", "am"),
    "Europarl": (["europarl.fr-en.tsv.gz"], "fr", "en"),
}
SHARE, LEAST_CONTAINED = 0.8, 4


def read_sides(out: Path, variant: str, split: str) -> list[list[list[str]]]:
    """The words of each sentence of each side."""
    sides = pl.read_parquet(out / "data" / variant / f"{split}-*.parquet")["translation"].struct.unnest()
    return [[regex.findall(r"[\p{L}\p{M}\p{N}]+", text.lower()) for text in side] for side in sides]


def has_near_copy(test: list[list[str]], train: list[list[str]]) -> np.ndarray:
    rows_with = defaultdict(list)
    for row, words in enumerate(train):
        for word in set(words):
            rows_with[word].append(row)
    rows_with = {word: np.array(rows) for word, rows in rows_with.items()}
    sizes = np.array([len(set(words)) for words in train])
    found = []
    for words in test:
        distinct, shared = set(words), np.zeros(len(train), np.int32)
        for word in distinct & rows_with.keys():
            shared[rows_with[word]] += 1
        holders = np.flatnonzero(shared == len(distinct)) if len(words) >= LEAST_CONTAINED else []
        is_contained = any(f" {' '.join(words)} " in f" {' '.join(train[row])} " for row in holders)
        found.append(is_contained or (shared / np.maximum(sizes, max(len(distinct), 1)) >= SHARE).any())
    return np.array(found)


def describe_lengths(sentences: list[list[str]]) -> str:
    lengths = np.array([len(words) for words in sentences])
    return f"mean {lengths.mean():.1f}, deciles 1, 5 and 9: {np.quantile(lengths, [0.1, 0.5, 0.9]).astype(int)}"


def report(name: str, out: Path) -> None:
    reasons = pl.read_parquet(out / "audit/ledger/*.parquet", columns=["reason"])["reason"]
    lost = {reason: (reasons == reason).sum() for reason in ("near_copy", "split_overlap", "doubtful_held_out")}
    print(f"{name}: {reasons.null_count():,} rows kept, and left out for the splits: {lost}")
    for variant in ("normalized", "default"):
        test, train = (read_sides(out, variant, split) for split in ("test", "train"))
        leaks = np.any([has_near_copy(*sides) for sides in zip(test, train, strict=True)], axis=0)
        print(f"  {variant}: {leaks.sum()} of {len(leaks):,} test rows have a near-copy in train ({leaks.mean():.2%})")
    print(f"  words in test:  {describe_lengths(test[0])}\n  words in train: {describe_lengths(train[0])}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--datasets", type=Path, nargs="+", help="measure these finished datasets instead")
    arguments, flags = parser.parse_known_args()  # any other flag goes to `clean`
    for out in arguments.datasets or ():
        report(out.name, out)
    for name, (inputs, src, tgt) in {} if arguments.datasets else CORPORA.items():
        with tempfile.TemporaryDirectory() as out:
            paths = [arguments.data / "real" / path for path in inputs]
            options = ["--src", src, "--tgt", tgt, "--adequacy", "lexical", "--resplit", *flags, "-o", out]
            subprocess.run([*CORPUSTOOLS, "clean", *paths, *options], check=True, capture_output=True)
            report(name, Path(out))


if __name__ == "__main__":
    main()
