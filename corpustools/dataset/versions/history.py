"""versions.json: what each version changed, and the highest id given so far. It is published, so a clone has it too."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from corpustools.core.errors import InputError
from corpustools.core.layout import VERSIONS, data_files
from corpustools.core.summary import Version

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class History:
    last_id: int = 0
    versions: list[Version] = field(default_factory=list)  # the oldest first

    def write(self, folder: Path) -> None:
        content = {"format_version": _FORMAT_VERSION, **asdict(self)}
        (folder / VERSIONS).write_text(json.dumps(content, indent=2) + "\n", "utf-8")


def read_history(folder: Path) -> History:
    """Empty where there is none, as in a dataset of release 0.1.0."""
    path = folder / VERSIONS
    if not path.exists():
        return History()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] > _FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer corpustools. Upgrade corpustools to read it.")
        versions = [Version(version=it["version"], rows=it["rows"], changes=it["changes"]) for it in stored["versions"]]
        return History(int(stored["last_id"]), versions)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error!r}). Restore it, or delete it to count versions anew.") from None


def version_of(folder: Path) -> int:
    """The number of the version that a pair's folder holds, or 0 if it holds no data."""
    versions = read_history(folder).versions
    return versions[-1]["version"] if versions else int(bool(data_files(folder)))
