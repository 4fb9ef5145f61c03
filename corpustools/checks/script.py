"""Whether text is written in its language's script."""

from collections import Counter

import langcodes
import numpy as np
import polars as pl
import regex
from langcodes.data_dicts import LIKELY_SUBTAGS
from numpy.typing import NDArray

from corpustools.languages import Language
from corpustools.text.scan import Scan

# ISO 15924 codes that stand for other, or several, Unicode scripts.
_PARTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani", "Aran": "Arab"}
# Languages that are commonly written in more than one script.
_ALSO_WRITTEN_IN = {
    "Latn": "sr cnr kk ky tt ug crh shi tzm zgh ber tmh kok gom mni sat brx ckb mn",
    "Cyrl": "sr bs cnr az uz tk kk ug crh gag kaa ku kmr azj uzn",
    "Arab": "ku kmr pa az uz kk ace bjn min kr knc ks sd",
    "Deva": "ks sd sat",
    "Tfng": "taq tmh tzm shi ber",
    "Beng": "mni sat",
    "Mtei": "mni",
    "Mong": "mn",
}
# The scripts that a corpus may turn out to be in, in place of its language's usual one.
_COMMON_SCRIPTS = (
    "Latn",
    "Arab",
    "Cyrl",
    "Ethi",
    "Deva",
    "Beng",
    "Tfng",
    "Nkoo",
    "Adlm",
    "Vaii",
    "Osma",
    "Olck",
    "Cans",
)
# A character that only one of these character sets has belongs to that form of Chinese.
_CHINESE_CHARSETS = {"Hans": "gb2312", "Hant": "big5"}
# How many Latin letters one character of a script is worth.
_DENSITY = {"Hani": 3.0, "Hang": 2.0, "Hira": 1.5, "Kana": 1.5, "Ethi": 1.6}


def scripts_of(language: Language) -> list[str]:
    """The Unicode scripts that the language is written in, the usual one first. None are known for a rare language."""
    likely = LIKELY_SUBTAGS.get(language.code) or LIKELY_SUBTAGS.get(language.macrolanguage)
    main = language.script or (likely and likely.split("-")[1])
    if not main:
        return []
    others = (
        []
        if language.script
        else [script for script, codes in _ALSO_WRITTEN_IN.items() if language.code in codes.split()]
    )
    return [script for script in [*_PARTS.get(main, main).split(), *others] if _is_unicode_script(script)]


def density(language: Language) -> float:
    """About how many characters of English one character of the language says."""
    scripts = scripts_of(language)
    return _DENSITY.get(scripts[0], 1.0) if scripts else 1.0


def wrong_script(scan: Scan, language: Language, least_share: float) -> NDArray[np.bool_]:
    """True where few of a row's letters are in the language's scripts. Names and quotations in others are fine."""
    scripts = "".join(rf"\p{{scx={script}}}" for script in scripts_of(language))
    if not scripts:
        return np.zeros(len(scan.lengths), bool)
    own = scan.count(rf"[[\p{{L}}\p{{M}}]&&[{scripts}]]") * density(language)
    foreign = scan.count(rf"[\p{{L}}--[{scripts}\p{{Common}}]]")
    return np.asarray((own < least_share * (own + foreign)) | _in_other_chinese(scan, language))


def main_script(texts: pl.Series) -> str | None:
    """The script of most of the letters, if one has most. Latin counts only where it could be a language's spelling."""
    frequencies = Scan(texts).frequencies
    alphabet, letters = "".join(frequencies), Counter[str]()
    for script in _COMMON_SCRIPTS:
        letters[script] = sum(frequencies[it] for it in regex.findall(rf"(?=\p{{L}})\p{{sc={script}}}", alphabet))
    script, count = letters.most_common(1)[0]
    # A legacy code page read as Latin-1 has hardly a plain letter: Ïðèâåò.
    plain = sum(frequencies[it] for it in regex.findall("[A-Za-z]", alphabet)) if script == "Latn" else count
    return script if 2 * plain > sum(count for it, count in frequencies.items() if it.isalpha()) else None


def script_name(script: str) -> str:
    return langcodes.Language.make(script=script).script_name()


def _in_other_chinese(scan: Scan, language: Language) -> NDArray[np.bool_] | bool:
    """Where Simplified or Traditional Chinese was asked for, true for text in the other. A name may keep its form."""
    tag = langcodes.Language.get(language.tag)
    asked = tag.maximize().script if tag.script or tag.territory else None
    if asked not in _CHINESE_CHARSETS:
        return False
    only_in = dict.fromkeys(_CHINESE_CHARSETS, "")
    for character in regex.findall(r"\p{Han}", "".join(scan.frequencies)):
        holders = [script for script, charset in _CHINESE_CHARSETS.items() if character.encode(charset, "ignore")]
        if len(holders) == 1:
            only_in[holders[0]] += character
    own, other = (scan.count(f"[\\0{only_in[script]}]") for script in sorted(only_in, key=lambda it: it != asked))
    return np.asarray((other >= 2) & (other > 2 * own))


def _is_unicode_script(code: str) -> bool:
    try:
        regex.compile(rf"\p{{scx={code}}}")
    except regex.error:
        return False
    return True
