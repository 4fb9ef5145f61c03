"""Text that was saved in an encoding without its letters, each of which became a question mark."""

import polars as pl

from corpustools.packs import Pack


def lost_letters(column: str, pack: Pack) -> pl.Expr:
    """True where question marks stand for letters."""
    return pl.col(column).str.contains(r"\?\?\? \?\?\?").fill_null(False)
