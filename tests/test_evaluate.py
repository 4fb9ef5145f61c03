import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from corpustools.core.errors import InputError
from corpustools.tools import chrf
from corpustools.tools.evaluate import evaluate

# Model-written.
AMHARIC = ["ፀሐይ ዛሬ ጠዋት በጣም ታበራለች።", "ሰዎቹ ወደ ሥራ ቦታቸው ሄዱ።", "ዓለም በፍጥነት እየተለወጠች ነው።"]
RESPELT = ["ጸሀይ ዛሬ ጠዋት በጣም ታበራለች፡፡", "ሰዎቹ ወደ ስራ ቦታቸው ሄዱ።", "አለም በፍጥነት እየተለወጠች ነው።"]


@pytest.fixture
def write(tmp_path):
    def write(name, lines, encoding="utf-8", newline="\n"):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding, newline=newline)
        return tmp_path / name

    return write


def test_raw_figures_are_sacrebleus(write, good_pairs):
    reference = [french for _, french in good_pairs[:60]]
    systems = [[line.replace(" a ", " ") if n % step else line for n, line in enumerate(reference)] for step in (2, 3)]
    results = evaluate([write("a", systems[0]), write("b", systems[1])], write("ref", reference), "fr")
    metrics = {"BLEU": BLEU(), "chrF2++": CHRF(word_order=2)}
    signatures, theirs = PairedTest([*zip("ab", systems, strict=True)], metrics, [reference], test_type="bs")()
    expected = [(it.score, it.ci, it.p_value, str(signatures[name])) for name in metrics for it in theirs[name]]
    for result, figures in zip(results[:4], expected, strict=True):
        assert (result.score, result.margin, result.p_value, result.signature) == pytest.approx(figures, abs=1e-3)


def test_a_difference_of_spelling_is_gone_from_normalized_text(write, cli):
    files = write("same", AMHARIC), write("respelt", RESPELT), write("ref", AMHARIC)
    results = json.loads(cli("evaluate", *files, "--lang", "amh", "--json").stdout)
    respelt = {(it["text"], it["metric"]): it for it in results if it["p_value"]}
    assert respelt["raw", "BLEU"]["score"] < 70
    assert [respelt["normalized", "chrF++"][name] for name in ("score", "p_value")] == [100, 1]
    assert "lang:am" in respelt["normalized", "BLEU"]["signature"]
    assert "100.00 ±  0.00   +0.00  p = 1.000" in cli("evaluate", *files, "--lang", "am").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_scores_the_same(write, encoding):
    results = evaluate(write("hyp", AMHARIC, encoding, "\r\n"), write("ref", AMHARIC), "am")
    assert [result.score for result in results] == pytest.approx([100] * 4)


def test_chinese_is_scored_by_characters_and_against_every_reference(write):
    references = [write("one", ["今天的天气非常好。"]), write("two", ["今天天气很好。"])]
    bleu = evaluate(write("hyp", ["今天天气非常好。"]), references, "zh")[0]
    assert bleu.score > 70
    assert "nrefs:2" in bleu.signature and "tok:zh" in bleu.signature


@given(st.lists(st.lists(st.text("ab ɛ.(,", max_size=12), min_size=3, max_size=3), min_size=1, max_size=4))
def test_chrf_is_sacrebleus_on_odd_lines_and_two_references(lines):
    counts = [chrf.statistics(line[:1], line[1:])[0] for line in lines]
    hypotheses, *references = zip(*lines, strict=True)
    expected = CHRF(word_order=2).corpus_score(hypotheses, references).score
    assert chrf.f_score([*map(sum, zip(*counts, strict=True))]) == pytest.approx(expected)


def test_a_datasets_own_settings_are_taken_and_signed(write):
    files = write("hyp", ["It is late , is n't it ?"]), write("ref", ["It is late, isn't it?"])
    settings = ['src = "am"', 'tgt = "en"', "min_adequacy = 0.5", 'homophones = "gone.json"', 'skip = ["too_long"]']
    plain = evaluate(*files, "en")
    assert evaluate(*files, "en", config=write("dataset.toml", settings)) == plain
    tokenized = evaluate(*files, "en", config=write("dataset.toml", [*settings, "tokenize = true"]))
    assert tokenized[:2] == plain[:2]
    assert tokenized[2].score != plain[2].score and tokenized[2].signature != plain[2].signature


def test_bad_input(write):
    with pytest.raises(InputError, match=r"hyp has 2 lines.*ref has 3"):
        evaluate(write("hyp", AMHARIC[:2]), write("ref", AMHARIC), "am")
    with pytest.raises(InputError, match="no text"):
        evaluate(write("hyp", ["a"]), write("ref", [""]), "am")
    with pytest.raises(InputError, match="--tokenizer words"):
        evaluate(write("hyp", AMHARIC), write("ref", AMHARIC), "am", "words")
