"""Finding near-copies of some sentences among many, without comparing every two.

A text is a near-copy of a sentence if it contains the sentence, or if each of the two has most of its words in the
other. So it lacks at most k of the sentence's words, and of k + 1 separate pairs of those words it has one whole. The
index holds such pairs of each sentence's rarest words, and only a text that has a whole pair is compared with it.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.arrays import Mask
from corpustools.core.jit import kernel
from corpustools.text.scan import UNSPACED, Hashes, Offsets, Scan, pair_keys

# A shorter sentence is a common phrase, which other texts contain by chance.
_LEAST_WORDS, _LEAST_CHARACTERS, _LEAST_UNSPACED_LETTERS = 4, 20, 8
# Unspaced scripts with so few letters that any two long sentences share most. Two letters in a row count as a word.
_UNSPACED_ALPHABETS = r"[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
_CROWDED = 64  # a word that leads more pairs than this is looked up together with each other word of a text
_HALF = np.uint64(32)  # of a hash's bits
_MARKS = 4096  # the size of a table that tells at once of most words that a text lacks them


class Sentences(NamedTuple):
    """Sentence i has the words `words[offsets[i]:offsets[i + 1]]`, and belongs to the row `ids[i]`."""

    ids: Offsets
    groups: Offsets  # two sentences of one group are never compared
    words: Hashes
    offsets: Offsets
    is_long: Mask  # enough to be a leak where another text contains it

    @classmethod
    def of(cls, scan: Scan, ids: pl.Series, groups: pl.Series) -> "Sentences":
        words, offsets = scan.words.hashes, scan.words.offsets
        counts = np.diff(offsets)
        is_unspaced = 2 * scan.count(rf"[{UNSPACED}&&\p{{L}}]") > counts
        is_long = (counts >= _LEAST_WORDS) | (scan.lengths >= _LEAST_CHARACTERS)
        is_long[is_unspaced] = counts[is_unspaced] >= _LEAST_UNSPACED_LETTERS
        if (in_twos := (2 * scan.count(_UNSPACED_ALPHABETS) > counts) & (counts > 1)).any():
            words = np.where(np.repeat(in_twos, counts), pair_keys(np.roll(words, 1), words), words)
            words, offsets = np.delete(words, offsets[:-1][in_twos]), np.cumsum([0, *(counts - in_twos)])
        return cls(np.array(ids, np.int64), np.array(groups, np.int64), words, offsets, is_long)


class _Pairs(NamedTuple):
    """A hash table of pairs of words, by their first word. Each is stored as its second word and its sentence."""

    slots: NDArray[np.int32]  # for each, where its pairs start and end, and whether its words are crowded
    marks: NDArray[np.uint16]  # of the second words
    sentences: NDArray[np.int32]


class NearCopyIndex:
    """Some sentences, ready to be looked for. `share` is how much of their words near-copies have in common."""

    def __init__(self, sentences: Sentences, share: float) -> None:
        self._sentences, self._share = sentences, share - 1e-9  # 0.8 * 5 must not exceed 4
        size = np.uint64(1 << (len(sentences.words) // 4).bit_length())
        word_slots = (sentences.words & (size - np.uint64(1))).astype(np.int64)
        distinct, offsets = _rarest_first(sentences.words, sentences.offsets, np.bincount(word_slots)[word_slots])
        self._distinct, counts = sentences._replace(words=distinct, offsets=offsets), np.diff(offsets)

        owner = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        pair_count = (counts - np.ceil(self._share * counts).astype(np.int64) + 1)[owner]
        leads = np.flatnonzero(np.arange(len(owner)) - offsets[owner] < pair_count)
        partners, owner = leads + pair_count[leads], owner[leads]
        first = distinct[leads]
        second = distinct[np.where(partners < offsets[owner + 1], partners, leads)]  # or the word on its own
        slots = (first % size).astype(np.int64)
        is_crowded = np.bincount(slots, minlength=int(size)) > _CROWDED
        slots = np.where(is_crowded[slots], ((first + (second >> _HALF)) % size).astype(np.int64), slots)
        order, filled = np.argsort(slots), np.bincount(slots, minlength=int(size))
        table = np.column_stack([np.cumsum(filled) - filled, np.cumsum(filled), is_crowded]).astype(np.int32)
        self._pairs = _Pairs(table, (second[order] % _MARKS).astype(np.uint16), owner[order])

    def find(self, texts: Sentences, most_copies: int | None) -> pl.DataFrame:
        """The `id` of a sentence's row, and the id of another row that holds a `copy`.

        Formulaic text has too many to list. So each sentence gets at most `most_copies`, or if that is None, each of
        the texts that is a copy is listed once.
        """
        pairs = _Pairs._make(array.copy() for array in self._pairs)
        found = _find(self._sentences, self._distinct, pairs, texts, self._share, most_copies or 0)
        return pl.DataFrame({"id": found[:, 0], "copy": found[:, 1]})


@kernel
def _rarest_first(words: Hashes, offsets: Offsets, frequencies: Offsets) -> tuple[Hashes, Offsets]:
    """Each sentence's distinct words, by insertion."""
    distinct, ranks, ends = np.empty_like(words), np.empty_like(frequencies), np.zeros_like(offsets)
    for sentence in range(len(offsets) - 1):
        start = end = ends[sentence]
        for source in range(offsets[sentence], offsets[sentence + 1]):
            at = start
            while at < end and ranks[at] <= frequencies[source] and distinct[at] != words[source]:
                at += 1
            if at == end or distinct[at] != words[source]:
                for later in range(end, at, -1):
                    distinct[later], ranks[later] = distinct[later - 1], ranks[later - 1]
                distinct[at], ranks[at] = words[source], frequencies[source]
                end += 1
        ends[sentence + 1] = end
    return distinct[: ends[-1]].copy(), ends


