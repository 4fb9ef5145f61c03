import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.languages.pair import LanguagePair
from corpustools.models.encoders import EncoderOptions, QuantizedLabse, SentenceTransformer, labse
from corpustools.models.encoders.matching import MEAN_COSINE
from corpustools.models.encoders.word_vectors import load_word_vectors

# Model-written.
PAIRS = [
    ("The clinic opens at eight every morning.", "La clinique ouvre à huit heures chaque matin."),
    ("Heavy rain closed the road to the coast.", "De fortes pluies ont fermé la route de la côte."),
    ("She teaches mathematics at the village school.", "Elle enseigne les mathématiques à l'école du village."),
    ("The price of cocoa fell again this week.", "Le prix du cacao a encore baissé cette semaine."),
    ("Wash your hands before you eat.", "Lavez-vous les mains avant de manger."),
    ("Parliament will vote on the budget tomorrow.", "Mon frère a acheté une vieille guitare au marché."),
]
LABSE = {"src": "en", "tgt": "fr"}


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the real model is shown."""
    texts, encode = [], QuantizedLabse._encode
    monkeypatch.setattr(
        QuantizedLabse, "_encode", lambda self, batch, *rest: texts.extend(batch) or encode(self, batch, *rest)
    )
    return texts


def test_int8_labse_agrees_with_sentence_transformers():
    texts = [*(text for pair in PAIRS for text in pair), "ክሊኒኩ ጠዋት ይከፈታል።", "诊所每天早上八点开门。", "rain " * 400]
    ours, reference = (EncoderOptions(name).load().embed(texts) for name in (None, labse.NAME))
    cosines = [(vectors[0:10:2] * vectors[1:10:2]).sum(axis=1) for vectors in (ours, reference)]
    assert np.abs(cosines[0] - cosines[1]).mean() < 0.01  # five short pairs; benchmarks/labse.py measures 1,500
    assert (ours * reference).sum(axis=1).min() > 0.98


def test_both_runtimes_match_tokens_alike():
    ours, reference = (EncoderOptions(name).load().compare(*zip(*PAIRS, strict=True)) for name in (None, labse.NAME))
    assert np.abs(ours - reference).mean() < 0.02


def test_the_word_vectors_alone_tell_translations_from_an_unrelated_pair():
    pairs = pl.DataFrame([*PAIRS, ("", "vide")], ["source", "target"], orient="row")
    *translations, unrelated, empty = load_word_vectors().compare(pairs)[:, MEAN_COSINE]
    assert min(translations) > 2 * unrelated + 0.1
    assert empty == 0


def test_an_encoder_that_tells_nothing_gets_no_weight_and_rejects_nothing(judge, invented, word_vectors):
    ledger, findings = judge(invented(300), encoder=word_vectors([1, 0], [0, 1]))
    assert findings["encoder_weight"] < 0.1
    assert ledger["reason"].is_null().mean() >= 0.98


def test_a_vector_does_not_depend_on_its_batch():
    texts = [text for pair in PAIRS for text in pair]
    encoder = EncoderOptions().load()
    assert np.array_equal(encoder.embed([*texts, texts[0]])[[3, -1]], encoder.embed([texts[3], texts[0]]))


def test_the_cached_model_needs_neither_the_hub_nor_torch():
    labse.model_folder()
    script = """
import sys
from corpustools.models.encoders import EncoderOptions
from corpustools.core.settings import Settings
EncoderOptions().load().embed(["Good morning."])
print([name for name in ("torch", "transformers", "huggingface_hub") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")
def test_a_model_that_cannot_be_had_names_the_way_out(cli, write_pairs, tmp_path):
    offline = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    pairs = write_pairs(tmp_path / "pairs.tsv", PAIRS)
    done = cli("clean", pairs, "--src", "en", "--tgt", "fr", "-o", tmp_path / "out", env=offline)
    assert done.returncode == 2
    assert "--adequacy lexical" in " ".join(done.stderr.split())
    assert [path for path in (tmp_path / "corpustools").glob("*") if path.is_dir()] == []


def test_a_folder_that_holds_no_model_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="--encoder"):
        EncoderOptions(str(tmp_path)).load().embed(["Good morning."])


def test_labse_knows_its_languages():
    known = ["am", "zho_Hant", "swh", "tl", "kor_Hang", "pes_Arab", "Dari", "pt-BR", "srp_Latn", "nob_Latn"]
    unknown = ["tw", "bm", "hi-Latn", "arb_Latn", "ary", "yue", "ckb", "min"]
    assert [
        tag for tag in known + unknown if not EncoderOptions().load().unknown_languages(LanguagePair.of(tag))
    ] == known


@pytest.fixture
def word_vectors(tmp_path):
    """Save a real model that averages the vectors of the words "rain" and "pluie"."""
    from sentence_transformers import SentenceTransformer as Model
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models

    def save(rain, pluie):
        tokenizer = Tokenizer(models.WordLevel({"rain": 0, "pluie": 1}, unk_token="rain"))
        Model(modules=[StaticEmbedding(tokenizer, np.array([rain, pluie], np.float32))]).save(str(tmp_path))
        return str(tmp_path)

    return save


def test_an_encoder_that_overflows_in_half_precision_runs_in_full(word_vectors):
    encoder = SentenceTransformer(word_vectors([3e5, 4e5], [0, 1]), "cpu:0", 1)  # any device but "cpu" starts in half
    assert np.allclose(encoder.embed(["rain", "pluie"]), [[0.6, 0.8], [0, 1]])


@pytest.mark.parametrize("value", [0, np.nan, np.inf])
def test_an_encoder_without_usable_vectors_is_refused(word_vectors, value):
    with pytest.raises(InputError, match=r"no usable vector.*'pluie'.*--adequacy lexical"):
        EncoderOptions(word_vectors([1, 0], [value, value])).load().embed(["rain", "pluie"])


def test_labse_judges_a_handful_of_pairs_and_never_embeds_them_twice(judge, embedded):
    ledger, findings = judge(PAIRS, **LABSE)
    assert ledger["reason"].to_list() == [*[None] * 5, "not_translation"]
    assert findings["encoder_weight"] > 0.75
    assert len(embedded) == 12
    assert judge(PAIRS, **LABSE, title="Again")[0].equals(ledger)
    assert len(embedded) == 12


def test_labse_has_no_say_in_a_language_that_it_does_not_know(judge, embedded):
    assert judge(PAIRS)[0]["labse"].is_null().all()
    assert embedded == []
    ledger, findings = judge(PAIRS, adequacy="labse")
    assert ledger["labse"][-1] < 0.4 < ledger["labse"][0]
    assert ledger["reason"].is_null().all()
    assert findings["encoder_weight"] == 0


def test_auto_embeds_a_sample_and_the_doubtful_pairs_while_labse_embeds_all(judge, good_pairs):
    pairs = good_pairs[:700]
    ledger, findings = judge(pairs, **LABSE)
    assert findings["embedded"] == ledger["labse"].count() < 600
    assert judge(pairs, **LABSE, adequacy="labse")[0]["labse"].count() == 700


@pytest.mark.parametrize("mode", ["auto", "lexical"])
def test_a_word_list_is_kept(judge, mode):
    words = (  # model-written
        "egg œuf;cow vache;house maison;water eau;dog chien;bread pain;tree arbre;book livre;hand main;moon lune;"
        "river rivière;child enfant;milk lait;fish poisson;door porte;night nuit;horse cheval;salt sel;king roi"
    )
    assert judge([tuple(it.split()) for it in words.split(";")], **LABSE, adequacy=mode)[0]["reason"].is_null().all()
