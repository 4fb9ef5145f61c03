"""What the readers of documents share. Each of them has `paragraphs`, which gives records of running text."""

from collections.abc import Iterable, Iterator

import regex

from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source, UnreadableError
from corpustools.text.scan import UNSPACED
from corpustools.text.sentences import split_sentences

MAX_FILE_BYTES = 512 << 20

_UNSPACED = rf"(?:{UNSPACED}|[\u3000-\u303F\uFF00-\uFF65])"  # with their punctuation
_BREAK_WITHOUT_SPACE = regex.compile(rf"(?<={_UNSPACED})\n(?={_UNSPACED})")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_STOP = regex.compile(r"""[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}"'\s]*$""")


def as_sentences(paragraphs: Iterable[Record], source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each sentence, at its paragraph's place. The whole file is one article."""
    pack = options.packs["source"]
    for paragraph in paragraphs:
        text = paragraph["source_original"]
        for sentence in (not paragraph.get("reason") and split_sentences(text, pack)) or [text]:
            yield paragraph | {"source_original": sentence, "article": f"{source.origin}:1"}


def join_lines(lines: Iterable[str]) -> str:
    """Wrapped lines as one. A script that is written without spaces gets none."""
    text = "\n".join(filter(None, map(str.strip, lines)))
    return str(_BREAK_WITHOUT_SPACE.sub("", text).replace("\n", " "))


def ends_a_sentence(text: str) -> bool:
    return bool(_STOP.search(text[-10:]))


def raised(text: str) -> str:
    """Text that is set above the line. Its digits must not join those before them, as in 10⁶ or a footnote's mark."""
    return text.translate(_SUPERSCRIPTS)


def bytes_of(source: Source) -> bytes:
    content = source.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise too_large(source)
    return content


def too_large(source: Source) -> UnreadableError:
    return UnreadableError(
        f"{source} is read whole, and is over the limit of {MAX_FILE_BYTES >> 20} MB. Cut it into parts."
    )


def not_pairs(source: Source) -> UnreadableError:
    return UnreadableError(
        f"{source} is running text, not a table of pairs. Leave out --tgt, "
        "or pair it with its translation by `corpustools align`."
    )
