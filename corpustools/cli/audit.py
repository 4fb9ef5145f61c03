"""`corpustools audit`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from corpustools.cli.console import say
from corpustools.cli.options import PIPELINE, Inputs, with_settings


@with_settings(*PIPELINE)
def audit(
    inputs: Inputs,
    options: dict[str, Any],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="OUT", help="A folder for the ledger and the report.")
    ] = None,
    sample: Annotated[int | None, typer.Option(metavar="N", help="Check N rows from all over the input.")] = None,
    fail_on: Annotated[
        list[str] | None, typer.Option(metavar="LIMIT", help="Exit with 1 past a limit, such as 'rejected>10%'.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Say what is wrong with a corpus, worst problems first. Writes no data."""
    from corpustools import api
    from corpustools.cli.verdict import print_verdict
    from corpustools.report.gates import failed_gates, parse_gates

    gates = parse_gates(fail_on or [])
    summary = api.audit(inputs, out, sample=sample, **options)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        print_verdict(summary)
    say(f"Report: {out / 'audit' / 'report.html'}" if out else "Add -o OUT for the report and the ledger.")
    failures = failed_gates(gates, summary)
    for failure in failures:
        say(failure)
    if failures:
        raise typer.Exit(1)
