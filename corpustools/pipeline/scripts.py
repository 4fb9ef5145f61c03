"""Where the user named no script, the corpus's own decides."""

from dataclasses import replace

import langcodes
import polars as pl

from corpustools.checks.script import main_script, script_name, scripts_of, wrong_script
from corpustools.langid.identifiers import load_identifier
from corpustools.langid.labels import UNDETERMINED, family_of
from corpustools.languages import Language
from corpustools.pipeline.diagnosis import LEAST_ROWS, NEARLY_ALL
from corpustools.reasons import LIMITS
from corpustools.settings import Settings
from corpustools.sides import packs_of
from corpustools.text.repair import repair
from corpustools.text.scan import Scan

_CONFIDENT = 0.5
_FIELD_OF_SIDE = {"source": "src", "target": "tgt"}


def with_own_scripts(settings: Settings, sample: pl.DataFrame) -> tuple[Settings, list[str]]:
    """The settings with a script added to each language that the sample has in an unusual one, and a note on each.

    Text that reads as some other language is no such case: the wrong file or column was given.
    """
    found, notes = {}, []
    for side, pack in packs_of(settings).items():
        language, usual = pack.language, scripts_of(pack.language)
        if language.script or not _are_in_another_script(texts := sample[f"{side}_original"], language):
            continue
        texts = repair(texts, pack, settings)["text"].drop_nulls()  # mojibake is in Latin letters
        if not _are_in_another_script(texts, language) or (script := main_script(texts)) in (None, *usual):
            continue
        if _reads_as_another(texts, language, settings):
            return settings, []
        tag = langcodes.Language.get(language.tag).update_dict({"script": script}).to_tag()
        found[_FIELD_OF_SIDE[side]] = tag
        notes.append(
            f"{language.name} was expected in the {script_name(usual[0])} script, but this corpus has it in "
            f"{script_name(str(script))}, so it is taken as {tag}."
        )
    return replace(settings, **found), notes  # type: ignore[arg-type]


def _are_in_another_script(texts: pl.Series, language: Language) -> bool:
    """Whether nearly all are. Much foreign noise must not turn the check against the good rows."""
    scan = Scan(texts)
    wrong = wrong_script(scan, language, LIMITS["wrong_script"]).sum()
    return bool(wrong >= max(LEAST_ROWS, NEARLY_ALL * (scan.count(r"\p{L}") > 0).sum()))


def _reads_as_another(texts: pl.Series, language: Language, settings: Settings) -> bool:
    """Whether most of the texts are clearly in one language that is no close relative of this one."""
    guesses = load_identifier(settings.lid_model).guess(texts.filter(texts != ""))
    clear = guesses.filter(pl.col("confidence") >= _CONFIDENT, pl.col("language") != UNDETERMINED)
    families = pl.Series([family_of(code) for code in clear["language"]], dtype=pl.String)
    counts = families.filter(families != family_of(language.code)).unique_counts()
    return any(2 * count > guesses.height for count in counts)
