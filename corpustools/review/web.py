"""The web app: one static page, and the JSON calls that it makes."""

from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from flask import Blueprint, Flask, Response, abort, g, request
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


@dataclass(frozen=True)
class _QueueRequest:
    queue: Queue


@dataclass(frozen=True)
class _ViewRequest:
    position: int | None = None


def create_app(dispatcher: Dispatcher, tokens: dict[str, str]) -> Flask:
    """With `tokens`, only their holders get in. Without, a reviewer gives a name."""
    app, api, documents = Flask(__name__), Blueprint("api", __name__, url_prefix="/api"), Documents(dispatcher.out)

    def with_counts(pair: ShownPair | None) -> Json:
        return {"pair": pair, "sizes": dispatcher.sizes(), "done": dispatcher.done_by(g.reviewer)}

    @api.before_request
    def admit() -> None:
        g.reviewer = _reviewer(tokens)

    @api.get("/session")
    def session() -> Json:
        return {"reviewer": g.reviewer, "invited": bool(tokens), "pass_mark": PASS_MARK} | dispatcher.dataset.describe()

    @api.post("/next")
    def next_pair() -> Json:
        return with_counts(dispatcher.next(g.reviewer, _body(_QueueRequest).queue))

    @api.post("/answer")
    def answer() -> Json:
        opinion = dispatcher.record(g.reviewer, _body(Answer))
        return {"action": opinion.action, "text": opinion.target or opinion.source}

    @api.post("/undo")
    def undo() -> Json:
        return with_counts(dispatcher.undo(g.reviewer, _body(_QueueRequest).queue))

    @api.get("/progress")
    def progress() -> Json:
        return {"sizes": dispatcher.sizes(), **(read_statistics(dispatcher.out) or {}), **list_documents()}

    @api.get("/documents")
    def list_documents() -> Json:
        return {"documents": documents.listed(dispatcher.dataset.codes)}

    @api.post("/documents/<int:document>/view")
    def view(document: int) -> Json:
        return documents.view(g.reviewer, document, _body(_ViewRequest).position) | list_documents()

    @api.post("/documents/<int:document>/edit")
    def edit(document: int) -> Json:
        return {"position": documents.edit(g.reviewer, document, _body(Edit))}

    @api.post("/documents/<int:document>/undo")
    def undo_edit(document: int) -> Json:
        return {"position": documents.undo(g.reviewer, document)}

    @app.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(api)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    for kind in (InputError, OverflowError):  # SQLite raises the second for a number past 64 bits
        app.register_error_handler(kind, lambda error: ({"error": str(error)}, 400))
    return app


def _reviewer(tokens: dict[str, str]) -> str:
    """Who sent the request. A header says so, not a cookie, which a browser would add to other sites' requests too."""
    if site := request.headers.get("Sec-Fetch-Site"):
        is_same_origin = site == "same-origin"
    else:
        is_same_origin = request.origin is None or urlsplit(request.origin).netloc == request.host
    if not is_same_origin:
        abort(403, "Requests from other sites are refused.")
    if tokens:
        if holder := holder_of(request.headers.get("X-Token", ""), tokens):
            return holder
        abort(403, "Open the personal link that you were sent. If it no longer works, ask for a new one.")
    # DNS rebinding: another site could point its own name at this machine, and so pass for the same origin.
    if not is_loopback(urlsplit(request.host_url).hostname or ""):
        abort(403, "Without --invite, the app answers only at a loopback address, such as localhost.")
    return reviewer_name(unquote(request.headers.get("X-Reviewer") or abort(401, "Give your name.")))


def _body(kind: type[Body]) -> Body:
    try:
        return TypeAdapter(kind).validate_json(request.get_data())
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, problem['loc'])) or 'The request'}: {problem['msg']}.") from None
