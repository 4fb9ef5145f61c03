"""`corpustools normalize`."""

import sys
from typing import Annotated, Any

import typer

from corpustools.cli.options import with_settings

_TABLE = "A dataset's folder or its homophones.json; 'standard'; or 'counted', to count this text's own letters."


@with_settings("rules", "encoding", "skip", "tokenize")
def normalize(
    lang: Annotated[str, typer.Option("--lang", metavar="LANG", help="The text's language.")],
    options: dict[str, Any],
    file: Annotated[str, typer.Argument(metavar="FILE", help="A text file, or - for stdin.")] = "-",
    homophones: Annotated[str, typer.Option(metavar="FILE", help=_TABLE)] = "standard",
) -> None:
    """Repair and normalize text, line by line, as a dataset's `normalized` variant was."""
    from corpustools.tools.normalize import normalize_file

    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in normalize_file(file, lang, homophones, **options))
