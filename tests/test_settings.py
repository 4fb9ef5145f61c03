import pytest

from corpustools.config import configure
from corpustools.core.errors import InputError
from corpustools.languages.tags import parse_language


@pytest.mark.parametrize(
    ("tag", "spellings"),
    {
        "tw": ["tw", "twi", "twi_Latn", "Twi", "TW"],
        "tw-akuapem": ["tw-akuapem", "Akuapem Twi", "twi_Akuapem", "Twi (Akuapem)"],
        "am": ["amh", "amh_Ethi", "amharic"],
        "gaa": ["Ga", "gaa"],
        "ga": ["ga", "Irish"],
        "sr-Latn": ["srp_Latn"],
    }.items(),
)
def test_languages_as_users_type_them(tag, spellings):
    assert [parse_language(text).tag for text in spellings] == [tag] * len(spellings)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tgt": "xx"}, "Unknown language 'xx'"),
        ({"tgt": "eng"}, "both 'en'"),
        ({"src": ""}, "--src"),
        ({"adequacy": "fast"}, "--adequacy 'fast'"),
        ({"skip": "duplicates"}, "Did you mean 'duplicate'"),
        ({"skip": "empty"}, "not a name for --skip"),
        ({"limit": "too_long=many"}, "give a number"),
        ({"test_size": "120%"}, "--test-size 120%"),
        ({"min_adequacy": 70}, "from 0 to 1"),
        ({"keep_best": 10, "adequacy": "off"}, "needs adequacy scores"),
        ({"jobs": 0}, "1 or more"),
        ({"test_sise": 5}, "Did you mean 'test_size'"),
        ({"config": "missing.toml"}, r"missing\.toml"),
    ],
)
def test_bad_settings_name_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        configure(**{"src": "en", "tgt": "fr"} | options)
