"""`corpustools export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def export(
    out: Annotated[Path, typer.Argument(help="The folder that `clean` wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    format: Annotated[Literal["moses", "tsv", "jsonl", "tmx", "xlsx"], typer.Option(help="The file format.")] = "tsv",
    variant: Annotated[Literal["default", "normalized"], typer.Option(help="Which text to write.")] = "default",
    split: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Write only this split.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier export.")] = False,
) -> None:
    """Write a cleaned dataset as Moses file pairs, TSV, JSON Lines, TMX or xlsx, and print the files' names."""
    from corpustools.dataset import export as exporter

    for path in exporter.export(out, output, format, variant, tuple(split or ()), overwrite):
        print(path)
