"""The sentences in these tests are model-written."""

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.languages.pair import LanguagePair
from corpustools.stages.checks.language import IdentifyLanguages, WrongLanguage, unchecked_languages
from corpustools.stages.stage import Batch

ENGLISH = "The children are playing in the house with their friends."
FRENCH = "Les enfants jouent dans la maison avec leurs amis."
TWI = "Mmofra no ne wɔn nnamfo redi agoru wɔ fie hɔ."
AMHARIC = "ልጆቹ ከጓደኞቻቸው ጋር ቤት ውስጥ እየተጫወቱ ነው።"
ASTURIAN_LIKE = "Los neños tán xugando na casa colos sos amigos."
MARI = "Йоча-влак йолташышт дене пӧртыштӧ модыт."


def verify(source, target, src="en", tgt="tw", reason=None):
    rows = pl.select(source=pl.lit(source), target=pl.lit(target, pl.String), reason=pl.lit(reason, pl.String))
    stage = IdentifyLanguages(lid_model=None, skip=())
    rows = rows.with_columns(**stage.measure(Batch(rows, LanguagePair.of(src, tgt))))
    found = rows.select("^.*_language$", "foreign_share", swapped="_reads_swapped", **WrongLanguage().decide({}))
    return found.row(0, named=True)


@pytest.mark.parametrize(
    ("expected", "text", "found"),
    [
        ("fr", "Los niños juegan en la casa con sus amigos.", "es"),
        ("fr", "THE CHILDREN ARE PLAYING IN THE HOUSE WITH THEIR FRIENDS.", "en"),
        ("tw", "Ɖeviawo le fefem le aƒea me kple wo xɔlɔ̃wo.", "ee"),
        ("tw-akuapem", FRENCH, "fr"),
        ("bm", "Xale yi ñu ngi fo ci kër gi ak seeni xarit.", "wo"),
        ("am", "እቶም ቆልዑ ምስ ኣዕሩኽቶም ኣብ ገዛ ይጻወቱ ኣለዉ።", "ti"),
        ("zh", "子供たちは家で友達と遊んでいます。", "ja"),
        ("ja", "孩子们正在家里和他们的朋友们一起玩游戏，我们都觉得这样很好。", "zh"),
        ("fr", "sdfkjh qwzxvb lkjhgf mnbvcx", "und"),
    ],
)
def test_another_language_is_found(expected, text, found):
    row = verify(ENGLISH, text, tgt=expected)
    assert (row["wrong_language"], row["source_language"], row["target_language"]) == (True, None, found)
    assert not row["swapped"]


@pytest.mark.parametrize(
    ("expected", "text"),
    [
        ("tw", TWI),
        ("ak", TWI),
        ("tw", "Mmofra no ne won nnamfo redi agoru wo fie ho."),  # typed without ɛ and ɔ
        ("tw", "Nyimpa no dze hɔn adze nyina kɔr fie ndɛ."),  # Fante
        ("tw", "Thank you."),
        ("tw", "Kɔ https://example.org/the-latest-news-about-the-world-and-its-people"),
        ("tw", "Me nua no kɔɔ University of Ghana School of Public Health."),
        ("bm", "Denmisènw bè ka tulon kè so kònò ni u teriw ye."),  # the old spelling
        ("bm", "Denmisɛnw be tulon kɛra lu kɔnɔ n'u teriw ye, o lo kama an tɛ se ka sunɔgɔ."),  # Dyula
        ("dyu", "Denmisɛnw bɛ ka tulon kɛ so kɔnɔ ni u teriw ye."),
        ("hr", "Deca se igraju u kući sa svojim prijateljima."),  # Serbian
        ("fr", "Kwame Nkrumah, Yaa Asantewaa, Kofi Annan, Ama Ata Aidoo, Efua Sutherland"),
        ("fr", "12 pts, 9 mj, 4 bp, 7 bc, 11 pts, 9 mj, 3 bp, 8 bc, 10 pts, 9 mj, 2 bp"),
        ("en", "No, no, no, no, no, no, no!"),
        ("zh", "我用 iPhone 和 YouTube 看电影。"),
        ("ar", "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ فِي الصَّبَاحِ البَاكِرِ مَعَ أَصْدِقَائِهِ."),  # the model knows such marks from Kanuri
        ("he", "הַיֶּלֶד הָלַךְ לְבֵית הַסֵּפֶר בַּבֹּקֶר עִם אִמּוֹ וְעִם אָחִיו הַקָּטָן."),
        ("uz", "Болалар уйда дўстлари билан ўйнашяпти."),  # the model has Uzbek only in Latin script
    ],
)
def test_doubt_keeps_a_row(expected, text):
    assert not verify(text, None, src=expected, tgt=None)["wrong_language"]


