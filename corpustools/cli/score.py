"""`corpustools score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from corpustools.cli.options import Inputs, Overwrite, with_settings
from corpustools.core.paths import named_paths
from corpustools.io.destinations import STDOUT, check_destination, open_destination

_MODEL = ("adequacy", "min_adequacy", "trusted", "encoder", "device")


@with_settings("Languages", "Reading", "Checks", *_MODEL, "Running")
def score(
    inputs: Inputs,
    options: dict[str, Any],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="A file, or - for stdout.")] = STDOUT,
    overwrite: Overwrite = False,
) -> None:
    """Score every pair, in input order, as TSV: source, target, adequacy, labse, reason."""
    from corpustools.api import scored
    from corpustools.config import configure
    from corpustools.io.writers import write_plain, write_table

    check_destination(out, "score", [*inputs, options.get("config"), *named_paths(configure(**options))], overwrite)
    with scored(inputs, **options) as batches, open_destination(out, "score") as stream:
        if out.suffix.lower() == ".csv":
            write_table(batches, stream, "csv")
        else:
            write_plain(batches, stream, decimals=4)
