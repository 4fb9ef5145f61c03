"""File pairs, folders, archives, pipes, frames and the Hub."""

import bz2
import gzip
import io
import json
import lzma
import os
import tarfile
import zipfile

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.io import readers
from corpustools.io.readers import decoding
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import zstd
from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language

EN, FR = "It is cold.\nIt is late.\n", "Il fait froid.\nIl est tard.\n"
TSV = b"It is cold.\tIl fait froid.\nIt is late.\tIl est tard.\n"
PAIRS = [("It is cold.", "Il fait froid."), ("It is late.", "Il est tard.")]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"one.txt": EN, "two.txt": FR},
        {"news.fr-en.fr": FR, "news.fr-en.en": EN},
        {"french.txt": FR, "english.txt": EN},
        {"fr/a.txt": FR, "en/a.txt": EN},
        {"a.tgt": FR, "a.src": EN},
        {"a.fra_Latn": FR, "a.eng_Latn": EN},
        {"a.en": EN + "\n \n", "a.fr": FR.rstrip()},
        {"a.en.gz": gzip.compress(EN.encode()), "a.fr": FR.replace("\n", "\r\n").encode("utf-16")},
    ],
)
def test_file_pairs(pairs, files):
    assert pairs(files) == PAIRS


def test_only_lf_ends_a_line_of_a_pair(pairs):
    lines = ["One\rtwo", "Three\u2028four\x85", "Five\tsix\x0c"]
    assert pairs({"a.en": "\n".join(lines), "a.fr": "a\nb\nc\n"}) == list(zip(lines, "abc", strict=True))


def test_a_large_pair_stays_in_step(read, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 70_000)
    rows = read({"a.en": "".join(f"{n}\n" for n in range(30_000)), "a.fr": "".join(f"ɛ {n}\n" for n in range(30_000))})
    assert rows.select("line", "source_original", "target_original").rows() == [
        (n + 1, str(n), f"ɛ {n}") for n in range(30_000)
    ]


def test_a_folder_pairs_by_name_and_keeps_its_splits(read, save):
    save(
        {f"c/{split}.{side}": text for split in ("train", "dev") for side, text in (("en", EN), ("fr", FR), ("de", EN))}
    )
    save(
        {
            "c/README.txt": "Hello",
            "c/extra.tsv": TSV,
            "c/logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0",
            "c/x.json": '{"a": 1}',
        }
    )
    assert read(["c"]).select("origin", "given_split").unique(maintain_order=True).rows() == [
        ("dev.en + dev.fr", "validation"),
        ("extra.tsv", None),
        ("train.en + train.fr", "train"),
    ]
    assert read(["c/train.*"])["given_split"].to_list() == [None, None]
    assert set(read(["c/t*"], tgt=None)["origin"]) == {"train.en"}


def test_topics_and_shared_folders_name_no_split(read):
    files = dict.fromkeys(("test/train.tsv", "test/covid-testing.tsv", "test/news.tsv"), TSV)
    assert set(read(files)["given_split"]) == {None}


def test_origins_hold_only_the_folders_that_tell_files_apart(read, save, tmp_path):
    names = save({"x/2023/a.tsv": TSV, "x/2024/a.tsv": TSV, "x/2024/b.tsv": TSV})
    origins = read([tmp_path / name for name in names])["origin"]
    assert origins.unique(maintain_order=True).to_list() == ["2023/a.tsv", "2024/a.tsv", "b.tsv"]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd().compress])
def test_compression_is_known_by_content(pairs, compress):
    assert pairs({"a.tsv": compress(TSV)}) == PAIRS
    with pytest.raises(InputError, match=r"a\.tsv is cut off"):
        pairs({"a.tsv": compress(TSV)[:-9]})


