"""Which of a model's labels stand for the language that a user named."""

from collections.abc import Sequence
from functools import cache

import langcodes
import numpy as np
from numpy.typing import NDArray

from corpustools.languages.packs import load_table
from corpustools.languages.tags import Language

LabelMask = NDArray[np.bool_]

UNDETERMINED = "und"


class Labels:
    """A model's labels: BCP 47 tags, in their standard spelling, of a language and perhaps a script."""

    def __init__(self, tags: Sequence[str]) -> None:
        parts = [tag.partition("-") for tag in tags]
        self.codes = np.array([code for code, _, _ in parts])
        self.families = np.array([family_of(code) for code, _, _ in parts])
        self._scripts = np.array([_script_group(script) for _, _, script in parts])

    def of(self, language: Language) -> LabelMask:
        """The labels of a language and its close kin: none if the model has not seen it in its script."""
        script = langcodes.Language.get(language.tag).maximize().script or ""
        kin: LabelMask = self.families == family_of(language.code)
        return kin & self.knows(language, script)

    def knows(self, language: Language, script: str) -> bool:
        """Whether the model has seen the language, or its close kin, in a script."""
        in_script = np.isin(self._scripts, ["", _script_group(script)])
        return family_of(language.code) in self.families[in_script]


@cache
def family_of(code: str) -> str:
    """One code for a language and all its close kin."""
    heads = (head for head, relatives in load_table("relatives").items() if code in (head, *relatives))
    return next(heads, None) or Language(code, code, None, None).macrolanguage


def _script_group(script: str) -> str:
    return next((main for main, same in load_table("scripts")["same_for_models"].items() if script in same), script)
