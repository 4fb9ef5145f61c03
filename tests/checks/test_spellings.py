"""One sentence under several spellings."""

import polars as pl
import pytest

import corpustools
from corpustools.languages.pair import LanguagePair
from corpustools.text.rows import sentence_keys

ENGLISH, YORUBA = "The child is doing the work.", "Ọmọ náà ń ṣe iṣẹ́ náà."


def distinct(texts, *languages):
    pair = LanguagePair.of(*languages)
    return len(set(sentence_keys(pl.Series(texts), list(pair.packs)[-1], pair)))


@pytest.mark.parametrize(
    ("code", "spellings", "other"),
    [
        ("hau", ["Ƴan ƙasa ɗari", "'Yan kasa dari", "ʼyan ƙasa dari"], "Ƴan ƙasa tara"),
        ("ibo", ["Ọ nọ n'ụlọ", "O no n’ulo", "Ọ̀ nọ̀ nʻụlọ̀"], "Ọ nọ n'ala"),
        ("fon", ["É ɖɔ̀ xó", "E ɖɔ xo", "E do xo"], "É ɖɔ̀ nǔ"),
        ("fuv", ["Ɓe ñaami", "Be nyaami", "Bhe ɲaami"], "Ɓe njari"),
        ("gaz", ["Har'a dhufe", "Harʻa dhufe", "Harꞌa dhufe"], "Har'a dhufte"),
        ("swh", ["Ng'ombe wawili", "Ngʻombe wawili"], "Ng'ombe watatu"),
        ("amh", ["ቍጥር፡አንድ", "ቁጥር አንድ"], "ቅጥር አንድ"),
    ],
)
def test_spellings_share_a_key(code, spellings, other):
    assert (distinct(spellings, "en", code), distinct([*spellings, other], "en", code)) == (1, 2)


def test_marks_still_count_in_other_languages_and_in_short_untranslated_entries():
    assert distinct(["ma", "má", "mà"], "en", "vi") == distinct(["oko", "ọkọ", "ọkọ̀"], "yo") == 3
    assert distinct([YORUBA, "Omo naa n se ise naa."], "yo") == 1


def test_the_best_marked_copy_is_kept_and_an_english_copy_is_still_seen(ledger_of):
    targets = ["Omo naa n she ishe naa.", "Ọmọ naa n ṣe iṣẹ naa.", YORUBA, YORUBA.replace("ọ", "o\u0329")]
    rows = [*((ENGLISH, target) for target in targets), ("She washed the fish.", "She washed the fish.")]
    ledger = ledger_of(rows, tgt="yo", skip=["swapped_sides", "wrong_language"])
    assert ledger["reason"].to_list() == ["near_duplicate", "near_duplicate", None, "duplicate", "untranslated"]


def test_a_held_out_sentence_stays_held_out_when_its_spelling_in_train_is_found(tmp_path):
    for split, target in (("train", YORUBA), ("test", "Omo naa n se ise naa.")):
        (tmp_path / "old").mkdir(exist_ok=True)
        (tmp_path / f"old/{split}.tsv").write_text(f"en\tyo\n{ENGLISH}\t{target}\n", "utf-8")
    rows = pl.DataFrame({"en": [ENGLISH], "yo": [YORUBA]})
    corpustools.clean(rows, tmp_path / "out", src="en", tgt="yo", adequacy="off", keep_splits=tmp_path / "old")
    assert corpustools.scan_ledger(tmp_path / "out").collect()["split"].to_list() == ["test"]
