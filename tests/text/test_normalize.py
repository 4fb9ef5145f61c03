import polars as pl
import pytest

from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.stages.pipeline import all_reasons
from corpustools.text.normalize import STEPS, normalize
from corpustools.text.normalize.abbreviations import count_abbreviations
from corpustools.text.repair import REPAIRS

AMHARIC = load_pack(parse_language("am"))


def normalized(text, code, **options):
    texts = pl.Series([text], dtype=pl.String)
    return normalize(texts, load_pack(parse_language(code)), AMHARIC.key_fold, **options).item()


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "Mr. Boateng doesn’t sell pens, etc.", "mister boateng does not sell pens, et cetera."),
        ("en", "They said 'we can't' to the govt.", "they said 'we cannot' to the government."),
        ("en", "Read https://example.org/a_(b)?c=1, then rest.", "read, then rest."),
        ("en", "Our site (WWW.example.org) is at http://example.org/Mr.html now.", "our site is at now."),
        ("en", "https://example.org/A", "https://example.org/a"),
        ("en", "Awww.That is sweet.", "awww.that is sweet."),
        ("zh", "请看https://example.org/a了解详情。", "请看了解详情。"),
        ("am", "ጽ/ቤቱ በ2012 ዓ.ም ተከፈተ።", "ጽህፈት ቤቱ በ2012 አመተ ምህረት ተከፈተ።"),
        ("ti", "ሓደ ዓመት ኣብ ዓዲ", "ሓደ ዓመት ኣብ ዓዲ"),
        ("tw", "Ɔba no Ɛyɛ", "ɔba no ɛyɛ"),
        ("tr", "IRMAK İzmir", "ırmak izmir"),
        ("en", None, None),
    ],
)
def test_normalized_text(code, text, expected):
    assert normalized(text, code) == expected


@pytest.mark.parametrize(
    ("step", "code", "text"),
    [
        ("urls", "en", "see www.example.org now"),
        ("abbreviations", "am", "ዶ/ር ሳራ"),
        ("contractions", "en", "we can't"),
        ("homophones", "am", "ሠላም"),
        ("lower_case", "fr", "École"),
    ],
)
def test_each_step_can_be_turned_off(step, code, text):
    assert normalized(text, code) != text
    assert normalized(text, code, skip=(step,)) == text


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "L’île, c'est « loin » & cher.", "l' île , c' est « loin » & cher ."),
        ("en", "Ama's farm cost $1,200.50.", "ama 's farm cost $ 1,200.50 ."),
        ("yo", "Ọ̀rẹ́ mi, dúró.", "ọ̀rẹ́ mi , dúró ."),
        ("fa", "کتاب\u200cها.", "کتاب\u200cها ."),
        ("zh", "你好。再见、朋友", "你好 。 再见 、 朋友"),
        ("naq", "ǂKhoab ǂā\u0301.", "ǂkhoab ǂā\u0301 ."),
        ("am", "፳፩ ቀን፣ ሰላም።", "፳፩ ቀን ፣ ሰላም ።"),
    ],
)
def test_tokenizing_keeps_words_whole(code, text, expected):
    assert normalized(text, code, tokenize=True) == expected


def test_abbreviations_are_counted_as_they_are_spelled_out():
    counts = count_abbreviations(pl.Series(["ዶ/ር ሳራ እና ዶ/ር አበበ", None, "የት/ቤቱ ዩ.ኤስ"]), AMHARIC)
    assert counts == {("ዶ/ር", "ዶክተር"): 2, ("የት/ቤቱ", "የትምህርት ቤቱ"): 1}


def test_every_amharic_abbreviation_works_bare_and_with_affixes():
    forms = AMHARIC.rules["slashed"]["forms"]
    assert len(forms) >= 60
    for short, full in forms.items():
        assert normalized(f"{short} የ{short}ና", "am", skip=("homophones",)) == f"{full} የ{full.removeprefix('የ')}ና"


def test_a_name_given_to_skip_means_one_thing():
    assert len({*STEPS, *REPAIRS, *all_reasons()}) == len(STEPS) + len(REPAIRS) + len(all_reasons())
