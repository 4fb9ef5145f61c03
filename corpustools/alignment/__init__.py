"""Sentence alignment: which sentences of a document translate which of another."""

from corpustools.alignment.aligner import align_documents
from corpustools.alignment.beads import Bead

__all__ = ["Bead", "align_documents"]
