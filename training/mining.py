"""Fit the network in corpustools/models/mining/judge.py, which tells the translations among mined candidates.

python -m training.mining DATA

The piles are made of FLORES-200 (the NLLB Team) and Bayelemabaga (RobotsMali), both CC BY-SA 4.0. The built-in word
tables have seen that text, so they are off. In their place, some piles learn from rows that they lack.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from safetensors.numpy import save_file
from sklearn.neural_network import MLPClassifier

from benchmarks.alignment import Pair, bayelemabaga
from corpustools.config import configure, pair_of
from corpustools.core.checkpoints import remembered
from corpustools.core.ledger import SIDES, with_missing
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.mining import PILE
from corpustools.models.mining.judge import WEIGHTS, choose, features_of, standardized
from corpustools.models.mining.miner import Miner

Article = list[tuple[int, ...]]  # each sentence as the rows of parallel text that it joins


@dataclass(frozen=True)
class Trial:
    source: str
    target: str
    rows: int  # of parallel text that go into the piles
    known: int = 0  # further rows, which stand in for a word table
    translated: float = 0.7  # the share of articles
    comparable: float = 0.1  # the share that cover the same story, and have some sentences in common
    joined: float = 0.0  # the share of sentences that are joined to the next


TRIALS = [
    Trial("eng_Latn", "twi_Latn", 1200, 800),
    Trial("eng_Latn", "amh_Ethi", 1200, 800, joined=0.02),
    Trial("eng_Latn", "hau_Latn", 1500, joined=0.04),
    Trial("eng_Latn", "zul_Latn", 1000, 1000),
    Trial("fra_Latn", "wol_Latn", 1200, 500, 0.4, 0.4),
    Trial("fra_Latn", "bam_Latn", 1500),
    Trial("fr", "bm", 1500, 4000),
    Trial("fr", "bm", 1200, 0, joined=0.02),
    Trial("eng_Latn", "fra_Latn", 800, 1200, 0.4, 0.4, 0.05),
    Trial("eng_Latn", "arb_Arab", 1200, 800, 0.6, 0.2),
    Trial("eng_Latn", "zho_Hans", 1000, 1000, joined=0.03),
    Trial("eng_Latn", "tam_Taml", 1500),
    Trial("rus_Cyrl", "kaz_Cyrl", 600, 0, 0.3, 0.3),
    Trial("eng_Latn", "som_Latn", 150, 1000),
    Trial("eng_Latn", "kin_Latn", 200),
    Trial("eng_Latn", "ewe_Latn", 1200, 800, 0, 0),
    Trial("eng_Latn", "tir_Ethi", 1500, 0, 0, 0),
    Trial("eng_Latn", "spa_Latn", 1000, 1000, 0, 0),
    Trial("fr", "bm", 1500, 0, 0, 0),
    Trial("eng_Latn", "lug_Latn", 2000, 0, 0, 0),
    Trial("fra_Latn", "fon_Latn", 1400, 600, 0, 0),
]
HELD_OUT = [
    Trial("eng_Latn", "yor_Latn", 1200, 800, comparable=0),
    Trial("eng_Latn", "hin_Deva", 1500, comparable=0),
    Trial("eng_Latn", "swh_Latn", 1000, 1000, 0.2, 0.6, 0.03),
    Trial("eng_Latn", "amh_Ethi", 2000, 0, 0.1, 0),
    Trial("eng_Latn", "ibo_Latn", 1500, 0, 0, 0),
]
_MISSING = 0.08  # the share of a translated article's sentences that each side lacks


def parallel_text(data: Path, trial: Trial) -> list[Pair]:
    if trial.source == "fr":
        start = random.Random(repr(trial)).randrange(30_000)
        return list(dict.fromkeys(bayelemabaga(data)[start:]))
    lines = pl.scan_parquet(data / "langid/train.parquet").filter(collection="flores")
    return list(zip(*(lines.filter(label=it).collect()["text"] for it in (trial.source, trial.target)), strict=True))


def make_articles(trial: Trial) -> Iterator[tuple[Article, Article]]:
    """Runs of rows as a source and a target article. One of the two may be empty."""
    rng, start = random.Random(repr(trial)), 0

    def written(rows: list[int]) -> Article:
        sentences: Article = []
        for row in rows:
            joins = sentences and sentences[-1] == (row - 1,) and rng.random() < trial.joined
            sentences.append((*sentences.pop(), row) if joins else (row,))
        return sentences

    while start < trial.rows:
        rows = list(range(start, min(start + rng.choice([3, 6, 10, 14, 18, 24, 32]), trial.rows)))
        start, kind = rows[-1] + 1, rng.random()
        if kind < trial.translated:
            sides = [[row for row in rows if rng.random() > _MISSING] for _ in SIDES]
        elif kind < trial.translated + trial.comparable:
            shared = rng.choice([0, 0.2, 0.4])
            owners = [None if rng.random() < shared else rng.randrange(2) for _ in rows]
            sides = [[row for row, owner in zip(rows, owners, strict=True) if owner in (None, at)] for at in (0, 1)]
            if rng.random() < 0.5:
                rng.shuffle(sides[1])
        else:
            sides = rng.sample([rows, []], 2)
        yield written(sides[0]), written(sides[1])


def labelled_candidates(data: Path, trial: Trial) -> tuple[pl.DataFrame, int, int]:
    """The candidates, with whether each `is_right`; the number of rows that both piles hold; and that of sentences."""
    text = parallel_text(data, trial)
    articles = [[article for article in side if article] for side in zip(*make_articles(trial), strict=True)]
    piles = [
        pl.DataFrame({"sentences": [[" ".join(text[row][at] for row in rows) for rows in it] for it in side]})
        for at, side in enumerate(articles)
    ]
    known = pl.DataFrame(text[trial.rows :][: trial.known], dict.fromkeys(SIDES, pl.String), orient="row")
    source, target = (with_missing(pile, PILE) for pile in piles)
    miner = Miner(source, target, pair_of(configure(src="qaa", tgt="qab")), Knowledge(known, None))
    paired, lesson = miner.pair_articles()
    candidates = pl.concat(
        miner.candidates(batch, lesson).with_columns(article="source_article") for batch in miner.batches(paired)
    )
    held = [
        [
            {row for number in numbers for row in side[article][number]}
            for article, numbers in candidates.select(f"{name}_article", f"{name}_sentences").iter_rows()
        ]
        for name, side in zip(SIDES, articles, strict=True)
    ]
    everything = [{row for article in side for rows in article for row in rows} for side in articles]
    candidates = candidates.with_columns(
        is_right=pl.Series([left == right for left, right in zip(*held, strict=True)]),
        rows=pl.Series(list(map(len, held[0]))),
    )
    return candidates, len(everything[0] & everything[1]), min(map(len, everything))


def fit(candidates: pl.DataFrame) -> dict:
    features = features_of(candidates)
    weights = {"centre": features.mean(axis=0), "scale": features.std(axis=0)}
    network = MLPClassifier((24,), alpha=0.03, batch_size=256, learning_rate_init=0.003, max_iter=300, random_state=0)
    network.fit(standardized(candidates, weights), candidates["is_right"].to_numpy())
    for layer, name in enumerate(("hidden", "output")):
        weights |= {name: network.coefs_[layer], f"{name}_bias": network.intercepts_[layer]}
    return {name: values.copy(order="C") for name, values in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder that keeps each pile's candidates between runs")
    arguments = parser.parse_args()
    found = {
        trial: remembered(arguments.cache / repr(trial), labelled_candidates, arguments.data, trial)
        if arguments.cache
        else labelled_candidates(arguments.data, trial)
        for trial in TRIALS + HELD_OUT
    }
    weights = fit(pl.concat(found[trial][0] for trial in TRIALS))
    save_file(weights, WEIGHTS)
    for trial, (candidates, shared, sentences) in found.items():
        chosen = choose(candidates, weights)
        right, taken = chosen.filter("is_right")["rows"].sum(), chosen["rows"].sum()
        figures = f"{len(chosen) / sentences:.2%} of unrelated sentences paired"
        if shared:
            within_reach = candidates.filter("is_right").unique(["source_article", "source_sentences"])["rows"].sum()
            figures = f"precision {right / max(taken, 1):.3f} recall {right / shared:.3f}"
            figures += f" F1 {2 * right / (taken + shared):.3f} candidates {min(within_reach / shared, 1):.3f}"
        print("held out" if trial in HELD_OUT else "fitted  ", *vars(trial).values(), figures)


if __name__ == "__main__":
    main()
