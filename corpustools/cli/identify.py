"""`corpustools identify`."""

import sys
from typing import Annotated, Any

import typer

from corpustools.cli.options import with_settings


@with_settings("lid_model", "rules", "encoding")
def identify(
    options: dict[str, Any],
    file: Annotated[str, typer.Argument(metavar="FILE", help="A text file, or - for stdin.")] = "-",
) -> None:
    """Print each line's language: a BCP 47 tag, a tab and the confidence. The tag is 'und' if it cannot tell."""
    from corpustools.langid import identify_file

    for found in identify_file(file, **options):
        sys.stdout.write(found.write_csv(include_header=False, separator="\t", float_precision=3))
