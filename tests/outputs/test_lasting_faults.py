"""The sentences in these tests are model-written."""

import polars as pl
import pytest

from corpustools import clean
from corpustools.report import findings

ENGLISH = "The children are playing in the house."
HAUSA = "Ɗaliban ƙasar sun ɓoye kuɗin a cikin ɗaki."
PLAIN_HAUSA = "Daliban kasar sun boye kudin a cikin daki."
SIMPLIFIED, TRADITIONAL = "我们这个学校没有图书馆。", "我們這個學校沒有圖書館。"


@pytest.fixture
def faults(views):
    def find(tag, *texts, rows=200):
        parts = [pl.DataFrame({"target": [text] * rows, "origin": f"{at}.tsv"}) for at, text in enumerate(texts)]
        ledger = pl.concat(parts).with_columns(source=pl.lit(ENGLISH))
        summary, _ = views(ledger, shard_rows=150, tags={"source": "en", "target": tag})
        return {it["fault"]: [part["origin"] for part in it["parts"]] for it in summary["lasting_faults"]}

    return find


@pytest.mark.parametrize(
    ("tag", "texts", "expected"),
    [
        ("ha", [HAUSA, HAUSA.lower()], {"lower_case": ["1.tsv"]}),
        ("ru", ["ДЕТИ ИГРАЮТ В ДОМЕ СО СВОИМИ ДРУЗЬЯМИ."], {"capitals": ["0.tsv"]}),
        ("fr", ["Les eleves ont ete a l'ecole des le matin."], {"no_accents": ["0.tsv"]}),
        ("yo", ["Awọn ọmọ n ṣere ninu ile pẹlu awọn ọrẹ wọn."], {"no_accents": ["0.tsv"]}),
        ("gaa", ["Gbekebii le miishwe ye shia le mli ke amenanemei."], {"no_special_letters": ["0.tsv"]}),
        ("tr", ["Çocuklar arkadaþlarýyla býrlikte büyük evde oynadý."], {"no_special_letters": ["0.tsv"]}),
        ("ha", [PLAIN_HAUSA, HAUSA], {"no_special_letters": ["0.tsv"], "uneven_special_letters": ["1.tsv", "0.tsv"]}),
        ("ha", [HAUSA, "Ɗàlìbân ƙasâr sun ɓōyè kuɗîn à cikin ɗākì."], {"uneven_accents": ["1.tsv", "0.tsv"]}),
        ("zh", [SIMPLIFIED, TRADITIONAL, SIMPLIFIED], {"traditional_mixed_in": ["1.tsv"]}),
        ("am", ["ልጆቹ ቤት ውስጥ \uf0e7ጫወቱ ነው።"], {"private_use": ["0.tsv"]}),
    ],
)
def test_a_fault_names_its_inputs(faults, tag, texts, expected):
    assert faults(tag, *texts) == expected


@pytest.mark.parametrize(
    ("tag", "texts"),
    [
        ("ka", ["ბავშვები სახლში მეგობრებთან ერთად თამაშობენ."]),
        ("ja", ["私たちの学校には図書館がありません。", "国際会議は東京で開かれた。"]),
        ("zh", [TRADITIONAL, "我在山上。"]),
        ("ar", ["يلعب الأطفال في البيت مع أصدقائهم كل يوم.", "يَلْعَبُ الأَطْفَالُ فِي البَيْتِ مَعَ أَصْدِقَائِهِمْ."]),
        ("ru", ["Ребёнок ещё идёт домой со своей тётей.", "Ребенок еще идет домой со своей тетей."]),
        ("de", ["Die Schüler müssen über die grosse Strasse gehen."]),
        ("sr", ["Деца се играју у кући са својим пријатељима.", "Deca se igraju u kući sa svojim prijateljima."]),
        ("hi-Latn", ["bachche apne doston ke saath ghar mein khel rahe hain"]),
        ("en", ["25 children are playing in the house."]),
        ("fr", ["la maison", "un chien"]),
    ],
)
def test_correct_text_has_none(faults, tag, texts):
    assert faults(tag, *texts) == {}


def test_a_few_rows_show_nothing(faults):
    assert faults("ha", PLAIN_HAUSA.lower(), rows=5) == {}


def test_the_verdict_the_report_and_the_card_say_it(tmp_path, good_pairs):
    rows = pl.DataFrame(good_pairs[:150], schema=["en", "fr"], orient="row").with_columns(
        pl.col("en").str.to_lowercase()
    )
    rows.write_csv(tmp_path / "train.csv")
    summary = clean(tmp_path / "train.csv", tmp_path / "out", src="en", tgt="fr", adequacy="off")
    sentences = (rows["en"].str.len_chars() >= 30).sum()
    said = f"The source (English) is all in lower case in {sentences} of {sentences} sentences (100.0%) of train.csv"
    assert findings.alarms(summary)[-1].startswith(said)
    assert said in (tmp_path / "out/audit/report.html").read_text("utf-8")
    assert said in (tmp_path / "out/README.md").read_text("utf-8").replace("\\", "").partition("\n## ")[0]


def test_the_card_of_several_pairs_names_the_pair(tmp_path, good_pairs):
    rows = pl.DataFrame(good_pairs[:40], schema=["en", "fr"], orient="row")
    rows.with_columns(pl.col("fr").str.to_lowercase(), ha=pl.format(f"{HAUSA} {{}}", pl.int_range(40))).write_csv(
        tmp_path / "all.csv"
    )
    clean(tmp_path / "all.csv", tmp_path / "out", src="en", tgt="fr,ha", adequacy="off")
    overview = (tmp_path / "out/README.md").read_text("utf-8").partition("\n## ")[0]
    assert overview.count("**Warning") == overview.count("**Warning for `en-fr`.**") == 1
