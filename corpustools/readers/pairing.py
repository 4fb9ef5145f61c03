"""Which files are the two sides of one corpus."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from corpustools.errors import InputError
from corpustools.progress import log
from corpustools.readers.names import side_in_path, without_side
from corpustools.readers.source import Source, shared_folders
from corpustools.settings import Settings

Group = tuple[Source, ...]  # a file that is read alone, or a source file and its target file
ONE_SIDED = ("text", "sgm", "europarl")


def group_files(sources: Sequence[Source], settings: Settings) -> list[Group]:
    """The files as they are read, in input order."""
    halves = [source for source in sources if source.format in ONE_SIDED]
    if not settings.tgt:
        others = _other_sides(halves, settings)
        return [(source,) for source in sources if source.path not in others]
    if len(halves) == 1 and halves[0].format == "text" and not halves[0].found:  # it can only be a table
        return [(replace(source, format="tsv") if source is halves[0] else source,) for source in sources]
    pairs = {pair[0]: pair for pair in _pair(halves, settings)}
    groups = [pairs.get(source, (source,)) for source in sources if source in pairs or source.format not in ONE_SIDED]
    if halves and not groups:
        raise _unpaired(halves[0], settings)
    return groups


def _pair(halves: Sequence[Source], settings: Settings) -> list[Group]:
    shared = shared_folders(halves)
    sides = [side_in_path(source.path[shared:], settings) for source in halves]
    is_clear = set(sides) == {"source", "target"} or not any(source.found for source in halves)
    if len(halves) == 2 and halves[0].format == halves[1].format and is_clear:
        is_reversed = sides[0] != sides[1] and (sides[0] == "target" or sides[1] == "source")
        return [tuple(reversed(halves) if is_reversed else halves)]

    by_name: dict[tuple[str, ...], dict[str | None, list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source, side in zip(halves, sides, strict=True):
        by_name[source.format, *without_side(source.path[shared:], settings)][side].append(source)
    pairs: list[Group] = []
    for files in by_name.values():
        if len(files["source"]) == len(files["target"]):
            pairs += zip(files.pop("source"), files.pop("target"), strict=True)
        for side, source in ((side, source) for side, left in files.items() for source in left):
            # Not every day of Europarl was published in every language.
            if not source.found or (side and source.format != "europarl"):
                raise _unpaired(source, settings)
            log.warning("Skipped: %s, as no file is named as its other side.", source)
    return pairs


def _other_sides(halves: Sequence[Source], settings: Settings) -> set[str]:
    """In a folder with a.en and a.fr, a run on English reads only the first."""
    own = {source.path for source in halves if side_in_path(f"name.{source.suffix}", settings)}
    stems = {path.rpartition(".")[0] for path in own}
    return {it.path for it in halves if it.found and it.path not in own and it.path.rpartition(".")[0] in stems}


def _unpaired(source: Source, settings: Settings) -> InputError:
    return InputError(
        f"{source} holds one language, and no file pairs up with it. Give just two files, source first; or name each "
        f"pair alike, as train.{settings.src} and train.{settings.tgt}; or leave out --tgt for text in one language."
    )
