"""chrF++ (Popović, 2017) from counts that add up over lines, which a bootstrap needs and sacrebleu keeps private."""

import string
from collections import Counter
from collections.abc import Sequence

from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.helpers import extract_all_char_ngrams, extract_word_ngrams


def statistics(hypotheses: Sequence[str], references: Sequence[str]) -> list[list[int]]:
    """For each hypothesis, its counts against the reference that it matches best."""
    golds = [*map(_ngrams, references)]
    return [max((_counts(own, gold) for gold in golds), key=f_score) for own in map(_ngrams, hypotheses)]


def f_score(counts: list[int]) -> float:
    """The F-score of precision and recall, each averaged over the n-gram orders that both texts have."""
    triples = zip(counts[::3], counts[1::3], counts[2::3], strict=True)
    orders = [(shared / own, shared / gold) for own, gold, shared in triples if own and gold]
    if not any(counts[2::3]):
        return 0.0
    precision, recall = (sum(shares) / len(orders) for shares in zip(*orders, strict=True))
    weight: int = CHRF.BETA**2
    return 100 * ((1 + weight) * precision * recall / (weight * precision + recall))


def _counts(own: list[Counter[str]], gold: list[Counter[str]]) -> list[int]:
    """For each order: the n-grams of the hypothesis, of the reference, and of both."""
    counts = []
    for found, wanted in zip(own, gold, strict=True):
        shared = sum([n if n < limit else limit for gram, n in found.items() if (limit := wanted.get(gram))])
        counts += [found.total() if wanted else 0, wanted.total(), shared]
    return counts


def _ngrams(line: str) -> list[Counter[str]]:
    words = [part for word in line.split() for part in _split_off_mark(word)]
    return [*extract_all_char_ngrams(line, CHRF.CHAR_ORDER), *(extract_word_ngrams(words, n) for n in (1, 2))]


def _split_off_mark(word: str) -> Sequence[str]:
    """chrF++ takes one ASCII punctuation mark off a word: the last character, or else the first."""
    if len(word) > 1 and word[-1] in string.punctuation:
        return word[:-1], word[-1]
    return (word[0], word[1:]) if len(word) > 1 and word[0] in string.punctuation else (word,)
