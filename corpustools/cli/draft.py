"""`corpustools draft`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from corpustools.cli.console import say
from corpustools.cli.options import Inputs, Overwrite, with_settings
from corpustools.core.errors import InputError


@with_settings("src", "tgt", "rules", "Reading", "skip", "device")
def draft(
    inputs: Inputs,
    options: dict[str, Any],
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="A .tsv, .csv, .jsonl or .parquet file.")],
    model: Annotated[str | None, Option(metavar="NAME|DIR", help="A seq2seq model on the Hub or in a folder.")] = None,
    blank: Annotated[bool, Option("--blank", help="Use no model: leave each target for people to write.")] = False,
    beams: Annotated[int, Option(metavar="N", help="The width of the beam search.")] = 4,
    batch_size: Annotated[int, Option(metavar="N", help="The sentences translated at once.")] = 16,
    prefix: Annotated[str | None, Option(metavar="TEXT", help="An instruction to put before each sentence.")] = None,
    model_codes: Annotated[
        tuple[str, str] | None, Option(metavar="SRC TGT", help="The model's own codes, in place of those found.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Translate monolingual text with a model, into pairs for `clean` and `review`. Run it again to resume."""
    if blank == (model is not None):
        raise InputError("Give either --model, such as --model Helsinki-NLP/opus-mt-en-tw, or --blank.")
    from corpustools.tools import draft as drafting

    options |= {"beams": beams, "batch_size": batch_size, "prefix": prefix, "model_codes": model_codes}
    table = drafting.draft(list(inputs), out, model=model, overwrite=overwrite, **options)
    say(f"Wrote {table.height:,} rows to {out}. Give it to `corpustools clean`, and then run `corpustools review`.")
