import json

import polars as pl
import pytest
import sentencepiece
import transformers

from corpustools.core.errors import InputError
from corpustools.languages.tags import model_code, parse_language
from corpustools.review.answers import Answer
from corpustools.review.dispatcher import Dispatcher
from corpustools.tools.draft import draft
from corpustools.tools.draft.translator import Translator

T5 = {"model": "google-t5/t5-small", "src": "en", "tgt": "fr", "beams": 1}
LINES = ["The house is small. Thank you.", '"Yes," he said.', "", "The water is very cold.", "Thank you."]
TINY = {"d_model": 8, "max_position_embeddings": 64, "pad_token_id": 1, "decoder_start_token_id": 2}
TINY |= {f"{part}_{size}": 1 for part in ("encoder", "decoder") for size in ("layers", "attention_heads", "ffn_dim")}


@pytest.fixture
def lines(tmp_path):
    (tmp_path / "lines.txt").write_text("\n".join(LINES))
    return tmp_path / "lines.txt"


def test_drafts_stay_out_of_the_test_split_until_accepted(lines, tmp_path, ledger_of):
    file, out = tmp_path / "drafts.tsv", tmp_path / "out"
    table = draft(lines, file, **T5)
    assert "maison" in table["fr"][0] and "merci" in table["fr"][0].lower()

    ledger = ledger_of(file, out, test_size="1")
    assert ledger["source"].to_list() == [line for line in LINES if line]
    assert ledger.select("drafted_by", "split").unique().rows() == [(T5["model"], "train")]
    dispatcher = Dispatcher(out)
    card = dispatcher.next("Ama", "priority")
    assert "machine draft" in card["why"]
    dispatcher.record("Ama", Answer(int(card["key"]), 10))
    redrawn = ledger_of(file, out, test_size="1", resplit=True)  # otherwise each row keeps its place in train
    assert redrawn.filter(split="test")["source"].to_list() == [card["source"]]


def test_a_broken_run_resumes(lines, tmp_path, monkeypatch):
    translate, batches = Translator.translate, []

    def stop_at_the_second(self, sentences):
        batches.append(sentences)
        if len(batches) == 2:
            raise KeyboardInterrupt
        return translate(self, sentences)

    monkeypatch.setattr(Translator, "translate", stop_at_the_second)
    with pytest.raises(KeyboardInterrupt):
        draft(lines, tmp_path / "drafts.csv", batch_size=2, **T5)
    assert not (tmp_path / "drafts.csv").exists()
    resumed = draft(lines, tmp_path / "drafts.csv", batch_size=2, **T5)
    assert batches[2:] == [batches[1]]
    assert resumed["fr"].null_count() == 0
    german = draft(lines, tmp_path / "drafts.csv", **T5 | {"tgt": "de"})
    assert "Haus" in german["de"][0]


def test_a_sentence_too_long_for_the_model_is_left_blank(tmp_path):
    table = draft(pl.DataFrame({"en": ["more and " * 400 + "more.", "Thank you."]}), tmp_path / "drafts.jsonl", **T5)
    assert table["drafted_by"].to_list() == [None, T5["model"]]
    assert table["fr"][0] is None


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "parquet"])
def test_a_monolingual_dataset_is_translated_by_hand(lines, tmp_path, ledger_of, suffix):
    file, out = tmp_path / f"todo.{suffix}", tmp_path / "out"
    ledger_of(lines, tmp_path / "english", tgt=None)
    draft(tmp_path / "english", file, model=None, src="en", tgt="tw")
    ledger_of(file, out, tgt="tw")
    dispatcher = Dispatcher(out)
    card = dispatcher.next("Ama", "translate")
    dispatcher.record("Ama", Answer(int(card["key"]), target="Medaase."))
    kept = ledger_of(file, out, tgt="tw").filter(pl.col("reason").is_null())
    assert kept.select("source", "target", "drafted_by").rows() == [(card["source"], "Medaase.", None)]


def test_metadata_is_kept_unless_it_is_named_for_the_target_language(tmp_path):
    given = pl.DataFrame({"English": ["Thank you."], "Twi": ["Medaase."], "topic": ["manners"]})
    assert draft(given, tmp_path / "todo.tsv", model=None, src="en", tgt="tw").columns == [
        "en",
        "tw",
        "drafted_by",
        "topic",
    ]


