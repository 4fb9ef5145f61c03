"""One side's text on the other side: in place of a translation, or beside it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.jit import kernel
from corpustools.core.ledger import SIDES
from corpustools.stages.stage import Batch, Decisions, Group, Limits, Reason, RowStage, Scores
from corpustools.text.scan import Hashes, Offsets


class Untranslated(RowStage):
    """A copy, unless it is one word or a short name, which many languages share: "Taxi", "Kofi Annan", "Article 5"."""

    writes = ("_copied_words",)  # infinite for a copy that is no name
    reasons = (Reason("untranslated", "The target is a copy of the source.", Group.LANGUAGE, limit=3),)
    needs_target = True

    def measure(self, batch: Batch) -> Scores:
        # Not the rows' keys, for which each side is respelled by its own language's rules.
        copies = pl.Series(batch.scans["source"].keys() == batch.scans["target"].keys()).arg_true()
        texts = batch.rows["source"].gather(copies)
        words = pl.Series(np.diff(batch.scans["source"].words.offsets)).gather(copies)
        counts = pl.when(_is_name(texts)).then(texts.str.count_matches(r"\p{L}\S*")).when(words == 1).then(1)
        nothing = pl.repeat(0.0, batch.rows.height, eager=True)
        return {"_copied_words": nothing.scatter(copies, pl.select(counts.otherwise(np.inf)).to_series())}

    def decide(self, limits: Limits) -> Decisions:
        return {"untranslated": pl.col("_copied_words") > limits["untranslated"]}


class BothLanguages(RowStage):
    """One side holds all of the other and has more to say, as bilingual subtitles do."""

    reasons = (Reason("both_languages", "One side holds the other side's text as well as its own.", Group.LANGUAGE),)
    needs_target = True

    def measure(self, batch: Batch) -> Scores:
        found = np.zeros(batch.rows.height, np.bool_)
        for inner, outer in (SIDES, SIDES[::-1]):
            part, whole = batch.scans[inner].words, batch.scans[outer].words
            held = np.flatnonzero(_holds(whole.hashes, whole.offsets, part.hashes, part.offsets))
            texts = batch.rows[inner].gather(held)
            is_phrase = ~_is_name(texts) & texts.str.contains(r"(?:^| )[\p{Ll}\p{Lo}]|\p{Lu} \p{Lu}+ \p{Lu}")
            found[held[is_phrase.to_numpy()]] = True
        return {"_both_languages": found}


def _is_name(texts: pl.Series) -> pl.Series:
    has_small_word = texts.str.contains(r"(?:^| )[^\p{Lu} ]*\p{Ll}[^\p{Lu} ]*(?: |$)")
    return ~has_small_word & texts.str.contains(r"\p{Lu}\p{Ll}")


@kernel
def _holds(words: Hashes, offsets: Offsets, parts: Hashes, part_offsets: Offsets) -> NDArray[np.bool_]:
    """Whether a row holds its part and a quarter as many words again. A short part counts only at either end."""
    found = np.zeros(len(offsets) - 1, np.bool_)
    for row in range(len(found)):
        whole, part = words[offsets[row] : offsets[row + 1]], parts[part_offsets[row] : part_offsets[row + 1]]
        size, spare = len(part), len(whole) - len(part)
        if size >= 2 and 4 * spare >= size:
            for start in range(0, spare + 1, 1 if size >= 4 else spare):
                found[row] |= whole[start] == part[0] and (whole[start : start + size] == part).all()
    return found
