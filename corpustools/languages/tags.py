"""Languages, from the codes and names that users type, and which of several tags is the one asked for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import langcodes

from corpustools.core.errors import InputError


@dataclass(frozen=True)
class Language:
    """A parsed BCP 47 tag."""

    tag: str  # as published: "tw-akuapem"
    code: str  # ISO 639 alone: "tw"
    script: str | None  # ISO 15924, only where the user named one
    variant: str | None  # "akuapem"
    region: str | None = None  # "BR"

    @property
    def name(self) -> str:
        """The English name."""
        code = _individual_code(self)
        name = _OWN_NAMES.get(code) or langcodes.Language.make(code).language_name()
        return f"{self.variant.title()} {name}" if self.variant else name

    @property
    def is_private(self) -> bool:
        """Whether its code is one of those that ISO 639 leaves to local use."""
        return bool(re.fullmatch("q[a-t][a-z]", self.code))

    @property
    def macrolanguage(self) -> str:
        """The code shared with the language's close kin: "ak" for Twi and Fante, "zh" for Mandarin."""
        from langcodes.data_dicts import MACROLANGUAGES

        return MACROLANGUAGES.get(self.code, self.code)


def parse_language(text: str) -> Language:
    """The language for a code or a name: `tw`, `twi`, `twi_Latn`, `tw-akuapem`, `Twi`, `Akuapem Twi`."""
    language = find_language(text)
    if language is None and (tag := _tag_named(text, "und")):  # a name in any language: "Dioula", "Kikongo"
        language = find_language(tag)
    if language is None:
        raise InputError(
            f"Unknown language {text!r}. Give an ISO 639 code or an English name, such as 'tw', 'amh' or 'Bambara'. "
            "For a language with no code, use one of the private codes 'qaa' to 'qtz'."
        )
    return language


@cache
def find_language(text: str) -> Language | None:
    """Like `parse_language`, but None for text that names no language."""
    text = text.strip()
    # "Ewe" and "Ga" are names, although "ga" is also the code of Irish.
    lookups = (_by_name, _by_code) if text.istitle() else (_by_code, _by_name)
    parsed = lookups[0](text) or lookups[1](text)
    if parsed is None or parsed.language is None:
        return None
    variant = parsed.variants[0] if parsed.variants else None
    script = "Kore" if (parsed.language, parsed.script) == ("ko", "Hang") else parsed.script  # FLORES's kor_Hang
    is_usual = script == _usual_script(parsed.language) and parsed.language != "zh"
    tag = parsed.update_dict({"script": None}) if is_usual else parsed
    region = None if parsed.territory == "XX" else parsed.territory  # mBART's fr_XX
    return Language(tag.to_tag(), parsed.language, script, variant, region)


@cache
def closeness(found: Language | None, wanted: Language) -> int:
    """How well a tag fits the language that was asked for. Higher is closer, and 0 is not that language.

    Two tags that name different scripts, regions or dialects never fit. What only one of them names is no obstacle:
    `pt` fits `pt-BR`, and the reverse.
    """
    if found is None or not (kinship := _kinship(found, wanted)):
        return 0
    script, wanted_script = _named_script(found), _named_script(wanted)
    details = [(script, wanted_script), (found.variant, wanted.variant), (found.region, wanted.region)]
    if any(one and other and one != other for one, other in details):
        return 0
    merits = [
        kinship > 1,
        (script or _usual_script(found.code)) == (wanted_script or _usual_script(wanted.code)),
        kinship > 2,
        found.variant == wanted.variant,
        found.variant in (wanted.variant, None),
        found.region == wanted.region,
        bool(script and wanted_script),
        found.tag == wanted.tag,
    ]
    return 1 + sum(merit << place for place, merit in enumerate(reversed(merits)))  # each outweighs all later ones


def model_code(codes: Iterable[str], wanted: Language) -> str | None:
    """The closest of a model's language codes, if one fits.

    A model knows only what it was trained on: its `hi` is Hindi in the usual script, and its `ak` is not Fante.
    """
    scores = {}
    for code in codes:
        if (found := find_language(code)) and _kinship(found, wanted) > 1:
            scores[code] = closeness(replace(found, script=_named_script(found) or _usual_script(found.code)), wanted)
    return min(filter(scores.get, scores), key=lambda code: (-scores[code], len(code), code), default=None)


