"""The sentences in these tests are model-written."""

import codecs
import random
import re

import polars as pl
import pytest

from corpustools import audit, clean
from corpustools.core.errors import InputError
from corpustools.languages.tags import parse_language
from corpustools.models.langid.legibility import why_illegible, wrong_code_page

RUSSIAN = [
    "Вчера вечером наши соседи вернулись из долгой поездки по северным городам.",
    "Правительство обещало построить новую школу рядом с железнодорожной станцией.",
    "Когда начался сильный дождь, дети побежали домой через старый парк.",
    "Врачи советуют больше гулять на свежем воздухе и меньше сидеть за столом.",
    "В этом году урожай пшеницы оказался значительно лучше, чем ожидали фермеры.",
    "Она долго искала ключи, а потом нашла их в кармане зимнего пальто.",
    "Музей будет закрыт до конца месяца, потому что там ремонтируют крышу.",
    "Мы решили остаться в деревне ещё на несколько дней и помочь бабушке.",
    "После собрания директор ответил на все вопросы своих сотрудников.",
]
ALPHABET = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
GEORGIAN_BY_SOUND = "აბვგდეჟზიიკლმნოპრსტუფხცჩშშჲიჲეუა"
ROMANIZED = [*"abvgde", "zh", *"zijklmnoprstufhc", "ch", "sh", "sch", "", "y", "", "e", "yu", "ya"]


def mapped(letters):
    return [text.lower().translate(dict(zip(map(ord, ALPHABET), letters, strict=True))) for text in RUSSIAN]


def from_code_point(first, size):
    return mapped([chr(first + place % size) for place in range(len(ALPHABET))])


def misread(saved, read):
    return [text.encode(saved).decode(read, "ignore") for text in RUSSIAN]


def shuffled(texts):
    draw = random.Random(0)
    return [re.sub(r"\w+", lambda word: "".join(draw.sample(word[0], len(word[0]))), text) for text in texts]


def cause(texts, language):
    return why_illegible(pl.Series(texts), parse_language(language))


@pytest.mark.parametrize(
    ("texts", "language", "said"),
    [
        (from_code_point(ord("ა"), 32), "ka", "Georgian ones"),
        (mapped(GEORGIAN_BY_SOUND), "ka", "legacy font"),
        (from_code_point(ord("α"), 25), "el", "Greek ones"),
        (from_code_point(ord("ก"), 32), "th", "legacy font"),
        (from_code_point(ord("鬣"), 32), "zh", "legacy font"),
        (mapped("f,dult;pbqrkvyjghcnea[wxio]sm'.z"), "ru-Latn", "Latin ones"),
        (misread("cp1251", "koi8-r"), "ru", "saved as cp1251 and read as koi8-r"),
        (misread("iso8859-5", "cp1251"), "ru", "saved as iso8859-5 and read as cp1251"),
        ([text[::-1] for text in RUSSIAN], "ru", "backwards"),
        ([" ".join(text) for text in RUSSIAN], "ru", "parted by spaces"),
        (shuffled(RUSSIAN * 6), "ru", "random order"),
        (shuffled(RUSSIAN * 6), "mhr", "random order"),  # which has no profile
    ],
)
def test_an_illegible_text_gets_its_cause(texts, language, said):
    assert said in cause(texts, language)


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (RUSSIAN, "ru"),
        ([text.upper() for text in RUSSIAN], "ru"),
        (" ".join(RUSSIAN).split(), "ru"),
        (RUSSIAN, "uk"),  # left to the check of each row
        (RUSSIAN, "mhr"),
        (misread("cp1251", "koi8-r"), "qaa"),  # which may be any spelling
        (mapped(ROMANIZED), "ru-Latn"),
        (mapped(GEORGIAN_BY_SOUND), "xmf"),  # Mingrelian has no profile, and its script has only one
        ([*RUSSIAN, *misread("cp1251", "koi8-r") * 3], "ru"),
        (from_code_point(ord("ა"), 32)[:2], "ka"),  # too little to tell
        (["UNHCR", "NGO", "GDP", "PDF", "kg", "BBC"] * 40, "en"),
        ([chr(ord("丂") + place) for place in range(300)], "zh"),
    ],
)
def test_real_or_doubtful_text_passes(texts, language):
    assert cause(texts, language) is None


def test_a_code_page_of_another_script_is_named():
    assert "--encoding cp1251" in wrong_code_page(pl.Series(misread("cp1251", "cp1253")), parse_language("ru"))
    assert wrong_code_page(pl.Series(RUSSIAN), parse_language("ru")) is None


@pytest.mark.parametrize("saved", ["cp1251", "mac-cyrillic"])
def test_code_pages_that_share_their_small_letters_are_told_apart(saved):
    assert f"--encoding {saved}." in wrong_code_page(pl.Series(misread(saved, "latin-1")), parse_language("ru"))


def test_clean_refuses_the_input_and_audit_reports_it(tmp_path, good_pairs, write_pairs):
    good = write_pairs(tmp_path / "good.tsv", good_pairs[:40])
    glyphs = {code: 0xF000 + code for code in range(ord("A"), ord("z") + 1)}
    font = write_pairs(tmp_path / "font.tsv", [(en, fr.translate(glyphs)) for en, fr in good_pairs[40:80]])
    options = {"src": "en", "tgt": "fr", "adequacy": "off"}
    with pytest.raises(InputError, match=r"font.tsv: the target does not look like French. It is in private-use"):
        clean([good, font], tmp_path / "out", **options)
    assert not list(tmp_path.glob("out/*"))
    assert "font.tsv" in audit([good, font], **options)["notes"][0]


def test_only_the_illegible_input_is_rejected_and_a_user_can_go_on(tmp_path):
    (tmp_path / "bad.txt").write_text("\n".join(mapped(GEORGIAN_BY_SOUND)), "utf-8")
    (tmp_path / "good.txt").write_text("ბავშვები სახლში მეგობრებთან ერთად თამაშობენ.\n", "utf-8")
    inputs = [tmp_path / "good.txt", tmp_path / "bad.txt"]
    summary = audit(inputs, src="ka")
    assert (summary["kept"], summary["reasons"]) == (1, {"illegible": len(RUSSIAN)})
    for name in ("illegible", "wrong_language"):
        assert clean(inputs, tmp_path / name, src="ka", skip=name)["rejected"] == 0


def test_a_cipher_in_latin_letters_is_found(good_pairs):
    french = [target for _, target in good_pairs[:30]]
    assert cause(french, "fr") is None
    assert cause([codecs.encode(text, "rot13") for text in french], "fr")
