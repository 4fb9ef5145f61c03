"""The language pairs of a recipe, and what each of them reads."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from corpustools.config import check, read_options
from corpustools.core.errors import InputError
from corpustools.core.files import is_stream
from corpustools.core.pairs import pair_name
from corpustools.core.progress import log
from corpustools.core.settings import Settings
from corpustools.io.readers.readings import InputSet
from corpustools.io.readers.survey import files_in, languages_in, pairs_in_folders, readings_with_pairs
from corpustools.languages.tags import closeness, parse_language
from corpustools.recipe.reading import Recipe, RecipeSource
from corpustools.recipe.side_files import side_files_by_pair
from corpustools.stages.stage import Stage

ALL = "all"  # for --tgt: every other language that the inputs name

_Pair = tuple[str, str | None]  # the languages as they were typed


@dataclass(frozen=True)
class SourcePart:
    """What a source gives to one pair."""

    source: RecipeSource
    inputs: InputSet
    is_turned: bool  # its source language is the pair's target


@dataclass(frozen=True)
class PairPlan:
    settings: Settings  # with one `src` and one `tgt`
    parts: Sequence[SourcePart]


def plan_pairs(recipe: Recipe, own_stages: Sequence[Stage] = (), held: Collection[str] = ()) -> dict[str, PairPlan]:
    """Each pair by its name, in alphabetical order. Sources that differ only in direction make one pair.

    `held` names the pairs of the earlier version.
    """
    general = recipe.settings
    preferred = [] if general.tgt == ALL else _combinations(general.src, general.tgt)
    directions = {frozenset(_tags(pair)): pair for pair in preferred}
    parts: dict[_Pair, list[SourcePart]] = {}
    asked: list[str] = []
    for source in recipe.sources:
        settings = replace(general, **source.settings)
        asked += [*_listed(settings.src), *(_listed(settings.tgt) if settings.tgt != ALL else ())]
        for pair, inputs in _inputs_by_pair(source, settings):
            direction = directions.setdefault(frozenset(_tags(pair)), _direction(pair, general, held))
            parts.setdefault(direction, []).append(SourcePart(source, inputs, _tags(pair) != _tags(direction)))
    _require_languages(asked, list(parts))
    settings_of = side_files_by_pair([replace(general, src=src, tgt=tgt) for src, tgt in parts])
    plans = {
        pair_name(_tags(pair)): PairPlan(check(settings, own_stages), own)
        for (pair, own), settings in zip(parts.items(), settings_of, strict=True)
    }
    return dict(sorted(plans.items()))


def _direction(pair: _Pair, general: Settings, held: Collection[str]) -> _Pair:
    """As the recipe's own `src` and `tgt` say, or else as before, so that the pair's config keeps its name."""
    src, tgt = pair
    sides = [{parse_language(it).tag for it in _listed(side) if it != ALL} for side in (general.src, general.tgt)]

    def fit(way: _Pair) -> tuple[int, bool]:
        return sum(tag in side for tag, side in zip(_tags(way), sides, strict=True)), pair_name(_tags(way)) in held

    return max(pair, (tgt, src), key=fit) if tgt else pair


def _inputs_by_pair(source: RecipeSource, settings: Settings) -> Iterator[tuple[_Pair, InputSet]]:
    """A source that is given one pair is taken at its word. Of several, it has those that its files say they hold."""
    pairs = _possible_pairs(source, settings)
    whole = [
        InputSet(source.files, replace(read_options(settings), src=src, tgt=tgt), source.name, source.split)
        for src, tgt in pairs
    ]
    if len(pairs) == 1:
        yield pairs[0], whole[0]
        return
    if not settings.tgt and settings.src:
        raise InputError("--src names several languages. Give --tgt too, or clean each language on its own.")
    _require_files(source)
    first, *columns = (settings.columns or "").split(",")
    if len(columns) == len(pairs):  # the source's column, and then one for each target
        for pair, inputs, column in zip(pairs, whole, columns, strict=True):
            yield pair, replace(inputs, options=replace(inputs.options, columns=f"{first},{column}"))
        return
    languages = dict.fromkeys(parse_language(text) for pair in pairs for text in pair if text)
    used = []
    for pair, inputs in zip(pairs, whole, strict=True):
        others = tuple(it for it in languages if it.tag not in _tags(pair))
        inputs = replace(inputs, options=replace(inputs.options, other_languages=others))
        if readings := readings_with_pairs(inputs):
            used += readings
            yield pair, replace(inputs, only=frozenset(reading.key for reading in readings))
    positions, paths = {at for it in used for at in it.positions}, {file.path for it in used for file in it.files}
    _report_unused(source, settings, positions, paths)


def _possible_pairs(source: RecipeSource, settings: Settings) -> list[_Pair]:
    options = replace(read_options(settings), src="", tgt=None)
    if not settings.src:
        found = pairs_in_folders([it for it in source.files if _can_reread(it)], options) if not settings.tgt else []
        if not found:
            raise InputError("Name the source language with --src, such as --src en, or with src in the recipe.")
        return _distinct([(src.tag, tgt.tag) for src, tgt in found])
    targets = settings.tgt
    if targets == ALL:
        _require_files(source)
        own = [parse_language(text) for text in _listed(settings.src)]
        named = languages_in(source.files, replace(options, src=own[0].tag))
        targets = ",".join(it.tag for it in named if not any(closeness(it, language) for language in own))
        if not targets:
            raise InputError(f"--tgt {ALL}: no file or column of {source} is named for another language. List them.")
    return _combinations(settings.src, targets)


def _combinations(sources: str, targets: str | None) -> list[_Pair]:
    pairs: list[_Pair] = [(src, tgt or None) for src, tgt in product(_listed(sources), _listed(targets) or [""])]
    return _distinct([pair for pair in pairs if len(set(_tags(pair))) == len(_tags(pair))]) or pairs[:1]


def _distinct(pairs: list[_Pair]) -> list[_Pair]:
    first: dict[frozenset[str], _Pair] = {}
    for pair in pairs:
        first.setdefault(frozenset(_tags(pair)), pair)
    return list(first.values())


def _listed(languages: str | None) -> list[str]:
    return [text.strip() for text in (languages or "").split(",") if text.strip()]


def _tags(pair: _Pair) -> list[str]:
    return [parse_language(text).tag for text in pair if text]


def _can_reread(given: object) -> bool:
    return not isinstance(given, str | Path) or Path(given).is_dir() or not (given == "-" or is_stream(Path(given)))


def _require_files(source: RecipeSource) -> None:
    if not all(map(_can_reread, source.files)):
        raise InputError("Each pair reads the input anew, and a pipe can be read only once. Save it to a file first.")


def _require_languages(asked: list[str], pairs: list[_Pair]) -> None:
    if len(pairs) > 1 and (alone := [src for src, tgt in pairs if tgt is None]):
        raise InputError(f"Text in {alone[0]} alone cannot share a dataset with other languages. Give its `tgt`.")
    held = {tag for pair in pairs for tag in _tags(pair)}
    if missing := [language for language in map(parse_language, asked) if language.tag not in held]:
        raise InputError(
            f"No input has pairs with {missing[0].name}. Name its files or its column for it, as in "
            f"train.{missing[0].tag}, or leave it out of --src and --tgt."
        )


def _report_unused(source: RecipeSource, settings: Settings, positions: set[int], paths: set[str]) -> None:
    """An input that no pair reads is refused. In a folder, such a file is skipped."""
    for at, given in enumerate(source.files):
        is_path = isinstance(given, str | Path)
        if at not in positions:
            raise InputError(
                f"{given if is_path else f'Input {at + 1}'} has none of the pairs asked for, or does not say which. "
                "Name its columns or its files for their languages, as in news.en-ha.tsv; or give --columns the "
                "source's column and then one for each target; or give each [[source]] of a recipe its languages."
            )
        files = files_in(given, read_options(settings)) if is_path and Path(given).is_dir() else []
        if left := [file.path for file in files if file.path not in paths]:
            more = f" and {len(left) - 5:,} more" if left[5:] else ""
            log.warning("Skipped: %s%s (not part of a pair in these languages).", ", ".join(left[:5]), more)
