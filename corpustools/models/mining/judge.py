"""Which candidates are translations, by a small neural network that gives each its probability."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from safetensors.numpy import load_file

from corpustools.core.arrays import Floats
from corpustools.core.ledger import SIDES
from corpustools.models.mining.candidates import FEATURES

WEIGHTS = Path(__file__).with_name("judge.safetensors")  # training/mining.py writes it
_FARTHEST = 4.0  # standard deviations. Features are clipped there, because a network extrapolates badly.
_WORTHWHILE = 0.5  # taking a less likely pair lowers the expected F1


def choose(candidates: pl.DataFrame, weights: dict[str, Floats] | None = None) -> pl.DataFrame:
    """The likely candidates, each with its `confidence`. Of those that share a sentence, the likeliest is taken."""
    weights = weights or _weights()
    hidden = np.maximum(standardized(candidates, weights) @ weights["hidden"] + weights["hidden_bias"], 0)
    log_odds = (hidden @ weights["output"] + weights["output_bias"]).ravel()
    likely = candidates.with_columns(confidence=(1 + np.tanh(log_odds / 2)) / 2).filter(
        pl.col("confidence") > _WORTHWHILE, pl.col("source") != pl.col("target")
    )
    likely = likely.sort("confidence", descending=True, maintain_order=True)
    taken: set[tuple[int, int, int]] = set()
    chosen = []
    for row, (article, *sides) in enumerate(likely.select("article", *(f"{it}_sentences" for it in SIDES)).iter_rows()):
        sentences = {(article, side, number) for side, numbers in enumerate(sides) for number in numbers}
        if taken.isdisjoint(sentences):
            taken |= sentences
            chosen.append(row)
    return likely[chosen]


def features_of(candidates: pl.DataFrame) -> Floats:
    return candidates.select(pl.col(FEATURES).cast(pl.Float64)).to_numpy()


def standardized(candidates: pl.DataFrame, weights: dict[str, Floats]) -> Floats:
    return ((features_of(candidates) - weights["centre"]) / weights["scale"]).clip(-_FARTHEST, _FARTHEST)


@cache
def _weights() -> dict[str, Floats]:
    return dict(load_file(WEIGHTS))
