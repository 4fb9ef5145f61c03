"""Which of a model's labels stand for the language that a user named."""

from collections.abc import Sequence

import langcodes
import numpy as np
from langcodes.data_dicts import MACROLANGUAGES
from numpy.typing import NDArray

from corpustools.languages.tags import Language

LabelMask = NDArray[np.bool_]

UNDETERMINED = "und"

# Relatives so close that good text in one often reads as another, although no macrolanguage joins them.
_KIN = (("bm", "dyu"), ("rw", "rn"), ("zu", "nd"), ("hi", "awa", "bho", "hne", "mag"), ("ar", "mey"))
_FAMILIES = MACROLANGUAGES | {code: kin[0] for kin in _KIN for code in kin}
_SAME_SCRIPT = {"Aran": "Arab"} | dict.fromkeys(["Hans", "Hant", "Jpan", "Hira", "Kana", "Kore", "Hang"], "Hani")


class Labels:
    """A model's labels: BCP 47 tags, in their standard spelling, of a language and perhaps a script."""

    def __init__(self, tags: Sequence[str]) -> None:
        parts = [tag.partition("-") for tag in tags]
        self.codes = np.array([code for code, _, _ in parts])
        self.families = np.array([family_of(code) for code, _, _ in parts])
        self._scripts = np.array([_SAME_SCRIPT.get(script, script) for _, _, script in parts])

    def of(self, language: Language) -> LabelMask:
        """The labels of a language and its close kin: none if the model has not seen it in its script."""
        script = langcodes.Language.get(language.tag).maximize().script or ""
        kin: LabelMask = self.families == family_of(language.code)
        return kin & self.knows(language, script)

    def knows(self, language: Language, script: str) -> bool:
        """Whether the model has seen the language, or its close kin, in a script."""
        in_script = np.isin(self._scripts, ["", _SAME_SCRIPT.get(script, script)])
        return family_of(language.code) in self.families[in_script]


def family_of(code: str) -> str:
    """One code for a language and all its close kin."""
    return _FAMILIES.get(code, code)
