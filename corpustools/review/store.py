"""The review store: one SQLite file in OUT/reviews/, which no run of `clean` touches."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from corpustools.core.errors import InputError
from corpustools.languages.tags import parse_language

SCHEMA_VERSION = 1
IN_LANGUAGES = "source_code = :source_code AND target_code = :target_code"  # filled from `codes_of`
IS_JUDGED = "EXISTS (SELECT 1 FROM opinions WHERE key = pairs.key AND action != 'skipped')"


def store_path(out: Path) -> Path:
    return out / "reviews" / "reviews.sqlite"


def codes_of(source: str, target: str | None = None) -> dict[str, str]:
    """The languages as the store names them: broadly, so that going from `tw` to `tw-akuapem` or `ak` loses nothing."""
    tags = {"source_code": source, "target_code": target}
    return {name: parse_language(tag).macrolanguage if tag else "" for name, tag in tags.items()}


@contextmanager
def transaction(out: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One consistent view of the store, made if need be. What was written is on disk when the block ends."""
    path = store_path(out)
    try:
        path.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;")
            _require_schema(db, path)
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except (sqlite3.DatabaseError, PermissionError) as error:
        raise InputError(
            f"{path}: cannot use the review store: {error}. "
            "Check that the disk has room and the folder is writable, or restore the file from a copy."
        ) from error


def _require_schema(db: sqlite3.Connection, path: Path) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{path}: the review store has version {version}, and this corpustools reads up to {SCHEMA_VERSION}. "
            "Upgrade corpustools."
        )
    if version == 0:
        schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
        db.executescript(f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")