def test_archives(pairs):
    opus = {"B.en-fr.en": EN, "B.en-fr.fr": FR, "B.en-fr.ids": "1\t1\n", "B.en-fr.xml": "<cesAlign/>", "README": "Hi"}
    assert pairs({"en-fr.txt.zip": zipped(opus)}) == PAIRS
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        member = tarfile.TarInfo("data/a.zip")
        member.size = len(inner := zipped({"a.tsv.gz": gzip.compress(TSV)}))
        archive.addfile(member, io.BytesIO(inner))
    assert pairs({"a.tgz": content.getvalue()}) == PAIRS


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.en": EN, "a.fr": "\n" + FR}, r"a\.en has 2 lines but a\.fr has 3"),
        ({"a.en": EN, "a.fr": FR, "b.en": EN}, r"b\.en holds one language"),
        ({"a.tsv": ""}, r"a\.tsv is empty"),
        ({"a.csv": "en,fr\n"}, r"a\.csv holds no records"),
        ({"a.tsv": bytes(range(256)) * 9}, r"a\.tsv is a binary file"),
        ({"a.tsv": b"%PDF-1.7\n1 0 obj\n"}, r"a\.tsv is running text"),
        ({"a.odt": zipped({"content.xml": "<w/>"})}, "Save it as docx, PDF or plain text"),
        ({"a.zip": zipped({"a.tsv": TSV})[:-30]}, r"a\.zip is cut off"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"a.tsv": TSV})})})})}, "3 deep"),
        ({"a.tsv.gz": gzip.compress(b"a" * (40 << 20), 1)}, "more than 32 MB"),
        ({"a.tsv": "a\t" * 2000}, "more than 1000 columns"),
        (["missing.tsv"], r"missing\.tsv does not exist"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_the_file_and_the_cause(read, files, message):
    with pytest.raises(InputError, match=message):
        read(files)


@pytest.mark.parametrize(
    "content", [TSV, gzip.compress(TSV), "".join(json.dumps({"fr": b, "en": a}) + "\n" for a, b in PAIRS).encode()]
)
def test_stdin(pairs, monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert pairs(["-"]) == PAIRS


def test_a_pipe_is_read_once(pairs):
    reading, writing = os.pipe()
    os.write(writing, TSV)
    os.close(writing)
    assert pairs([f"/dev/fd/{reading}"]) == PAIRS
    os.close(reading)


def test_frames_and_datasets_mix_with_files(read, save):
    import datasets

    frame = pl.DataFrame({"fr": ["Un"], "en": ["One"], "tags": [["a"]]})
    dataset = datasets.Dataset.from_dict({"translation": [{"en": "Two", "fr": "Deux"}]})
    rows = read([frame.lazy(), *save({"a.tsv": TSV}), datasets.DatasetDict(train=dataset, dev=dataset)])
    assert rows["target_original"].to_list() == ["Un", "Il fait froid.", "Il est tard.", "Deux", "Deux"]
    assert rows["given_split"].to_list() == [None, None, None, "train", "validation"]
    assert rows["tags"][0] == '["a"]'


def test_an_earlier_out_gives_its_kept_rows(read, ledger_of, good_pairs, tmp_path):
    frame = pl.DataFrame([*good_pairs[:300], ("", "")], schema=["en", "fr"], orient="row").with_columns(
        topic=pl.lit("a")
    )
    kept = ledger_of(frame, tmp_path / "old", test_size="5").filter(pl.col("reason").is_null())
    for own in ("data/default/mine.parquet", "data/default/train-raw.parquet", "data/more.parquet", "data/notes.tsv"):
        frame.write_parquet(tmp_path / "old" / own)
    rows = read(["old"], src="fr", tgt="en")
    assert sorted(rows.select("target_original", "given_split").rows()) == sorted(kept.select("source", "split").rows())
    assert rows.columns[8:] == ["topic"]


def test_benchmarks_in_one_language_or_two(save):
    names = save({"a.tsv": TSV, "b.fr": "Un\tdeux\n", "c.csv": "id,French\n1,Trois\n", "d.jsonl": '{"text": "Four"}\n'})
    sentences = pl.concat(readers.read_sentences(names, ReadOptions(src="en", tgt="fr", columns="5,6")))
    assert set(sentences) == {*PAIRS[0], *PAIRS[1], "Un\tdeux", "Trois", "Four"}


def test_documents_and_lines(save):
    wrapped = (
        "The rain came early this year, and the farmers of\nthe valley were glad of it. They planted maize in\nMay.\n"
    )
    save({"a.txt": "Title\n\nOne is here. Two is there.\n", "b.txt": wrapped, "empty.txt": ""})
    arguments = load_pack(parse_language("en")), ReadOptions()
    assert readers.read_document("a.txt", *arguments, "lines") == ["Title", "", "One is here. Two is there."]
    assert readers.read_document("a.txt", *arguments, "sentences") == ["Title", "One is here.", "Two is there."]
    assert readers.read_document("b.txt", *arguments, "sentences")[1] == "They planted maize in May."
    assert pl.concat(readers.read_lines("a.txt", None)).to_list() == ["Title", "", "One is here. Two is there."]
    assert not list(readers.read_lines("empty.txt", None))