@pytest.mark.parametrize(("tgt", "text"), [("fr", FRENCH), ("tw", TWI), ("am", AMHARIC), ("mhr", MARI)])
def test_swapped_sides(tgt, text):
    assert verify(text, ENGLISH, tgt=tgt)["swapped"]
    assert not verify(ENGLISH, text, tgt=tgt)["swapped"]


def test_a_short_pair_is_swapped_across_scripts():
    assert verify("አመሰግናለሁ።", "Thank you.", tgt="am")["swapped"]


@pytest.mark.parametrize("pair", [(ENGLISH, ENGLISH), (TWI, TWI), (AMHARIC, ENGLISH)])
def test_wrong_sides_are_not_swapped_ones(pair):
    row = verify(*pair)
    assert row["wrong_language"]
    assert not row["swapped"]


def test_foreign_share():
    mixed = verify(ENGLISH, "Mmofra no ne wɔn friends redi football wɔ fie because ɛyɛ weekend.")
    assert not mixed["wrong_language"]
    assert 0.25 < mixed["foreign_share"] < 0.45
    assert verify(ENGLISH, TWI)["foreign_share"] == 0
    alone = verify("Denmisɛnw bɛ ka tulon kɛ parce que aujourd'hui lakɔli tɛ.", None, src="bm", tgt=None)
    assert alone["foreign_share"] > 0.2


def test_rejected_rows_get_no_finding():
    assert not any(verify(TWI, ENGLISH, reason="malformed").values())


@pytest.mark.parametrize(("tgt", "text"), [("ext", ASTURIAN_LIKE), ("pcm", ENGLISH), ("qaa", FRENCH), ("hi-Latn", TWI)])
def test_a_language_that_the_model_lacks_loses_nothing(tgt, text):
    assert unchecked_languages(LanguagePair.of("en", tgt), None) == [tgt]
    row = verify(ENGLISH, text, tgt=tgt)
    assert (row["wrong_language"], row["swapped"], row["foreign_share"]) == (False, False, None)


@pytest.mark.parametrize(
    "language", ["twi_Latn", "ak", "fat", "Ga", "cmn", "zh-TW", "ko", "no", "tl", "sr-Latn", "swh"]
)
def test_languages_are_known_however_they_are_named(language):
    assert unchecked_languages(LanguagePair.of(language), None) == []


def test_clean_mends_a_swapped_row_and_rejects_a_foreign_one(ledger_of, good_pairs):
    ledger = ledger_of([(FRENCH, ENGLISH), ("The dog sleeps under the table all day.", TWI), *good_pairs[:30]])
    assert ledger.select("source", "reason").row(0) == (ENGLISH, None)
    assert ledger.select("reason", "target_language").row(1) == ("wrong_language", "tw")
    assert ledger["reason"].null_count() == 31


def test_clean_refuses_a_file_the_wrong_way_round(ledger_of, good_pairs):
    with pytest.raises(InputError, match="--src"):
        ledger_of([pair[::-1] for pair in good_pairs[:50]])
