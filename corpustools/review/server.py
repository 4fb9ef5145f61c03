"""Starting the review app."""

import logging
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from corpustools.core.errors import InputError, require_extra
from corpustools.core.pairs import pair_folder
from corpustools.core.progress import log
from corpustools.review.access import is_loopback, tokens_for
from corpustools.review.beads import BeadText, Documents
from corpustools.review.dataset import ReviewedDataset
from corpustools.review.dispatcher import Dispatcher
from corpustools.review.opinions import DEFAULT_OVERLAP

_MOST_REQUEST_BYTES = 1 << 20


def serve_review(
    out: str | Path,
    *,
    pair: str | None = None,
    host: str = "127.0.0.1",
    port: int = 8765,
    invite: Sequence[str] = (),
    overlap: float = DEFAULT_OVERLAP,
    align: tuple[Path, Path] | None = None,
    split: Literal["sentences", "lines"] = "sentences",
    **options: Any,
) -> None:
    """Serve the app until interrupted. Each link is printed, and `options` are settings for `align`."""
    for module in ("flask", "waitress"):
        require_extra("review", module, "The review app")
    import waitress

    from corpustools.review.web import create_app

    if not invite and not is_loopback(host):
        raise InputError(
            f"--host {host} lets other machines in, so each reviewer needs a link. Add --invite NAME for each."
        )
    with _listen(host, port) as listener:
        dispatcher = Dispatcher(pair_folder(out, pair), overlap, **options)
        dispatcher.dataset.guide()  # puts the copy in OUT that the maintainer may edit
        if align:
            _add_documents(dispatcher.dataset, *align, split)
        if "target" not in dispatcher.dataset.packs:
            log.info("This text is in one language. To translate it, run `corpustools draft` with --model or --blank.")
        tokens = tokens_for(dispatcher.out, invite)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every request that waits its turn
        server = waitress.create_server(
            create_app(dispatcher, tokens), sockets=[listener], max_request_body_size=_MOST_REQUEST_BYTES
        )
        address = _address(host, listener.getsockname()[1])
        for link in [f"{name}\t{address}#token={token}" for name, token in tokens.items()] or [address]:
            print(link, flush=True)
        log.info(
            "Ready. Each verdict is saved as it is given, and the next `corpustools clean` applies it. Ctrl-C stops."
        )
        server.run()


def _add_documents(dataset: ReviewedDataset, source: Path, target: Path, split: Literal["sentences", "lines"]) -> None:
    """Put two documents, or two folders of them, in the alignment view, as the aligner pairs their sentences."""
    from corpustools.tools.align import align_files

    if dataset.settings.tgt is None:
        raise InputError(f"{dataset.out} is in one language. --align needs a dataset that was cleaned with --tgt.")
    for name, (sources, targets), beads in align_files(source, target, split, dataset.settings):
        texts = (BeadText(_filled(sources, it.source), _filled(targets, it.target), it.confidence) for it in beads)
        Documents(dataset.out).add(name, dataset.codes, [text for text in texts if text])


def _filled(sentences: Sequence[str], numbers: Sequence[int]) -> list[str]:
    return [sentences[number] for number in numbers if sentences[number]]


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host.") from None


def _address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"
