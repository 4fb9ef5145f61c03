"""Which files are the two sides of one corpus, or a document and its translation."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from corpustools.core.errors import InputError
from corpustools.core.progress import log
from corpustools.io.readers.bible_books import pair_books
from corpustools.io.readers.names import ROLES
from corpustools.io.readers.path_languages import in_other_languages, language_of, side_in_path, words_in
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.side_tables import holds_one_language
from corpustools.io.readers.source import Source, shared_folders
from corpustools.languages.tags import closeness

FileGroup = tuple[Source, ...]  # a file that is read alone; or a source file, its target file and perhaps their labels
ONE_SIDED = ("text", "sgm", "europarl", "subtitles", "usfm")
_NEVER_A_SIDE = ("docx", "pdf", "xliff", "po")  # though they may be named for one language

_CLOSER, _TIED = "a name that fits the language less well than another", "no single partner"
_FORMAT_WORDS = {
    *("txt", "text", "md", "htm", "html", "xhtml", "docx", "pdf", "usfm", "sfm", "gz", "bz", "xz", "zst"),
    *("srt", "vtt", "ass", "ssa", "sub", "ttml", "dfxp"),
}
_SAME, _BUT_FOR_SIDE, _IN_DIRECTION, _ALIKE = range(4)  # how far two names agree


def pair_names(
    sources: Collection[str], targets: Collection[str], options: ReadOptions
) -> tuple[dict[str, str], dict[str, str]]:
    """Pair the paths that agree best: the same; the same but for their language; alike in all but format and case.

    Of several that fit, the closest language wins. Returns each source's target, and why each other path is left.
    """
    left = {"source": dict.fromkeys(sources, "no partner"), "target": dict.fromkeys(targets, "no partner")}
    pairs: dict[str, str] = {}
    beaten: dict[str, str] = {}
    for agreement in (_SAME, _BUT_FOR_SIDE, _IN_DIRECTION, _ALIKE):
        alike: dict[object, dict[str, list[str]]] = defaultdict(dict)
        for side in left:
            for path in left[side]:
                alike[_key(path, side, agreement, options)].setdefault(side, []).append(path)
        for group in (group for group in alike.values() if len(group) == 2):
            first, second = (_closest(paths, side, options) for side, paths in group.items())
            if len(first) > 1 or len(second) > 1:
                for side, paths in group.items():
                    left[side] |= dict.fromkeys(paths, _TIED)
                continue
            pairs[first[0]] = second[0]
            for side, paths in group.items():
                for path in paths:
                    del left[side][path]
                beaten |= dict.fromkeys(set(paths) - {*first, *second}, _CLOSER)
    return pairs, left["source"] | left["target"] | beaten


def group_files(sources: Sequence[Source], options: ReadOptions) -> list[FileGroup]:
    """The files as they are read, in input order."""
    books = _by_name([source for source in sources if source.format == "usfm"], options)
    groups = pair_books(books, options) if books else []
    paired = {source.path for group in groups for source in group}
    _skip([source for source in books.values() if source.path not in paired], "not in these languages", options)
    printed = {source for source in sources if source.format == "pdf" and source.found and options.tgt}
    _skip(sorted(printed, key=str), "running text, which `corpustools align` pairs", options)
    bibles = {source.given for source in books.values()}  # they come with notices, keys and style sheets
    notices = {it for it in sources if it.given in bibles and it.found and it.format in ("text", "html")}
    _skip(sorted(notices, key=str), "not USFM, unlike the books beside it", options)
    left_out = {*books.values(), *printed, *notices}
    groups += _group_by_name([source for source in sources if source not in left_out], options)
    order = {source.path: at for at, source in enumerate(sources)}
    return sorted(groups, key=lambda group: order[group[0].path])


def _group_by_name(sources: Sequence[Source], options: ReadOptions) -> list[FileGroup]:
    labelled = _labelled_pairs(sources)
    labels = {group[2] for group in labelled}
    files = _by_name([source for source in sources if source not in labels], options)
    other = in_other_languages(list(files), options) if len(files) > 1 else set()
    halves = {name: source for name, source in files.items() if source.format in ONE_SIDED}
    if not options.tgt:  # in a folder with a.en and a.fr, a run on English reads only the first
        own = {name for name, source in halves.items() if side_in_path(f"name.{source.suffix}", options) == "source"}
        stems = {name.rpartition(".")[0] for name in own}
        other |= {name for name in halves if name not in own and name.rpartition(".")[0] in stems}
        other = {name for name in other if files[name].found}
        _skip([files[name] for name in sorted(other)], "named for another language", options)
        return [(source,) for name, source in files.items() if name not in other]
    if len(halves) == 1 and (lone := next(iter(halves.values()))).format == "text" and not lone.found:
        files = {name: replace(source, format="tsv") if source is lone else source for name, source in files.items()}
        halves = {}  # it can only be a table
    tables = {name: source for name, source in files.items() if name not in halves}
    _skip([source for name, source in tables.items() if name in other], "named for another language", options)
    groups = _pair_tables({name: source for name, source in tables.items() if name not in other}, options)
    names = {source: name for name, source in halves.items()}
    for first, second, label in (group for group in labelled if group[0] in names and group[1] in names):
        if names[first] not in other:
            is_reversed = side_in_path(names[first], options) == "target"
            groups.append((second, first, label) if is_reversed else (first, second, label))
            del halves[names[first]], halves[names[second]]
    groups += _pair_halves(halves, other, options)
    if halves and not groups and not options.other_languages:
        raise _unpaired(next(iter(halves.values())), options)
    return groups


def _key(path: str, side: str, agreement: int, options: ReadOptions) -> object:
    if agreement == _SAME:
        return path
    words = words_in(path, options)
    # The en of "en-de.en" and the fr of "de-fr.fr" are sides of different corpora.
    names_corpus = any(word.in_pair and not word.side for word in words) and any(
        word.text in ROLES or (word.side and not word.in_pair) for word in words
    )
    words = [word for word in words if not word.side or (word.in_pair and (agreement < _ALIKE or names_corpus))]
    if agreement == _IN_DIRECTION:  # WMT's src.en goes with ref.fr, and its ref.en with src.fr
        return tuple(ROLES[word.text] == side if word.text in ROLES else word.text for word in words)
    ignored = {*ROLES, *(_FORMAT_WORDS if agreement == _ALIKE else ())}
    return tuple(word.text for word in words if word.text not in ignored)


def _closest(paths: list[str], side: str, options: ReadOptions) -> list[str]:
    if len(paths) == 1:
        return paths
    scores = {path: closeness(language_of(path, options), options.languages[side]) for path in paths}
    return [path for path, score in scores.items() if score == max(scores.values())]


def _by_name(sources: Sequence[Source], options: ReadOptions) -> dict[str, Source]:
    """Without the folders that all share, unless the last of those names a pair, as `eng-fra/` does."""
    start = shared_folders(sources)
    folder = sources[0].path[:start].rstrip("/").rpartition("/")[2] if sources else ""
    if (words := words_in(folder, options)) and all(word.in_pair for word in words):
        start -= len(folder) + 1
    return {source.path[start:]: source for source in sources}


def _labelled_pairs(sources: Sequence[Source]) -> list[FileGroup]:
    """The Tatoeba Challenge's train.src, train.trg and train.id. Beside train.en, the last would be Indonesian."""
    by_stem: dict[str, dict[str, Source]] = defaultdict(dict)
    for source in sources:
        if name := re.fullmatch(r"(.*)\.(src|trg|id)(\.\w+)?", source.path):
            by_stem[name[1]][name[2]] = source
    return [(it["src"], it["trg"], it["id"]) for it in by_stem.values() if {"src", "trg", "id"} <= set(it)]


