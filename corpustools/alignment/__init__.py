"""Sentence alignment: which sentences of a document translate which of another."""

from corpustools.alignment.aligner import Bead, align_documents

__all__ = ["Bead", "align_documents"]
