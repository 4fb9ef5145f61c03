"""Finding a language among the codes that a model uses: tw as twi_Latn, fr as fr_XX or fra."""

from collections.abc import Collection

import langcodes

from corpustools.core.errors import InputError
from corpustools.languages.tags import Language, closeness, model_code, parse_language

_WAY_OUT = "Choose another --model, or give its own codes with --model-codes SRC TGT."


def code_for(language: Language, codes: Collection[str], model: str) -> str:
    """The code of the language in its script, or else that of its standard form, such as arb for ar."""
    if code := model_code(codes, language):
        return code
    raise InputError(f"{model} has no code for {language.name} ({language.tag}). {_WAY_OUT}")


def require_language(declared: str | None, language: Language, model: str, direction: str) -> None:
    """Refuse a model that was made for one other language. A family's code, such as roa, says nothing."""
    if declared and langcodes.tag_is_valid(declared):
        its = parse_language(declared)
        if not closeness(its, language) and "language" not in its.name.lower():
            raise InputError(f"{model} translates {direction} {its.name}, not {language.name}. {_WAY_OUT}")
