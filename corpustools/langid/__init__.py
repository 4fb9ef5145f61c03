"""Language and dialect identification."""

from corpustools.langid.api import identify, identify_file

__all__ = ["identify", "identify_file"]
