"""Machine drafts: monolingual text becomes pairs for people to review."""

from corpustools.tools.draft.table import draft

__all__ = ["draft"]
