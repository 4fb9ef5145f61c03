import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpustools.languages.pair import LanguagePair
from corpustools.models.adequacy.features.copying import ABSENT, COPIED, copied_runs, count_copies, find_echoes
from corpustools.models.adequacy.features.numbers import Calendars, number_conflicts
from corpustools.models.adequacy.features.partners import Matches, unmatched_spans
from corpustools.models.adequacy.features.spelling import MARK, WORD, scan_start, spelling_of
from corpustools.models.lexical.tokens import stems


def conflicts(source, target, language="am"):
    calendars = Calendars.of(LanguagePair.of("en", language))
    return bool(number_conflicts(pl.DataFrame({"source": [source], "target": [target]}), calendars)[0, 0])


def test_the_ethiopian_calendar_explains_a_year_only_in_its_own_languages():
    assert [conflicts("2026", "2019", it) for it in ("am", "om", "ti", "yo", "fr")] == [False] * 3 + [True] * 2


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("1,500.5 kg", "1 500,5 kg"),
        ("in 2019", "سال ۲۰۱۹"),
        ("1.5 million", "150万"),
        ("on 3 May, 25 people", "le 3 mai, vingt-cinq personnes"),
        ("in 2018", "በ2010 ዓ.ም"),
        ("21 days in 1993", "፳፩ ቀን በ፲፱፻፹፭"),
        ("on March 4, 2021", "የካቲት 25 ቀን 2013"),
        ("on March 4", "በየካቲት 25"),
        ("in August '99", "በነሐሴ 91"),
        ("on 21 March 2021", "۱ فروردین ۱۴۰۰"),
        ("in 2020", "พ.ศ. 2563"),
        ("in the 18th century", "1700-luvulla"),
        ("at 8:30", "saa 2:30"),
        ("at 7 pm", "à 19 h"),
        ("100 miles", "161 km"),
        ("2 500 francs", "dɔrɔmɛ 500"),
        ("12. He has 4 goats.", "7. Il a 4 chèvres."),
    ],
)
def test_one_number_in_two_spellings_is_no_conflict(source, target):
    assert not conflicts(source, target)
    assert not conflicts(target, source)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("in 2019", "en 2016"),
        ("37 cases", "۴۷ مورد"),
        ("21 days", "፴፩ ቀን"),
        ("4 of 30", "4 sur 31"),
        ("260 people on March 4, 2021", "350 ሰዎች የካቲት 25 ቀን 2013"),
        ("room 12", "ክፍል ቁጥር 17"),
        ("on 4 March 2021", "መጋቢት 9 ቀን 2021"),
        ("99 cases", "91 ሰዎች"),
        ("9" * 5000, "8" * 5000),
    ],
)
def test_different_numbers_conflict(source, target):
    assert conflicts(source, target)


def echo(word, other):
    sides = (spelling_of(scan_start(pl.Series([f"so {it}"]))) for it in (word, other))
    return find_echoes(*sides)[0][1]


def test_a_name_is_found_by_its_spelling_or_its_sound_in_any_script():
    assert echo("Johannesburg", "eJohannesburg") == echo("42ème", "42nan") == COPIED
    for word, other in [
        ("Coulibaly", "Kulibali"),
        ("Washington", "ዋሽንግተን"),
        ("président", "perezidan"),
        ("London", "Лондоне"),
    ]:
        assert ABSENT < echo(word, other) < COPIED
    assert echo("Bamako", "Kumasi") == echo("42", "43") == ABSENT


@pytest.mark.parametrize(("name", "other"), [("Titus", "Tito"), ("Noah", "Noa"), ("Ọ̀yọ́", "Oyo"), ("Jehovah", "Yehowa")])
def test_a_name_with_few_consonants_is_found_by_its_letters(name, other):
    assert echo(name, other) > ABSENT
    assert echo(name, "Abuja") == ABSENT


def test_a_shared_address_is_no_run_of_copied_words():
    def plain_words(shared):
        source, target = (spelling_of(scan_start(pl.Series([f"{it} {shared}"]))) for it in ("See", "Voir"))
        echoes = find_echoes(source, target)[0]
        return copied_runs(source, target, echoes, count_copies(source, echoes), np.array([True]))[0, 1]

    assert plain_words("https://example.org/news/health/today") == 1
    assert plain_words("news, health, today") == 3


def test_a_number_that_differs_is_marked_whole():
    texts = ("It cost 1,500.25 or 2,700,800 then", "Coûté 1,600.25 ou 2,701,801 alors")
    source, target = (spelling_of(scan_start(pl.Series([it]))) for it in texts)
    echoes = find_echoes(source, target)[0]
    matches = Matches(
        echoes, np.where(source.kinds == WORD, 2, 0).astype(np.float32), np.zeros(len(echoes), np.float32)
    )
    marked = [texts[0][start : start + length] for _, start, length in unmatched_spans(source, matches)]
    assert marked == ["1,500.25", "2,700,800"]


@given(st.lists(st.text("aÉ1²٣ -'’.,:€\u0301\u02bc\u200d中ไ่ሀ😀\n", max_size=30), min_size=1, max_size=5))
def test_the_features_and_the_lexical_models_see_the_same_words(texts):
    spelling = spelling_of(scan_start(pl.Series(texts)))
    words_before = np.r_[0, np.cumsum(spelling.kinds != MARK)]
    assert words_before[spelling.offsets].tolist() == stems(pl.Series(texts)).offsets.tolist()
