"""`corpustools identify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def identify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A text file, or - for stdin.")] = "-",
    lid_model: Annotated[Path | None, typer.Option(metavar="FILE", help="Another fastText language model.")] = None,
    rules: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of more language packs.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The text encoding, such as cp1252.")] = None,
) -> None:
    """Print each line's language: a BCP 47 tag, a tab and the confidence. The tag is 'und' if it cannot tell."""
    from corpustools.io.writers import write_plain
    from corpustools.tools.identify import identify_file

    write_plain(identify_file(file, lid_model, rules, encoding), sys.stdout.buffer, decimals=3)
