"""`publish` through the real huggingface_hub, against a stand-in for the Hub on loopback."""

import base64
import json
import shutil
import threading
from types import SimpleNamespace

import polars as pl
import pytest
from flask import Flask, request
from huggingface_hub import constants
from werkzeug.serving import make_server

from corpustools import InputError, clean
from corpustools.dataset.card_edits import parse_card
from corpustools.dataset.publish import publish

TOKEN = "stand-in-token"


def stand_in(state):
    """One dataset, `team/corpus`. It takes every file inline, so no storage server is needed."""
    app, repo = Flask("hub"), "/api/datasets/team/corpus"

    @app.before_request
    def check_token():
        state.requests.append(request.path)
        return None if request.headers.get("Authorization") == f"Bearer {TOKEN}" else ({"error": "Bad token"}, 401)

    @app.post("/api/repos/create")
    def create():
        existed = state.private is not None
        if not existed:
            state.private = request.json["visibility"] == "private"
        return {"url": f"{request.host_url}datasets/team/corpus"}, 409 if existed else 200

    @app.get(repo)
    @app.get(f"{repo}/revision/main")
    def info():
        return {"id": "team/corpus", "private": state.private, "sha": "0" * 40}

    @app.get(f"{repo}/tree/main")
    def tree():
        return [{"type": "file", "path": path, "size": len(data), "oid": "0"} for path, data in state.files.items()]

    @app.post("/api/validate-yaml")
    def validate():
        return ({"errors": [{"message": "license is unknown"}]}, 400) if "nonsense" in request.json["content"] else {}

    @app.post(f"{repo}/preupload/main")
    def preupload():
        return {"files": [file | {"uploadMode": "regular", "shouldIgnore": False} for file in request.json["files"]]}

    @app.post(f"{repo}/commit/main")
    def commit():
        state.commits += 1
        if state.refusal:
            return state.refusal
        for line in map(json.loads, request.data.splitlines()):
            if line["key"] == "file":
                state.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del state.files[line["value"]["path"]]
        return {"commitUrl": f"{request.host_url}datasets/team/corpus/commit/1", "commitOid": "1" * 40}

    return app


@pytest.fixture
def hub(monkeypatch, tmp_path):
    state = SimpleNamespace(private=None, files={}, requests=[], commits=0, refusal=None)
    server = make_server("127.0.0.1", 0, stand_in(state), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    state.url = f"http://127.0.0.1:{server.port}"
    for name, value in {"ENDPOINT": state.url, "HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_XET": False}.items():
        monkeypatch.setattr(constants, name, value)
    for name, value in {"HF_ENDPOINT": state.url, "HF_TOKEN": TOKEN, "HF_HOME": str(tmp_path / "home")}.items():
        monkeypatch.setenv(name, value)
    yield state
    server.shutdown()


@pytest.fixture
def folder(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "out")
    for name in ("reviews/reviews.db", "notes.txt", "data/default/train-raw.parquet", ".corpustools/ready/README.md"):
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text("not for the Hub")
    return copy


def published(out):
    names = ("README.md", "normalization/homophones.json", "versions.json")
    paths = [*(out / name for name in names), *out.glob("data/*/*.parquet")]
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in paths}


def test_only_card_data_and_table_go_up_and_in_private(cli, hub, folder, out):
    result = cli("publish", folder, "team/corpus")
    assert result.stdout == f"{hub.url}/datasets/team/corpus\n", result.stderr
    assert hub.private is True
    assert hub.files == published(out)


def test_several_pairs_take_the_place_of_one_in_one_commit(hub, out, samples, tmp_path):
    hub.private, hub.files = True, published(out) | {"pairs/notes.txt": b"mine"}
    clean(samples / "phrases.csv", tmp_path / "pairs", src="en", tgt="tw,am", adequacy="off")
    publish(tmp_path / "pairs", "team/corpus")
    assert {name.partition("/")[0] for name in hub.files} == {"README.md", "pairs"}
    assert {"pairs/notes.txt", "pairs/en-am/data/normalized/train-00000.parquet"} <= hub.files.keys()
    assert hub.commits == 1


