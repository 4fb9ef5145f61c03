"""Which of the pairs that OUT holds each pair of a new run succeeds."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from corpustools.core.errors import InputError
from corpustools.core.layout import SUMMARY, data_files
from corpustools.core.pairs import pair_folders
from corpustools.dataset.previous import holds_languages
from corpustools.languages.pair import LanguagePair


def held_folders(out: Path) -> list[Path]:
    """The folder of each pair in OUT, be there one or several."""
    return list(pair_folders(out).values()) or ([out] if data_files(out) or (out / SUMMARY).exists() else [])


def match_pairs(folders: list[Path], pairs: Mapping[str, LanguagePair]) -> dict[str, Path]:
    """For each pair, the folder of its name, or else one in its languages. A dialect's name may have changed."""
    matched = {folder.name: folder for folder in folders if folder.name in pairs}
    for name, pair in pairs.items():
        free = (it for it in folders if name not in matched and it not in matched.values())
        if folder := next((it for it in free if holds_languages(it, pair)), None):
            matched[name] = folder
    return matched


def earlier_folders(out: Path, pairs: Mapping[str, LanguagePair]) -> dict[str, Path]:
    """Where each pair's earlier version and reviews are. A run that would drop a pair's data is refused."""
    if len(pairs) == 1 and not pair_folders(out):
        return dict.fromkeys(pairs, out)
    folders = held_folders(out)
    matched = match_pairs(folders, pairs)
    for folder in folders:
        if folder not in matched.values() and data_files(folder):
            raise InputError(
                f"{folder} holds a language pair that this run lacks: it is for {', '.join(pairs)}. "
                "Add that pair to the run, or choose another -o, or move that folder away."
            )
    return matched


def version_with_dropped_pair(out: Path, pairs: Collection[str]) -> int:
    """The number of OUT's version, if it had a pair whose folder is gone and that this run lacks. Otherwise 0."""
    with suppress(OSError, ValueError, KeyError, TypeError):  # a clone has no summary, and a run replaces a damaged one
        stored = json.loads((out / SUMMARY).read_bytes())
        if set(stored["pairs"]) - {*pair_folders(out), *pairs}:
            return int(stored["version"])
    return 0
