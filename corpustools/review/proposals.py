"""Putting two documents, as `align` pairs them, into the alignment view."""

from pathlib import Path
from typing import Literal

import polars as pl

from corpustools.alignment import align_documents
from corpustools.errors import InputError
from corpustools.readers import read_document
from corpustools.review.beads import Documents, Group, digest_of
from corpustools.review.dataset import Dataset
from corpustools.text.repair import repair


def propose(dataset: Dataset, source: Path, target: Path, split: Literal["sentences", "lines"]) -> None:
    """Documents that the store already holds keep the work that was done on them."""
    settings, documents = dataset.settings, Documents(dataset.out)
    if settings.tgt is None:
        raise InputError(f"{dataset.out} is in one language. --align needs a dataset that was cleaned with --tgt.")
    sides = []
    for path, pack in zip((source, target), dataset.packs.values(), strict=True):
        sentences = pl.Series(read_document(path, pack, settings, split), dtype=pl.String)
        sides.append(repair(sentences, pack, settings)["text"].to_list())
        if not any(sides[-1]):
            raise InputError(f"{path} holds no text to align.")
    digest = digest_of(*sides, list(dataset.codes.values()))
    if digest not in documents:
        groups = [
            Group(
                [sides[0][i] for i in bead.source if sides[0][i]],
                [sides[1][j] for j in bead.target if sides[1][j]],
                bead.confidence,
            )
            for bead in align_documents(sides[0], sides[1], settings)
        ]
        documents.add(f"{source.name} + {target.name}", digest, dataset.codes, [group for group in groups if group])
