"""The languages of a run, by the ledger column that holds each."""

from corpustools.core.settings import Settings
from corpustools.languages.packs import Pack, load_pack
from corpustools.languages.tags import Language, parse_language


def languages_of(settings: Settings) -> dict[str, Language]:
    """{"source": ..., "target": ...}, without "target" in a monolingual run."""
    given = {"source": settings.src, "target": settings.tgt}
    return {side: parse_language(text) for side, text in given.items() if text is not None}


def packs_of(settings: Settings) -> dict[str, Pack]:
    """Each side's pack."""
    return {side: load_pack(language, settings.rules) for side, language in languages_of(settings).items()}
