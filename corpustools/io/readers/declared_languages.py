"""The languages that a file names for its own text, checked against those of the run."""

from corpustools.io.readers.names import pick_languages
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source, UnreadableError


def text_columns(original: str | None, translation: str | None, options: ReadOptions) -> dict[str, int] | None:
    """For each column of the run, 0 where it takes a file's original text and 1 where it takes the translation.

    None if the file lacks one of the run's languages. A text whose language is not named gets the column that is left,
    unless the inputs hold several pairs.
    """
    tags = [original or "", translation or ""]
    picked = {column: tags.index(tag) for column, tag in pick_languages([it for it in tags if it], options).items()}
    unnamed = [at for at, tag in enumerate(tags) if not tag and not (at and options.other_languages)]
    left = [column for side in options.languages if (column := f"{side}_original") not in picked]
    return picked | dict(zip(left, unnamed, strict=False)) if len(left) <= len(unnamed) else None


def other_languages(source: Source, tags: set[str | None]) -> UnreadableError:
    names = ", ".join(sorted(tag or "a language that it does not name" for tag in tags))
    return UnreadableError(
        f"{source} has nothing in the languages asked for. It holds: {names}. Check --src and --tgt."
    )
