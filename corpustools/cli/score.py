"""`corpustools score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from corpustools.cli.options import Inputs, with_settings
from corpustools.cli.output import STDOUT, check_output, open_output

_MODEL = ("adequacy", "min_adequacy", "trusted", "encoder", "device")


@with_settings("Languages", "Reading", "Checks", *_MODEL, "Running")
def score(
    inputs: Inputs,
    options: dict[str, Any],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="A file, or - for stdout.")] = STDOUT,
) -> None:
    """Score every pair, in input order, as TSV: source, target, adequacy, labse, reason."""
    from corpustools.api import scored

    check_output(out, [*inputs, *options.get("trusted", ())])
    with scored(inputs, **options) as rows, open_output(out) as stream:
        for batch in rows.collect_batches():
            stream.write(
                batch.write_csv(separator="\t", include_header=False, quote_style="never", float_precision=4).encode()
            )
