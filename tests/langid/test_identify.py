"""The sentences in these tests are model-written."""

import gzip

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpustools.tools.identify import identify

SENTENCES = {
    "en": "Where did you put my shoes?",
    "fr": "Je ne sais pas où elle habite.",
    "es": "Mañana vamos a comer con mis padres.",
    "de": "Ich habe heute keine Zeit.",
    "sw": "Watoto wanacheza mpira shuleni.",
    "ee": "Ɖeviawo le fefem le aƒea me.",
    "gaa": "Gbekɛbii lɛ miishwɛ yɛ shia lɛ mli.",
    "bm": "Denmisɛnw bɛ ka tulon kɛ du kɔnɔ.",
    "wo": "Xale yi ñu ngi fo ci kër gi.",
    "yo": "Àwọn ọmọ ń ṣeré nínú ilé.",
    "am": "ልጆቹ ቤት ውስጥ እየተጫወቱ ነው።",
    "ti": "እቶም ቆልዑ ኣብ ገዛ ይጻወቱ ኣለዉ።",
    "ru": "Я не знаю, где она живёт.",
    "uk": "Він є студентом, і це добре.",
    "el": "Δεν ξέρω πού μένει.",
    "he": "אני לא יודע איפה כל הילדים.",
    "zh": "我们明天去学校。",
    "ja": "私は明日学校に行きます。",
    "th": "พรุ่งนี้เราจะไปโรงเรียน",
    "tw-akuapem": "Akuafo no fi kurow no mu kɔsaw nsu.",
    "tw-asante": "Akuafoɔ no firi kuro no mu kɔsaa nsuo.",
    "tw": "Ɔkɔ fie.",
    "fat": "Nyimpa no dze hɔn adze kɔr fie.",
}


def tags(texts, **options):
    return identify(texts, **options)["language"].to_list()


def test_short_sentences():
    assert tags(SENTENCES.values()) == list(SENTENCES)


def test_capitals_change_nothing():
    assert tags([SENTENCES[tag].upper() for tag in ("fr", "ru", "bm")]) == ["fr", "ru", "bm"]


@pytest.mark.parametrize(("e", "o"), ["εכ", "ԑↄ", "ɜᴐ", "εͻ"])
def test_look_alike_letters(e, o):
    text = "Ɔpɛ sɛ ɔkɔ sukuu ɔkyena, nanso ɔyareɛ no mma ɔnkɔ."
    assert identify(text.replace("ɛ", e).replace("ɔ", o)).equals(identify(text))


@pytest.mark.parametrize("text", ["Yɛpɛ sɛ yɛkɔ fie.", "Mɔgɔ bɛ so kɔnɔ."])
def test_digits_and_brackets_typed_for_letters(text):
    assert identify(text.replace("ɛ", "3").replace("ɔ", ")")).equals(identify(text))


def test_a_users_pack_can_be_a_candidate(tmp_path):
    (tmp_path / "und.toml").write_text('candidates = ["ee", "fr"]')
    (tmp_path / "ee.toml").write_text('[stand_ins]\nsigns = { "4" = "ƒ" }\nwords = "words.txt"', "utf-8")
    (tmp_path / "words.txt").write_text("aƒea", "utf-8")
    assert not identify("Le a4ea me.").equals(identify("Le aƒea me."))
    assert identify("Le a4ea me.", rules=tmp_path).equals(identify("Le aƒea me."))


@pytest.mark.parametrize("text", ["", None, " ", "12 345", "?!", "😀", "ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ", "sdfkjh qwzxv lkjhg"])
def test_cannot_tell(text):
    assert identify([text]).rows() == [("und", 0)]


def test_names_and_addresses_do_not_decide():
    texts = ["Wir treffen Abena Owusu Boateng heute.", "Voir ici https://example.org/the-latest-news-about-the-world"]
    assert tags(texts) == ["de", "fr"]


def test_more_text_gives_more_confidence():
    word, sentence = identify(["la casa", "la casa de mis abuelos está muy lejos"])["confidence"]
    assert word < 0.9 < sentence


def test_no_texts():
    assert identify([]).schema == {"language": pl.String, "confidence": pl.Float32}


@given(st.lists(st.one_of(st.text(), st.sampled_from(list(SENTENCES.values()))), min_size=1, max_size=5))
def test_a_text_does_not_depend_on_its_neighbours(texts):
    together = identify(texts)
    assert together.height == len(texts)
    assert together["confidence"].is_between(0, 1).all()
    assert together.row(-1) == identify(texts[-1]).row(0)


def test_command_prints_a_line_for_each_line(cli):
    run = cli("identify", input=f"{SENTENCES['fr']}\r\n\n1\t2\u20283\n{SENTENCES['fat']}")
    lines = [line.split("\t") for line in run.stdout.splitlines()]
    assert [tag for tag, _ in lines] == ["fr", "und", "und", "fat"]
    assert float(lines[0][1]) > 0.9


def test_command_reads_a_file_as_saved(cli, tmp_path):
    path = tmp_path / "text.txt.gz"
    path.write_bytes(gzip.compress(f"{SENTENCES['am']}\r\n{SENTENCES['en']}\r\n".encode("utf-16")))
    assert cli("identify", path).stdout.split()[::2] == ["am", "en"]


def test_command_refuses_a_missing_file(cli, tmp_path):
    run = cli("identify", tmp_path / "none.txt")
    assert (run.returncode, run.stdout) == (2, "")
    assert "none.txt" in run.stderr
