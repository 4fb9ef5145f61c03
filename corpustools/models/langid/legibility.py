"""Whether a sample of a file looks like its language at all, and if not, why.

The identifier only compares languages, so any text in Georgian letters is Georgian to it. This asks instead whether
the letters follow each other as they do in the language.
"""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import polars as pl

from corpustools.languages.packs import load_table
from corpustools.languages.scripts import density, script_name, scripts_of, usual_scripts
from corpustools.languages.tags import Language
from corpustools.models.langid.labels import family_of
from corpustools.models.langid.profiles import Profile, profiles_in
from corpustools.models.langid.sequences import HAN, Sequences
from corpustools.text.scan import Scan

SENTENCE = 30  # characters; a shorter side seldom shows its language
_LEAST_LETTERS = 400
_NO_WORD = r"\b(?:\p{Lu}+|\w{1,2})\b"  # a list may be of acronyms or of syllables
_VARIED_SCRIPT = 8  # with profiles of this many languages, a script has one that is somewhat like any real spelling
_CLEAR_FIT, _CLEAR_GAIN = 0.8, 0.25  # of a reading that explains an illegible text, and over the text as it is
_ROWS_RECODED = 20
_CODE_PAGES = (
    *(f"cp{number}" for number in (1252, 1251, 1250, 1253, 1254, 1255, 1256, 1257, 874, 866)),
    *("koi8-r", "iso8859-5", "iso8859-6", "mac-cyrillic", "latin-1", "gbk", "big5", "cp932", "euc-jp", "cp949"),
)


class Limits(NamedTuple):
    """The least fit with which a text is legible. training/lid_limits.py fits them."""

    sentences: float = 0.47  # to its language's profile
    lists: float = 0.23  # the same, for rows of a word or two, which may be names
    another_language: float = 0.5  # to any profile, which leaves the text to the check of each row
    other_script: float = 0.28  # to any profile, where the language has none in this script
    no_profile: float = 0.18  # to any profile, where it has none at all
    recurrence: float = 1.29  # see `Sequences.recurrence`


LIMITS = Limits()


class Sample:
    """Some rows of one side, and their measures."""

    def __init__(self, texts: pl.Series, language: Language) -> None:
        scan = Scan(texts)
        self.language, self.script = language, _main_script(scan, language)
        self.is_list = bool(2 * (scan.lengths * density(language) >= SENTENCE).sum() < len(texts))
        self.sequences = Sequences.of(texts.str.replace_all(_NO_WORD, "") if self.is_list else texts, self.script)
        is_long_enough = len(self.sequences) * density(language) >= _LEAST_LETTERS
        self.is_telling = is_long_enough and not (self.is_list and self.script == HAN)  # a list may be of rare ones

    @cached_property
    def own_fit(self) -> float | None:
        """To the language or its close kin. None if they have no profile in this script."""
        return max((profile.fit(self.sequences) for profile in _kin(self.language, self.script)), default=None)

    def fits_any(self, limit: float) -> bool:
        return any(profile.fit(self.sequences) >= limit for profile in profiles_in(self.script))

    def is_shuffled(self) -> bool:
        recurrence = None if self.is_list else self.sequences.recurrence()
        return recurrence is not None and recurrence < LIMITS.recurrence

    def fits(self) -> bool:
        """Doubt counts as fitting."""
        if (own := self.own_fit) is not None:
            return own >= (LIMITS.lists if self.is_list else LIMITS.sentences) or self.fits_any(LIMITS.another_language)
        # Every language that is written in Han characters shares the common ones.
        has_likeness = self.script == HAN or len(profiles_in(self.script)) >= _VARIED_SCRIPT
        if self.is_list or self.language.is_private or not has_likeness:
            return True
        has_profile = any(_kin(self.language, script) for script in usual_scripts(self.language))
        return self.fits_any(LIMITS.other_script if has_profile else LIMITS.no_profile)


