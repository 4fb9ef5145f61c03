"""Datasets on the Hugging Face Hub."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import httpx2
from huggingface_hub import get_cached_repo_tree, snapshot_download
from huggingface_hub.errors import CachedRepoTreeNotFoundError, HFValidationError

from corpustools.core.errors import InputError
from corpustools.io.readers.path_languages import in_other_languages
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.repository import choose_files, dataset_files
from corpustools.io.readers.source import Source


def download(address: str, options: ReadOptions) -> Iterator[Source]:
    """Fetch the run's languages from `hf://datasets/OWNER/NAME[@REVISION][/PATH]` into the Hub's cache."""
    parts = re.fullmatch(r"hf://?datasets/([^/]+/[^/@]+)(?:@(refs/\w+/\w+|[^/]+))?/?(.*?)/?", address)
    if parts is None or ".." in parts[3].split("/"):
        raise InputError(f"{address} is not a dataset's address. Write it as hf://datasets/OWNER/NAME/PATH.")
    repository, revision, path = parts[1], parts[2] and unquote(parts[2]), parts[3]
    try:
        card = ["README.md", ".gitattributes"]  # every repository has the second, so its snapshot is never empty
        folder = Path(snapshot_download(repository, repo_type="dataset", revision=revision, allow_patterns=card))
        commit = folder.name
        names = sorted(file.path for file in get_cached_repo_tree(repository, repo_type="dataset", revision=commit))
        files = choose_files(folder, names, options, path)
        if not files:
            raise InputError(f"{address}: the dataset has no such file or config. Check the path.")
        other = in_other_languages(list(files), options)
        files = {name: split for name, split in files.items() if name not in other}
        snapshot_download(repository, repo_type="dataset", revision=commit, allow_patterns=[*map(glob.escape, files)])
    except (OSError, CachedRepoTreeNotFoundError, HFValidationError, httpx2.HTTPError) as error:
        cause = getattr(error, "server_message", None) or str(error).partition("\n")[0]
        raise InputError(
            f"{address} cannot be fetched: {cause} Check the name and the connection; "
            "for a private dataset, run `hf auth login`."
        ) from error
    return dataset_files(folder, files, repository.partition("/")[2], found=path not in files)
