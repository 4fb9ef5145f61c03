"""Europarl's source release: a day's debates in one language, with chapter, speaker and paragraph tags."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpustools.io.readers.decoding import whole_text
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source
from corpustools.io.readers.wmt_sgm import attributes
from corpustools.text.sentences import split_sentences

_BREAK = re.compile(r"(\n|<P>|<(?:CHAPTER|SPEAKER)\b[^<>\n]*>)")
_SPEAKER = {"id": "speaker_id", "name": "speaker_name", "language": "language", "affiliation": "affiliation"}


def paragraphs(source: Source, options: ReadOptions) -> Iterator[Record]:
    """The text between two tags or line ends, with the metadata columns of Europarl v10."""
    about = chapter = {"file_id": source.path.rpartition("/")[2].partition(".")[0]}
    line = 1
    for piece in _BREAK.split(whole_text(source, options.encoding)):
        if piece == "\n":
            line += 1
        elif piece.startswith("<CHAPTER"):
            about = chapter = {**chapter, "chapter_id": attributes(piece).get("id", "")}
        elif piece.startswith("<SPEAKER"):
            about = chapter | {_SPEAKER[key]: value for key, value in attributes(piece).items() if key in _SPEAKER}
        elif piece != "<P>" and piece.strip():
            yield {"line": line, "source_original": piece.strip(), **about}


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each sentence."""
    pack = options.packs["source"]
    for paragraph in paragraphs(source, options):
        for sentence in split_sentences(paragraph["source_original"], pack):
            yield paragraph | {"source_original": sentence}


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[Record]:
    """Speeches pair up by their ids. Their paragraphs, then sentences, pair up only where both sides have as many."""
    packs = options.packs.values()
    speeches: dict[object, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
    for side, file in enumerate((source, target)):
        for paragraph in paragraphs(file, options):
            speeches[paragraph.get("chapter_id"), paragraph.get("speaker_id")][side].append(paragraph)
    for left, right in speeches.values():
        is_even = len(left) == len(right)
        for sides in [([one], [other]) for one, other in zip(left, right, strict=True)] if is_even else [(left, right)]:
            texts = [" ".join(paragraph["source_original"] for paragraph in side) for side in sides]
            first, second = map(split_sentences, texts, packs)
            for pair in zip(first, second, strict=True) if len(first) == len(second) else [texts]:
                yield (sides[0] or sides[1])[0] | {"source_original": pair[0], "target_original": pair[1]}
