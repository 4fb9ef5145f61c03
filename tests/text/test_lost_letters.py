import polars as pl
import pytest

from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.stages.checks.lost_letters import lost_letters


def is_flagged(text, code):
    rows = pl.DataFrame({"target": [text]}, {"target": pl.String})
    return rows.select(lost_letters("target", load_pack(parse_language(code)))).item()


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("tw", "Ɔbarima no da."),
        ("tw", "Aduane no yɛ dɛ."),
        ("tw", "Mɛba nnansa yi."),
        ("tw", "Fa nneɛma no bra."),
        ("tw", "Kyerɛ me kwan no."),
        ("bm", "Mɔgɔw nana."),
        ("ee", "Eƒe ɖevi la va."),
        ("am", "ሰላም ነው። COVID-19"),
        ("zh", "YouTube真的很好看"),
        ("fr", "Это не так"),
    ],
)
def test_text_saved_as_windows_1252_is_flagged(code, text):
    assert not is_flagged(text, code)
    assert is_flagged(text.encode("cp1252", "replace").decode("cp1252"), code)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("tw", "Wo din de sen? Me din de Ama."),
        ("tw", "Aden? aden? na wosu???"),
        ("tw", "Wo din de sen?me nso"),
        ("tw", "“Hena?” na obisae. Wonim Facebook?"),
        ("tw", "Kenkan https://example.org/list?page=2 no."),
        ("bm", "I ka kɛnɛ wa ? n ka kɛnɛ."),
        ("bm", "I taara min ? Sugu la wa?"),
        ("am", "ለምን ??? እንዴት???"),
        ("am", "Really???"),
        ("fr", "Quoi ??? Vraiment ?"),
        ("tw", None),
    ],
)
def test_real_question_marks_are_not(code, text):
    assert is_flagged(text, code) is False


def test_an_escaped_replacement_character_is_a_lost_letter(ledger_of, good_pairs):
    damaged = [("The coffee is ready.", "Le caf&#65533; est prêt."), ("It is summer.", "C'est l'&#xFFFD;té.")]
    assert ledger_of([*damaged, *good_pairs[:30]])["reason"].to_list()[:3] == ["lost_letters", "lost_letters", None]
