"""`corpustools review`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Option

from corpustools.cli.console import say
from corpustools.cli.options import with_settings
from corpustools.core.errors import InputError
from corpustools.review.opinions import DEFAULT_OVERLAP, Queue


@with_settings("rules", "encoding", "adequacy", "trusted", "encoder", "device")
def review(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder that `clean` wrote.")],
    options: dict[str, Any],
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
    if export:
        from corpustools.review.batches import export_batch

        if not reviewer:
            raise InputError("Say whom the batch is for, with --reviewer NAME.")
        count = export_batch(out, export, reviewer, size=size, queue=queue, overlap=overlap, **options)
        say(f"Wrote {count:,} pairs to {export}. When it comes back, give it to --import.")
    elif import_:
        from corpustools.review.batches import import_batch

        counts = import_batch(out, import_, reviewer, **options)
        say(f"{import_}: {', '.join(f'{count:,} {kind}' for kind, count in counts.most_common()) or 'no rows'}.")
    elif reviewer:
        raise InputError("--reviewer goes with --export or --import. To give someone a link, use --invite NAME.")
    else:
        from corpustools.review.server import serve_review

        where: dict[str, Any] = {
            "host": host,
            "port": port,
            "invite": invite or (),
            "announce": partial(print, flush=True),
        }
        serve_review(out, overlap=overlap, align=align, split=split, **where, **options)
