"""Repairs, normalization and the measuring of text."""
