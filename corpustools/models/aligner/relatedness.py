"""Whether two documents are translations at all. An aligner pairs any two texts, by length if by nothing else."""

from collections.abc import Sequence

import numpy as np

from corpustools.core.arrays import Floats
from corpustools.models.adequacy.calibration import SURE, estimate_shares, posterior
from corpustools.models.aligner import Bead, DocumentPair

# Logistic regression weights for `document_features`, giving the log ratio of unrelated to translated.
WEIGHTS = np.array([2.29, -2.9, -0.8])  # printed by training/relatedness.py
_PRIOR_SHARE = 0.2  # of unrelated documents
_PRIOR = 3 * _PRIOR_SHARE, 3.0  # as if three more documents had been seen
# This many consecutive beads with this total support prove a translated passage, whatever the rest is.
_PASSAGE, _PASSAGE_SUPPORT = 20, 40.0


def find_unrelated(documents: Sequence[DocumentPair], found: Sequence[Sequence[Bead]]) -> list[bool]:
    """Whether each pair of documents is unrelated. The share of such pairs, estimated by EM, decides close cases."""
    features = [document_features(*both) for both in zip(documents, found, strict=True)]
    log_ratios = np.array([[WEIGHTS @ own] for own in features]).clip(-SURE, SURE)
    log_ratios[[_best_passage(beads) > _PASSAGE_SUPPORT for beads in found]] = -SURE
    share = estimate_shares(log_ratios, np.array([_PRIOR_SHARE]), rounds=30, prior=_PRIOR)
    has_no_pair = np.array([not any(bead.paired for bead in beads) for beads in found])
    return list(map(bool, (posterior(log_ratios, share)[:, 0] > 0.5) | has_no_pair))


def document_features(documents: DocumentPair, beads: Sequence[Bead]) -> Floats:
    """The most pairs possible, the expected number of pairs and their support, each over the root of the first."""
    possible = max(min(sum(bool(text.strip()) for text in side) for side in documents), 1)
    likely = sum(bead.confidence for bead in beads if bead.paired)
    return np.asarray(np.array([possible, likely, sum(_supports(beads))]) / np.sqrt(possible))


def _best_passage(beads: Sequence[Bead]) -> float:
    return float(np.convolve([0.0, *_supports(beads)], np.ones(_PASSAGE)).max())


def _supports(beads: Sequence[Bead]) -> list[float]:
    return [bead.confidence * bead.support for bead in beads if bead.paired]
