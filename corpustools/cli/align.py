"""`corpustools align`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from corpustools.cli.options import with_settings
from corpustools.errors import InputError
from corpustools.files import replacing
from corpustools.progress import log

_DOUBTFUL = 0.9


@with_settings("src", "tgt", "rules", "encoding", "skip", "adequacy", "trusted", "encoder", "device", "jobs")
def align(
    source: Annotated[Path, Argument(metavar="SRC", help="A text file, a web page, or a folder of them.")],
    target: Annotated[Path, Argument(metavar="TGT", help="Its translation. Folders are paired by file name.")],
    options: dict[str, Any],
    out: Annotated[
        Path, Option("--out", "-o", metavar="FILE", help="A .tsv, .csv, .jsonl or .parquet file, or - for stdout.")
    ] = Path("-"),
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
    if out.is_dir() or (
        out.exists() and any(map(out.samefile, filter(Path.exists, (source, target, *settings.trusted))))
    ):
        raise InputError(f"-o {out} is a folder or an input. Name a file to write.")
    beads = documents.align(source, target, split, **options)
    with ExitStack() as stack:
        stream = sys.stdout.buffer
        if out != Path("-"):
            # A link, a pipe or a device is written through, never replaced.
            in_place = out.is_symlink() or (out.exists() and not out.is_file())
            stream = stack.enter_context((out if in_place else stack.enter_context(replacing(out))).open("wb"))
        if layout == "pairs":
            writing.write_pairs(beads, stream, suffix, settings)
        else:
            writing.write_indices(beads, stream)
    has_source, has_target = beads["source"] != "", beads["target"] != ""
    paired = beads["confidence"].filter(has_source & has_target)
    counts = len(paired), (paired < _DOUBTFUL).sum(), (has_source & ~has_target).sum(), (has_target & ~has_source).sum()
    log.info("Pairs: %d, of which %d in doubt. Sentences without a partner: %d source, %d target.", *counts)
