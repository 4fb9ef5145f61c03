"""Spoiling good pairs, to make examples of each fault, and loosening them, as translators and typists do."""

import random
from collections.abc import Callable

import numpy as np
import polars as pl
import regex
from anyascii import anyascii
from sklearn.feature_extraction.text import TfidfVectorizer

from corpustools.models.adequacy.faults import Fault
from corpustools.text.scan import UNSPACED

GOOD = -1
PIECE = regex.compile(rf"{UNSPACED}{{1,3}}\p{{M}}*\s*|[\S--{UNSPACED}]+\s*", regex.VERSION1)  # a word, with its space
NAME = regex.compile(r"(?<=[\p{Ll}\p{M},] )\p{Lu}[\p{Ll}\p{M}]{2,}")
DIGIT = regex.compile(r"\d")
REWORDABLE = (GOOD, Fault.NUMBER_CONFLICT, Fault.PARTIAL, Fault.DROPPED_CLAUSE, Fault.OTHER_CLAUSE, Fault.WORD_ORDER)
DIGIT_WORDS = ["sifa", "moya", "bili", "tatu", "nane", "tano", "sita", "saba", "nake", "tisa"]
AMOUNT = regex.compile(r"(?<![\d.,:])[1-9]\d\d?(?![\d.,:])")
FINAL_STOP = regex.compile(r"[\p{Sentence_Terminal}\s]+$")
RETYPINGS: list[Callable[[str], str]] = [
    str.upper,
    str.lower,
    lambda text: text[:1].lower() + text[1:],
    lambda text: FINAL_STOP.sub("", text),
    lambda text: FINAL_STOP.sub("", text),
    lambda text: regex.sub(r"\s*(\p{P})\s*", r" \1 ", text).strip(),
    lambda text: regex.sub(r"[\p{P}--['’\-]]", "", text, flags=regex.VERSION1),
]


