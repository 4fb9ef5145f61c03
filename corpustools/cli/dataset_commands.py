"""The commands that take a run's folder: `explain`, `diff`, `export`, `publish` and `review`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import corpustools
from corpustools.cli.console import say
from corpustools.cli.flags import with_settings
from corpustools.core.errors import InputError
from corpustools.core.pairs import pair_folder
from corpustools.review.opinions import DEFAULT_OVERLAP, Queue

Out = Annotated[Path, Argument(metavar="OUT", help="The folder that `clean` wrote.")]
Pair = Annotated[str | None, Option(metavar="NAME", help="Which of several language pairs, such as en-ha.")]


def explain(
    out: Annotated[Path, Argument(metavar="OUT", help="The folder that clean or audit wrote.")],
    pair: Pair = None,
    line: Annotated[int | None, Option(metavar="N", max=2**62, help="The row on this line of an input.")] = None,
    id: Annotated[int | None, Option(metavar="N", max=2**62, help="The row with this id.")] = None,
    grep: Annotated[str | None, Option(metavar="TEXT", help="Rows that hold this text, in any case.")] = None,
    reason: Annotated[str | None, Option(metavar="NAME", help="Rows rejected for this reason.")] = None,
    origin: Annotated[str | None, Option(metavar="NAME", help="Only rows of this input.")] = None,
    max_rows: Annotated[int, Option(metavar="N", min=1, max=2**31, help="The most rows to show.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object for each row.")] = False,
) -> None:
    """Show a row's original text, its repairs, its scores and why it was kept or rejected."""
    from corpustools.cli.results import print_row

    out = pair_folder(out, pair)
    summary = corpustools.read_summary(out)
    rows = corpustools.explain(out, line=line, id=id, grep=grep, reason=reason, origin=origin, max_rows=max_rows + 1)
    if not rows:
        inputs = ", ".join(entry["origin"] for entry in summary["inputs"][:5])
        raise InputError(
            f"{out}: no row matches. The ledger has {summary['read']:,} rows, from {inputs}, "
            f"and the reasons: {', '.join(summary['reasons']) or 'none'}."
        )
    for row in rows[:max_rows]:
        if as_json:
            print(json.dumps(row))
        else:
            print_row(row, summary)
    if len(rows) > max_rows:
        say(f"More rows match. --max-rows shows more than {max_rows}.")


def diff(
    old: Annotated[Path, Argument(metavar="OLD", help="The earlier version: a folder that clean wrote, or a clone.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The later version.")],
    pair: Pair = None,
    max_rows: Annotated[
        int | None,
        Option(metavar="N", min=1, max=2**31, help="The most rows for each cause. Default: 3, or all in JSON."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object, with the counts and the rows.")] = False,
) -> None:
    """Show which rows were added, removed, changed or moved between two versions of a dataset, and why."""
    from corpustools.cli.diff_results import print_json, print_text

    found = corpustools.diff(old, new, pair)
    if as_json:
        print_json(found, max_rows)
    else:
        print_text(found, max_rows or 3)


def export(
    out: Out,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    pair: Pair = None,
    format: Annotated[Literal["moses", "tsv", "jsonl", "tmx", "xlsx"], Option(help="The file format.")] = "tsv",
    variant: Annotated[Literal["default", "normalized"], Option(help="Which text to write.")] = "default",
    split: Annotated[list[str] | None, Option(metavar="NAME", help="Write only this split.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier export.")] = False,
) -> None:
    """Write a cleaned dataset as Moses file pairs, TSV, JSON Lines, TMX or xlsx, and print the files' names."""
    for path in corpustools.export(out, output, format, variant, tuple(split or ()), overwrite, pair):
        print(path)


def publish(
    out: Out,
    repo: Annotated[str, Argument(metavar="REPO", help="The dataset on the Hub: OWNER/NAME.")],
    public: Annotated[bool, Option("--public", help="Let anyone see it. Default: private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the files, and contact no one.")] = False,
) -> None:
    """Upload the card, the data, its history and the homophone table to the Hugging Face Hub."""
    publication = corpustools.publish(out, repo, public=public, dry_run=dry_run)
    size = f"{len(publication.files):,} files ({sum(publication.files.values()) / 1e6:,.1f} MB)"
    visibility = "public" if public else "private"
    if dry_run:
        print(*publication.files, sep="\n")
        say(f"Would upload {size} to the {visibility} dataset {repo}, and remove its stale shards.")
    else:
        say(f"Uploaded {size} to a {visibility} dataset.")
        print(publication.url)


@with_settings("rules", "encoding", "adequacy", "trusted", "no_word_tables", "encoder", "device")
def review(
    out: Out,
    options: dict[str, Any],
    pair: Pair = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs --invite.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", help="0 takes any free port.")] = 8765,
    invite: Annotated[
        list[str] | None, Option(metavar="NAME", help="Let in only these people, each by a link.")
    ] = None,
    overlap: Annotated[
        float, Option(metavar="SHARE", help="The share of pairs that two people score.")
    ] = DEFAULT_OVERLAP,
    align: Annotated[
        tuple[Path, Path] | None, Option(metavar="SRC TGT", help="Documents, or folders, to align by hand.")
    ] = None,
    split: Annotated[Literal["sentences", "lines"], Option(help="How --align cuts up a document.")] = "sentences",
    export: Annotated[Path | None, Option(metavar="FILE", help="Write a batch as xlsx, and stop.")] = None,
    import_: Annotated[Path | None, Option("--import", metavar="FILE", help="Take a batch back, and stop.")] = None,
    reviewer: Annotated[str | None, Option(metavar="NAME", help="Whose batch it is.")] = None,
    size: Annotated[int, Option(metavar="N", help="The pairs in a batch.")] = 200,
    queue: Annotated[Queue, Option(help="Where a batch comes from.")] = "priority",
) -> None:
    """Let speakers score, correct, translate and align pairs, in a browser or a spreadsheet."""
    if sum(map(bool, (export, import_, align or invite))) > 1:
        raise InputError("--export, --import and the app (--align, --invite) are separate runs. Give one at a time.")
    out = pair_folder(out, pair)
    if export:
        if not reviewer:
            raise InputError("Say whom the batch is for, with --reviewer NAME.")
        count = corpustools.export_batch(out, export, reviewer, size=size, queue=queue, overlap=overlap, **options)
        say(f"Wrote {count:,} pairs to {export}. When it comes back, give it to --import.")
    elif import_:
        counts = corpustools.import_batch(out, import_, reviewer, **options)
        say(f"{import_}: {', '.join(f'{count:,} {kind}' for kind, count in counts.most_common()) or 'no rows'}.")
    elif reviewer:
        raise InputError("--reviewer goes with --export or --import. To give someone a link, use --invite NAME.")
    else:
        options |= {"host": host, "port": port, "invite": invite or ()}
        corpustools.serve_review(out, overlap=overlap, align=align, split=split, **options)
