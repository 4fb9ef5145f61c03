"""`corpustools align`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from corpustools.cli.options import Overwrite, with_settings
from corpustools.core.paths import named_paths
from corpustools.core.progress import log
from corpustools.io.destinations import STDOUT, check_destination, open_destination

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
    overwrite: Overwrite = False,
) -> None:
    """Pair the sentences of a document with those of its translation."""
    from corpustools.config import configure, pair_of
    from corpustools.io.writers import format_for
    from corpustools.tools import align as documents

    settings = configure(**options)
    format = format_for(out, plain_suffixes=("", ".tsv", ".txt")) if layout == "pairs" else ""
    check_destination(out, "align", [source, target, options.get("config"), *named_paths(settings)], overwrite)
    beads = documents.align(source, target, split, **options)
    with open_destination(out, "align") as stream:
        if layout == "pairs":
            documents.write_pairs(beads, stream, format, pair_of(settings))
        else:
            documents.write_indices(beads, stream)
    has_source, has_target = beads["source"] != "", beads["target"] != ""
    paired = beads["confidence"].filter(has_source & has_target)
    counts = len(paired), (paired < _DOUBTFUL).sum(), (has_source & ~has_target).sum(), (has_target & ~has_source).sum()
    log.info("Pairs: %d, of which %d in doubt. Sentences without a partner: %d source, %d target.", *counts)
