"""Sentence alignment: which sentences of a document translate which of another."""
