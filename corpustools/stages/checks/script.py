"""Whether text is written in its language's script."""

import langcodes
import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from corpustools.languages.scripts import density, scripts_of
from corpustools.languages.tags import Language
from corpustools.stages.stage import Batch, Decisions, Group, Limits, Reason, RowStage, Scores
from corpustools.text.scan import Scan

# A character that only one of these character sets has belongs to that form of Chinese.
_CHINESE_CHARSETS = {"Hans": "gb2312", "Hant": "big5"}
LEAST_SHARE = 0.15  # of a side's letters that must be in its language's scripts


class WrongScript(RowStage):
    writes = ("_script_share", "_in_other_chinese")
    reasons = (
        Reason(
            "wrong_script", "A side is written in another script than its language uses.", Group.LANGUAGE, LEAST_SHARE
        ),
    )

    def measure(self, batch: Batch) -> Scores:
        sides = [(batch.scans[side], language) for side, language in batch.pair.languages.items()]
        return {
            "_script_share": np.min([script_share(*side) for side in sides], axis=0),
            "_in_other_chinese": np.any([_in_other_chinese(*side) for side in sides], axis=0),
        }

    def decide(self, limits: Limits) -> Decisions:
        return {"wrong_script": (pl.col("_script_share") < limits["wrong_script"]) | pl.col("_in_other_chinese")}


def script_share(scan: Scan, language: Language) -> NDArray[np.float64]:
    """The share of each row's letters that are in the language's scripts. It is 1 where those are not known."""
    scripts, everything = "".join(rf"\p{{scx={script}}}" for script in scripts_of(language)), np.ones(len(scan.lengths))
    if not scripts:
        return everything
    own = scan.count(rf"[[\p{{L}}\p{{M}}]&&[{scripts}]]") * density(language)
    foreign = scan.count(rf"[\p{{L}}--[{scripts}\p{{Common}}]]")
    return np.asarray(np.divide(own, own + foreign, out=everything, where=foreign > 0))


def chinese_forms(scan: Scan) -> dict[str, NDArray[np.bool_]]:
    """For Simplified and Traditional Chinese, the rows that are clearly in that form. A name may keep the other."""
    only_in = dict.fromkeys(_CHINESE_CHARSETS, "")
    for character in regex.findall(r"\p{Han}", scan.alphabet):
        holders = [script for script, charset in _CHINESE_CHARSETS.items() if character.encode(charset, "ignore")]
        if len(holders) == 1:
            only_in[holders[0]] += character
    counts = {script: scan.count(f"[\\0{characters}]") for script, characters in only_in.items()}
    return {script: (own >= 2) & (3 * own > 2 * sum(counts.values())) for script, own in counts.items()}


def _in_other_chinese(scan: Scan, language: Language) -> NDArray[np.bool_]:
    """Where Simplified or Traditional Chinese was asked for, true for text in the other."""
    tag = langcodes.Language.get(language.tag)
    asked = tag.maximize().script if tag.script or tag.territory else None
    if asked not in _CHINESE_CHARSETS:
        return np.zeros(len(scan.lengths), bool)
    return next(rows for script, rows in chinese_forms(scan).items() if script != asked)
