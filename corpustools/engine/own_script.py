"""Where the user named no script, the corpus's own decides."""

from dataclasses import replace
from pathlib import Path

import langcodes
import polars as pl

from corpustools.languages.packs import load_table
from corpustools.languages.pair import LanguagePair
from corpustools.languages.scripts import script_name, scripts_of
from corpustools.languages.tags import Language, parse_language
from corpustools.models.langid.identifiers import load_identifier
from corpustools.models.langid.labels import UNDETERMINED, family_of
from corpustools.stages.checks.script import LEAST_SHARE, script_share
from corpustools.stages.diagnosis import LEAST_ROWS, NEARLY_ALL
from corpustools.text.repair import repair
from corpustools.text.scan import Scan

_CONFIDENT = 0.5


def with_own_scripts(
    pair: LanguagePair, sample: pl.DataFrame, lid_model: Path | None
) -> tuple[LanguagePair, list[str]]:
    """The pair with a script added to each language that the sample has in an unusual one, and a note on each.

    Text that reads as some other language is no such case: the wrong file or column was given.
    """
    packs, notes = dict(pair.packs), []
    for side, pack in pair.packs.items():
        language, usual = pack.language, scripts_of(pack.language)
        if language.script or not _are_in_another_script(texts := sample[f"{side}_original"], language):
            continue
        texts = repair(texts, pack)["text"].drop_nulls()  # mojibake is in Latin letters
        script = _main_script(texts)
        if script is None or script in usual or not _are_in_another_script(texts, language):
            continue
        if _reads_as_another(texts, language, lid_model):
            return pair, []
        tag = langcodes.Language.get(language.tag).update_dict({"script": script}).to_tag()
        packs[side] = replace(pack, language=parse_language(tag))
        notes.append(
            f"{language.name} was expected in the {script_name(usual[0])} script, but this corpus has it in "
            f"{script_name(script)}, so it is taken as {tag}."
        )
    return LanguagePair(**packs), notes


def _main_script(texts: pl.Series) -> str | None:
    """The script of most of the letters, if one has most. Latin counts only where it could be a language's spelling."""
    scan, scripts = Scan(texts), load_table("scripts")["common"]
    letters: dict[str, int] = {it: scan.count(rf"[\p{{L}}&&\p{{sc={it}}}]").sum() for it in scripts}
    script = max(letters, key=letters.__getitem__)
    # A legacy code page read as Latin-1 has hardly a plain letter: Ïðèâåò.
    plain = scan.count("[A-Za-z]").sum() if script == "Latn" else letters[script]
    return script if 2 * plain > scan.count(r"\p{L}").sum() else None


def _are_in_another_script(texts: pl.Series, language: Language) -> bool:
    """Whether nearly all are. Much foreign noise must not turn the check against the good rows."""
    scan = Scan(texts)
    wrong = (script_share(scan, language) < LEAST_SHARE).sum()
    return bool(wrong >= max(LEAST_ROWS, NEARLY_ALL * (scan.count(r"\p{L}") > 0).sum()))


def _reads_as_another(texts: pl.Series, language: Language, lid_model: Path | None) -> bool:
    """Whether most of the texts are clearly in one language that is no close relative of this one."""
    guesses = load_identifier(lid_model).guess(texts.filter(texts != ""))
    clear = guesses.filter(pl.col("confidence") >= _CONFIDENT, pl.col("language") != UNDETERMINED)
    families = pl.Series([family_of(code) for code in clear["language"]], dtype=pl.String)
    counts = families.filter(families != family_of(language.code)).unique_counts()
    return any(2 * count > guesses.height for count in counts)
