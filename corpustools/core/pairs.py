"""Where the language pairs of a dataset lie.

One pair lies in OUT itself. Of several, each lies in OUT/pairs/NAME, laid out like an OUT of its own but for the card.
"""

import json
from collections.abc import Collection, Iterable
from pathlib import Path

from corpustools.core.errors import InputError

PAIRS = "pairs"
_SUMMARY = "audit/summary.json"


def pair_name(tags: Iterable[str]) -> str:
    """A pair's name as a config, as a folder and for `--pair`: "en-ha"."""
    return "-".join(tags)


def pair_folders(out: Path) -> dict[str, Path]:
    """The folder of each of several pairs, by name. It is empty for a dataset of one pair."""
    folders = sorted(out.glob(f"{PAIRS}/*/"))
    return {it.name: it for it in folders if (it / _SUMMARY).exists() or any(it.glob("data/default/*.parquet"))}


def pair_folder(out: str | Path, pair: str | None) -> Path:
    """The folder that holds a pair. A dataset's only pair need not be named."""
    out = Path(out)
    folders = pair_folders(out)
    if pair is None:
        if len(folders) > 1:
            raise InputError(f"{out} holds several pairs: {', '.join(folders)}. Choose one with --pair.")
        return next(iter(folders.values()), out)
    folders = named_folders(out) or {pair: out}
    return folders[find_pair(pair, folders, f"{out} has no pair")]


def named_folders(out: Path) -> dict[str, Path]:
    """The folder of each pair by name, be there one or several. An only pair's name is in its summary."""
    return pair_folders(out) or ({name: out} if (name := _only_pair(out)) else {})


def find_pair(asked: str, names: Collection[str], refusal: str) -> str:
    """The name that `--pair` means. It may have the two languages in the other order."""
    parts = asked.split("-")
    for name in ("-".join(parts[at:] + parts[:at]) for at in range(len(parts))):
        if name in names:
            return name
    raise InputError(f"{refusal} '{asked}'. Choose from: {', '.join(names)}.")


def _only_pair(out: Path) -> str | None:
    """None for a missing or damaged summary, which its reader explains."""
    try:
        return pair_name(json.loads((out / _SUMMARY).read_bytes())["tags"].values())
    except (OSError, ValueError, KeyError, TypeError):
        return None