@kernel
def _position(text: Hashes, part: Hashes) -> int:
    """Where a run of words first stands in a text, or -1."""
    for start in range(len(text) - len(part) + 1):
        matched = 0
        while matched < len(part) and text[start + matched] == part[matched]:
            matched += 1
        if matched == len(part):
            return start
    return -1


@kernel
def _is_copy(sentences: Sentences, distinct: Sentences, sentence: int, text: Hashes, share: float) -> bool:
    own = distinct.words[distinct.offsets[sentence] : distinct.offsets[sentence + 1]]
    shared = others = 0
    for at in range(len(text)):
        if _position(text, text[at : at + 1]) == at:
            others += 1
            shared += _position(own, text[at : at + 1]) >= 0
    if shared >= share * max(len(own), others):
        return True
    whole = sentences.words[sentences.offsets[sentence] : sentences.offsets[sentence + 1]]
    return bool(sentences.is_long[sentence]) and _position(text, whole) >= 0


@kernel
def _find(
    sentences: Sentences, distinct: Sentences, pairs: _Pairs, texts: Sentences, share: float, most_copies: int
) -> Offsets:
    """Empties the table of the pairs of sentences that have all the copies wanted."""
    slots, pair_marks, pair_sentences = pairs
    _, groups, own_words, own_offsets, _ = distinct
    ids, text_groups, words, offsets, _ = texts
    found, total = np.empty((most_copies * len(groups) if most_copies else len(ids), 2), np.int64), 0
    copies, last_seen, marks = np.zeros(len(groups), np.int64), np.full(len(groups), -1), np.full(_MARKS, -1)
    last_slot, last_mark = np.uint64(len(slots) - 1), np.uint64(_MARKS - 1)
    for text in range(len(ids)):
        start, end, is_done = offsets[text], offsets[text + 1], False
        for first in range(start, end):
            marks[words[first] & last_mark] = text
        for first in range(start, end):
            is_crowded = slots[words[first] & last_slot, 2]
            for second in range(start, end if is_crowded else start + 1):
                slot = (words[first] + (words[second] >> _HALF) if is_crowded else words[first]) & last_slot
                for at in range(slots[slot, 1] - 1, slots[slot, 0] - 1, -1):
                    if is_done:
                        break
                    if marks[pair_marks[at]] != text:
                        continue
                    sentence = pair_sentences[at]
                    if last_seen[sentence] == text or groups[sentence] == text_groups[text]:
                        continue
                    last_seen[sentence] = text
                    if most_copies and copies[sentence] == most_copies:
                        slots[slot, 1] -= 1
                        pair_marks[at], pair_sentences[at] = pair_marks[slots[slot, 1]], pair_sentences[slots[slot, 1]]
                        continue
                    word, own_end = own_offsets[sentence], own_offsets[sentence + 1]
                    may_lack = (1 - share) * (own_end - word)
                    while word < own_end and may_lack >= 0:
                        may_lack -= marks[own_words[word] & last_mark] != text
                        word += 1
                    if may_lack >= 0 and _is_copy(sentences, distinct, sentence, words[start:end], share):
                        found[total, 0], found[total, 1] = sentences.ids[sentence], ids[text]
                        copies[sentence] += 1
                        total, is_done = total + 1, not most_copies
    return found[:total].copy()
