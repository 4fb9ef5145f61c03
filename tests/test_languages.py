import pytest

from corpustools.errors import InputError
from corpustools.languages import parse_language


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