def _kinship(found: Language, wanted: Language) -> int:
    """3 for one language, 2 for a macrolanguage and its standard form, 1 for it and another member, else 0."""
    from langcodes.data_dicts import NORMALIZED_MACROLANGUAGES

    codes = {_individual_code(found), _individual_code(wanted)}
    if len(codes) == 1:
        return 3
    family = wanted.macrolanguage
    if family != found.macrolanguage or family not in codes:
        return 0
    (member,) = codes - {family}
    if member in _STANDARD_FORMS or (member in NORMALIZED_MACROLANGUAGES and member != "fat"):
        return 2
    if member == _individual_code(wanted) != wanted.code:  # Dari is often labelled fa, as in our own data files
        return 2
    return int(family not in _NAMES_ONE_LANGUAGE)


def _individual_code(language: Language) -> str:
    return _REGIONAL_LANGUAGES.get((language.code, language.region), language.code)


def _named_script(language: Language) -> str | None:
    """For Chinese, a region names the script too, while Hani leaves it open."""
    if language.macrolanguage != "zh" or language.script not in (None, "Hani"):
        return language.script
    return language.region and _usual_script(f"zh-{language.region}")


@cache
def _usual_script(tag: str) -> str | None:
    return langcodes.Language.get(tag).maximize().script


def _by_code(text: str) -> langcodes.Language | None:
    text = re.sub(r"(?<=\w)_([a-z]{4}\d{4})$", lambda it: _GLOTTOCODES.get(it[1], f"-x-{it[1]}"), text)
    return langcodes.Language.get(text) if langcodes.tag_is_valid(text) else None


def _by_name(text: str) -> langcodes.Language | None:
    words = text.casefold().replace("(", " ").replace(")", " ").replace("-", " ").split()
    tag = _NAMES.get(" ".join(sorted(words))) or _tag_named(text, "en") or _tag_with_detail(text)
    return langcodes.Language.get(tag) if tag else None


def _tag_with_detail(text: str) -> str | None:
    """For a name with a script, a region or a variety: "Chinese (Traditional)", "English (US)", "Persian (Dari)"."""
    from language_data import names

    parts = re.fullmatch(r"([^()]+)\(([^()]+)\)", text)
    if not parts or not (language := find_language(parts[1])):
        return None
    member = find_language(parts[2]) if len(parts[2]) > 3 else None
    if member and member.macrolanguage == language.code != _individual_code(member):
        return member.tag
    detail = names.name_to_code("script", parts[2], "en") or names.name_to_code("territory", parts[2], "en")
    if re.fullmatch("[A-Z]{2}", parts[2]) and parts[2].lower() != language.code:
        detail = parts[2]
    return tag if detail and langcodes.tag_is_valid(tag := f"{language.tag}-{detail}") else None


def _tag_named(name: str, spoken_in: str) -> str | None:
    from language_data import names

    tag: str | None = names.name_to_code("language", name, spoken_in) if len(name) > 2 else None
    # That settles for a name that the text merely starts with, and would take Dagaare for Daga.
    return tag if tag and names.normalize_name(name) in names.TRIES[f"{spoken_in}/name_to_language"] else None


# Names, their words sorted, that langcodes lacks or gives to a macrolanguage, or that are too short to look up safely.
_NAMES = {
    "akuapem": "tw-akuapem",
    "akuapem twi": "tw-akuapem",
    "asante": "tw-asante",
    "asante twi": "tw-asante",
    "ashanti": "tw-asante",
    "ashanti twi": "tw-asante",
    "dagaare": "dga",
    "darija": "ary",
    "fante": "fat",
    "fanti": "fat",
    "fongbe": "fon",
    "ga": "gaa",
    "kabiye": "kbp",
    "xitsonga": "ts",
    "yorùbá": "yo",
}
_OWN_NAMES = {"fat": "Fante", "prs": "Dari", "swc": "Congo Swahili", "cnr": "Montenegrin"}
# Languages of their own, which BCP 47 libraries write as a region of another.
_REGIONAL_LANGUAGES: dict[tuple[str, str | None], str] = {("fa", "AF"): "prs", ("sw", "CD"): "swc", ("sr", "ME"): "cnr"}
# The members that FLORES and NLLB let stand for a macrolanguage, where CLDR names another or none.
_STANDARD_FORMS = ("fuv", "nb", "pbt", "quy", "taq")
# Macrolanguages whose code, in everyday use, means the standard form alone: ms is not Indonesian, nor zh Cantonese.
_NAMES_ONE_LANGUAGE = ("ar", "az", "et", "fa", "ku", "lv", "ms", "ne", "or", "sq", "sw", "uz", "zh")
_GLOTTOCODES = {"akua1239": "-akuapem", "asan1239": "-asante"}  # FLORES+ ends a dialect's tag in one
