"""One side's text on the other side: in place of a translation, or beside it."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.jit import kernel
from corpustools.ledger import SIDES
from corpustools.text.scan import Hashes, Offsets, Scan


def untranslated(rows: pl.DataFrame, source: Scan, most_words: float) -> pl.Series:
    """A copy, unless it is one word or a short name, which many languages share: "Taxi", "Kofi Annan", "Article 5"."""
    copies = (rows["_source_key"] == rows["_target_key"]).arg_true()
    words = pl.Series(np.diff(source.words.offsets)).gather(copies)
    texts = rows["source"].gather(copies)
    is_name = _is_name(texts)
    parts = pl.select(pl.when(is_name).then(texts.str.count_matches(r"\p{L}\S*")).otherwise(words)).to_series()
    shared = (parts <= most_words) & (is_name | (words == 1))
    return pl.repeat(False, rows.height, eager=True).scatter(copies, ~shared)


def both_languages(rows: pl.DataFrame, scans: Mapping[str, Scan]) -> pl.Series:
    """True where one side starts or ends with all of the other and has more to say, as bilingual subtitles do."""
    found = pl.repeat(False, rows.height, eager=True)
    for inner, outer in (SIDES, SIDES[::-1]):
        part, whole = scans[inner].words, scans[outer].words
        held = np.flatnonzero(_starts_or_ends(whole.hashes, whole.offsets, part.hashes, part.offsets))
        texts = rows[inner].gather(held)
        is_phrase = ~_is_name(texts) & texts.str.contains(r"(?:^| )[\p{Ll}\p{Lo}]|\p{Lu} \p{Lu}+ \p{Lu}")
        found = found.scatter(held[is_phrase.to_numpy()], True)
    return found


def _is_name(texts: pl.Series) -> pl.Series:
    has_small_word = texts.str.contains(r"(?:^| )[^\p{Lu} ]*\p{Ll}[^\p{Lu} ]*(?: |$)")
    return ~has_small_word & texts.str.contains(r"\p{Lu}\p{Ll}")


@kernel
def _starts_or_ends(words: Hashes, offsets: Offsets, parts: Hashes, part_offsets: Offsets) -> NDArray[np.bool_]:
    """Whether a row starts or ends with its part, of two words or more, and has at least a quarter as many again."""
    found = np.zeros(len(offsets) - 1, np.bool_)
    for row in range(len(found)):
        whole, part = words[offsets[row] : offsets[row + 1]], parts[part_offsets[row] : part_offsets[row + 1]]
        size = len(part)
        if size >= 2 and 4 * len(whole) >= 5 * size:
            starts = ends = True
            for at in range(size):
                starts, ends = starts and whole[at] == part[at], ends and whole[at - size] == part[at]
            found[row] = starts or ends
    return found
