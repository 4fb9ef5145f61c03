"""Machine drafts: monolingual text becomes pairs for people to review."""

from corpustools.drafting.table import draft

__all__ = ["draft"]
