"""Uploading a dataset to the Hugging Face Hub."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import polars as pl
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import httpx, validate_repo_id  # type: ignore[attr-defined]

from corpustools.core import layout
from corpustools.core.errors import InputError
from corpustools.core.ledger import SPLITS
from corpustools.core.pairs import PAIRS, pair_folder, pair_folders
from corpustools.core.progress import log
from corpustools.core.summary import PairsSummary, Summary, pairs_of, read_whole_summary
from corpustools.dataset.card_edits import parse_card

_MOST_FILES_IN_FOLDER = 10_000  # the Hub's limit


@dataclass(frozen=True)
class Publication:
    """What was uploaded, or would be."""

    files: dict[str, int]  # each file's size in bytes, by its path in the repository
    url: str | None  # None after a dry run


def publish(out: str | Path, repo: str, *, public: bool = False, dry_run: bool = False) -> Publication:
    """Upload the card, the data, its history and the homophone table, and remove stale shards, in one commit.

    A new repository is private unless `public`. An existing one keeps its visibility, which must be the one asked for.
    A dry run checks the folder and contacts no one.
    """
    out = Path(out)
    summary = read_whole_summary(out)
    try:
        validate_repo_id(repo)
    except HFValidationError as error:
        raise InputError(f"{error} Give the repository as OWNER/NAME.") from None
    paths = [path for pattern in layout.PUBLISHED for path in sorted(out.glob(pattern))]
    for folder, count in Counter(path.parent for path in paths).items():
        if count > _MOST_FILES_IN_FOLDER:
            raise InputError(
                f"{folder} holds {count:,} files, and the Hub takes {_MOST_FILES_IN_FOLDER:,} in a folder. "
                "Run `corpustools clean` again with a larger --shard-rows."
            )
    _check_dataset(out, summary)
    files = {path.relative_to(out).as_posix(): path.stat().st_size for path in paths}
    if dry_run:
        return Publication(files, None)

    hub = HfApi()
    try:
        repo, head = _prepare_repository(hub, repo, public)
        message = f"Publish {summary['kept']:,} rows with corpustools (signature {summary['signature']})"
        _commit(hub, repo, head, out, files, message)
    except (httpx.HTTPError, OSError, ValueError, RuntimeError) as error:  # RuntimeError: the Hub's Xet storage
        raise InputError(f"Could not publish to {repo}: {_explain(error)}") from error
    return Publication(files, f"{hub.endpoint}/datasets/{repo}")


def _check_dataset(out: Path, summary: Summary | PairsSummary) -> None:
    """Refuse a folder whose card would not be true of its data."""
    card = out / layout.CARD
    if not card.is_file() or not summary["kept"]:
        raise InputError(f"{out} holds no card or no kept rows. Make a dataset with `corpustools clean` first.")
    for (name, pair), variant, split in product(pairs_of(summary).items(), layout.VARIANTS, SPLITS):
        folder = pair_folder(out, name)
        rows, expected = sum(map(_count_rows, layout.data_files(folder, variant, (split,)))), pair["splits"][split]
        if rows != expected:
            raise InputError(
                f"{folder}/data/{variant} holds {rows:,} rows of {split}, but the run wrote {expected:,}. "
                "Run `corpustools clean` again."
            )
    if strays := pair_folders(out).keys() - pairs_of(summary).keys():
        raise InputError(f"{out / PAIRS / min(strays)} is no part of this dataset's last run. Move it away.")
    try:
        metadata = parse_card(card.read_text("utf-8")).metadata
    except UnicodeDecodeError:
        raise InputError(f"{card} is not UTF-8. Save it as UTF-8.") from None
    if not metadata.get("license"):
        log.warning("The card names no licence. Add one with `clean --license ID`, or in the metadata of README.md.")


def _count_rows(path: Path) -> int:
    try:
        return int(pl.scan_parquet(path, glob=False).select(pl.len()).collect().item())
    except (pl.exceptions.PolarsError, OSError) as error:
        raise InputError(f"{path} is damaged ({error}). Run `corpustools clean` again.") from None


def _prepare_repository(hub: HfApi, repo: str, public: bool) -> tuple[str, str | None]:
    """Create the repository if need be, and give its full id and last commit. Its visibility is never changed."""
    repo = hub.create_repo(repo, repo_type="dataset", private=not public, exist_ok=True).repo_id
    info = hub.dataset_info(repo)
    if info.private and public:
        raise InputError(
            f"{repo} exists and is private. Making it public would also show its history and other files, so do "
            "that in its settings on the Hub. To update it as it is, leave out --public."
        )
    if not info.private and not public:
        raise InputError(f"{repo} exists and is public. Give --public to upload to it, or name another repository.")
    return repo, info.sha


def _commit(hub: HfApi, repo: str, head: str | None, out: Path, files: Collection[str], message: str) -> None:
    """Take the main branch from one whole version to the next.

    `create_commit` stores all files first and then makes one commit, where `upload_folder` commits in batches.
    The Hub refuses it if someone else has committed since `head`, as their shards would be mixed with these.
    """
    others = (name for name in hub.list_repo_files(repo, repo_type="dataset") if name not in files)
    stale = [CommitOperationDelete(name) for name in others if layout.is_generated(name, layout.PUBLISHED)]
    additions = [CommitOperationAdd(name, out / name) for name in files]
    hub.create_commit(repo, [*stale, *additions], repo_type="dataset", commit_message=message, parent_commit=head)


def _explain(error: Exception) -> str:
    """The Hub's own words, and the way out that fits them."""
    # huggingface_hub wraps the refusal of a card in an error that leaves some of the Hub's text out.
    refusal = error.__cause__ if isinstance(error.__cause__, HfHubHTTPError) else error
    status = refusal.response.status_code if isinstance(refusal, HfHubHTTPError) else None
    if status in (401, 403, 404):
        return f"{refusal}\nCheck that `hf auth login` or HF_TOKEN gives a token that may write there."
    if status == 400:
        return f"{refusal}\nThe repository is unchanged. If this concerns the card, mend the metadata of README.md."
    return f"{refusal}\nCheck the network and run this again. The repository never holds a part of an upload."
