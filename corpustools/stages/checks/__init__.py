"""Checks: each gives a row a named reason, or none."""
