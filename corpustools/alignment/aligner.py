"""From two documents' sentences to beads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpustools.alignment.lattice import Lattice
from corpustools.settings import Settings


@dataclass(frozen=True)
class Bead:
    """Sentences, numbered from 0, that translate each other. A sentence without a partner has an empty other side."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float  # the probability that exactly these sentences belong together


def align_documents(source: Sequence[str], target: Sequence[str], settings: Settings) -> list[Bead]:
    """Beads in document order, which hold every sentence once."""
    if not source and not target:
        return []
    lattice = Lattice.around(np.linspace((0, 0), (len(source), len(target)), len(source) + 2).astype(np.int64))
    x, y = (np.cumsum([0, *(len(text) + 1 for text in side)]) for side in (source, target))
    ratio = (x[lattice.i] - x[lattice.i - lattice.a] + 1) / (y[lattice.j] - y[lattice.j - lattice.b] + 1)
    misfit = np.abs(np.log(ratio * (y[-1] + 1) / (x[-1] + 1)))
    scores = np.where(lattice.paired, 2 - 5 * misfit - 2.5 * (lattice.a + lattice.b - 2), -4)
    found = lattice.probabilities(scores)
    best = lattice.best(found - 0.5)
    beads = lattice[best]
    columns = (column.tolist() for column in (beads.i, beads.a, beads.j, beads.b, found[best]))
    return [Bead(tuple(range(i - a, i)), tuple(range(j - b, j)), p) for i, a, j, b, p in zip(*columns, strict=True)]
