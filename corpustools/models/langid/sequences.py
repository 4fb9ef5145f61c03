"""A text's sequences of up to four letters, beside those that its letters would give in a random order."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.text.scan import Codes, Hashes, Offsets, Scan

HAN = "Hani"
_LONGEST = 4
_ENOUGH_CHANCES = 300  # recurrences by chance, below which their count is too unsteady to compare with
_PASSAGE = 100  # letters: short rows are judged together, in passages of about this length
_SPACE = ord(" ")
# Marks that writers may leave out. In the scripts of South and Southeast Asia, marks are vowels.
_OPTIONAL = r"[\p{M}&&[\p{sc=Inherited}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Cyrillic}]]|\u0640"
# How people write when the keyboard lacks a letter.
PLAIN_LETTERS = dict(zip("ɛɔŋɖɗɓƙƴƒʋɣəǝɩʊıłđø", "eonddbkyfvgeeiuildo", strict=True)) | {"ɲ": "ny"}


@dataclass(frozen=True)
class Sequences:
    """Row i of `written` and of `shuffled` has the sequences that start at one place of passage `passages[i]`.

    They are indices into `keys`, the shortest first. A space marks either end of a word.
    """

    script: str
    keys: Hashes
    written: Offsets
    shuffled: Offsets
    passages: Offsets

    @classmethod
    def of(cls, texts: pl.Series, script: str) -> "Sequences":
        """From the words that are in a script, without regard to case or diacritics."""
        scan = Scan(_plain_words(texts, script))
        codes = np.concatenate([np.full(1, _SPACE, np.uint32), scan.codes])
        order = np.argsort(np.cumsum(codes == _SPACE) + (codes != _SPACE) * np.random.default_rng(0).random(len(codes)))
        both = np.stack([_keys(codes), _keys(codes[order])])[:, :-1]
        keys, places = np.unique(both, return_inverse=True)
        passages = np.unique(scan.offsets[:-1] // _PASSAGE, return_inverse=True)[1]
        written, shuffled = places.reshape(both.shape)
        return cls(script, keys, written, shuffled, np.repeat(passages, scan.lengths))

    def __len__(self) -> int:
        return len(self.passages)

    def surplus(self) -> Floats:
        """For each of the `keys`, how much more often it is written than chance would have it."""
        written, shuffled = (np.bincount(each.ravel(), minlength=len(self.keys)) for each in self._compared())
        return np.where(self.keys > _SPACE, written - shuffled, 0.0)

    def gains(self, typical: Hashes) -> Floats:
        """For each passage, the surplus per letter of some sequences, which are in ascending order."""
        is_typical = typical.take(np.searchsorted(typical, self.keys), mode="clip") == self.keys
        written, shuffled = (is_typical[each] @ np.ones(each.shape[1]) for each in self._compared())
        return np.bincount(self.passages, written - shuffled) / np.maximum(np.bincount(self.passages), _PASSAGE / 2)

    def recurrence(self) -> float | None:
        """How many times more often sequences recur than by chance, which is about 1 for letters in a random order.

        It is of the longest sequences of which there are enough, and None for too little text. Pairs tell only in Han.
        """
        for order in (1,) if self.script == HAN else (3, 2):
            counts = (
                np.bincount(each[:, order][self.keys[each[:, order]] > 0]) for each in (self.written, self.shuffled)
            )
            written, shuffled = ((each * (each - 1)).sum() for each in counts)
            if shuffled >= 2 * _ENOUGH_CHANCES:
                return float(written / shuffled)
        return None

    def _compared(self) -> tuple[Offsets, Offsets]:
        """A Han character is a word, so sequences of them tell a text's subject. Single ones tell its language."""
        if self.script == HAN:
            return self.written[:, :1], self.shuffled[:, :0]
        return self.written[:, 1:], self.shuffled[:, 1:]


def _plain_words(texts: pl.Series, script: str) -> pl.Series:
    """Each text's words in the script, each with a space after it."""
    letters = texts.fill_null("").str.normalize("NFKD").str.to_lowercase().str.replace_all(_OPTIONAL, "")
    letters = letters.str.normalize("NFC").str.replace_many(PLAIN_LETTERS)
    if script == HAN:  # spaces are a tokenizer's
        letters, own = letters.str.replace_all(" ", ""), r"\p{Han}\p{Hiragana}\p{Katakana}"
    else:
        own = rf"\p{{sc={script}}}"
    return (letters + " ").str.replace_all(rf"[^[\p{{L}}\p{{M}}]&&[{own}]]+", " ").str.strip_chars_start()


def _keys(codes: Codes) -> Hashes:
    """For each place and length, 16 bits of each of the characters that start there; 0 if a word ends within them."""
    padded = np.append(codes, np.full(_LONGEST, _SPACE, np.uint32)).astype(np.uint16).astype(np.uint64)
    keys, is_whole = [padded[: len(codes)]], np.ones(len(codes), bool)
    for place in range(1, _LONGEST):
        last = padded[place : place + len(codes)]
        keys.append((keys[-1] << np.uint64(16) | last) * is_whole)
        is_whole &= last != _SPACE
    return np.column_stack(keys)
