"""Europarl's source release: a day's debates in one language, with chapter, speaker and paragraph tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from corpustools.io.readers.decoding import whole_text
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source
from corpustools.io.readers.wmt_sgm import attributes
from corpustools.languages.packs import Pack
from corpustools.text.sentences import split_sentences

_BREAK = re.compile(r"(\n|<P>|<(?:CHAPTER|SPEAKER)\b[^<>\n]*>)")
_SPEAKER = {"id": "speaker_id", "name": "speaker_name", "language": "language", "affiliation": "affiliation"}


@dataclass(frozen=True)
class Paragraph:
    """Text between two tags or line ends, with the metadata columns of Europarl v10."""

    line: int
    text: str
    about: dict[str, str]


def paragraphs(source: Source, options: ReadOptions) -> Iterator[Paragraph]:
    """Tags may stand on lines of their own or inside the text."""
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
            yield Paragraph(line, piece.strip(), about)


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each sentence."""
    pack = options.packs["source"]
    for paragraph in paragraphs(source, options):
        for sentence in split_sentences(paragraph.text, pack):
            yield {"line": paragraph.line, "source_original": sentence, **paragraph.about}


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[Record]:
    """Speeches pair up by their ids. Their paragraphs, then sentences, pair up only where both sides have as many."""
    packs = list(options.packs.values())
    speeches: dict[tuple[str | None, ...], tuple[list[Paragraph], list[Paragraph]]] = {}
    for side, file in enumerate((source, target)):
        for paragraph in paragraphs(file, options):
            key = paragraph.about.get("chapter_id"), paragraph.about.get("speaker_id")
            speeches.setdefault(key, ([], []))[side].append(paragraph)
    for left, right in speeches.values():
        is_even = len(left) == len(right)
        for sides in [([one], [other]) for one, other in zip_longest(left, right)] if is_even else [(left, right)]:
            first = (sides[0] or sides[1])[0]
            for pair in _sentence_pairs([" ".join(it.text for it in side) for side in sides], packs):
                yield {"line": first.line, "source_original": pair[0], "target_original": pair[1], **first.about}


def _sentence_pairs(texts: list[str], packs: list[Pack]) -> list[tuple[str, ...]]:
    left, right = (split_sentences(text, pack) for text, pack in zip(texts, packs, strict=True))
    return list(zip(left, right, strict=True)) if len(left) == len(right) else [tuple(texts)]
