import pytest

from corpustools.core.errors import InputError
from corpustools.languages.tags import closeness, model_code, parse_language


@pytest.mark.parametrize(
    ("typed", "tag"),
    [("Dagaare", "dga"), ("Nzema", "nzi"), ("Dioula", "dyu"), ("Français", "fr"), ("Ga", "gaa"), ("twi_Latn", "tw")],
)
def test_names_as_people_type_them(typed, tag):
    assert parse_language(typed).tag == tag


@pytest.mark.parametrize("typed", ["Mandate", "Dagaari", "French Creole of Mars"])
def test_the_start_of_a_name_is_not_enough(typed):
    with pytest.raises(InputError, match="Unknown language"):
        parse_language(typed)


def test_fante_is_spelled_as_its_speakers_do():
    assert parse_language("fat").name == "Fante"


@pytest.mark.parametrize(
    ("wanted", "closest_first", "others"),
    [
        ("fa", ["fas", "pes_Arab"], ["prs_Arab", "fa-AF", "Dari"]),
        ("Dari", ["prs_Arab", "fa"], ["pes_Arab", "fa-IR"]),
        ("sw", ["swa", "sw-KE", "swh_Latn"], ["swc", "sw-CD"]),
        ("swh", ["swh_Latn", "sw"], ["swc"]),
        ("zh-Hant", ["zho_Hant", "zh-TW", "cmn_Hant", "zh"], ["zh-CN", "zho_Hans", "yue_Hant", "Chinese (Simplified)"]),
        ("zh", ["zh", "zh-CN", "cmn_Hans", "zh-TW"], ["yue"]),
        ("pt-BR", ["pt_BR", "pt"], ["pt-PT", "Portuguese (Portugal)"]),
        ("en-US", ["English (US)", "en_XX"], ["en-GB", "English (GB)"]),
        ("sr-Latn", ["srp_Latn", "sr"], ["srp_Cyrl", "hr", "bs"]),
        ("ar", ["ara", "arb_Arab", "arb_Latn"], ["ary_Arab", "arz"]),
        ("tw", ["twi_Latn", "tw-asante", "aka_Latn"], ["fat"]),
        ("tw-akuapem", ["twi_Latn_akua1239", "tw", "ak"], ["tw-asante", "twi_Latn_asan1239"]),
        ("ms", ["msa", "zsm_Latn"], ["id", "min"]),
        ("id", ["ind_Latn"], ["ms"]),
        ("no", ["nor", "nob_Latn", "nno_Latn"], ["da"]),
        ("ha", ["hau"], ["pcm"]),
    ],
)
def test_which_tag_is_the_one_asked_for(wanted, closest_first, others):
    scores = [closeness(parse_language(tag), parse_language(wanted)) for tag in closest_first]
    assert scores == sorted(set(scores), reverse=True) and all(scores)
    assert [tag for tag in others if closeness(parse_language(tag), parse_language(wanted))] == []


@pytest.fixture(scope="module")
def nllb():
    from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

    return FAIRSEQ_LANGUAGE_CODES


def test_every_language_of_nllb_is_found_by_its_code_and_its_name(nllb):
    for code in nllb:
        assert model_code(nllb, parse_language(code)) == code
        assert model_code(nllb, parse_language(code[:3]))[:3] == code[:3]
        assert model_code(nllb, parse_language(parse_language(code).name))[:3] == code[:3]


def test_a_macrolanguage_is_its_standard_form_to_a_model(nllb):
    typed = {"ko": "kor_Hang", "Pashto": "pbt_Arab", "no": "nob_Latn", "fa": "pes_Arab", "ff": "fuv_Latn"}
    typed |= {"qu": "quy_Latn", "om": "gaz_Latn", "zh": "zho_Hans", "Fante": None, "swc": None, "hi-Latn": None}
    assert {text: model_code(nllb, parse_language(text)) for text in typed} == typed
