"""The web app: one static page, and the JSON calls that it makes."""

from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from flask import Blueprint, Flask, Response, abort, current_app, g, request
from pydantic import TypeAdapter, ValidationError
from werkzeug.exceptions import HTTPException

from corpustools.core.errors import InputError
from corpustools.review.access import holder_of, is_loopback
from corpustools.review.answers import Answer, reviewer_name
from corpustools.review.beads import Documents, Edit
from corpustools.review.dispatcher import Dispatcher, ShownPair
from corpustools.review.opinions import PASS_MARK, Queue
from corpustools.review.statistics import read_statistics

Json = dict[str, Any]
Body = TypeVar("Body")

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

api = Blueprint("api", __name__, url_prefix="/api")


@dataclass(frozen=True)
class _Asking:
    queue: Queue


@dataclass(frozen=True)
class _Looking:
    position: int | None = None


def create_app(dispatcher: Dispatcher, tokens: dict[str, str]) -> Flask:
    """With `tokens`, only their holders get in. Without, a reviewer gives a name."""
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["review"] = dispatcher, Documents(dispatcher.out), tokens
    app.register_blueprint(api)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    for kind in (InputError, OverflowError):
        app.register_error_handler(kind, lambda error: ({"error": str(error)}, 400))
    app.after_request(_guarded)
    return app


def _guarded(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


@api.before_request
def _admit() -> None:
    """The reviewer comes in a header, never in a cookie, so a browser adds it to no other site's request."""
    g.dispatcher, g.documents, tokens = current_app.extensions["review"]
    if site := request.headers.get("Sec-Fetch-Site"):
        is_ours = site == "same-origin"
    else:
        is_ours = request.origin is None or urlsplit(request.origin).netloc == request.host
    if not is_ours:
        abort(403, "Requests from other sites are refused.")
    if tokens:
        g.reviewer = holder_of(request.headers.get("X-Token", ""), tokens)
        if g.reviewer is None:
            abort(403, "Open the personal link that you were sent. If it no longer works, ask for a new one.")
    elif not is_loopback(urlsplit(request.host_url).hostname or ""):
        # Another site could point its own name at this machine, and so pass for the same origin.
        abort(403, "Without --invite, the app answers only at a loopback address, such as localhost.")
    elif name := unquote(request.headers.get("X-Reviewer", "")):
        g.reviewer = reviewer_name(name)
    else:
        abort(401, "Give your name.")
    g.invited = bool(tokens)


def _body(kind: type[Body]) -> Body:
    try:
        return TypeAdapter(kind).validate_json(request.get_data())
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, problem['loc'])) or 'The request'}: {problem['msg']}.") from None


def _with_counts(card: ShownPair | None) -> Json:
    return {"pair": card, "sizes": g.dispatcher.sizes(), "done": g.dispatcher.done_by(g.reviewer)}


@api.get("/session")
def session() -> Json:
    return {"reviewer": g.reviewer, "invited": g.invited, "pass_mark": PASS_MARK, **g.dispatcher.dataset.describe()}


@api.post("/next")
def next_pair() -> Json:
    return _with_counts(g.dispatcher.next(g.reviewer, _body(_Asking).queue))


@api.post("/answer")
def answer() -> Json:
    opinion = g.dispatcher.record(g.reviewer, _body(Answer))
    return {"action": opinion.action, "text": opinion.target or opinion.source}


@api.post("/undo")
def undo() -> Json:
    return _with_counts(g.dispatcher.undo(g.reviewer, _body(_Asking).queue))


@api.get("/progress")
def progress() -> Json:
    return {"sizes": g.dispatcher.sizes(), **(read_statistics(g.dispatcher.out) or {}), **documents()}


@api.get("/documents")
def documents() -> Json:
    return {"documents": g.documents.listed(g.dispatcher.dataset.codes)}


@api.post("/documents/<int:document>/view")
def view(document: int) -> Json:
    return {**g.documents.view(g.reviewer, document, _body(_Looking).position), **documents()}


@api.post("/documents/<int:document>/edit")
def edit(document: int) -> Json:
    return {"position": g.documents.edit(g.reviewer, document, _body(Edit))}


@api.post("/documents/<int:document>/undo")
def undo_edit(document: int) -> Json:
    return {"position": g.documents.undo(g.reviewer, document)}