def add_empty_shards(folder, numbers):
    first = folder / "data/default/train-00001.parquet"
    pl.read_parquet(folder / "data/default/train-00000.parquet").clear().write_parquet(first)
    for number in numbers:
        first.with_name(f"train-{number:05}.parquet").hardlink_to(first)


def test_an_update_of_many_files_is_one_commit(hub, folder):
    add_empty_shards(folder, range(2, 300))
    old = {"data/default/train-00400.parquet": b"old", "data/default/test-00000.parquet": b"old"}
    hub.private, hub.files, hub.refusal = True, dict(old), ({"error": "A commit has happened since"}, 412)
    with pytest.raises(InputError, match="A commit has happened since"):
        publish(folder, "team/corpus")
    assert hub.files == old
    hub.commits, hub.refusal = 0, None
    assert publish(folder, "team/corpus").files.keys() == hub.files.keys()
    assert hub.commits == 1


def test_a_folder_past_the_hubs_limit_is_refused_at_once(hub, folder):
    add_empty_shards(folder, range(2, 10_001))
    with pytest.raises(InputError, match=r"takes 10,000 in a folder.*--shard-rows"):
        publish(folder, "team/corpus")
    assert not hub.requests


def test_a_private_use_code_is_no_language_of_the_card(ledger_of, good_pairs, tmp_path):
    ledger_of(good_pairs[:20], tmp_path, tgt="qab", skip=["wrong_language"])
    metadata = parse_card((tmp_path / "README.md").read_text("utf-8")).metadata
    assert (metadata["language"], metadata["language_bcp47"]) == (["en"], ["en", "qab"])


def test_a_new_repository_is_public_on_request(hub, out):
    publish(out, "corpus", public=True)
    assert hub.private is False and hub.files == published(out)


def test_stale_shards_go_and_other_files_stay(hub, folder, out):
    own = {"LICENSE": b"ours", "data/extra.parquet": b"ours"}
    hub.private, hub.files = True, own | {"data/default/train-00007.parquet": b"old", "README.md": b"old"}
    publish(folder, "team/corpus")
    assert hub.files == own | published(out)


@pytest.mark.parametrize(("private", "message"), [(False, "is public. Give --public"), (True, "its history")])
def test_an_existing_repository_of_the_other_visibility_is_left_alone(hub, out, private, message):
    hub.private = private
    with pytest.raises(InputError, match=message):
        publish(out, "team/corpus", public=private)
    assert hub.private == private and not hub.files


def test_a_dry_run_lists_the_files_and_contacts_no_one(cli, hub, folder, out):
    result = cli("publish", folder, "team/corpus", "--dry-run")
    assert set(result.stdout.split()) == set(published(out))
    assert not hub.requests


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("data/normalized/test-00000.parquet", None, "holds 0 rows of test"),
        ("data/default/train-00000.parquet", b"cut short", "damaged"),
        ("README.md", None, "no card"),
        ("README.md", b"caf\xe9", "not UTF-8"),
    ],
)
def test_a_folder_that_is_not_whole_is_refused(hub, folder, name, content, message):
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        publish(folder, "team/corpus")
    assert not hub.requests


def test_the_hubs_refusals_are_explained(hub, folder, monkeypatch):
    with pytest.raises(InputError, match="OWNER/NAME"):
        publish(folder, "a/b/c")
    hub.refusal = {"error": "Accept the conditions first"}, 403, {"X-Error-Code": "GatedRepo"}
    with pytest.raises(InputError, match="Accept the conditions first"):
        publish(folder, "team/corpus")
    (folder / "README.md").write_text("---\nlicense: nonsense\n---\n")
    with pytest.raises(InputError, match="license is unknown"):
        publish(folder, "team/corpus")
    monkeypatch.setenv("HF_TOKEN", "expired")
    with pytest.raises(InputError, match="hf auth login"):
        publish(folder, "team/corpus")
    assert not hub.files