class Spoiler:
    """Text that a fault borrows comes from a row that then leaves the corpus, so that no copy gives the fault away."""

    def __init__(self, pairs: pl.DataFrame, foreign: list[str], chance: random.Random) -> None:
        """`foreign` has sentences in other languages."""
        self.good, self.foreign, self.chance = pairs.select("source", "target").rows(), foreign, chance
        self.rows, self.labels = [list(pair) for pair in self.good], [GOOD] * pairs.height
        self.lenders: set[int] = set()
        self.vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True).fit_transform(
            pairs["source"] + " " + pairs["target"]
        )

    def spoil(self, shares: dict[Fault, float]) -> None:
        for fault, share in shares.items():
            wanted = share * len(self.rows)
            for row in self.chance.sample(range(len(self.rows)), len(self.rows)):
                if wanted <= 0:
                    break
                if self.labels[row] == GOOD and row not in self.lenders:
                    side = self.chance.randrange(2)
                    spoiled = getattr(self, fault.name.lower())(row, side)
                    if spoiled and spoiled.strip() != self.rows[row][side]:
                        self.rows[row][side], self.labels[row], wanted = spoiled.strip(), fault, wanted - 1

    def loosen(self, reworded: float, depth: float, retyped: float) -> None:
        """Reword a share of the rows in up to `depth` of their words, spell out numbers, and retype some rows."""
        chance, added, spelled_out = self.chance, self.chance.choice([0.05, 0.3]), self.chance.choice([0, 0.1, 0.6])
        for row, pair in enumerate(self.rows):
            side = chance.randrange(2)
            words = PIECE.findall(pair[side])
            if self.labels[row] in REWORDABLE and len(words) > 5 and chance.random() < reworded:
                others = [
                    it.lower() for it in PIECE.findall(chance.choice(self.good)[side])[1:-1] if not DIGIT.search(it)
                ]
                left = 1 + int(chance.uniform(0, depth) * len(words))
                while left > 0:  # in phrases, which keep the text fluent
                    size = min(left, chance.randint(1, 4))
                    at, start = chance.randrange(1, max(len(words) - size, 2)), chance.randrange(len(others) + 1)
                    phrase = others[start : start + size] * (chance.random() < 0.75)
                    if self.labels[row] == GOOD or not DIGIT.search("".join(words[at : at + size])):
                        words[at : at + size * (chance.random() > added)] = phrase
                    left -= size
                pair[side] = "".join(words)
            if DIGIT.search(pair[side]) and self.labels[row] == GOOD and chance.random() < spelled_out:
                pair[side] = regex.sub(r"\d+(?:[.,]\d+)*", lambda number: spelled(number[0]), pair[side])
            if chance.random() < retyped:
                pair[side] = chance.choice(RETYPINGS)(pair[side]) or pair[side]

    def localize(self, chance: random.Random) -> None:
        """In some good rows, leave a term untranslated or gloss it, and give an amount in another unit."""
        borrowing, converting = chance.choice([0, 0.03, 0.1, 0.3]), chance.choice([0, 0.1, 0.3])
        for pair in (pair for pair, label in zip(self.rows, self.labels, strict=True) if label == GOOD):
            others, words = (PIECE.findall(text) for text in pair)
            if min(len(others), len(words)) >= 10 and chance.random() < borrowing:
                size, place = chance.choice([1, 1, 2, 2, 3]), chance.uniform(0.1, 0.7)
                start, at = round(place * len(others)), round(place * len(words))
                term = "".join(others[start : start + size]).strip()
                words[at : at + size] = chance.choice([[f"{term} "], [*words[at : at + size], f"({term}) "]])
                pair[1] = "".join(words)
            if chance.random() < converting:
                factor = chance.choice([5, 5, 1.609, 3.281])
                pair[0] = AMOUNT.sub(lambda it, factor=factor: str(round(int(it[0]) * factor)), pair[0])

    def rename(self, chance: random.Random) -> None:
        """In some good rows, name someone more briefly or more fully on one side, or in that language's own way."""
        share = chance.choice([0, 0.05, 0.15, 0.3])
        for pair in (pair for pair, label in zip(self.rows, self.labels, strict=True) if label == GOOD):
            side = chance.randrange(2)
            if (names := NAME.findall(pair[side])) and chance.random() < share:
                name, others = (
                    chance.choice(names),
                    NAME.findall(" ".join(it[side] for it in chance.choices(self.good, k=4))),
                )
                at = chance.randrange(len(name))
                respelled = (name[:at] + chance.choice("aeiouhyw") + name[at + 1 :]).title()
                fuller = f"{chance.choice(others or ['Jo'])} {name}"
                pair[side] = pair[side].replace(f" {name}", chance.choice(["", "", f" {fuller}", f" {respelled}"]), 1)

    def overrun(self, share: float) -> None:
        """Cut some good rows badly: one side starts with a heading, or runs on into a short sentence."""
        for row, pair in enumerate(self.rows):
            side = self.chance.randrange(2)
            size = round(len(PIECE.findall(pair[side])) * self.chance.uniform(0.25, 0.6))
            if self.labels[row] == GOOD and row not in self.lenders and size >= 2 and self.chance.random() < share:
                other = self.borrow(self.some_other(row), side)
                start, stop = "".join(PIECE.findall(other)[:size]).strip(" ,"), other[len(FINAL_STOP.sub("", other)) :]
                ways = [f"{start} {pair[side]}", f"{start}{stop} {pair[side]}", f"{pair[side]} {start}{stop}"]
                pair[side], self.labels[row] = self.chance.choice(ways), Fault.PARTIAL

    def result(self) -> pl.DataFrame:
        rows = [
            (*pair, label)
            for row, (pair, label) in enumerate(zip(self.rows, self.labels, strict=True))
            if self.stays(row)
        ]
        return pl.DataFrame(rows, ["source", "target", "label"], orient="row")

    def stays(self, row: int) -> bool:
        return row not in self.lenders or self.labels[row] != GOOD

    def borrow(self, lender: int, side: int) -> str:
        self.lenders.add(lender)
        return self.good[lender][side]

    def some_other(self, row: int) -> int:
        """A neighbour, any row, or one that has left the corpus already."""
        chance, count = self.chance, len(self.rows)
        if len(self.lenders) > count // 5:
            return chance.choice(sorted(self.lenders - {row}) or [row])
        return (row + chance.choice([1, -1, 2, chance.randrange(1, count), chance.randrange(1, count)])) % count

    # Each fault gives one side's new text, or None where it cannot spoil that side.

    def unrelated(self, row: int, side: int) -> str | None:
        size = len(self.good[row][side])
        others = [self.some_other(row) for _ in range(self.chance.choice([1, 1, 1, 8]))]
        other = min(others, key=lambda it: abs(len(self.good[it][side]) - size))
        return self.borrow(other, side) if 0.33 < (len(self.good[other][side]) + 10) / (size + 10) < 3 else None

    def near_miss(self, row: int, side: int) -> str | None:
        similarity = self.vectors @ self.vectors[row].toarray().ravel()
        similarity[row] = 0
        other = int(similarity.argmax())
        sizes = (len(self.good[other][side]) + 10) / (len(self.good[row][side]) + 10)
        # A row that shares a side, or nearly all its text, is probably another translation of the same.
        is_apart = similarity[other] < 0.7 and set(self.good[row]).isdisjoint(self.good[other])
        return self.borrow(other, side) if is_apart and 0.4 < sizes < 2.5 else None

    def partial(self, row: int, side: int) -> str | None:
        text, chance = self.good[row][side], self.chance
        if chance.random() < 0.35:
            extra = self.borrow(self.some_other(row), side)
            return " ".join(chance.sample([text, extra], 2)) if 0.5 < len(extra) / len(text) < 2 else None
        words = PIECE.findall(text)
        kept = round(len(words) * chance.uniform(0.3, 0.65))
        return "".join(words[:kept] if chance.random() < 0.85 else words[-kept:]) if kept >= 2 else None

    def dropped_clause(self, row: int, side: int) -> str | None:
        return self.with_clause(row, side, lambda size: [])

    def other_clause(self, row: int, side: int) -> str | None:
        def clause(size: int) -> list[str]:
            words = PIECE.findall(FINAL_STOP.sub("", self.borrow(self.some_other(row), side)) + " ")[1:]
            start = self.chance.randrange(max(len(words) - size, 0) + 1)
            return words[start : start + size]

        return self.with_clause(row, side, clause)

    def with_clause(self, row: int, side: int, clause: Callable[[int], list[str]]) -> str | None:
        """The side with a third to a half of its words replaced. It keeps its final stop."""
        text, chance = self.good[row][side], self.chance
        body = FINAL_STOP.sub("", text)
        words = PIECE.findall(body)
        if len(words) < 12:
            return None
        size = round(len(words) * chance.uniform(0.35, 0.55))
        start = chance.choice([len(words) - size, chance.randint(1, len(words) - size)])
        return "".join([*words[:start], *clause(size), *words[start + size :]]).rstrip(" ,") + text[len(body) :]

    def number_conflict(self, row: int, side: int) -> str | None:
        text, chance = self.good[row][side], self.chance
        others = regex.findall(r"\d+", self.good[row][1 - side])
        if not (found := [it for it in regex.finditer(r"\d+", text) if it[0] in others or chance.random() < 0.3]):
            return None
        number = chance.choice(found)
        at = chance.randrange(len(number[0]))
        one_digit = number[0][:at] + chance.choice("123456789") + number[0][at + 1 :]
        changed = chance.choice([one_digit, one_digit, str(chance.randrange(1, 10 ** chance.randint(1, 4)))])
        return text[: number.start()] + changed + text[number.end() :]

    def name_conflict(self, row: int, side: int) -> str | None:
        text, chance = self.good[row][side], self.chance
        starts = {anyascii(name)[:2] for name in NAME.findall(self.good[row][1 - side])}
        # Those spelled alike on the other side, or any, where that is in a script without capitals.
        own = [it for it in NAME.findall(text) if anyascii(it)[:2] in starts or is_caseless(self.good[row][1 - side])]
        others = NAME.findall(" ".join(pair[side] for pair in chance.choices(self.good, k=4)))
        return text.replace(chance.choice(own), chance.choice(others)) if own and others else None

    def partly_copied(self, row: int, side: int) -> str | None:
        return self.spliced(self.good[row][side], self.good[row][1 - side])

    def spliced(self, text: str, other: str) -> str | None:
        words, others, share = PIECE.findall(text + " "), PIECE.findall(other + " "), self.chance.uniform(0.3, 0.7)
        if min(len(words), len(others)) < 6:
            return None
        cut, start = round(share * len(words)), round(share * len(others))
        return "".join(words[:cut] + others[start:] if self.chance.random() < 0.7 else others[:start] + words[cut:])

    def glued_words(self, row: int, side: int) -> str | None:
        words, lost = self.good[row][side].split(), self.chance.choice([0.6, 0.8, 1, 1])
        is_spaced = len(words) >= 5 and not regex.search(UNSPACED, self.good[row][side])
        return "".join(word + " " * (self.chance.random() > lost) for word in words) if is_spaced else None

    def word_order(self, row: int, side: int) -> str | None:
        text = self.good[row][side]
        words = PIECE.findall(text + " " * (not regex.search(UNSPACED, text)))
        kept = self.chance.choice(
            [0, 1]
        )  # at either end, so that the first capital and the last stop need not give it away
        inner = words[kept : len(words) - kept]
        shuffled = words[:kept] + self.chance.sample(inner, len(inner)) + words[len(words) - kept :]
        return "".join(shuffled) if len(words) >= 7 else None

    def garbled(self, row: int, side: int) -> str | None:
        text, chance = self.good[row][side], self.chance
        if chance.random() < 0.4 or sum(letter.isalpha() and not letter.isascii() for letter in text) < 2:
            return self.spliced(text, chance.choice(self.foreign))
        if chance.random() < 0.3:
            return regex.sub(r"[\p{L}--\p{ASCII}]", "?", text, flags=regex.VERSION1)
        return regex.sub(r"[\x80-\xa0\xad]", chance.choice(["", " "]), text.encode().decode("latin-1"))


def is_caseless(text: str) -> bool:
    return 2 * len(regex.findall(r"\p{Lo}", text)) > len(regex.findall(r"\p{L}", text))


def spelled(number: str) -> str:
    """Made-up words for a number's digits."""
    return " ".join(DIGIT_WORDS[int(digit)] for digit in DIGIT.findall(number))


def draw_shares(chance: random.Random) -> dict[Fault, float]:
    """The share of a corpus that each fault spoils. Some corpora are nearly clean, and a few are half noise."""
    scale, made_up = chance.choice([0.3, 0.7, 1, 1]), [fault for fault in Fault if fault != Fault.MINED_MISMATCH]
    shares = {fault: scale * float(np.exp(chance.uniform(np.log(0.012), np.log(0.05)))) for fault in made_up}
    shares[Fault.NEAR_MISS] *= 2
    shares[Fault.UNRELATED] = chance.choice([0.02, 0.05, 0.05, 0.1, 0.1, 0.35])
    return dict(reversed(shares.items()))
