"""How well the other side accounts for each word, by the lexical models and by what is carried over."""

from typing import NamedTuple

import numpy as np

from corpustools.core.arrays import Floats, Integers, Mask
from corpustools.core.jit import kernel
from corpustools.models.adequacy.features.copying import ABSENT, COPIED, CopyCounts, Echoes, echo_rate
from corpustools.models.adequacy.features.spelling import MARK, NAME, NUMBER, WORD, Spelling, slot, touches
from corpustools.models.profile import PROFILE, profile

# The columns of `partner_features` that follow the profile.
MATCHED, MISSED, SILENT, RARE_MATCHED, RARE_ECHOED, WORDS_COPIED = range(PROFILE, PROFILE + 6)
NAMES_MATCHED, NAMES_MISSED, WORST_NAME, ALL_NAMES = range(PROFILE + 6, PROFILE + 10)
NUMBERS_MATCHED, NUMBERS_MISSED, PARTNER_FEATURES = range(PROFILE + 10, PROFILE + 13)

_SUPPORT_OF_ECHO = np.array([-np.inf, 0.5, 2.5, 0], np.float32)  # the least log ratio of a word with each echo
_CLEAR = 1.0  # a log ratio that shows a partner, or the lack of one
_RARE = 5  # occurrences
_TELLING_NAME = 0.3  # nats; a missing name is marked if it is usually carried over at least a quarter of the time
_WELL_KNOWN = -1.3  # the log ratio of a missing word that has a partner three times in four
_SAME_PLACE = 0.2  # of a sentence's length


class Matches(NamedTuple):
    """For each token of one side."""

    echoes: Echoes
    support: Floats  # the log of how much likelier the other side makes it; 0 for a mark
    surprise: Floats  # for a name that the other side lacks, how surprising that is, in nats; else 0


@kernel
def matches_of(side: Spelling, word_ratios: Floats, echoes: Echoes, counts: CopyCounts, counted: Mask) -> Matches:
    support, surprise, word = np.zeros(len(echoes), np.float32), np.zeros(len(echoes), np.float32), 0
    for row in range(len(counted)):
        for token in range(side.offsets[row], side.offsets[row + 1]):
            kind, echo = side.kinds[token], echoes[token]
            if kind == MARK:
                continue
            support[token], word = max(word_ratios[word], _SUPPORT_OF_ECHO[echo]), word + 1
            if WORD < kind < NUMBER and echo == ABSENT and support[token] <= _CLEAR and side.lengths[token] > 2:
                surprise[token] = -np.log(1 - 0.98 * echo_rate(counts, side, token, ABSENT, counted[row], False))
    return Matches(echoes, support, surprise)


@kernel
def partner_features(side: Spelling, matches: Matches, counts: CopyCounts) -> Floats:
    """[pair, feature] for one side: the profile of its words' support, then the counts and sums named above."""
    found, values = np.zeros((len(side.offsets) - 1, PARTNER_FEATURES), np.float32), np.empty_like(matches.support)
    for row in range(len(found)):
        own, words = found[row], 0
        for token in range(side.offsets[row], side.offsets[row + 1]):
            kind, echo, value = side.kinds[token], matches.echoes[token], matches.support[token]
            if kind == MARK:
                continue
            values[words], words, is_matched = value, words + 1, value > _CLEAR or echo > ABSENT
            own[MATCHED if value > _CLEAR else MISSED if value < -_CLEAR else SILENT] += 1
            if counts.seen[slot(side.stems[token], len(counts.seen))] <= _RARE:
                own[RARE_MATCHED] += value > _CLEAR
                own[RARE_ECHOED] += echo * (kind != NUMBER) / COPIED
            if kind == NUMBER:
                own[NUMBERS_MATCHED if is_matched else NUMBERS_MISSED] += 1
            elif kind == WORD:
                own[WORDS_COPIED] += echo == COPIED
            else:
                own[NAMES_MATCHED if is_matched else NAMES_MISSED] += kind == NAME
                own[WORST_NAME] = max(own[WORST_NAME], matches.surprise[token])
                own[ALL_NAMES] += matches.surprise[token]
        profile(values[:words], own)
    return found


@kernel
def exchanged_names(source: Spelling, target: Spelling, left: Floats, right: Floats) -> Floats:
    """[pair, 3]: the lesser surprise of two missing names, one on each side.

    The columns are the most for any two, for two in about the same place, and for two beside the same word.
    """
    found = np.zeros((len(source.offsets) - 1, 3), np.float32)
    for row in range(len(found)):
        start, end, first, last = (
            source.offsets[row],
            source.offsets[row + 1],
            target.offsets[row],
            target.offsets[row + 1],
        )
        for i in range(start, end):
            for j in range(first, last if left[i] else first):
                if not right[j]:
                    continue
                is_near = abs((i - start + 0.5) / (end - start) - (j - first + 0.5) / (last - first)) < _SAME_PLACE
                is_beside = (i > start and j > first and _are_one_word(source, i - 1, target, j - 1)) or (
                    i + 1 < end and j + 1 < last and _are_one_word(source, i + 1, target, j + 1)
                )
                for column, holds in enumerate((True, is_near, is_beside)):
                    found[row, column] = max(found[row, column], min(left[i], right[j]) * holds)
    return np.sqrt(found)


@kernel
def _are_one_word(source: Spelling, i: int, target: Spelling, j: int) -> bool:
    sound_alike = source.sounds[i] == target.sounds[j] and source.sounds[i] >= 1 << 4
    return bool(source.kinds[i] != MARK and (source.stems[i] == target.stems[j] or sound_alike))


@kernel
def unmatched_spans(side: Spelling, matches: Matches) -> Integers:
    """[span, (row, start, length)]: the runs of words whose partners should be on the other side, and are not.

    Those are numbers, names that are usually carried over, and words whose translations are well known. A word of which
    little is known neither starts a run nor breaks one.
    """
    spans, found = np.empty((len(side.kinds), 3), np.int64), 0
    for row in range(len(side.offsets) - 1):
        is_open = False
        for token in range(side.offsets[row], side.offsets[row + 1]):
            value, start = matches.support[token], side.starts[token]
            if value > 0 or matches.echoes[token] > ABSENT:
                is_open = False
            elif value < _WELL_KNOWN or side.kinds[token] == NUMBER or matches.surprise[token] > _TELLING_NAME:
                first, last = _whole_number(side, row, token)
                if not is_open and (not found or spans[found - 1, 0] != row or spans[found - 1, 1:].sum() <= start):
                    spans[found, 0], spans[found, 1], found = row, side.starts[first], found + 1
                spans[found - 1, 2], is_open = side.starts[last] + side.lengths[last] - spans[found - 1, 1], True
    return spans[:found]


@kernel
def _whole_number(side: Spelling, row: int, token: int) -> tuple[int, int]:
    """The first and the last token of a number such as 1,500.5. Any other token stands alone."""
    first = last = token
    while first - 2 >= side.offsets[row] and _joins_digits(side, first - 1):
        first -= 2
    while last + 2 < side.offsets[row + 1] and _joins_digits(side, last + 1):
        last += 2
    return first, last


@kernel
def _joins_digits(side: Spelling, token: int) -> bool:
    is_between = side.kinds[token - 1] == NUMBER and side.kinds[token] == MARK and side.kinds[token + 1] == NUMBER
    return bool(is_between and touches(side, token) and touches(side, token + 1))
