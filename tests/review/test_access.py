import socket

import pytest

from corpustools.core.errors import InputError
from corpustools.review.access import tokens_for
from corpustools.review.server import serve_review
from corpustools.review.web import create_app

AMA = {"X-Reviewer": "Ama"}


@pytest.fixture
def client_for(dispatcher_for, good_pairs):
    dispatcher = dispatcher_for(good_pairs[:3])
    return lambda tokens: create_app(dispatcher, tokens).test_client()


def ask(client, headers):
    return client.post("/api/next", json={"queue": "priority"}, headers=headers).status_code


def test_other_sites_are_refused(client_for):
    client = client_for({})
    assert ask(client, AMA | {"Origin": "http://localhost"}) == 200
    assert ask(client, {}) == 401
    assert ask(client, AMA | {"Origin": "http://localhost:1"}) == 403
    assert ask(client, AMA | {"Origin": "null"}) == 403
    assert ask(client, AMA | {"Sec-Fetch-Site": "same-site"}) == 403
    assert ask(client, AMA | {"Host": "rebound.example"}) == 403
    assert ask(client, AMA | {"Host": "[::1]:8765"}) == 200
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_with_invitations_only_a_token_gets_in(client_for, out):
    tokens = tokens_for(out, ["Ama", "Kofi"])
    client = client_for({"Kofi": tokens["Kofi"]})
    assert ask(client, AMA) == ask(client, {"X-Token": "é"}) == ask(client, {"X-Token": tokens["Ama"]}) == 403
    assert client.get("/api/session", headers=AMA | {"X-Token": tokens["Kofi"]}).json["reviewer"] == "Kofi"


def test_tokens_last_until_the_secret_is_deleted(client_for, out):
    tokens = tokens_for(out, ["Ama"])
    assert tokens_for(out, ["Kofi", "Ama"])["Ama"] == tokens["Ama"]
    assert (out / "reviews/.secret").stat().st_mode & 0o077 == 0
    assert ".secret" in (out / "reviews/.gitignore").read_text().split()
    (out / "reviews/.secret").unlink()
    assert tokens_for(out, ["Ama"]) != tokens


@pytest.mark.parametrize("body", ["", "[]", '{"key": "x"}', '{"key": 1, "score": 9}', f'{{"key": {10**30}}}'])
def test_a_bad_request_gets_a_message(client_for, body):
    response = client_for({}).post("/api/answer", data=body, headers=AMA)
    assert (response.status_code, bool(response.json["error"])) == (400, True)


def test_what_stops_the_server_from_starting(out, monkeypatch):
    with pytest.raises(InputError, match="holds no audit"):
        serve_review(out, port=0)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="another --port"):
        serve_review(out, port=taken.getsockname()[1])
    monkeypatch.delattr(socket, "create_server")  # so that a broken guard opens nothing
    with pytest.raises(InputError, match="--invite"):
        serve_review(out, host="0.0.0.0")
