"""What an encoder's cosines mean in one corpus, whatever range it uses and however well it knows the languages."""

from dataclasses import dataclass

import numpy as np

from corpustools.core.arrays import Floats
from corpustools.models.adequacy.calibration import clarity

SAMPLE = 256  # pairs to learn that from
# LaBSE's mean cosine of unrelated sentences, and its spread, count as a few pairs, so that a tiny corpus can be judged.
_USUAL_UNRELATED, _USUAL_SPREAD, _PRIOR_PAIRS = 0.2, 0.1, 3
_QUANTILES = 0.65, 0.9  # high ones, which good pairs hold even where half of a corpus is noise


@dataclass(frozen=True)
class CosineScale:
    unrelated: float
    unrelated_spread: float
    usual: Floats  # the quantiles of the corpus's own pairs
    clarity: float  # from 0, where translations lie among unrelated sentences, to 1, where the two never overlap
    sample_size: int

    @classmethod
    def of(cls, cosines: Floats, unrelated: Floats) -> "CosineScale":
        """From the cosines of a random sample, and of the same sentences mismatched."""
        count = len(unrelated) + _PRIOR_PAIRS
        mean = min(float(unrelated.sum() + _PRIOR_PAIRS * _USUAL_UNRELATED) / count, 0.99)
        spread = float(np.sqrt((((unrelated - mean) ** 2).sum() + _PRIOR_PAIRS * _USUAL_SPREAD**2) / count))
        return cls(mean, spread, np.quantile(cosines, _QUANTILES), min(clarity(cosines, unrelated), 1), len(cosines))

    def features(self, compared: Floats) -> Floats:
        """The networks' features, from what `Encoder.compare` gives.

        They use the log of the distance from 1, on which scale translations form a bell curve.
        """
        cosines = compared[:, 0]
        own, (usual, best) = (np.log((1 - it) / (1 - self.unrelated) + 0.03) for it in (cosines, self.usual))
        above, usually_above = (
            np.arcsinh((it - self.unrelated) / self.unrelated_spread) for it in (cosines, self.usual[0])
        )
        columns = (
            own,
            own - usual,
            own - best,
            above,
            usual,
            best,
            usually_above,
            self.clarity,
            np.log(self.sample_size),
        )
        matches = compared[:, 1:]
        return np.column_stack([*np.broadcast_arrays(*columns), matches, np.log(1.03 - matches.clip(max=1))])
