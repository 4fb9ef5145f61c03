from pathlib import Path

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.text.normalize.homophones import count_letters, fold_homophones, load_tables, save_tables, table_for

AMHARIC = load_pack(parse_language("am"))


def test_each_family_folds_to_its_most_frequent_row_and_a_tie_to_the_standard_one():
    shards = [["ፀሐይ ፀደይ", None], ["ጸሎት ሠላም ሰላም"]]
    first, second = (count_letters(pl.Series(texts), AMHARIC) for texts in shards)
    table = table_for(AMHARIC, "counted", (), first + second)
    assert (table["ጸ"], table["ሀ"], table["ሠ"]) == ("ፀ", "ሐ", "ሰ")
    assert not table.keys() & set(table.values())


def test_a_consonant_folds_into_one_row_whichever_letter_leads_each_order():
    texts = pl.Series(["ሀገር ውሃ ኡጋንዳ", "ሐሳብ ሐኪም ዑደት ዑመር", "እሱ እሷ ሁለት ሆነ ህዝብ", "ዜጐች ቍጥር"])
    table = table_for(AMHARIC, "counted", (), count_letters(texts, AMHARIC))
    assert fold_homophones(texts, table).to_list() == ["ሀገር ውሀ ኡጋንዳ", "ሀሳብ ሀኪም ኡደት ኡመር", "እሱ እሷ ሁለት ሆነ ህዝብ", "ዜጎች ቁጥር"]


def test_a_table_of_the_first_release_folds_only_what_it_lists():
    table = load_tables(Path(__file__).parents[1] / "stored/v1")["am"]
    assert fold_homophones(pl.Series(["ሶስት፡ሠዓት፡ቍጥር"]), table).item() == "ሦስት፡ሰአት፡ቍጥር"


def test_letters_are_counted_after_abbreviations_are_spelled_out():
    assert count_letters(pl.Series(["ዓ.ም"]), AMHARIC) == {"ዓ": 1, "ሕ": 1}


def test_the_standard_table_ignores_counts():
    assert table_for(AMHARIC, "standard", (), {"ፀ": 9})["ፀ"] == "ጸ"


def test_a_saved_table_can_be_given_back(tmp_path):
    table = table_for(AMHARIC, "counted", (), {"ፀ": 9})
    save_tables(tmp_path, {"am": table})
    for place in (tmp_path, tmp_path / "normalization/homophones.json"):
        assert table_for(AMHARIC, str(place), (), {}) == table


def test_the_first_format_still_opens():
    assert load_tables(Path(__file__).with_name("homophones-v1.json"))["am"] == {"ሰ": "ሠ", "ጸ": "ፀ"}


@pytest.mark.parametrize("choice", ["counted", "standard", str(Path(__file__).with_name("homophones-v1.json"))])
def test_tigrinya_is_never_folded(choice):
    assert table_for(load_pack(parse_language("ti")), choice, (), {"ኣ": 9}) == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ሰ\tሠ", "cannot read"),
        ("[]", "not a homophone table"),
        ('{"version": 1, "tables": {"am": {"ሰ": ""}}}', "not a homophone table"),
        ('{"version": 2}', "later corpustools"),
        ('{"version": 1, "tables": {"en": {}}}', "no table for Amharic"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, content, cause):
    (tmp_path / "table.json").write_text(content, "utf-8")
    with pytest.raises(InputError, match=cause):
        table_for(AMHARIC, str(tmp_path / "table.json"), (), {})
