"""The commands that work on plain text: `identify`, `normalize`, `align`, `mine`, `draft` and `evaluate`."""

import dataclasses
import json
import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import corpustools
from corpustools.cli.console import plain, say
from corpustools.cli.flags import InputPaths, Overwrite, with_settings
from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.destinations import STDOUT, check_destination, open_destination
from corpustools.models.aligner import DOUBTFUL

TextFile = Annotated[str, Argument(metavar="FILE", help="A text file, or - for stdin.")]
PairsFile = Annotated[
    Path, Option("--out", "-o", metavar="FILE", help="A .tsv, .csv, .jsonl or .parquet file, or - for stdout.")
]
Split = Annotated[Literal["sentences", "lines"], Option(help="'lines': each line is a sentence.")]

_TABLE = "A dataset's folder or its homophones.json; 'standard'; or 'counted', to count this text's own letters."


def identify(
    file: TextFile = "-",
    lid_model: Annotated[Path | None, Option(metavar="FILE", help="Another fastText language model.")] = None,
    rules: Annotated[Path | None, Option(metavar="DIR", help="A folder of more language packs.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The text encoding, such as cp1252.")] = None,
) -> None:
    """Print each line's language: a BCP 47 tag, a tab and the confidence. The tag is 'und' if it cannot tell."""
    from corpustools.io.writers import write_plain

    write_plain(corpustools.identify_file(file, lid_model, rules, encoding), sys.stdout.buffer, decimals=3)


@with_settings("rules", "encoding", "skip", "tokenize")
def normalize(
    lang: Annotated[str, Option("--lang", metavar="LANG", help="The text's language.")],
    options: dict[str, Any],
    file: TextFile = "-",
    homophones: Annotated[str, Option(metavar="FILE", help=_TABLE)] = "standard",
) -> None:
    """Repair and normalize text, line by line, as a dataset's `normalized` variant was."""
    lines = corpustools.normalize_file(file, lang, homophones, **options)
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)


@with_settings(
    "src", "tgt", "rules", "encoding", "skip", "adequacy", "trusted", "no_word_tables", "encoder", "device", "jobs"
)
def align(
    source: Annotated[Path, Argument(metavar="SRC", help="A text file, a web page, or a folder of them.")],
    target: Annotated[Path, Argument(metavar="TGT", help="Its translation. Folders are paired by file name.")],
    options: dict[str, Any],
    out: PairsFile = STDOUT,
    split: Split = "sentences",
    layout: Annotated[
        Literal["pairs", "indices"], Option("--format", help="'indices': sentence numbers, as [6]:[6, 7].")
    ] = "pairs",
    overwrite: Overwrite = False,
) -> None:
    """Pair the sentences of a document with those of its translation."""
    from corpustools.config import configure, files_read, pair_of
    from corpustools.io.writers import format_for
    from corpustools.tools import align as documents

    settings = configure(**options)
    format = format_for(out, plain_suffixes=("", ".tsv", ".txt")) if layout == "pairs" else ""
    check_destination(out, "align", [source, target, *files_read(options)], overwrite)
    beads = documents.align(source, target, split, **options)
    with open_destination(out, "align") as stream:
        if layout == "pairs":
            documents.write_pairs(beads, stream, format, pair_of(settings))
        else:
            documents.write_indices(beads, stream)
    has_source, has_target = beads["source"] != "", beads["target"] != ""
    paired = beads["confidence"].filter(has_source & has_target)
    counts = len(paired), (paired < DOUBTFUL).sum(), (has_source & ~has_target).sum(), (has_target & ~has_source).sum()
    log.info("Pairs: %d, of which %d in doubt. Sentences without a partner: %d source, %d target.", *counts)


@with_settings("src", "tgt", "rules", "lid_model", "Reading", "skip", "trusted", "no_word_tables", "jobs")
def mine(
    source: Annotated[str, Argument(metavar="SRC", help="Articles: a folder, a glob, a table or a web archive.")],
    options: dict[str, Any],
    target: Annotated[
        str | None, Argument(metavar="TGT", help="Those in the other language, unless SRC holds both.")
    ] = None,
    out: PairsFile = STDOUT,
    split: Split = "sentences",
    overwrite: Overwrite = False,
) -> None:
    """Find the sentences that translate each other in two piles of articles. Run it again to resume."""
    from corpustools.tools.mine import mine_to_file

    pairs, counts = mine_to_file(source, target, out, split, overwrite, **options)
    rows = [["", "Articles", "With a partner", "Sentences", "With a partner"]]
    rows += [[language, *(f"{count:,}" for count in own)] for language, *own in counts.rows()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]))
    say(f"\nPairs: {len(pairs):,}, of which {(pairs['confidence'] < DOUBTFUL).sum():,} in doubt.")
    if pairs.is_empty():
        say("No article seems to be translated. Check --src and --tgt, or give known pairs with --trusted.")


@with_settings("src", "tgt", "rules", "Reading", "skip", "device")
def draft(
    inputs: InputPaths,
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
    options |= {"beams": beams, "batch_size": batch_size, "prefix": prefix, "model_codes": model_codes}
    table = corpustools.draft(list(inputs), out, model=model, overwrite=overwrite, **options)
    say(f"Wrote {table.height:,} rows to {out}. Give it to `corpustools clean`, and then run `corpustools review`.")


@with_settings("rules", "encoding", "skip")
def evaluate(
    hypotheses: Annotated[list[str], Argument(metavar="HYP...", help="Systems' output. The first is the baseline.")],
    reference: Annotated[str, Argument(metavar="REF", help="The reference, a segment a line.")],
    options: dict[str, Any],
    lang: Annotated[str, Option("--lang", metavar="LANG", help="The language of these files.")],
    ref: Annotated[list[str] | None, Option(metavar="FILE", help="A further reference.")] = None,
    tokenizer: Annotated[str | None, Option(metavar="NAME", help="One of sacrebleu's. Default: by language.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """BLEU and chrF++ on raw and normalized text, with confidence intervals and a paired test."""
    results = corpustools.evaluate(hypotheses, [reference, *(ref or [])], lang, tokenizer, **options)
    if as_json:
        print(json.dumps([*map(dataclasses.asdict, results)], indent=2))
        return
    width, blocks = max(len(result.system) for result in results), []
    for _, (baseline, *others) in groupby(results, lambda result: (result.metric, result.text)):
        lines = [f"{baseline.metric}, {baseline.text} text ({baseline.signature})"]
        for result in (baseline, *others):
            test = f"  {result.score - baseline.score:+6.2f}  p = {result.p_value:.3f}" if result.p_value else ""
            lines.append(f"  {result.system:{width}}  {result.score:6.2f} ± {result.margin:5.2f}{test}")
        blocks.append("\n".join(lines))
    print(plain("\n\n".join(blocks)))
