"""Finding a language among the codes that a model uses: tw as twi_Latn, fr as fr_XX or fra."""

from collections.abc import Collection

import langcodes

from corpustools.errors import InputError
from corpustools.languages import Language, parse_language

_WAY_OUT = "Choose another --model, or give its own codes with --model-codes SRC TGT."


def code_for(language: Language, codes: Collection[str], model: str) -> str:
    """The code of the language in its script, or else that of its standard form, such as arb for ar."""
    wanted = langcodes.Language.get(language.tag)
    known = {code: langcodes.Language.get(code) for code in codes if langcodes.tag_is_valid(code)}
    known = {code: it for code, it in known.items() if _script(it) == _script(wanted)}
    found = [code for code, it in known.items() if it.language == wanted.language]
    found = found or [code for code, it in known.items() if it.prefer_macrolanguage().language == wanted.language]
    if len({known[code].language for code in found}) != 1:
        raise InputError(f"{model} has no code for {language.name}. {_WAY_OUT}")
    regional = [code for code in found if known[code].territory == wanted.territory]
    return min(regional or found, key=lambda code: (len(code), code))


def require_language(declared: str | None, language: Language, model: str, direction: str) -> None:
    """Refuse a model that was made for one other language. A family's code, such as roa, says nothing."""
    if declared and langcodes.tag_is_valid(declared):
        its = parse_language(declared)
        if its.macrolanguage != language.macrolanguage and "language" not in its.name.lower():
            raise InputError(f"{model} translates {direction} {its.name}, not {language.name}. {_WAY_OUT}")


def _script(language: langcodes.Language) -> str | None:
    return language.script or language.maximize().script
