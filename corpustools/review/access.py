"""Who may review: anyone at this machine, or only those who hold a link."""

import hmac
import ipaddress
import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from corpustools.review.answers import reviewer_name


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def tokens_for(out: Path, names: Sequence[str]) -> dict[str, str]:
    """Each reviewer's token: an HMAC of the name under a secret in OUT, so that links outlast a restart."""
    if not names:
        return {}
    secret = _secret(out / "reviews")
    return {
        name: hmac.new(secret, name.casefold().encode(), "sha256").hexdigest()[:32]
        for name in map(reviewer_name, names)
    }


def holder_of(token: str, tokens: dict[str, str]) -> str | None:
    return next((name for name, known in tokens.items() if hmac.compare_digest(token.encode(), known.encode())), None)


def _secret(folder: Path) -> bytes:
    path = folder / ".secret"
    if not path.exists() or not path.stat().st_size:
        with (folder / ".gitignore").open("a") as ignored:  # OUT is often a repository
            ignored.write(f"\n{path.name}\n")
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.write(secrets.token_bytes(32))
    return path.read_bytes()
