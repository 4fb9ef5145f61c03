"""Sharing out the files of `--test`, `--trusted`, `--exclude` and `--keep-splits` among several pairs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from corpustools.config import pair_of, read_options
from corpustools.core.errors import InputError
from corpustools.core.pairs import pair_folders, pair_name
from corpustools.core.settings import Settings, flag_of
from corpustools.dataset.held_pairs import held_folders, match_pairs
from corpustools.io.readers import read_sentences
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.readings import InputSet
from corpustools.io.readers.survey import readings_with_pairs


def side_files_by_pair(pairs: Sequence[Settings]) -> list[Settings]:
    """Each pair's settings, with only the files that hold its languages."""
    pairs = _with_own_earlier_splits(pairs)
    if len(pairs) < 2:
        return pairs
    languages = dict.fromkeys(language for settings in pairs for language in pair_of(settings).languages.values())
    narrowed = []
    for settings in pairs:
        options = read_options(settings).for_side_files()
        others = tuple(it for it in languages if it not in options.languages.values())
        options = replace(options, other_languages=others)
        test, trusted = (
            tuple(file for file in files if readings_with_pairs(InputSet([file], options)))
            for files in (settings.test, settings.trusted)
        )
        exclude = tuple(file for file in settings.exclude if _has_sentences(file, options))
        narrowed.append(replace(settings, test=test, trusted=trusted, exclude=exclude))
    for name in ("test", "trusted", "exclude"):
        for file in getattr(pairs[0], name):
            if not any(file in getattr(settings, name) for settings in narrowed):
                raise InputError(
                    f"{flag_of(name)} {file}: it cannot be read in the languages of any pair. Check the path, and name "
                    "its columns or its files for their languages."
                )
    return narrowed


def _with_own_earlier_splits(pairs: Sequence[Settings]) -> list[Settings]:
    """A pair that the folder of `--keep-splits` lacks has no splits there."""
    old = pairs[0].keep_splits
    if old is None or (len(pairs) == 1 and not pair_folders(old)):
        return list(pairs)
    named = {pair_name(pair_of(settings).tags.values()): settings for settings in pairs}
    folders = match_pairs(held_folders(old), {name: pair_of(settings) for name, settings in named.items()})
    if not folders:
        raise InputError(f"--keep-splits {old}: it has none of this run's pairs. Give the OUT of an earlier run.")
    return [replace(settings, keep_splits=folders.get(name)) for name, settings in named.items()]


def _has_sentences(file: Path, options: ReadOptions) -> bool:
    try:
        return next(read_sentences([file], options), None) is not None
    except InputError:
        return False
