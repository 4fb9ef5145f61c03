"""Datasets on the Hugging Face Hub."""

import glob
import re

import httpx2
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError

from corpustools.errors import InputError


def download(address: str) -> str:
    """Fetch `hf://datasets/OWNER/NAME[@REVISION][/PATH]` into the Hub's cache. Returns the same path or glob there."""
    parts = re.fullmatch(r"hf://?datasets/([^/]+/[^/@]+)(?:@(refs/\w+/\w+|[^/]+))?/?(.*?)/?", address)
    if parts is None or ".." in parts[3].split("/"):
        raise InputError(f"{address} is not a dataset's address. Write it as hf://datasets/OWNER/NAME/PATH.")
    repository, revision, path = parts.groups()
    wanted = [path.replace("**/", "*"), f"{path}/*"] if path else None
    try:
        folder = snapshot_download(repository, repo_type="dataset", revision=revision, allow_patterns=wanted)
    except (OSError, HFValidationError, httpx2.HTTPError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{address} cannot be fetched: {cause} Check the name and the connection; "
            "for a private dataset, run `hf auth login`."
        ) from error
    if not glob.glob(pattern := f"{glob.escape(str(folder))}/{path}", recursive=True):  # noqa: PTH207
        raise InputError(f"{address}: the dataset has no such file. Check the path.")
    return pattern
