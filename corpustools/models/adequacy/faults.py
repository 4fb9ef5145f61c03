"""The ways in which a pair can fail to be a translation."""

from enum import IntEnum


class Fault(IntEnum):
    """Each is a column of the networks' output, and has a share of its own in each input."""

    UNRELATED = 0
    PARTIAL = 1  # a side is cut short, or has a sentence more
    NEAR_MISS = 2  # a similar sentence's translation
    DROPPED_CLAUSE = 3
    OTHER_CLAUSE = 4
    NUMBER_CONFLICT = 5
    NAME_CONFLICT = 6
    PARTLY_COPIED = 7
    GLUED_WORDS = 8
    WORD_ORDER = 9
    GARBLED = 10
    MINED_MISMATCH = 11  # what mining takes for a translation in a crawl: the same template with other details


# A pair cannot have these faults unless its longer side has so many words.
FEWEST_WORDS = {
    Fault.PARTIAL: 3,
    Fault.DROPPED_CLAUSE: 8,
    Fault.OTHER_CLAUSE: 8,
    Fault.NAME_CONFLICT: 3,
    Fault.PARTLY_COPIED: 4,
    Fault.GLUED_WORDS: 4,
    Fault.WORD_ORDER: 6,
    Fault.MINED_MISMATCH: 2,
}
