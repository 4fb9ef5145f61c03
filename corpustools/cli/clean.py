"""`corpustools clean`."""

import sys
import tempfile
from typing import Annotated, Any

import typer

from corpustools.cli.options import PIPELINE, Inputs, with_settings


@with_settings(*PIPELINE, "Card")
def clean(
    inputs: Inputs,
    out: Annotated[
        str, typer.Option("--out", "-o", metavar="OUT", help="The dataset's folder, or - for TSV on stdout.")
    ],
    options: dict[str, Any],
) -> None:
    """Turn noisy text into a clean dataset, with splits, a card and an audit."""
    from corpustools import api
    from corpustools.cli.verdict import print_outcome

    if out != "-":
        print_outcome(api.clean(inputs, out, **options))
        return

    from corpustools.core.ledger import KEPT, scan_ledger
    from corpustools.io.writers import write_plain

    with tempfile.TemporaryDirectory(prefix="corpustools-") as scratch:
        summary = api.clean(inputs, scratch, **options)
        pairs = scan_ledger(scratch).filter(KEPT).select(*summary["languages"])
        write_plain(pairs.collect_batches(), sys.stdout.buffer)
    print_outcome(summary)
