"""Distinct words, counted in bounded memory."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

EXACT_UP_TO = 2_000_000


@dataclass(frozen=True)
class UniqueWords:
    """A k-minimum-values sketch: the `EXACT_UP_TO` smallest distinct hashes of a text's words, in order.

    Hashes are spread evenly, so in a larger vocabulary the size of the last one tells how many there are in all.
    """

    hashes: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))

    @classmethod
    def of(cls, sorted_hashes: NDArray[np.uint64]) -> "UniqueWords":
        is_first = np.ones(len(sorted_hashes), np.bool_)
        is_first[1:] = sorted_hashes[1:] != sorted_hashes[:-1]
        return cls(sorted_hashes[is_first][:EXACT_UP_TO])

    def __or__(self, other: "UniqueWords") -> "UniqueWords":
        places = np.searchsorted(self.hashes, other.hashes)
        is_new = (places == np.searchsorted(self.hashes, other.hashes, "right")) & (places < EXACT_UP_TO)
        if not is_new.any():
            return self
        return UniqueWords(np.insert(self.hashes, places[is_new], other.hashes[is_new])[:EXACT_UP_TO])

    def __len__(self) -> int:
        return len(self.hashes) if self.is_exact else (EXACT_UP_TO - 1) * 2**64 // int(self.hashes[EXACT_UP_TO - 1])

    @property
    def is_exact(self) -> bool:
        return len(self.hashes) < EXACT_UP_TO