def _pair_by_side(files: dict[str, Source], options: ReadOptions) -> tuple[list[FileGroup], dict[str, str]]:
    """Pairs of one format, and why each other file that names a side is left."""
    sides: dict[str, dict[str | None, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, source in files.items():
        sides[source.format][side_in_path(name, options)].append(name)
    groups: list[FileGroup] = []
    problems: dict[str, str] = {}
    for names in sides.values():
        pairs, left = pair_names(names["source"], names["target"], options)
        groups += [(files[source], files[target]) for source, target in pairs.items()]
        problems |= left
    if tied := [files[name].path for name, problem in problems.items() if problem == _TIED]:
        raise InputError(
            f"These files can be paired in more than one way for {options.src} and {options.tgt}: "
            f"{', '.join(tied[:8])}. Give just two files, or name the script, region or dialect in --src and --tgt."
        )
    return groups, problems


def _pair_halves(halves: dict[str, Source], other: set[str], options: ReadOptions) -> list[FileGroup]:
    """Pair files of one side each. One in the run's languages that has no partner in any language is refused."""
    if len(halves) == 2:
        (first, second), sides = halves.values(), [side_in_path(name, options) for name in halves]
        is_clear = set(sides) == {"source", "target"} or not (first.found or second.found)
        if first.format == second.format and is_clear:
            is_reversed = sides[0] != sides[1] and (sides[0] == "target" or sides[1] == "source")
            return [(second, first) if is_reversed else (first, second)]
    groups, problems = _pair_by_side(halves, options)
    paired = {source for group in groups for source in group}
    left = {name: source for name, source in halves.items() if source not in paired}
    foreign_stems = {_stem(name, options) for name in left if name not in problems}
    # IWSLT repeats the target of its train.tags.de-en.* as a lone train.en.
    foreign_stems |= {words[:-1] for name in halves if ".tags." in name and (words := _stem(name, options))}
    for name, source in left.items():
        is_spare = name in other or problems.get(name) == _CLOSER
        if name in problems:  # not every day of Europarl was published in every language
            is_spare |= source.format == "europarl" or (source.found and _stem(name, options) in foreign_stems)
        if not is_spare and (name in problems or not source.found):
            raise _unpaired(source, options)
    _skip(list(left.values()), "not part of a pair in these languages", options)
    return groups


def _pair_tables(tables: dict[str, Source], options: ReadOptions) -> list[FileGroup]:
    """A table is read alone, unless the languages have one each, as in FLORES+."""
    names = [name for name, source in tables.items() if len(tables) > 1 and source.format not in _NEVER_A_SIDE]
    sides = {name: side for name in names if (side := side_in_path(name, options))}
    halves = {}
    if len(set(sides.values())) == 2:
        halves = {name: tables[name] for name, side in sides.items() if holds_one_language(tables[name], side, options)}
    groups, problems = _pair_by_side(halves, options)
    if not groups:
        return [(source,) for source in tables.values()]
    _skip([halves[name] for name in problems], "not part of a pair in these languages", options)
    return groups + [(source,) for name, source in tables.items() if name not in halves]


def _stem(name: str, options: ReadOptions) -> tuple[str, ...]:
    """What a file shares with its partner in any language. That of a rare one is known only by its place, the end."""
    words = words_in(name, options)
    return tuple(word.text for word in words[:-1] if not word.language and word.text not in ROLES)


def _skip(sources: Sequence[Source], cause: str, options: ReadOptions) -> None:
    if sources and not options.other_languages:  # or another pair may read them
        more = f" and {len(sources) - 5:,} more" if len(sources) > 5 else ""
        log.warning("Skipped: %s%s (%s).", ", ".join(map(str, sources[:5])), more, cause)


def _unpaired(source: Source, options: ReadOptions) -> InputError:
    return InputError(
        f"{source} holds one language, and no file pairs up with it. Give just two files, source first; or name each "
        f"pair alike, as train.{options.src} and train.{options.tgt}; or leave out --tgt for text in one language."
    )
