"""Look-alikes in languages that have no pack."""

import polars as pl
import pytest

from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.text.repair import repair


def repaired(text, code):
    return repair(pl.Series([text]), load_pack(parse_language(code)))["text"].item()


@pytest.mark.parametrize(
    ("code", "typed", "meant"),
    [
        ("ln", "Mbͻtε na yͻ", "Mbɔtɛ na yɔ"),
        ("kab", "Γef wayen yesεa", "Ɣef wayen yesɛa"),
        ("dik", "Raan abε bεn", "Raan abɛ bɛn"),
        ("az", "G\u04d9l\u04d9c\u04d9k", "G\u0259l\u0259c\u0259k"),
        ("kk", "Ол \u0259лем", "Ол \u04d9лем"),
        ("qaa", "Mi kͻ sukuu", "Mi kɔ sukuu"),
        ("de", "Das H\u0430us", "Das Haus"),
        ("ru", "\u004dосква — \u0063толица", "Москва — столица"),
        ("el", "Αυτό είναι τ\u006f σπίτι", "Αυτό είναι το σπίτι"),
        ("sr", "Ово \u006aе кућа", "Ово \u0458е кућа"),
        ("sr", "Ovo j\u0435 kuća", "Ovo je kuća"),
    ],
)
def test_a_look_alike_becomes_the_alphabets_letter(code, typed, meant):
    assert repaired(typed, code) == meant


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("kab", "Yenna-d IFNγ d TNFα, ε = 2, σε, γη."),
        ("ln", "Alobaki na Greke ete Ελευθερία, mpe na Ruse ete сор."),
        ("de", "Der Rezeptor Fcε und βcatenin, 5 μg."),
        ("ru", "Он купил Macа и iPhoneы в XXв., витамин C и pH."),
        ("tt", "Ул Expoда һәм Instagramда булды."),
        ("ru", "The word \u0063ор is quoted in this English line."),
        ("uk", "Це є її ідея."),
        ("zh", "这是 ε 和 sε。"),
    ],
)
def test_other_scripts_symbols_and_names_with_suffixes_stay(code, text):
    assert repaired(text, code) == text
