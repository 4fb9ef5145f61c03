import pickle
import tomllib

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.languages.pack_schema import validate
from corpustools.languages.packs import BUILT_IN, load_pack
from corpustools.languages.tags import parse_language
from corpustools.stages.checks.lost_letters import lost_letters
from corpustools.text.normalize import STEPS, normalize
from corpustools.text.normalize.homophones import table_for
from corpustools.text.repair import repair
from corpustools.text.sentences import split_sentences
from corpustools.text.spellings import plain_spelling

FILES = sorted(BUILT_IN.glob("*.toml"))
# The packs that no language is named after, each with one that includes it.
USED_BY = {
    "common": "tw",
    "open-syllables": "tw",
    "open-vowels": "tw",
    "nasals": "bm",
    "ethiopic": "ti",
    "apostrophes": "om",
}
STEP_OF = {
    "abbreviations": "abbreviations",
    "slashed": "abbreviations",
    "contractions": "contractions",
    "homophones": "homophones",
}


def rules_in(path):
    table = tomllib.loads(path.read_text("utf-8"))
    for key in (
        "look_alikes",
        "marks",
        "stand_ins",
        "legacy_font",
        "punctuation",
        "keys",
        "lost_letters",
        "sentences",
        *STEP_OF,
    ):
        rules = table.get(key, [])
        for rule in rules if isinstance(rules, list) else [rules, *rules.get("initials", [])]:
            yield key, rule


def examples():
    for path in FILES:
        for key, rule in rules_in(path):
            for example in rule["examples"]:
                yield USED_BY.get(path.stem, path.stem), key, example[0], example[-1]


def pack_of(code, rules=None):
    return load_pack(parse_language(code), rules)


def cleaned(text, pack):
    repaired = repair(pl.Series([text]), pack)["text"]
    return normalize(repaired, pack, pack.key_fold).item()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_built_in_packs_are_valid_and_each_rule_has_examples(path):
    validate(tomllib.loads(path.read_text("utf-8")), path)
    assert all(rule["examples"] for _, rule in rules_in(path))


@pytest.mark.parametrize(("code", "key", "text", "expected"), list(examples()))
def test_a_rules_own_example(code, key, text, expected):
    pack, texts = pack_of(code), pl.Series([text])
    if key in STEP_OF:
        assert (
            normalize(texts, pack, table_for(pack, "standard", (), {}), skip=STEPS.keys() - {STEP_OF[key]}).item()
            == expected
        )
    elif key == "lost_letters":
        assert texts.to_frame("text").select(lost_letters("text", pack)).item() == (expected == "lost")
    elif key == "keys":
        assert plain_spelling(texts, pack).item() == expected
    elif key == "sentences":
        assert split_sentences(text, pack) == expected.split("\n")
    else:
        assert repair(texts, pack)["text"].item() == expected


@pytest.mark.parametrize("code", ["twi_Latn", "tw-akuapem", "ak", "fat"])
def test_kin_and_dialects_share_a_pack(code):
    assert pack_of(code).letters == ("ɛ", "ɔ")


@pytest.mark.parametrize(
    ("letter", "tags"),
    [
        ("ƙ", "ha hau hau_Latn ha-NE Hausa"),
        ("ɓ", "ff ful fuv fuv_Latn fuc fuf ffm Fulfulde Pulaar"),
        ("ṣ", "yo yor yor_Latn Yorùbá"),
        ("ṅ", "ig ibo Igbo"),
        ("ɖ", "fon fon_Latn Fongbe"),
        ("ʋ", "mos mos_Latn Mooré Mossi"),
        ("ŋ", "lg lug Luganda wo wol Wolof"),
    ],
)
def test_a_pack_is_found_under_each_usual_tag(letter, tags):
    assert [tag for tag in tags.split() if letter not in pack_of(tag).letters] == []


