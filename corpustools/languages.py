"""Languages, from the codes and names that users type."""

from dataclasses import dataclass
from functools import cache

import langcodes

from corpustools.errors import InputError


@dataclass(frozen=True)
class Language:
    """A parsed BCP 47 tag."""

    tag: str  # as published: "tw-akuapem"
    code: str  # ISO 639 alone: "tw"
    script: str | None  # ISO 15924, only where the user named one
    variant: str | None  # "akuapem"

    @property
    def name(self) -> str:
        """The English name."""
        name = "Fante" if self.code == "fat" else langcodes.Language.make(self.code).language_name()
        return f"{self.variant.title()} {name}" if self.variant else name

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
    is_usual = parsed.script == langcodes.Language.make(parsed.language).maximize().script and parsed.language != "zh"
    tag = parsed.update_dict({"script": None}) if is_usual else parsed
    return Language(tag.to_tag(), parsed.language, parsed.script, variant)


def closeness(found: Language | None, wanted: Language) -> int:
    """3 for the very tag, 2 for the same language, 1 for its macrolanguage or the reverse, else 0."""
    if found is None:
        return 0
    if found.code == wanted.code:
        return 3 if found.tag == wanted.tag else 2
    return int(found.code == wanted.macrolanguage or wanted.code == found.macrolanguage)


def _by_code(text: str) -> langcodes.Language | None:
    return langcodes.Language.get(text) if langcodes.tag_is_valid(text) else None


def _by_name(text: str) -> langcodes.Language | None:
    words = text.casefold().replace("(", " ").replace(")", " ").replace("-", " ").split()
    tag = _NAMES.get(" ".join(sorted(words))) or _tag_named(text, "en")
    return langcodes.Language.get(tag) if tag else None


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
    "fante": "fat",
    "fanti": "fat",
    "ga": "gaa",
}