def why_illegible(texts: pl.Series, language: Language) -> str | None:
    """The cause, in a sentence, or None for text that may be in the language."""
    sample = Sample(texts, language)
    if not sample.is_telling:
        return None
    if not sample.fits() and 2 * texts.str.contains(r"(?:\b\p{L} ){8}").sum() > len(texts):
        return "Its letters are parted by spaces, as text copied from a PDF can be."
    # Any order of Han characters fits, and so does any text in a language with no profile.
    fits = sample.fits()
    if (not fits or sample.script == HAN or not _kin(language, sample.script)) and sample.is_shuffled():
        return wrong_code_page(texts, language) or "Its letters stand in a random order, shuffled or wrongly decoded."
    if fits:  # two code pages may share enough letters for that, as the Arabic ones do
        is_poor = not sample.is_list and (sample.own_fit or 1) < _CLEAR_FIT - _CLEAR_GAIN
        return wrong_code_page(texts, language) if is_poor else None
    if _whole_fit(texts.str.reverse(), language) >= _CLEAR_FIT:
        return "It is stored backwards, as text copied from a PDF can be."
    return wrong_code_page(texts, language) or (
        f"Its letters are {script_name(sample.script)} ones, but do not make the language's words. They may stand for "
        "others, as after a legacy font or a wrong code page."
    )


def private_font(texts: pl.Series) -> str | None:
    """The cause, if the texts have more private-use characters than letters."""
    if texts.str.count_matches(r"\p{Co}").sum() <= max(_LEAST_LETTERS / 4, texts.str.count_matches(r"\p{L}").sum()):
        return None
    return "It is in private-use characters, which only the font that it was typed in can show."


def wrong_code_page(texts: pl.Series, language: Language) -> str | None:
    """A sentence that names the two encodings, if mistaking one for the other made this of text in the language."""
    text = "\n".join(texts.drop_nulls().head(_ROWS_RECODED))
    beyond_ascii = sum(not character.isascii() for character in text)
    readings = [page for page in _CODE_PAGES if 10 * (len(text) - _encodable(text, page)) < beyond_ascii]
    recoded = {
        (read, saved): pl.Series(text.encode(read, "ignore").decode(saved, "ignore").split("\n"))
        for read, saved in product(readings, (*_CODE_PAGES, "utf-8"))
        if read != saved
    }
    least = max(_CLEAR_FIT, _whole_fit(pl.Series(text.split("\n")), language) + _CLEAR_GAIN) if recoded else 0
    fits = {pages: fit for pages, rows in recoded.items() if (fit := _whole_fit(rows, language)) >= least}
    if not fits:
        return None
    # Two readings may differ only in case or in a few signs, to which a fit is blind.
    read, saved = max(fits, key=lambda pages: fits[pages] - _share_out_of_place(recoded[pages]))
    return f"It was saved as {saved} and read as {read}. Give the original file with --encoding {saved}."


def _whole_fit(texts: pl.Series, language: Language) -> float:
    """The fit in the language's usual scripts, less the share of letters that are in others."""
    sample = Sample(texts, replace(language, script=None))
    letters, words = int(texts.str.count_matches(r"[\p{L}\p{M}]").sum()), len(sample.sequences)
    return (sample.own_fit or 0) * min(words / letters, 1) if words and letters else 0


def _share_out_of_place(texts: pl.Series) -> float:
    """Of the words, those with a capital within, or with a sign where a wrong reading has lost a letter."""
    odd = texts.str.count_matches(r"\B\p{Lu}+|[^\p{ASCII}\p{L}\p{M}]\p{Ll}")
    return int(odd.sum()) / int(texts.str.count_matches(r"\w+").sum())


def _encodable(text: str, page: str) -> int:
    return len(text.encode(page, "ignore").decode(page, "ignore"))


def _kin(language: Language, script: str) -> list[Profile]:
    family = family_of(language.code)
    return [profile for profile in profiles_in(script) if family_of(profile.code) == family]


def _main_script(scan: Scan, language: Language) -> str:
    """The one that most of the text is in, among those that the language may be in."""
    scripts: list[str] = scripts_of(language) or load_table("scripts")["common"]
    script = max(scripts, key=lambda it: scan.count(rf"\p{{sc={it}}}").sum()) if scripts[1:] else scripts[0]
    return HAN if script in ("Hira", "Kana") else script
