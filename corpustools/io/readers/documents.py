"""Running text, as the aligner takes it."""

import re

from corpustools.core.errors import InputError
from corpustools.io.readers.decoding import whole_text
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source


def document_text(source: Source, options: ReadOptions) -> str:
    """A page's main text, Europarl without its tags, or a text file as it is."""
    if source.format == "html":
        from corpustools.io.readers.pages import main_text

        return main_text(source, options)
    if source.format == "europarl":
        from corpustools.io.readers.europarl import paragraphs

        return "\n".join(paragraph.text for paragraph in paragraphs(source, options))
    if source.format not in ("text", "tsv"):
        raise InputError(f"{source} is {source.format}, not a document. Give a text file or a web page.")
    return whole_text(source, options.encoding)


def unwrap(text: str) -> str:
    """Join the lines of text that was wrapped at a fixed width. In other text a line's end ends a sentence."""
    lines = [line.strip() for line in text.split("\n")]
    width = max(map(len, lines))
    full = [0.7 * width < len(line) for line in lines]
    broken = sum(is_full and bool(re.search(r"[\w,]$", line)) for is_full, line in zip(full, lines, strict=True))
    if not 40 <= width <= 132 or 2 * broken <= sum(full) or 3 * broken < sum(map(bool, lines)):
        return text
    return "".join(line + (" " if is_full else "\n") for is_full, line in zip(full, lines, strict=True))
