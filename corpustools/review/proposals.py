"""Putting documents, as `align` pairs them, into the alignment view."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from corpustools.core.errors import InputError
from corpustools.review.beads import Documents, Group
from corpustools.review.dataset import Dataset
from corpustools.tools.align import align_files


def propose(dataset: Dataset, source: Path, target: Path, split: Literal["sentences", "lines"]) -> None:
    """Add two documents, or two folders of them."""
    if dataset.settings.tgt is None:
        raise InputError(f"{dataset.out} is in one language. --align needs a dataset that was cleaned with --tgt.")
    for name, (first, second), beads in align_files(source, target, split, dataset.settings):
        groups = (Group(_texts(first, bead.source), _texts(second, bead.target), bead.confidence) for bead in beads)
        Documents(dataset.out).add(name, dataset.codes, [group for group in groups if group])


def _texts(sentences: Sequence[str], numbers: Sequence[int]) -> list[str]:
    return [sentences[number] for number in numbers if sentences[number]]
