"""Whether two documents are translations at all. An aligner pairs any two texts, by length if by nothing else."""

from collections.abc import Sequence

import numpy as np

from corpustools.models.adequacy.calibration import SURE, estimate_shares, posterior
from corpustools.models.aligner.beads import Bead, Documents
from corpustools.models.aligner.lattice import Floats

# For each of `measures`, its part in the log ratio of unrelated to translated. From training/relatedness.py.
WEIGHTS = np.array([2.29, -2.9, -0.8])
# Among so many documents as are imagined beside the given ones, this share is unrelated.
_PRIOR_DOCUMENTS, _PRIOR_SHARE = 3.0, 0.2
# So many consecutive beads with this much support are a translated passage, however little of the rest is one.
_PASSAGE, _PASSAGE_SUPPORT = 20, 40.0


def find_unrelated(documents: Sequence[Documents], found: Sequence[Sequence[Bead]]) -> list[bool]:
    """For each pair of documents, given its beads. A doubtful pair follows the crowd, whose share EM estimates."""
    log_ratios = np.array([[WEIGHTS @ measures(pair, beads)] for pair, beads in zip(documents, found, strict=True)])
    log_ratios = log_ratios.clip(-SURE, SURE)
    log_ratios[[_has_translated_passage(beads) for beads in found]] = -SURE
    share = estimate_shares(
        log_ratios, np.array([_PRIOR_SHARE]), rounds=30, prior=(_PRIOR_SHARE * _PRIOR_DOCUMENTS, _PRIOR_DOCUMENTS)
    )
    has_no_pair = np.array([not any(bead.paired for bead in beads) for beads in found])
    return list(map(bool, (posterior(log_ratios, share)[:, 0] > 0.5) | has_no_pair))


def measures(documents: Documents, beads: Sequence[Bead]) -> Floats:
    """How many pairs there could be, how many are likely, and their support; over the root of the first."""
    possible = max(min(sum(bool(text.strip()) for text in side) for side in documents), 1)
    likely = sum(bead.confidence for bead in beads if bead.paired)
    return np.asarray(np.array([possible, likely, sum(_supports(beads))]) / np.sqrt(possible))


def _has_translated_passage(beads: Sequence[Bead]) -> bool:
    return bool(np.convolve([0.0, *_supports(beads)], np.ones(_PASSAGE)).max() > _PASSAGE_SUPPORT)


def _supports(beads: Sequence[Bead]) -> list[float]:
    return [bead.confidence * bead.support for bead in beads if bead.paired]
