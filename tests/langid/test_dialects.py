"""The sentences in these tests are model-written."""

import re

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.io.dialect_models import load_dialects
from corpustools.languages.packs import load_pack
from corpustools.languages.pair import LanguagePair
from corpustools.languages.tags import parse_language
from corpustools.stages.checks.dialect import Dialect
from corpustools.stages.stage import Batch
from corpustools.tools.identify import identify

AKAN = {
    "tw-akuapem": "Akuafo no fi kurow no mu kɔsaw nsu.",
    "tw-asante": "Akuafoɔ no firi kuro no mu kɔsaa nsuo.",
    "tw": "Ɔkɔ fie.",
    "fat": "Nyimpa no dze hɔn adze kɔr fie.",
}
PORTUGUESE = "dialect\ttext\n" + "".join(
    f"pt-BR\t{start} {brazil}.\npt_PT\t{start} {portugal}.\n"
    for start in ("Ela viu o", "Não gosto do", "Onde está o", "Este é o meu", "Falo do", "Olha o", "Tenho um", "Sem o")
    for brazil, portugal in (("ônibus", "autocarro"), ("trem", "comboio"), ("celular", "telemóvel"))
)


def label(texts, side="source", limit=Dialect.reasons[0].limit, **languages):
    rows = pl.DataFrame({"source": "A text.", "target": "A text.", side: list(texts)})
    rows = rows.with_columns(**dict.fromkeys(["reason", "review", "_reviewed_dialect"], pl.lit(None, pl.String)))
    limits = {"wrong_dialect": limit}
    stage = Dialect(limits)
    rows = rows.with_columns(**stage.measure(Batch(rows, LanguagePair.of(**languages))))
    return rows.select("dialect", "dialect_words", wrong_dialect=stage.decide(limits)["wrong_dialect"].fill_null(False))


def rules_with(folder, text):
    (folder / "pt.toml").write_text('dialects = "pt.tsv"\n')
    (folder / "pt.tsv").write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize(
    ("asked", "wrong"),
    [
        ("tw", []),
        ("ak", []),
        ("tw-akuapem", ["tw-asante", "fat"]),
        ("Asante Twi", ["tw-akuapem", "fat"]),
    ],
)
def test_labels_and_rejections(asked, wrong):
    found = label(AKAN.values(), "target", src="en", tgt=asked)
    assert found["dialect"].to_list() == list(AKAN)
    assert found.filter("wrong_dialect")["dialect"].to_list() == wrong
    assert found.equals(label(AKAN.values(), src=asked))


def test_fante_keeps_what_could_be_fante():
    assert label(AKAN.values(), src="fat")["wrong_dialect"].to_list()[1:] == [True, False, False]


@pytest.mark.parametrize("text", ["Me maame reba.", "Ɔreba seesei.", "Ɔyɛ ɔbaa pa.", "Kwabena reba.", "Ɛyɛ me dɛ."])
def test_one_unusual_word_rejects_nothing(text):
    assert not label([text], src="tw-akuapem")["wrong_dialect"].item()


@pytest.mark.parametrize("text", ["Ɔfiri ha.", "Ma me nsuo.", "Yɛ deɛ wopɛ.", "Akuafoɔ no reba."])
def test_one_regular_marker_rejects(text):
    assert label([text], src="tw-akuapem")["wrong_dialect"].item()
    assert not label([text], src="tw-akuapem", limit=20)["wrong_dialect"].item()


def test_deciding_words():
    akuapem, asante, both, fante = map(set, label(AKAN.values(), src="tw")["dialect_words"])
    assert {"kurow", "nsu"} <= akuapem
    assert {"akuafoɔ", "nsuo"} <= asante
    assert {"dze", "hɔn"} <= fante
    assert both == set()
    assert "no" not in akuapem | asante | fante


@pytest.mark.parametrize("text", ["Ɔkɔ students meeting no.", "Ɔkɔ Moldova ne Portugal.", "Ɔkɔ Dzifa fie.", "", "12"])
def test_foreign_words_and_names_mark_no_dialect(text):
    assert label([text], src="tw-akuapem").row(0) == ("tw", [], False)


def test_a_language_without_dialects():
    assert label(["Bonjour."], src="fr").row(0) == (None, None, False)
    assert load_dialects(load_pack(parse_language("fr"))) is None
    assert load_dialects(load_pack(parse_language("tw"))).tags == ("tw-akuapem", "tw-asante", "fat")


def test_dialects_from_labelled_text(tmp_path):
    rules = rules_with(tmp_path, PORTUGUESE)
    texts = ["Eu não perdi o ônibus de manhã.", "Eu não perdi o comboio nem o autocarro.", "Eu não perdi o meu livro."]
    assert label(texts, src="pt-BR", rules=rules).rows() == [
        ("pt-BR", ["ônibus"], False),
        ("pt-PT", ["autocarro", "comboio"], True),
        ("pt", [], False),
    ]
    assert identify(texts, rules=rules)["language"].to_list() == ["pt-BR", "pt-PT", "pt"]


def test_a_longer_text_of_one_dialect_does_not_favour_it(tmp_path):
    rules = rules_with(tmp_path, PORTUGUESE + 5 * "".join(re.findall("pt-BR.*\n", PORTUGUESE)))
    assert label(["Onde está o meu?", "Olha o comboio."], src="pt", rules=rules)["dialect"].to_list() == ["pt", "pt-PT"]


def test_dialects_with_private_tags(tmp_path):
    rules = rules_with(tmp_path, PORTUGUESE.replace("pt-BR", "pt-x-rio").replace("pt_PT", "pt-x-porto"))
    found = label(["Perdi o comboio e o autocarro."], src="pt-x-rio", rules=rules)
    assert found.select("dialect", "wrong_dialect").row(0) == ("pt-x-porto", True)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("pt-BR\tUm trem.\nUm comboio.\n", "line 2: there is no tab"),
        ("pt-BR\tUm trem.\n\nnortenho\tUm comboio.\n", "line 3: 'nortenho' is not a tag"),
        ("pt-BR\tUm trem.\npt-PT\t12\n", "two dialects or more"),
        ("", "two dialects or more"),
    ],
)
def test_bad_labelled_text(tmp_path, text, problem):
    with pytest.raises(InputError, match=problem):
        label(["Um trem."], src="pt", rules=rules_with(tmp_path, text))


def test_clean_rejects_the_other_dialect(ledger_of):
    english = ["The farmers left the town for water.", "The farmers went to fetch water.", "He goes home."]
    ledger = ledger_of(list(zip(english, AKAN.values(), strict=False)), tgt="tw-akuapem")
    assert ledger.select("dialect", "reason").rows() == [
        ("tw-akuapem", None),
        ("tw-asante", "wrong_dialect"),
        ("tw", None),
    ]
