import importlib
import unicodedata
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from corpustools.languages.pair import LanguagePair
from corpustools.models.lexical.model import LexicalModel
from corpustools.models.lexical.tokens import stems, trigrams
from corpustools.models.lexical.word_tables import LINKS, WORDS, word_table

ROOT = Path(__file__).parents[2]
NO_PAIRS = pl.DataFrame(schema={"source": pl.String, "target": pl.String})


def built_in(source, target):
    return word_table(LanguagePair.of(source, target))


def best_translation(table, word):
    return table.filter(pl.col("target") != "", source=word).sort("weight")["target"][-1]


def share_told_apart(model, pairs, fold=0):
    """The share of sources that score higher with their own target than with the next one."""
    rows = np.arange(pairs.height)
    own, other = (model.score(*pairs, [rows, targets], fold) for targets in (rows, np.roll(rows, 1)))
    return (own > other).mean()


@pytest.fixture(scope="module")
def training():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "training")
        return importlib.import_module("word_tables")


@pytest.fixture(scope="module")
def pairs(invented):
    return pl.DataFrame(invented(1400), schema=NO_PAIRS.schema, orient="row")


@pytest.mark.parametrize(
    ("source", "target", "word", "translation"),
    [
        ("en", "sw", "water", "maji"),
        ("sw", "en", "maji", "water"),
        ("fr", "bm", "eau", "ji"),
        ("bm", "fr", "ji", "eau"),
        ("de", "sw", "wasser", "maji"),
        ("en", "zh", "water", "水"),
        ("en", "sr", "and", "и"),
    ],
)
def test_a_table_links_a_word_to_its_translation(source, target, word, translation):
    table = built_in(source, target)
    assert table.schema == {"source": pl.String, "target": pl.String, "weight": pl.Float32}
    assert table["weight"].min() > 0
    assert best_translation(table, word) == translation


@pytest.mark.parametrize("name", ["tw-akuapem", "tw-asante", "ak", "Twi", "twi_Latn"])
def test_every_name_of_twi_finds_its_table(name):
    assert built_in("en", name).equals(built_in("en", "tw"))


def test_each_script_of_a_language_has_its_own_words():
    assert best_translation(built_in("en", "zh-Hans"), "country") == "国"
    assert best_translation(built_in("en", "zh-TW"), "country") == "國"


@pytest.mark.parametrize(
    "languages", [("en", "qaa"), ("gaa", "en"), ("en", "fat"), ("en", "sr-Latn"), ("en", "en-GB"), ("tw", None)]
)
def test_there_is_no_table_without_two_covered_languages(languages):
    assert built_in(*languages) is None


def test_words_are_found_as_typed_without_their_marks():
    spellings = built_in("en", "yo").filter(source="government")["target"]
    assert {unicodedata.normalize("NFC", word) for word in ("ìjọba", "ijọba", "ijoba")} <= set(spellings)


def test_the_tables_stay_small():
    assert WORDS.stat().st_size + LINKS.stat().st_size < 15e6


@pytest.mark.parametrize("tokenizers", [(stems, stems), (stems, trigrams), (trigrams, stems)])
@pytest.mark.parametrize(
    ("name", "languages"),
    [("news.en-tw.csv", ("en", "tw")), ("health.fr-bm.tsv", ("fr", "bm")), ("news.en-am.tsv", ("en", "am"))],
)
def test_a_built_in_table_tells_translations_apart_with_no_pairs(name, languages, tokenizers):
    separator = "," if name.endswith("csv") else "\t"
    sample = pl.read_csv(ROOT / "samples" / name, separator=separator, n_rows=15)
    model = LexicalModel.train(NO_PAIRS, [np.ones(0)], tokenizers, table=built_in(*languages))
    assert share_told_apart(model, sample) > 0.85


def test_a_learned_table_serves_every_fold(training, pairs):
    table, own, unseen = training.learn_word_table(pairs[:1000]), pairs[1000:1020], pairs[1200:]
    weights = [np.ones(20), np.zeros(20)]
    plain, helped = LexicalModel.train(own, weights), LexicalModel.train(own, weights, table=table)
    rows = [np.arange(unseen.height)] * 2
    for fold in (0, 1):
        assert share_told_apart(helped, unseen, fold) > 0.98
        assert helped.score(*unseen, rows, fold).mean() > plain.score(*unseen, rows, fold).mean()


def test_a_corpus_outweighs_a_table_that_is_wrong(training, pairs):
    wrong = training.learn_word_table(pairs[:1000].with_columns(pl.col("target").reverse()))
    model = LexicalModel.train(pairs[:1000], [np.ones(1000)], table=wrong)
    assert share_told_apart(model, pairs[1200:]) > 0.98


def test_a_learned_table_counts_the_times_that_a_word_had_no_partner(training):
    sides = {"source": ["Water", "water", "the dog"] * 30, "target": ["nsuo", "", "kraman no"] * 30}
    water = training.learn_word_table(pl.DataFrame(sides)).filter(source="water")
    assert dict(water.select("target", "weight").rows()) == pytest.approx({"nsuo": 30, "": 30}, abs=1)
