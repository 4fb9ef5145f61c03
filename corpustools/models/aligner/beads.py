"""Beads: the groups of sentences that translate each other."""

from collections.abc import Sequence
from dataclasses import dataclass

Documents = tuple[Sequence[str], Sequence[str]]  # the sentences of a source and of its translation

MOST_SUPPORT = 5.0  # either way, so that no single bead speaks for a document


@dataclass(frozen=True)
class Bead:
    """Sentences, numbered from 0, that translate each other. A sentence without a partner has an empty other side."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float  # the probability that exactly these sentences belong together
    support: float = 0.0  # what words and meaning say for a pair, apart from its form: about a log-likelihood ratio

    @property
    def paired(self) -> bool:
        return bool(self.source and self.target)

    def texts(self, documents: Documents) -> tuple[str, str]:
        source, target = documents
        return " ".join(source[i] for i in self.source), " ".join(target[j] for j in self.target)
