"""Fit the weights in corpustools/models/aligner/search.py, and compare them with the shipped ones.

python -m training.aligner_weights DATA

The weights maximize the log posterior of the gold beads, which the forward-backward algorithm gives. The documents are
Text+Berg's development article, and others rebuilt from NTREX-128 (Microsoft) and Bayelemabaga (RobotsMali), both
CC BY-SA 4.0. The word tables are off, because one of them was learned from Bayelemabaga.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import minimize

from benchmarks.alignment import Document, Pair, bayelemabaga, one_by_one, read_textberg, rebuild, strict_f1
from corpustools.config import configure
from corpustools.core.arrays import Floats, Integers, Mask
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.aligner.lattice import Lattice
from corpustools.models.aligner.meaning import MeaningModel
from corpustools.models.aligner.search import WEIGHTS, fit_models
from corpustools.models.aligner.side import DocumentSide
from corpustools.models.encoders import EncoderOptions
from corpustools.tools.align import repaired
from training.relatedness import ntrex

SHIPPED = np.array(list(WEIGHTS.values())).T  # [without or with the encoder, feature]
START = {"shape": 0.5, "length": 0.5, "words": 0.5}  # all other weights start at 0
RIDGE = 0.01
FLOOR = 1e-4  # added to each posterior, so that a wrong or unreachable gold bead has a bounded loss


class Corpus(NamedTuple):
    src: str
    tgt: str
    train: list[Document]
    held_out: list[Document]


class Example(NamedTuple):
    lattice: Lattice
    features: Floats  # [bead, feature]
    gold: Integers  # the indices of the gold beads that the lattice holds


def corpora(data: Path) -> Iterator[Corpus]:
    """The runs of Bayelemabaga lie between those that benchmarks/alignment.py measures or trusts."""
    yield Corpus("de", "fr", [read_textberg(data / "alignment", "dev")], [])
    yield rebuilt_corpus("en", "fr", ntrex(data, "fra"), range(0, 800, 200))
    yield rebuilt_corpus("en", "zu", ntrex(data, "zul"), range(1000, 1800, 200))
    yield rebuilt_corpus("fr", "bm", bayelemabaga(data), range(3700, 37_000, 3000))


def rebuilt_corpus(src: str, tgt: str, pairs: Sequence[Pair], starts: range) -> Corpus:
    """Every other document is held out. Untranslated passages tie the weights to the lattice's fixed gap penalties."""
    train = [rebuild(pairs[start : start + 100], seed=start, passage=range(40, 55)) for start in starts[::2]]
    return Corpus(src, tgt, train, [rebuild(pairs[start : start + 100], seed=start) for start in starts[1::2]])


def example(document: Document, corpus: Corpus, with_encoder: bool) -> Example:
    """The candidate beads of the aligner's last lexical round, under the weights that are now in use."""
    texts = repaired((document.source, document.target), configure(src=corpus.src, tgt=corpus.tgt))
    sides = [DocumentSide([lines]) for lines in texts]
    no_pairs = pl.DataFrame(schema={"source": pl.String, "target": pl.String})
    models, posterior = fit_models(*sides, Knowledge(no_pairs, table=None))
    lattice = posterior.lattice[(posterior.probabilities > 0) | ~posterior.lattice.paired]
    if with_encoder:
        models = replace(models, meaning=MeaningModel(*sides, EncoderOptions().load(), settled=lattice[:0]))
    table = np.zeros((len(lattice), len(WEIGHTS)))
    for chosen, features in models.features(lattice):
        for name, values in features:
            table[chosen, list(WEIGHTS).index(name)] += values
    links = zip(*(spans.of(side.numbers) for spans, side in zip(lattice.spans, sides, strict=True)), strict=True)
    indices = {link: index for index, link in enumerate(links)}
    return Example(lattice, table, np.array([indices[link] for link in document.gold if link in indices]))


def fit(examples: Sequence[Example], start: Floats, is_used: Mask) -> Floats:
    def loss(weights: Floats) -> float:
        posteriors = (it.lattice.probabilities(it.features @ (weights * is_used))[it.gold] for it in examples)
        return RIDGE * weights @ weights - sum(np.log(own + FLOOR).sum() for own in posteriors)

    return minimize(loss, start * is_used, method="SLSQP", options={"eps": 1e-5, "ftol": 0.01}).x * is_used


def use(weights: Floats) -> None:
    WEIGHTS.update(zip(WEIGHTS, map(tuple, weights.T.round(2).tolist()), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    lexical = list(corpora(parser.parse_args().data))
    known_to_labse = [corpus for corpus in lexical if corpus.tgt != "bm"]
    fitted = np.array([[START.get(name, 0.0) for name in WEIGHTS]] * 2)
    # The features come from models that the aligner fits under the lexical weights, so those are fitted twice.
    for column, chosen in ((0, lexical), (0, lexical), (1, known_to_labse)):
        use(fitted)
        examples = [example(document, corpus, column == 1) for corpus in chosen for document in corpus.train]
        fitted[column] = fit(examples, fitted[0], SHIPPED[column] != 0)
    for name, own, shipped in zip(WEIGHTS, (fitted.T.round(2) + 0).tolist(), SHIPPED.T.tolist(), strict=True):
        print(f'    "{name}": {tuple(own)},  # shipped: {tuple(shipped)}', flush=True)
    for adequacy, chosen in (("lexical", lexical), ("auto", known_to_labse)):
        for corpus in chosen:
            settings = configure(src=corpus.src, tgt=corpus.tgt, adequacy=adequacy, no_word_tables=True)
            documents, part = (corpus.held_out, "held out") if corpus.held_out else (corpus.train, "fitted on")
            for name, weights in (("shipped", SHIPPED), ("fitted", fitted)):
                use(weights)
                f1 = strict_f1(documents, one_by_one(documents, settings))[2]
                print(f"{corpus.src}-{corpus.tgt} ({part}), --adequacy {adequacy}, {name}: F1 {f1:.3f}", flush=True)


if __name__ == "__main__":
    main()
