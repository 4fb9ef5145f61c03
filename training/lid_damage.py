"""Ways in which a whole file becomes illegible, and other shapes of real text that must still pass."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from random import Random

import polars as pl
import regex

_WORD = regex.compile(r"[\p{L}\p{M}]+")


def alphabet_of(texts: pl.Series) -> list[str]:
    """The letters of the main script in lower case, the commonest first."""
    counts = Counter(regex.findall(r"[\p{L}\p{M}]", "".join(texts).lower()))
    is_latin = 2 * sum(count for letter, count in counts.items() if letter.isascii()) > counts.total()
    return [letter for letter, _ in counts.most_common() if is_latin or not letter.isascii()]


def replaced(texts: pl.Series, old: list[str], new: list[str]) -> pl.Series:
    table = dict(zip(old, new, strict=True))
    table |= {a.upper(): b.upper() for a, b in table.items() if len(a.upper()) == 1 and a.upper() != a}
    return pl.Series([text.translate(str.maketrans(table)) for text in texts])


def substituted(texts: pl.Series) -> pl.Series:
    """Each letter stands for another, as in a legacy font."""
    letters = alphabet_of(texts)
    return replaced(texts, letters, Random(0).sample(letters, len(letters)))


def shifted(texts: pl.Series) -> pl.Series:
    """Each letter stands for the next, as in a PDF with a broken character map."""
    letters = sorted(alphabet_of(texts))
    return replaced(texts, letters, letters[1:] + letters[:1])


def shuffled(texts: pl.Series) -> pl.Series:
    random = Random(0)
    return pl.Series([_WORD.sub(lambda word: "".join(random.sample(word[0], len(word[0]))), text) for text in texts])


def backwards(texts: pl.Series) -> pl.Series:
    return pl.Series([text[::-1] for text in texts])


def in_letters_of(texts: pl.Series, other: pl.Series) -> pl.Series:
    """Each letter becomes the one that is as common in the other text, which is the hardest mapping to notice."""
    old, new = alphabet_of(texts), alphabet_of(other)
    return replaced(texts, old, [new[place % len(new)] for place in range(len(old))])


def unmarked(texts: pl.Series) -> pl.Series:
    """In lower case and without diacritics."""
    plain = (regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower())) for text in texts)
    return pl.Series([unicodedata.normalize("NFC", text) for text in plain])


def word_list(texts: pl.Series) -> pl.Series:
    return pl.Series(sorted(set(_WORD.findall(" ".join(texts).lower()))), dtype=pl.String)


def names(texts: pl.Series, english: pl.Series) -> pl.Series:
    """The words that stand in just the rows in which a name stands in the English text, two to a row."""
    rows_of_names, rows_of_words = (
        side.to_frame("word")
        .with_row_index()
        .with_columns(pl.col("word").str.extract_all(pattern))
        .explode("word")
        .drop_nulls()
        .group_by("word", maintain_order=True)
        .agg(pl.col("index").unique().sort().cast(pl.String).str.join(" "))
        for side, pattern in ((english, r"[a-z] [A-Z][a-z]{3,}"), (texts, _WORD.pattern))
    )
    recurring = rows_of_names.filter(pl.col("index").str.contains(" "))
    found = rows_of_words.join(recurring, on="index", how="semi", maintain_order="left")["word"]
    return pl.Series([" ".join(found[at : at + 2]) for at in range(0, len(found), 2)], dtype=pl.String)


def noisy(texts: pl.Series) -> pl.Series:
    """Three rows in four are illegible."""
    return texts.zip_with(pl.int_range(len(texts), eager=True) % 4 == 0, substituted(texts))


DAMAGE: list[Callable[[pl.Series], pl.Series]] = [substituted, shifted, shuffled, backwards]
SHAPES: list[Callable[[pl.Series], pl.Series]] = [unmarked, word_list, noisy]
