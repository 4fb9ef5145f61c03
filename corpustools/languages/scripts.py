"""The scripts that languages are written in."""

from dataclasses import replace

import langcodes
import regex

from corpustools.languages.packs import load_table
from corpustools.languages.tags import Language


def scripts_of(language: Language) -> list[str]:
    """The Unicode scripts that the language is written in, the usual one first. None are known for a rare language."""
    main = language.script or _likely_script(language.code) or _likely_script(language.macrolanguage)
    if not main:
        return []
    table = load_table("scripts")
    others = [] if language.script else [it for it, codes in table["also_written_in"].items() if language.code in codes]
    return [script for script in [*table["unicode_scripts"].get(main, [main]), *others] if _is_unicode_script(script)]


def usual_scripts(language: Language) -> list[str]:
    """Its scripts, whichever one the tag names."""
    return scripts_of(replace(language, script=None))


def density(language: Language) -> float:
    """About how many characters of English one character of the language says."""
    scripts = scripts_of(language)
    return load_table("scripts")["density"].get(scripts[0], 1.0) if scripts else 1.0


def _likely_script(code: str) -> str | None:
    """CLDR's script for a language that it knows. For any other, `maximize` guesses a territory from the script."""
    likely = langcodes.Language.make(code).maximize()
    is_known = likely.territory == langcodes.Language.make(code, script="Thaa").maximize().territory
    return likely.script if is_known else None


def script_name(script: str) -> str:
    return langcodes.Language.make(script=script).script_name()


def _is_unicode_script(code: str) -> bool:
    try:
        regex.compile(rf"\p{{scx={code}}}")
    except regex.error:
        return False
    return True
