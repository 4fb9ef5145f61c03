"""The commands that run the stages: `clean`, `audit` and `score`."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import corpustools
from corpustools.cli.console import say
from corpustools.cli.flags import InputPaths, InputsOrRecipe, Overwrite, with_settings
from corpustools.core.errors import InputError
from corpustools.io.destinations import STDOUT, check_destination, open_destination

_PIPELINE = ("Languages", "Reading", "Checks", "Adequacy", "Normalization", "Splits", "Running")
_MODEL = ("adequacy", "min_adequacy", "trusted", "no_word_tables", "encoder", "device")


@with_settings(*_PIPELINE, "Card")
def clean(
    out: Annotated[str, Option("--out", "-o", metavar="OUT", help="The dataset's folder, or - for TSV on stdout.")],
    options: dict[str, Any],
    inputs: InputsOrRecipe = None,
) -> None:
    """Turn noisy text into a clean dataset, with splits, a card and an audit."""
    from corpustools.cli.results import print_outcome
    from corpustools.core.layout import RECIPE
    from corpustools.core.ledger import KEPT
    from corpustools.core.summary import pairs_of
    from corpustools.io.writers import write_plain

    if out == "-":
        with tempfile.TemporaryDirectory(prefix="corpustools-") as scratch:
            summary = corpustools.clean(inputs or (), scratch, **options)
            only, *others = pairs_of(summary).values()
            if others:
                raise InputError("-o - writes one language pair. For several, give a folder, and then use `export`.")
            pairs = corpustools.scan_ledger(scratch).filter(KEPT).select(*only["languages"])
            write_plain(pairs.collect_batches(), sys.stdout.buffer)
    else:
        summary = corpustools.clean(inputs or (), out, **options)
    print_outcome(summary)
    if inputs and out != "-":
        say(f"\nTo name and credit the sources, start from the recipe of this run: {Path(out, RECIPE)}")


@with_settings(*_PIPELINE)
def audit(
    options: dict[str, Any],
    inputs: InputsOrRecipe = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="OUT", help="A folder for the ledger and the report.")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Check N rows from all over the input.")] = None,
    fail_on: Annotated[
        list[str] | None, Option(metavar="LIMIT", help="Exit with 1 past a limit, such as 'rejected>10%'.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Say what is wrong with a corpus, worst problems first. Writes no data."""
    from corpustools.cli.results import print_verdict
    from corpustools.report.gates import parse_gate

    gates = [parse_gate(expression) for expression in fail_on or []]
    summary = corpustools.audit(inputs or (), out, sample=sample, **options)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        print_verdict(summary)
    say(f"Report: {out / 'audit' / 'report.html'}" if out else "Add -o OUT for the report and the ledger.")
    if failures := [failure for gate in gates if (failure := gate(summary))]:
        say("\n".join(failures))
        raise Exit(1)


@with_settings("Languages", "Reading", "Checks", *_MODEL, "Running")
def score(
    inputs: InputPaths,
    options: dict[str, Any],
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="A file, or - for stdout.")] = STDOUT,
    overwrite: Overwrite = False,
) -> None:
    """Score every pair, in input order, as TSV: source, target, adequacy, labse, reason."""
    from corpustools.api import scored
    from corpustools.config import files_read
    from corpustools.io.writers import write_plain, write_table

    check_destination(out, "score", [*inputs, *files_read(options)], overwrite)
    with scored(inputs, **options) as batches, open_destination(out, "score") as stream:
        if out.suffix.lower() == ".csv":
            write_table(batches, stream, "csv")
        else:
            write_plain(batches, stream, decimals=4)
