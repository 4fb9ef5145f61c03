"""What running text in each language is like: its typical sequences of letters, and its diacritics."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import langcodes
import numpy as np
import polars as pl

from corpustools.languages.tags import Language
from corpustools.models.langid.sequences import Sequences
from corpustools.text.scan import Hashes

PROFILES_PATH = Path(__file__).with_name("profiles.parquet")
_BEST_PASSAGES = 0.85  # the quantile at which a text is judged, so that much noise does not hide the rest


class Diacritics(NamedTuple):
    """One kind of them, in one language."""

    letters: str  # the commonest first
    density: float  # per character of running text


@dataclass(frozen=True)
class Profile:
    """One language in one script. training/lid_profiles.py builds them."""

    code: str
    script: str
    typical: Hashes  # the sequences that it writes most often beyond chance, in ascending order
    gain: float  # their surplus per letter, in text that they were not chosen from
    diacritics: dict[str, Diacritics]  # the kinds that it does not do without

    def fit(self, sequences: Sequences) -> float:
        """About 1 for text in the language, and 0 for text whose letters follow each other as if by chance."""
        return float(np.quantile(sequences.gains(self.typical), _BEST_PASSAGES) / self.gain)


@cache
def profiles_in(script: str) -> list[Profile]:
    table = _table().filter(script=script)
    return [
        Profile(
            code, script, typical.to_numpy(), gain, {kind: Diacritics(*it) for kind, it in json.loads(marks).items()}
        )
        for code, typical, gain, marks in zip(*table.select("code", "typical", "gain", "diacritics"), strict=True)
    ]


def profile_of(language: Language, script: str) -> Profile | None:
    """The language's own. Its close kin may spell otherwise."""
    codes = language.code, langcodes.standardize_tag(language.code, macro=True)
    return next((profile for code in codes for profile in profiles_in(script) if profile.code == code), None)


@cache
def _table() -> pl.DataFrame:
    return pl.read_parquet(PROFILES_PATH, glob=False)
