"""The sentences in these tests are model-written, and no speaker has checked them."""

import itertools

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.languages.pair import LanguagePair
from corpustools.stages.checks.language import FindIntruders
from corpustools.stages.stage import Batch

ENGLISH = "The government said that it would build another bridge before the elections, which are expected next year."
FRENCH = "Les enfants jouent dans la maison avec leurs amis pendant que leurs parents travaillent."
POLISH = "Dzieci bawią się w domu ze swoimi przyjaciółmi, kiedy rodzice jeszcze pracują."
PARTS = {
    "pcm": (
        ["Di pikin dem", "My oga", "Dat woman wey dey sell fish", "Plenty pipo", "Di goment"],
        ["don tok say", "no sabi say", "dey complain say", "come hear say"],
        ["police go close di road tomorrow.", "light no dey for market.", "na rain spoil di farm."],
    ),
    "kri": (
        ["Di pikin dɛn", "Mi padi", "Da uman we de sɛl fish", "Bɔku pipul", "Di gɔvmɛnt"],
        ["dɔn tɔk se", "nɔ no se", "bin yɛri se", "de mɛmba se"],
        ["dɛn go lɔk di rod tumara.", "layt nɔ de na makit.", "na ren pwɛl di fam."],
    ),
    "kw": (
        ["Yma an fleghes", "Yma ow hwor", "Yth esa an dyskador", "Nyns usi an tiek", "Yth esa agan kentrevek"],
        ["ow kwari", "owth oberi", "ow kortos", "ow kewsel"],
        ["y'n lowarth hedhyw.", "ryb an avon pub myttin.", "gans aga howetha."],
    ),
}


def own_rows(code):
    return [" ".join(parts) for parts in itertools.product(*PARTS[code])]


def found_in(texts, code, other="en"):
    rows = pl.DataFrame({"source": "", "target": texts, "reason": None, "_reads_swapped": False})
    batch = Batch(rows, LanguagePair.of(other, code))
    return rows.with_columns(**FindIntruders(None).fit(batch).measure(batch))["target_language"].to_list()


@pytest.mark.parametrize("code", PARTS)
def test_big_languages_are_found_and_own_rows_stay(code):
    own = own_rows(code)
    assert found_in([ENGLISH, FRENCH, *own], code) == ["en", "fr", *[None] * len(own)]


def test_a_short_row_counts_only_in_an_unrelated_language():
    short = "Police arrest three suspects."
    assert found_in([short, *own_rows("kw")], "kw")[0] == "en"
    assert found_in([short, *own_rows("pcm")], "pcm")[0] is None


def test_one_common_word_of_the_creole_keeps_a_row():
    assert found_in([ENGLISH.replace("are expected", "dey expected"), *own_rows("pcm")], "pcm")[0] is None


def test_the_other_sides_language_is_looked_for():
    assert found_in([POLISH, *own_rows("kw")], "kw", other="pl")[0] == "pl"
    assert found_in([POLISH, *own_rows("kw")], "kw")[0] is None


def test_a_side_that_is_all_french_is_refused(ledger_of, good_pairs):
    with pytest.raises(InputError, match="The target looks like 'fr'"):
        ledger_of(good_pairs[:60], tgt="liv")
