import gzip
from dataclasses import replace

import fasttext
import numpy as np
import polars as pl
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from corpustools.core.errors import InputError
from corpustools.languages.pair import LanguagePair
from corpustools.models.langid.builtin import MODEL_PATH
from corpustools.models.langid.ngram_model import NgramModel
from corpustools.models.langid.tokenizer import CAPITALS, FILLER, NAME, OPENING, PLAIN, tokenize
from corpustools.stages.checks.language import unchecked_languages
from corpustools.text.scan import Scan
from corpustools.tools.identify import identify


@pytest.fixture(scope="module")
def shipped():
    return NgramModel.load(MODEL_PATH)


@pytest.fixture(scope="module")
def train(tmp_path_factory, good_pairs):
    """A model that fastText itself trained, on English and French under the given labels."""

    def run(*labels, quantize=None, **options):
        folder = tmp_path_factory.mktemp("model")
        lines = [
            f"__label__{label} {text}\n" for pair in good_pairs[:300] for label, text in zip(labels, pair, strict=True)
        ]
        (folder / "train.txt").write_text("".join(lines), "utf-8")
        model = fasttext.train_supervised(
            str(folder / "train.txt"), dim=8, lr=1, epoch=20, thread=1, verbose=0, **options
        )
        if quantize is not None:
            model.quantize(**quantize)
        model.save_model(str(folder / "model.bin"))
        return folder / "model.bin"

    return run


def test_the_shipped_model_is_small_and_broad(shipped):
    codes = {label.split("-")[0] for label in shipped.labels}
    assert MODEL_PATH.stat().st_size <= 10_000_000
    assert len(codes) >= 200
    assert {"tw", "fat", "ee", "gaa", "bm", "wo", "am", "ti"} <= codes


def test_a_model_survives_saving(tmp_path):
    weights = np.array([[95, -32, 0], [0, 0, -7]], np.int8)
    model = NgramModel(("en", "fr", "am"), np.array([3, 2, 1]), np.array([5, 9, 70]), np.array([1, 0, 1]), weights)
    model.save(tmp_path / "model")
    np.testing.assert_equal(vars(NgramModel.load(tmp_path / "model")), vars(model))


def test_a_model_in_our_format_can_be_given_under_any_name(shipped, tmp_path):
    replace(shipped, labels=tuple(label.replace("fr-", "qaa-") for label in shipped.labels)).save(tmp_path / "own.bin")
    assert identify("Je ne sais pas où elle habite.", lid_model=tmp_path / "own.bin")["language"].item() == "qaa"


def test_words_and_their_shapes():
    tokens = tokenize(Scan(pl.Series(["Kofi nʼade, UN Ama ama @kofi", None, "用iPhone看"])))
    words = tokens.types.spellings().gather(tokens.ids).to_list()
    assert words == ["kofi", "n", "ade", "un", "ama", "ama", "kofi", "用", "iphone", "看"]
    assert tokens.shapes[:7].tolist() == [OPENING, PLAIN, PLAIN, CAPITALS, NAME, FILLER, FILLER]
    assert tokens.offsets.tolist() == [0, 7, 7, 10]


@given(st.lists(st.text("abɛሀ ,", max_size=30)))
def test_words_are_the_runs_of_letters(texts):
    tokens = tokenize(Scan(pl.Series(texts, dtype=pl.String)))
    assert tokens.types.spellings().gather(tokens.ids).to_list() == " ".join(texts).replace(",", " ").split()


@pytest.mark.parametrize(("labels", "loss"), [(("eng_Latn", "fra_Latn"), "softmax"), (("en", "fr"), "hs")])
def test_a_users_model_checks_a_corpus(train, ledger_of, good_pairs, labels, loss):
    model = train(*labels, loss=loss)
    pairs = [good_pairs[0][::-1], (good_pairs[1][0], good_pairs[2][0]), *good_pairs[3:30]]
    ledger = ledger_of(pairs, lid_model=model)
    assert ledger.select("source", "reason").row(0) == (good_pairs[0][0], None)
    assert ledger.select("reason", "target_language").row(1) == ("wrong_language", "en")
    assert ledger["reason"].null_count() == len(pairs) - 1
    assert unchecked_languages(LanguagePair.of("en", "tw"), model) == ["tw"]


def test_a_users_model_replaces_the_built_in_one(train, good_pairs):
    found = identify([*good_pairs[0], "", "1\n2"], lid_model=train("deu_Latn", "spa_Latn"))
    assert found["language"].to_list() == ["de", "es", "und", "und"]


def test_a_model_of_something_else_is_refused(train):
    with pytest.raises(InputError, match="labels such as __label__"):
        identify("Hello", lid_model=train("positive_review", "negative_review"))


@pytest.mark.parametrize("size", [0, 50, 200, 1000, -1])
def test_a_model_that_is_cut_short_is_refused(train, tmp_path, size):
    for whole in (MODEL_PATH, train("en", "fr")):
        path = tmp_path / whole.name
        path.write_bytes(whole.read_bytes()[:size])
        with pytest.raises(InputError, match="cut short"):
            identify("Hello", lid_model=path)


@pytest.mark.parametrize("options", [{}, {"qnorm": True}])
def test_a_quantized_model_is_taken_only_whole(train, good_pairs, options):
    path = train("en", "fr", quantize=options, minn=2, maxn=3, bucket=300)
    assert identify(good_pairs[0], lid_model=path)["language"].to_list() == ["en", "fr"]
    path.with_suffix(".ftz").write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cut short"):
        identify("Hello", lid_model=path.with_suffix(".ftz"))


@pytest.mark.parametrize(
    "content",
    [
        b"<html>Not found</html>",
        gzip.compress(b"some text"),
        gzip.compress(safetensors.numpy.save({"other": np.zeros(3)})),
        MODEL_PATH.read_bytes().replace(b"ab", b"ba"),
    ],
    ids=["page", "text", "other arrays", "damaged"],
)
def test_a_file_that_is_no_model_is_refused(tmp_path, content):
    (tmp_path / "model.bin").write_bytes(content)
    with pytest.raises(InputError, match="neither a fastText classifier"):
        identify("Hello", lid_model=tmp_path / "model.bin")


def test_a_missing_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"none\.bin"):
        unchecked_languages(LanguagePair.of("en"), tmp_path / "none.bin")
