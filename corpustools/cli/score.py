"""`corpustools score`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from corpustools.cli.options import Inputs, with_settings
from corpustools.errors import InputError
from corpustools.files import replacing

_MODEL = ("adequacy", "min_adequacy", "trusted", "encoder", "device")


@with_settings("Languages", "Reading", "Checks", *_MODEL, "Running")
def score(
    inputs: Inputs,
    options: dict[str, Any],
    out: Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="Default: stdout.")] = None,
) -> None:
    """Score every pair, in input order, as TSV: source, target, adequacy, labse, reason."""
    from corpustools.api import scored

    to_file = out is not None and str(out) != "-"
    if out and to_file and out.exists() and any(Path(name).exists() and out.samefile(name) for name in inputs):
        raise InputError(f"{out} is an input. Choose another -o.")
    with scored(inputs, **options) as rows, ExitStack() as stack:
        stream = sys.stdout.buffer
        if out and to_file:
            stream = stack.enter_context(stack.enter_context(replacing(out)).open("wb"))
        for batch in rows.collect_batches():
            stream.write(
                batch.write_csv(separator="\t", include_header=False, quote_style="never", float_precision=4).encode()
            )
