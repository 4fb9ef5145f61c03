"""Datasets of the Hub: at a stand-in server, in a downloaded folder and in memory. The samples are model-written."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import polars as pl
import pytest
import yaml
from huggingface_hub import hf_hub_url

from corpustools.core.errors import InputError

TSV = "It is cold.\tIl fait froid.\n"


def card(*configs):
    return f"---\n{yaml.safe_dump({'configs': list(configs)})}---\n# News\n"


def config(name, **splits):
    return {"config_name": name, "data_files": [{"split": split, "path": path} for split, path in splits.items()]}


def parquet(tmp_path):
    pl.DataFrame({"translation": [{"en": "It is cold.", "fr": "Il fait froid."}]}).write_parquet(tmp_path / "made")
    return (tmp_path / "made").read_bytes()


NEWS = {
    "README.md": card(config("en-fr", train="a/one*", test=["a/two.tsv"]), config("en-ha", train="b/*")),
    **dict.fromkeys(("a/one.tsv", "a/two.tsv", "b/three.tsv", "raw/four.tsv"), TSV),
}


class StandInHub(BaseHTTPRequestHandler):
    """Serves the dataset ama/news. The server has its `branches`, and notes the files that were `fetched`."""

    def do_GET(self):
        path = unquote(self.path.partition("?")[0])
        body, status, commit = b"", 404, ""
        for branch, files in self.server.branches.items():
            commit = hashlib.sha1(branch.encode()).hexdigest()
            if path.endswith(f"ama/news/revision/{branch}") or (branch == "main" and path.endswith("ama/news")):
                body = json.dumps({"id": "ama/news", "sha": commit}).encode()
            elif path.endswith(f"/tree/{commit}"):
                listing = [
                    {"type": "file", "path": name, "size": len(it), "oid": "b" * 40} for name, it in files.items()
                ]
                body = json.dumps(listing).encode()
            elif name := path.partition(f"/resolve/{commit}/")[2]:
                body = files[name]
                self.server.fetched.add(name)
            if body:
                status = 200
                break
        self.send_response(403 if "/gated" in path else status)
        if "/gated" in path:
            self.send_header("X-Error-Code", "GatedRepo")
            self.send_header("X-Error-Message", "Ask for access on the dataset's page.")
        headers = {"Content-Length": len(body), "X-Repo-Commit": commit, "ETag": hashlib.sha1(body).hexdigest()}
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    converted = ("en-fr/partial-train/0000.parquet", "en-fr/test/0000.parquet", "en-ha/train/0000.parquet")
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.fetched = set()
        server.branches = {
            "main": {name: text.encode() for name, text in NEWS.items()},
            "refs/convert/parquet": {".gitattributes": b"*", **dict.fromkeys(converted, parquet(tmp_path))},
            "bare": {".gitattributes": b"*", "en-fr/a.tsv": TSV.encode(), "en-ha/a.tsv": TSV.encode()},
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        files = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
        assert hf_hub_url("ama/news", "README.md").startswith(address)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("address", "splits"),
    [
        ("", {"a/one.tsv": "train", "a/two.tsv": "test"}),
        ("/en-fr", {"a/one.tsv": "train", "a/two.tsv": "test"}),
        ("@main/a", {"a/one.tsv": "train", "a/two.tsv": "test"}),
        ("/**/fo*.tsv", {"raw/four.tsv": None}),
        ("@bare", {"en-fr/a.tsv": None}),
        ("@refs%2Fconvert%2Fparquet", {"en-fr/partial-train/0000.parquet": "train", "en-fr/test/0000.parquet": "test"}),
        ("@refs/convert/parquet/en-fr/test/0000.parquet", {"en-fr/test/0000.parquet": None}),
    ],
)
def test_only_what_is_read_is_fetched(hub, read, address, splits):
    assert read([f"hf://datasets/ama/news{address}"])["given_split"].to_list() == list(splits.values())
    assert hub.fetched - {"README.md", ".gitattributes"} == set(splits)


def test_a_fetched_dataset_is_read_offline(hub, read, monkeypatch):
    rows = read(["hf://datasets/ama/news"])
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert read(["hf://datasets/ama/news"]).equals(rows)


@pytest.mark.parametrize(
    ("address", "tgt", "message"),
    [
        ("gated", "fr", "Ask for access"),
        ("none", "fr", "cannot be fetched"),
        ("news/c", "fr", "no such file"),
        ("news", "yo", "It has: en-fr, en-ha"),
    ],
)
def test_what_the_hub_lacks(hub, read, address, tgt, message):
    with pytest.raises(InputError, match=message):
        read([f"hf://datasets/ama/{address}"], tgt=tgt)


@pytest.mark.parametrize(
    ("configs", "taken"),
    [
        ([config("default", train="a/*"), config("raw", train="b/*")], ["one.tsv"]),
        ([config("raw", train="a/*"), {"config_name": "best", "data_dir": "b", "default": True}], ["two.tsv"]),
        ([config("health", train="a/*"), {"config_name": "farming", "data_files": "b/**"}], ["one.tsv", "two.tsv"]),
        ([config("default", train="**"), config("fra", train="b/*"), config("hau", train="a/*")], ["two.tsv"]),
        ([config("eng_Latn-fra_Latn", train="a/*"), config("en-fr_CA", train="b/*")], ["one.tsv"]),
        (["an old card lists names"], ["one.tsv", "two.tsv", "three.tsv"]),
    ],
)
def test_a_downloaded_repository_is_read_by_its_card(read, save, configs, taken):
    save({"d/README.md": card(*configs), **dict.fromkeys(("d/a/one.tsv", "d/b/two.tsv", "d/c/three.tsv"), TSV)})
    assert read(["d"])["origin"].to_list() == taken


@pytest.mark.parametrize("form", ["dataset", "parquet", "list of structs"])
def test_languages_that_vary_by_row(read, tmp_path, form):
    import datasets

    texts = [{"de": "Katze", "en": "cat", "fr": ["chat", "chatte"]}, {"en": "dog"}, {"en": "hen", "fr": "poule"}]
    features = datasets.Features({"translation": datasets.TranslationVariableLanguages(["de", "en", "fr"])})
    given = datasets.Dataset.from_dict({"translation": texts}, features)
    if form == "parquet":
        given.to_parquet(given := tmp_path / "a.parquet")
    elif form == "list of structs":
        entries = (zip(*row.values(), strict=True) for row in given["translation"])
        given = pl.DataFrame({"all": [[{"language": a, "translation": b} for a, b in row] for row in entries]})
    assert read([given]).select("line", "source_original", "target_original").rows() == [
        (1, "cat", "chat"),
        (1, "cat", "chatte"),
        (2, "dog", ""),
        (3, "hen", "poule"),
    ]
