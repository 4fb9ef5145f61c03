"""The languages of a run, by the ledger column that holds each."""

from corpustools.languages import Language, parse_language
from corpustools.packs import Pack, load_pack
from corpustools.settings import Settings


def languages_of(settings: Settings) -> dict[str, Language]:
    """{"source": ..., "target": ...}, without "target" in a monolingual run."""
    given = {"source": settings.src, "target": settings.tgt}
    return {side: parse_language(text) for side, text in given.items() if text is not None}


def packs_of(settings: Settings) -> dict[str, Pack]:
    """Each side's pack."""
    return {side: load_pack(language, settings.rules) for side, language in languages_of(settings).items()}


def key_columns(settings: Settings) -> list[str]:
    """The working columns that hold each side's hash."""
    return [f"_{side}_key" for side in languages_of(settings)]


def data_keys(settings: Settings) -> dict[str, str]:
    """Each side's name in the data files: its language's code, or its whole tag where the two share a code."""
    languages = languages_of(settings)
    distinct = len({language.code for language in languages.values()}) == len(languages)
    return {side: language.code if distinct else language.tag for side, language in languages.items()}
