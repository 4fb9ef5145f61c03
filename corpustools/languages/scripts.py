"""The scripts that languages are written in."""

import langcodes
import regex
from langcodes.data_dicts import LIKELY_SUBTAGS

from corpustools.languages.tags import Language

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


def script_name(script: str) -> str:
    return langcodes.Language.make(script=script).script_name()


def _is_unicode_script(code: str) -> bool:
    try:
        regex.compile(rf"\p{{scx={code}}}")
    except regex.error:
        return False
    return True
