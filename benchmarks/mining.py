"""Measure mining: python benchmarks/mining.py DATA {piles,unrelated,speed,scale} [--articles N]"""

import argparse
import gzip
import random
import resource
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from corpustools import mine

PILES = ("en-am", "en-tw", "fr-bm")
UNRELATED = (("en-am", "en-tw"), ("en-tw", "en-am"), ("en-tw", "fr-bm"), ("fr-bm", "en-am"))  # a source and a target
NEIGHBOURS = 4
RUNS, RUN = 4, 5  # an article of the scale test is made of runs of sentences


def pile(data: Path, name: str, side: int) -> tuple[str, pl.DataFrame]:
    language = name.split("-")[side]
    return language, pl.read_ndjson(data / f"piles/news.{name}/{language}.jsonl")


def sentences(articles: pl.DataFrame) -> list[str]:
    return articles["text"].str.split("\n").explode().to_list()


def mined(data: Path, source_name: str, target_name: str) -> pl.DataFrame:
    (src, source), (tgt, target) = pile(data, source_name, 0), pile(data, target_name, 1)
    return mine(source, target, "lines", src=src, tgt=tgt)


def figures(found: Iterable[tuple[str, ...]], gold: Iterable[tuple[str, ...]]) -> str:
    """Pairs are compared by their plain letters, so that a repair is no error."""

    def keys(pairs: Iterable[tuple[str, ...]]) -> set[tuple[str, ...]]:
        texts = pl.DataFrame(list(pairs), ["source", "target"], orient="row")
        letters = pl.all().str.normalize("NFD").str.to_lowercase().str.replace_all("[^a-z\u1200-\u135a]", "")
        return set(filter(all, texts.select(letters).rows()))

    got, wanted = keys(found), keys(gold)
    right = len(got & wanted)
    f1 = 2 * right / (len(got) + len(wanted))
    return f"precision {right / len(got):.3f} recall {right / len(wanted):.3f} F1 {f1:.3f}"


def piles(data: Path, _: int) -> None:
    for name in PILES:
        gold = pl.read_parquet(data / f"piles/news.{name}/gold.parquet").select(pl.nth(0, 1))
        print(name, figures(mined(data, name, name)["source", "target"].rows(), gold.rows()))


def unrelated(data: Path, _: int) -> None:
    for names in UNRELATED:
        fewest = min(len(sentences(pile(data, name, side)[1])) for side, name in enumerate(names))
        pairs = len(mined(data, *names))
        print(f"source of {names[0]}, target of {names[1]}: {pairs} pairs, {pairs / fewest:.2%} of the smaller pile")


def speed(data: Path, _: int) -> None:
    """Against LaBSE's ratio-margin mining. Loading LaBSE is not timed, and nor is compiling our loops."""
    from sentence_transformers import SentenceTransformer

    labse = SentenceTransformer("sentence-transformers/LaBSE", device="cpu")
    mined(data, PILES[0], PILES[0])
    for name in PILES:
        start = time.perf_counter()
        mined(data, name, name)
        middle = time.perf_counter()
        source, target = (labse.encode(sentences(pile(data, name, at)[1]), normalize_embeddings=True) for at in (0, 1))
        cosines = source @ target.T
        rows, columns = (np.sort(it, axis=1)[:, -NEIGHBOURS:].mean(axis=1) for it in (cosines, cosines.T))
        (2 * cosines / np.add.outer(rows, columns)).argmax(axis=1)
        ours, theirs = middle - start, time.perf_counter() - middle
        print(f"{name}: mine {ours:.1f} s, LaBSE {theirs:.1f} s, {theirs / ours:.1f} times as fast")


def scale(data: Path, articles: int) -> None:
    """Articles of 20 Europarl sentences. Large piles reuse sentences, so the figures are of time and memory only."""
    with gzip.open(data / "real/europarl.fr-en.tsv.gz", "rt", encoding="utf-8", newline="\n") as lines:
        text = [line.rstrip("\n").split("\t")[:2] for line in lines]
    rng = random.Random(0)
    starts = [[rng.randrange(len(text) - RUN) for _ in range(RUNS)] for _ in range(articles * 6 // 5)]
    source, target = (
        pl.DataFrame({"text": ["\n".join(row[side] for at in own for row in text[at : at + RUN]) for own in chosen]})
        for side, chosen in enumerate((starts[:articles], starts[-articles:]))
    )
    del text
    start = time.perf_counter()
    pairs = mine(source, target, "lines", src="fr", tgt="en")
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{articles:,} articles a side: {len(pairs):,} pairs, {seconds:.0f} s, {peak:.2f} GiB at the peak")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (piles, unrelated, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--articles", type=int, default=50_000, help="for scale: how many a side")
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data, arguments.articles)
