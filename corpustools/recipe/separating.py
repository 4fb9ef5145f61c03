"""Dividing a command line's inputs into sources, so that the recipe has a table to fill in for each."""

from dataclasses import replace
from pathlib import Path

from corpustools.core.errors import InputError
from corpustools.io.readers.inputs import Finder
from corpustools.io.readers.readings import InputSet, Reading, list_readings
from corpustools.recipe.plan import SourcePart
from corpustools.recipe.reading import RecipeSource

_MOST_INPUTS = 50  # more are the files of one collection, which nobody will credit one by one


def separate_sources(part: SourcePart) -> list[RecipeSource]:
    """A source for each input or pair of inputs, provided that they are read apart just as they are together."""
    files = part.source.files
    if not 1 < len(files) <= _MOST_INPUTS or not all(map(_can_be_listed, files)):
        return [part.source]
    together = _readings(part.inputs)
    groups = dict.fromkeys(tuple(files[at] for at in dict.fromkeys(it.positions)) for it in together)
    try:
        apart = [reading for group in groups for reading in _readings(replace(part.inputs, inputs=group))]
    except InputError:  # one of them makes sense only beside the others
        return [part.source]
    is_same = _files_of(apart) == _files_of(together) and sum(map(len, groups)) == len(files)
    return [RecipeSource(group) for group in groups] if is_same else [part.source]


def _can_be_listed(given: object) -> bool:
    """A pipe cannot be opened twice, and the Hub should not be asked again."""
    return isinstance(given, str | Path) and (Path(given).is_file() or Path(given).is_dir())


def _readings(inputs: InputSet) -> list[Reading]:
    with Finder(inputs.options) as finder:
        return list_readings([inputs], [finder])[0]


def _files_of(readings: list[Reading]) -> list[list[tuple[str, str]]]:
    return [[(file.path, file.format) for file in reading.files] for reading in readings]
