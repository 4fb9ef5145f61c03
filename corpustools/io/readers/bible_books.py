"""Which USFM files hold the same book. Their names differ from one Bible to the next, so their `\\id` lines tell."""

import re
from dataclasses import replace

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import utf8_chunks
from corpustools.io.readers.path_languages import side_in_path
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source


def pair_books(files: dict[str, Source], options: ReadOptions) -> list[tuple[Source, ...]]:
    """Each book's two files, or the one file of a book that only one side has. Other languages' files are left out."""
    books = {source: _book(source, options) for source in files.values()}
    sides = {source: side_in_path(_without(books[source], name), options) for name, source in files.items()}
    if not options.tgt:
        return [(source,) for source, side in sides.items() if side or not source.found or not any(sides.values())]
    sides = _by_position(sides, options)
    if not {"source", "target"} <= set(sides.values()):
        if options.other_languages:
            return []
        raise InputError(
            f"{next(iter(books))} is USFM in one language, and no file pairs up with it. Give two books or two folders "
            f"of books, source first; or name the folders {options.src} and {options.tgt}; or leave out --tgt."
        )
    shelves: dict[str, dict[str, Source]] = {"source": {}, "target": {}}
    for source, side in sides.items():
        if side and (other := shelves[side].setdefault(books[source], source)) is not source:
            raise InputError(f"{other} and {source} both hold {books[source]}. Give one Bible in each language.")
    sources, targets = shelves.values()
    if len(sources) == len(targets) == 1:  # each may hold several books
        return [(*sources.values(), *targets.values())]
    return [
        tuple(replace(shelf[book], side=side) for side, shelf in shelves.items() if book in shelf)
        for book in sources | targets
    ]


def _book(source: Source, options: ReadOptions) -> str:
    if found := re.search(rb"\\id\s+(\w{3})", next(utf8_chunks(source, options.encoding), b"")):
        return found[1].decode().upper()
    raise InputError(f"{source} does not name its book. Start it with a line such as \\id MAT.")


def _without(book: str, path: str) -> str:
    """The code of a book may also be that of a language, as EST and 1TI are."""
    folder, slash, name = path.rpartition("/")
    return folder + slash + re.sub(book, " ", name, count=1, flags=re.IGNORECASE)


def _by_position(sides: dict[Source, str | None], options: ReadOptions) -> dict[Source, str | None]:
    """Of two inputs, the first is the source, unless the names of their files say otherwise."""
    inputs = list(dict.fromkeys(source.given for source in sides))
    if len(inputs) != 2 or options.other_languages:
        return sides
    first, second = ({side for source, side in sides.items() if side and source.given == it} for it in inputs)
    if len(first) > 1 or len(second) > 1 or first & second:
        return sides
    order = ("target", "source") if "target" in first or "source" in second else ("source", "target")
    return {source: order[inputs.index(source.given)] for source in sides}
