"""Articles as bags of the terms that two languages can share: words, numbers, sounds of names and translated stems."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.arrays import Floats, Mask
from corpustools.models.adequacy.features.spelling import MARK, NAME, NUMBER, OPENER, scan_start, spelling_of
from corpustools.text.scan import Hashes, Offsets, Words, pair_keys

TERM_BITS = 22  # terms are hashed to this many bits, so no vocabulary is held
_ARTICLES_AT_ONCE = 1000
_MOST_SENTENCES = 80  # of an article
_SOUND = 4  # bits for each consonant in `Spelling.sounds`
_FOUR_SOUNDS = (1 << 4 * _SOUND) - 1


class Bags(NamedTuple):
    """A sparse matrix: article i has `terms[offsets[i]:offsets[i + 1]]`, each once and with a weight."""

    offsets: Offsets
    terms: NDArray[np.int32]
    weights: Floats


def bags_of(articles: pl.Series, stems: Callable[[pl.Series], Words]) -> Bags:
    """`stems` gives a sentence's stems in the target language. A term's weight grows with the log of its count."""
    sizes, terms, weights = [np.zeros(1, np.int64)], [], []
    for start in range(0, len(articles), _ARTICLES_AT_ONCE):
        chunk = articles.slice(start, _ARTICLES_AT_ONCE).list.head(_MOST_SENTENCES)
        owners, sentences = np.arange(len(chunk)).repeat(chunk.list.len().to_numpy()), chunk.explode()
        keys = [
            owners.repeat(np.diff(words.offsets)) << TERM_BITS | (words.hashes >> np.uint64(64 - TERM_BITS)).astype(int)
            for words in (stems(sentences), *_untranslated_terms(sentences))
        ]
        distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
        sizes.append(np.bincount(distinct >> TERM_BITS, minlength=len(chunk)))
        terms.append((distinct % (1 << TERM_BITS)).astype(np.int32))
        weights.append(1 + np.log(counts, dtype=np.float32))
    return Bags(np.concatenate(sizes).cumsum(), np.concatenate(terms), np.concatenate(weights))


def sounds(texts: pl.Series) -> Words:
    """Each number, and the first four consonants of each word that has three, in whatever script."""
    spelling = spelling_of(scan_start(texts))
    is_number = spelling.kinds == NUMBER
    keys = np.where(is_number, spelling.stems, spelling.sounds & _FOUR_SOUNDS)
    return _chosen(keys, is_number | (spelling.sounds >> 2 * _SOUND > 0), spelling.offsets)


def _untranslated_terms(texts: pl.Series) -> Iterator[Words]:
    scan = scan_start(texts)
    spelling = spelling_of(scan)
    kinds, consonants, offsets = spelling.kinds, spelling.sounds, spelling.offsets
    yield _chosen(np.where(kinds == NUMBER, spelling.stems, spelling.words), kinds != MARK, offsets)
    is_caseless = (scan.count(r"\p{Lo}") > scan.count(r"\p{Ll}")).repeat(np.diff(offsets))
    may_be_name = (kinds == NAME) | (kinds == OPENER) | is_caseless
    yield _chosen(consonants & _FOUR_SOUNDS, may_be_name & (consonants >> 2 * _SOUND > 0), offsets)
    yield _chosen(consonants, may_be_name & (consonants >> 4 * _SOUND > 0), offsets)
    # Amharic and Arabic join a preposition to a name, and no capital shows where the name starts.
    yield _chosen(consonants >> _SOUND & _FOUR_SOUNDS, is_caseless & (consonants >> 3 * _SOUND > 0), offsets)


def _chosen(keys: NDArray[np.integer], wanted: Mask, offsets: Offsets) -> Words:
    own: Hashes = keys[wanted].astype(np.uint64)
    return Words(pair_keys(own, own), np.append(0, wanted.cumsum())[offsets])
