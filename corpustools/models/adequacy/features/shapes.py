"""How a side is written: the lengths of its words, its capitals and stops, and whether it looks like its language."""

import numpy as np

from corpustools.core.arrays import Floats
from corpustools.core.jit import kernel
from corpustools.languages.tags import Language
from corpustools.models.adequacy.features.copying import COPIED, Echoes
from corpustools.models.adequacy.features.spelling import MARK, NAME, NUMBER, OPENER, WORD, Spelling
from corpustools.models.langid.identifiers import builtin_identifier
from corpustools.models.langid.ngram_model import NAT
from corpustools.models.langid.tokenizer import tokenize
from corpustools.text.scan import Scan

WORDS, LONGEST, MEAN_LENGTH, SINGLE_LETTERS, NAMES, OPENERS, MARKS, STARTS_LOW, SHAPE_FEATURES = range(9)

_FOREIGN = 5 * NAT  # what a word of an unrelated language costs at least
_RARE_SHARE = 1e-4  # of a side's characters


@kernel
def shape_features(side: Spelling, echoes: Echoes) -> Floats:
    """[row, feature], as named above. A long word that both sides have, such as a hashtag, is not measured."""
    found = np.zeros((len(side.offsets) - 1, SHAPE_FEATURES), np.float32)
    for row in range(len(found)):
        own, letters, measured = found[row], 0, 0
        for token in range(side.offsets[row], side.offsets[row + 1]):
            kind, length = side.kinds[token], side.lengths[token]
            own[STARTS_LOW] += kind == WORD and not own[WORDS]
            own[MARKS if kind == MARK else WORDS] += 1
            own[NAMES] += kind == NAME
            own[OPENERS] += kind == OPENER
            own[SINGLE_LETTERS] += kind < NUMBER and length == 1
            if kind < NUMBER and (kind == WORD or echoes[token] != COPIED):
                own[LONGEST], letters, measured = max(own[LONGEST], length), letters + length, measured + 1
        own[MEAN_LENGTH] = (letters + 5) / (measured + 1)
    return found


def rare_characters(scan: Scan) -> str:
    """A character class of all but the letters and symbols that are common in a sample."""
    least = max(2, _RARE_SHARE * len(scan.codes))
    common = "".join(f"\\U{ord(it):08x}" for it, count in scan.frequencies.items() if count >= least)
    return rf"[[\p{{L}}\p{{S}}\p{{No}}\p{{C}}]--[\x00-\x7f{common}]]"


def foreignness(scan: Scan, language: Language) -> Floats:
    """[row, 4]: the mean cost of its words in their language, and how many are foreign; without names, then with them.

    All are 0 in a language that the identifier lacks.
    """
    identifier = builtin_identifier()
    labels = identifier.labels.of(language)
    if not labels.any():
        return np.zeros((len(scan.lengths), 4), np.float32)
    tokens = tokenize(scan)
    costs = identifier.model.costs(tokens.types)[:, labels].min(axis=1)
    measures = np.column_stack([costs, costs >= _FOREIGN, np.ones_like(costs)])
    columns = []
    for weights in ((1, 0.5, 0, 0.5, 0), (1, 1, 1, 1, 0)):
        cost, foreign, words = tokens.totals(measures, weights).T
        columns += [cost / NAT / (words + 1), np.sqrt(foreign)]
    return np.column_stack(columns)
