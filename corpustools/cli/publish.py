"""`corpustools publish`."""

from pathlib import Path
from typing import Annotated

import typer

from corpustools.cli.console import say


def publish(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder that clean wrote.")],
    repo: Annotated[str, typer.Argument(metavar="REPO", help="The dataset on the Hub: OWNER/NAME.")],
    public: Annotated[bool, typer.Option("--public", help="Let anyone see it. Default: private.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the files, and contact no one.")] = False,
) -> None:
    """Upload the card, the data and the homophone table to the Hugging Face Hub."""
    from corpustools.dataset.publish import publish as upload

    publication = upload(out, repo, public=public, dry_run=dry_run)
    size = f"{len(publication.files):,} files ({sum(publication.files.values()) / 1e6:,.1f} MB)"
    visibility = "public" if public else "private"
    if dry_run:
        print(*publication.files, sep="\n")
        say(f"Would upload {size} to the {visibility} dataset {repo}, and remove its stale shards.")
    else:
        say(f"Uploaded {size} to a {visibility} dataset.")
        print(publication.url)
