"""What reviewers send, from the page or in a spreadsheet, checked against the rules."""

import unicodedata
from dataclasses import dataclass

from corpustools.core.errors import InputError
from corpustools.review.dataset import ReviewedDataset
from corpustools.review.opinions import PASS_MARK, Opinion
from corpustools.review.queues import LONGEST_SIDE

LONGEST_NAME = 60


@dataclass(frozen=True)
class Answer:
    """A side is None where it was left as it was."""

    key: int
    score: int | None = None
    source: str | None = None
    target: str | None = None
    dialect: str | None = None
    reject: bool = False
    skip: bool = False


def reviewer_name(typed: str) -> str:
    """One spelling of a name, however it was typed."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(f"Give the reviewer a name of 1 to {LONGEST_NAME} letters.")
    return name


def opinion_of(answer: Answer, shown: dict[str, str], dataset: ReviewedDataset) -> Opinion:
    """The opinion that an answer amounts to, on a pair with the sides `shown`."""
    if answer.skip:
        return Opinion("skipped")
    if answer.score is not None and not 1 <= answer.score <= 10:
        raise InputError(f"A score is a whole number from 1 to 10, not {answer.score}.")
    if answer.dialect is not None and answer.dialect not in dataset.dialects:
        raise InputError(f"{answer.dialect!r} is none of this dataset's dialects: {', '.join(dataset.dialects)}.")
    if answer.reject:
        return Opinion("rejected", answer.score, dialect=answer.dialect)

    text = dict(shown)
    for side, pack in dataset.packs.items():
        typed = getattr(answer, side)
        if typed is not None and len(typed) > LONGEST_SIDE:
            raise InputError(f"The {pack.language.name} text is longer than {LONGEST_SIDE:,} characters.")
        if typed not in (None, shown[side]):
            text[side] = dataset.repaired(side, typed)
        if not text[side]:
            raise InputError(f"Write the {pack.language.name} text, or reject the pair.")
    if text != shown:
        return Opinion("corrected", answer.score, text["source"], text["target"], answer.dialect)
    if answer.score is None:
        raise InputError("Give a score from 1 to 10, change the text, or reject the pair.")
    if answer.score < PASS_MARK:
        raise InputError(f"A score under {PASS_MARK} needs a correction or a rejection.")
    return Opinion("accepted", answer.score, dialect=answer.dialect)
