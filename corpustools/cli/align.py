"""`corpustools align`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from corpustools.cli.options import with_settings
from corpustools.cli.output import STDOUT, check_output, open_output
from corpustools.progress import log

_DOUBTFUL = 0.9


@with_settings("src", "tgt", "rules", "encoding", "skip", "adequacy", "trusted", "encoder", "device", "jobs")
def align(
    source: Annotated[Path, Argument(metavar="SRC", help="A text file, a web page, or a folder of them.")],
    target: Annotated[Path, Argument(metavar="TGT", help="Its translation. Folders are paired by file name.")],
    options: dict[str, Any],
    out: Annotated[
        Path, Option("--out", "-o", metavar="FILE", help="A .tsv, .csv, .jsonl or .parquet file, or - for stdout.")
    ] = STDOUT,
    split: Annotated[Literal["sentences", "lines"], Option(help="'lines': each line is a sentence.")] = "sentences",
    layout: Annotated[
        Literal["pairs", "indices"], Option("--format", help="'indices': sentence numbers, as [6]:[6, 7].")
    ] = "pairs",
) -> None:
    """Pair the sentences of a document with those of its translation."""
    from corpustools.alignment import documents, writing
    from corpustools.configure import configure

    settings = configure(**options)
    suffix = writing.suffix_of(out) if layout == "pairs" else ""
    check_output(out, [source, target, *settings.trusted])
    beads = documents.align(source, target, split, **options)
    with open_output(out) as stream:
        if layout == "pairs":
            writing.write_pairs(beads, stream, suffix, settings)
        else:
            writing.write_indices(beads, stream)
    has_source, has_target = beads["source"] != "", beads["target"] != ""
    paired = beads["confidence"].filter(has_source & has_target)
    counts = len(paired), (paired < _DOUBTFUL).sum(), (has_source & ~has_target).sum(), (has_target & ~has_source).sum()
    log.info("Pairs: %d, of which %d in doubt. Sentences without a partner: %d source, %d target.", *counts)