def test_another_script_has_no_use_for_latin_letters():
    assert pack_of("ha-Arab").letters == pack_of("ff-Adlm").letters == ()


def test_a_language_without_a_pack_gets_the_common_rules():
    assert cleaned("<p>Sawubona mama</p>", pack_of("zu")) == "sawubona mama"


def test_a_pack_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(pack_of("am"))) == pack_of("am")


def test_a_users_pack_adds_to_the_built_in_one_and_outranks_it(tmp_path):
    rule = '[[abbreviations]]\nforms = { "Mr" = "Master", "GHS" = "cedis" }\n'
    (tmp_path / "English.toml").write_text(rule, "utf-8-sig")
    pack = pack_of("en", tmp_path)
    assert cleaned("Mr Ofori and Mrs Ofori paid 5 GHS.", pack) == "master ofori and missus ofori paid 5 cedis."
    assert pack.digest != pack_of("en").digest


def test_a_new_language_needs_no_code(tmp_path):
    rules = 'include = ["open-vowels"]\n[stand_ins]\nsigns = { "3" = "ɛ" }\nwords = "words.txt"\n'
    (tmp_path / "ln.toml").write_text(rules, "utf-8")
    (tmp_path / "words.txt").write_text("mbɔtɛ\n", "utf-8")
    assert cleaned("Mbᴐt3 na yo", pack_of("lin", tmp_path)) == "mbɔtɛ na yo"


def test_a_pack_says_where_sentences_end_and_where_letters_were_lost(tmp_path):
    rules = "letters = ['ɗ']\n[[sentences]]\nstop = '¶'\n[[lost_letters]]\npattern = 'u\\?i'\n"
    (tmp_path / "ha.toml").write_text(rules, "utf-8")
    pack = pack_of("ha", tmp_path)
    assert split_sentences("ya zo¶ta tafi", pack) == ["ya zo¶", "ta tafi"]
    assert pl.DataFrame({"text": ["ku?i", "ka?a"]}).select(lost_letters("text", pack))["text"].to_list() == [
        True,
        False,
    ]


def test_an_edited_pack_is_read_again(tmp_path):
    for letter in "ŋɲ":
        (tmp_path / "zu.toml").write_text(f'letters = ["{letter}"]', "utf-8")
        assert pack_of("zu", tmp_path).letters == (letter,)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("letters = [", "TOML"),
        ('leters = ["ɛ"]', "leters"),
        ('letters = "ɛ"', "letters"),
        ('letters = ["ny"]', "letters, entry 1: String should have at most 1 character"),
        ('include = ["nothing"]', "no pack 'nothing'"),
        ('dialects = "gone.tsv"', "gone.tsv"),
        ('[[punctuation]]\npattern = "a"', "punctuation, entry 1, replacement"),
        ('[[punctuation]]\npattern = "(?<=a)b"\nreplacement = ""', "not a pattern that Polars takes"),
        ('[[abbreviations]]\nforms = { a = "b" }\nbefore = "("', "not a regular expression"),
        ('[[abbreviations]]\nforms = { a = "" }', "forms, a: String should have at least 1 character"),
        ('[homophones]\nfamilies = ["ab", "bc"]', "b is listed twice"),
        ('[[lost_letters]]\npattern = "("', "lost_letters, entry 1, pattern"),
        ('[[sentences]]\nstop = "("', "sentences, entry 1, stop"),
        ('[tags]\nblock = ["<p>"]', "not a tag's bare name"),
    ],
)
def test_a_faulty_pack_is_refused_with_its_file_and_key(tmp_path, content, named):
    (tmp_path / "tw.toml").write_text(content, "utf-8")
    with pytest.raises(InputError, match=r"tw\.toml") as refusal:
        pack_of("tw", tmp_path)
    assert named in str(refusal.value)


def test_a_folder_without_packs_is_refused(tmp_path):
    with pytest.raises(InputError, match="no packs"):
        pack_of("tw", tmp_path / "missing")