def test_translations_typed_into_a_draft_are_not_lost(lines, tmp_path):
    blank = {"model": None, "src": "en", "tgt": "tw"}
    for _ in range(2):
        draft(lines, file := tmp_path / "todo.csv", **blank)
    file.write_bytes(file.read_bytes().replace(b",,", b",Medaase.,"))
    with pytest.raises(InputError, match="--overwrite"):
        draft(lines, file, **blank)
    with pytest.raises(InputError, match="is an input"):
        draft(tmp_path, file, overwrite=True, **blank)


def test_the_device_comes_from_the_settings_file(cli, lines, tmp_path):
    (tmp_path / "c.toml").write_text('src = "en"\ntgt = "fr"\ndevice = "abacus"\n')
    done = cli("draft", lines, "--config", tmp_path / "c.toml", "--model", T5["model"], "-o", tmp_path / "d.tsv")
    assert done.returncode == 2 and "--device abacus" in done.stderr


def test_bad_usage(lines, tmp_path):
    with pytest.raises(InputError, match=r"en to fr.*not English to Twi"):
        draft(lines, tmp_path / "drafts.tsv", **T5 | {"tgt": "tw"})
    with pytest.raises(InputError, match="Cannot load the model"):
        draft(lines, tmp_path / "drafts.tsv", **T5 | {"model": tmp_path})
    (tmp_path / "mine.tsv").write_text("my work")
    with pytest.raises(InputError, match="--overwrite"):
        draft(lines, tmp_path / "mine.tsv", **T5)


@pytest.mark.parametrize(
    ("tag", "code"),
    [("tw-akuapem", "twi_Latn"), ("ak", "aka_Latn"), ("ar", "arb_Arab"), ("sw", "swh_Latn"), ("zh-TW", "zho_Hant")],
)
def test_nllb_codes(tag, code):
    codes = transformers.models.nllb.tokenization_nllb.FAIRSEQ_LANGUAGE_CODES
    assert model_code(codes, parse_language(tag)) == code


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Save a family's real tokenizer and architecture, with a toy vocabulary and random weights."""
    folder = tmp_path_factory.mktemp("tiny")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES), model_prefix=folder / "pieces", model_type="char", minloglevel=2
    )
    pieces, vocabulary = str(folder / "pieces.model"), folder / "vocab.json"

    def save(family, marks=(), **languages):
        transformers.set_seed(0)
        tokens = ["<s>", "<pad>", "</s>", "<unk>", "▁", *"abcdefgh", *marks]
        vocabulary.write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
        tokenizer = {
            "opus": lambda: transformers.MarianTokenizer(pieces, pieces, str(vocabulary), **languages),
            "m2m": lambda: transformers.M2M100Tokenizer(str(vocabulary), pieces),
            "nllb": transformers.NllbTokenizer,
        }[family]()
        config = transformers.MarianConfig(vocab_size=len(tokens), **TINY)
        if family != "opus":
            config = transformers.M2M100Config(vocab_size=300, **TINY)
        for part in (tokenizer, transformers.AutoModelForSeq2SeqLM.from_config(config)):
            part.save_pretrained(folder / family)
        return str(folder / family)

    return save


def marks_seen(folder, src, tgt):
    """The first token that the encoder reads, and the first that the decoder writes."""
    translator = Translator(folder, (parse_language(src), parse_language(tgt)), beams=1)
    read, written = [], []
    network = translator._model
    network.get_encoder().register_forward_pre_hook(
        lambda _, __, given: read.append(given["input_ids"]), with_kwargs=True
    )
    network.get_decoder().register_forward_pre_hook(
        lambda _, __, given: written.append(given["input_ids"]), with_kwargs=True
    )
    translator.translate(["a bad cab"])
    assert "/" not in translator.name
    return translator._tokenizer.convert_ids_to_tokens([int(read[0][0, 0]), int(written[:2][-1][0, -1])])


def test_each_family_is_told_the_languages_in_its_own_way(tiny):
    assert marks_seen(tiny("nllb"), "fr", "bm") == ["fra_Latn", "bam_Latn"]
    assert marks_seen(tiny("m2m"), "French", "amh") == ["__fr__", "__am__"]
    opus = tiny("opus", [">>ewe<<", ">>twi<<"], source_lang="en", target_lang="mul")
    assert marks_seen(opus, "en", "tw")[0] == ">>twi<<"


def test_a_model_for_other_languages_is_refused(tiny):
    with pytest.raises(InputError, match="no code for Twi"):
        marks_seen(tiny("m2m"), "en", "tw")
    with pytest.raises(InputError, match="translates from English, not Twi"):
        marks_seen(tiny("opus", source_lang="en", target_lang="tw"), "tw", "en")
