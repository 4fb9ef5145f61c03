"""Sentence alignment: finding the beads, the groups of sentences that translate each other, in two documents."""

from collections.abc import Sequence
from dataclasses import dataclass

DocumentPair = tuple[Sequence[str], Sequence[str]]  # the sentences of a source and of its translation

DOUBTFUL = 0.9  # a bead with less confidence is worth a review
MOST_SUPPORT = 5.0  # support is clipped to this size, so that one bead cannot decide whether documents are related


@dataclass(frozen=True)
class Bead:
    """Sentences, numbered from 0, that translate each other. A sentence without a partner has an empty other side."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float  # the probability that exactly these sentences belong together
    support: float = 0.0  # roughly a log-likelihood ratio of translated to unrelated, by words and encoder only

    @property
    def paired(self) -> bool:
        return bool(self.source and self.target)

    def texts(self, documents: DocumentPair) -> tuple[str, str]:
        source, target = documents
        return " ".join(source[i] for i in self.source), " ".join(target[j] for j in self.target)
