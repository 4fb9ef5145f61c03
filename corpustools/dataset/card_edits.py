"""Carrying the maintainer's edits from one card to the next.

Each generated section starts with a comment that lists a fingerprint of each of its lines. Whatever stands in a card
and does not match those was written by a person.
"""

import hashlib
import json
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import yaml

from corpustools.core.errors import InputError
from corpustools.core.progress import log

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_SECTION = re.compile(r"^<!-- corpustools:(\w+) ([0-9a-f ]+)-->[ \t]*$\n?", re.MULTILINE)
_ITEMS = re.compile(r"^# corpustools:metadata ([0-9a-f ]*)$\n?", re.MULTILINE)
_WIDTH = 120


@dataclass(frozen=True)
class Card:
    """An earlier README.md, taken apart."""

    front_matter: str
    metadata: dict[str, Any]
    generated_items: list[str]  # the fingerprints of the items that corpustools put in the metadata's lists
    body: str

    def own_items(self, key: str) -> list[Any]:
        """What the maintainer put under a key. A single value is always theirs."""
        value = self.metadata.get(key) or []
        if not isinstance(value, list):
            return [value]
        return [item for item in value if _item_fingerprint(key, item) not in self.generated_items]


def parse_card(text: str | None) -> Card:
    text = (text or "").removeprefix("\ufeff").replace("\r\n", "\n")
    match = _FRONT_MATTER.match(text)
    front_matter, body = (match[1], text[match.end() :]) if match else ("", text)
    try:
        metadata = yaml.safe_load(front_matter) or {}
        if not isinstance(metadata, dict):
            raise ValueError("it is not a list of 'key: value' lines")
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"README.md{f', line {mark.line + 2}' if mark else ''}: the metadata is not valid YAML: "
            f"{getattr(error, 'problem', error)}. Mend it, so that a new card can keep it."
        ) from None
    return Card(_ITEMS.sub("", front_matter), metadata, " ".join(_ITEMS.findall(front_matter)).split(), body)


def rewrite_card(previous: Card, metadata: Mapping[str, Any], sections: Mapping[str, str]) -> str:
    """A card with this metadata and these sections, and all that the maintainer added to the previous one."""
    return f"---\n{_front_matter(previous, metadata)}---\n\n{_body(previous.body, sections)}\n"


def _fingerprints(lines: Iterable[str]) -> list[str]:
    """Editors trim lines and pad tables, so spacing and the length of rules do not count."""
    return [hashlib.sha256(re.sub(r"\s|(?<=-)-", "", line).encode()).hexdigest()[:6] for line in lines]


def _item_fingerprint(key: str, item: Any) -> str:
    """A config is known by its name."""
    identity = item.get("config_name") if isinstance(item, dict) else item
    return _fingerprints([json.dumps([key, identity], default=str)])[0]


def _front_matter(previous: Card, metadata: Mapping[str, Any]) -> str:
    lists = {key: value for key, value in metadata.items() if isinstance(value, list)}
    marks = [_item_fingerprint(key, item) for key, value in lists.items() for item in value]
    generated = {*marks, *previous.generated_items}
    merged = dict(metadata)
    for key, value in lists.items():
        if earlier := previous.metadata.get(key):
            items = earlier if isinstance(earlier, list) else [earlier]
            merged[key] = value + [item for item in items if _item_fingerprint(key, item) not in generated]
    filled = {key: value for key, value in merged.items() if value}
    text = yaml.safe_dump(filled, allow_unicode=True, sort_keys=False, width=_WIDTH)
    own = _without_keys(previous.front_matter, metadata) + _comments(previous.front_matter)
    return f"{text}{own}# corpustools:metadata {' '.join(marks)}\n"


def _without_keys(front_matter: str, keys: Container[str]) -> str:
    """The other keys. As nodes they keep their spelling, so that `1.10` does not become `1.1`."""
    tree = yaml.compose(front_matter, yaml.SafeLoader)
    entries = [(key, value) for key, value in tree.value if key.value not in keys] if tree else []
    mapping = yaml.MappingNode("tag:yaml.org,2002:map", entries, flow_style=False)
    return str(yaml.serialize(mapping, allow_unicode=True, width=_WIDTH)).removesuffix("...\n") if entries else ""


def _comments(front_matter: str) -> str:
    """PyYAML drops comments: they are what stands between its tokens."""
    tokens: list[Any] = list(yaml.scan(front_matter))
    gaps = (front_matter[left.end_mark.index : right.start_mark.index] for left, right in pairwise(tokens))
    return "".join(f"{comment}\n" for gap in gaps for comment in re.findall("#.*", gap))


def _body(previous: str, sections: Mapping[str, str]) -> str:
    preamble, *parts = _SECTION.split(previous)
    found = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
    for before, name in pairwise([None, *sections]):
        names = [None, *(name for name, _, _ in found)]
        if name not in names:
            found.insert(names.index(before), (name, "", ""))
    unwritten = dict(sections)
    paragraphs = [preamble]
    for name, marks, text in found:
        new = unwritten.pop(name, "").splitlines()
        marker = [f"<!-- corpustools:{name} {' '.join(_fingerprints(new))} -->"] if new else []
        merged, clashes = _merge(marks.split(), text.strip("\n").split("\n") if text.strip() else [], new)
        if clashes:
            log.warning(f"README.md: lines that you edited under '{name}' have changed. Yours now follow that section.")
        paragraphs += ["\n".join(marker + merged), *clashes]
    return "\n\n".join(paragraph.strip("\n") for paragraph in paragraphs if paragraph.strip())


def _merge(old_marks: list[str], edited: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """A three-way merge: the new lines with the edits made again, and the edits whose lines are no longer there."""
    unchanged = SequenceMatcher(None, old_marks, _fingerprints(new), autojunk=False).get_matching_blocks()
    place = {old + step: now + step for old, now, size in unchanged for step in range(size)}
    place[len(old_marks)] = len(new)
    merged: list[str] = list(new)
    clashes: list[str] = []
    edits = SequenceMatcher(None, old_marks, _fingerprints(edited), autojunk=False).get_opcodes()
    for kind, start, end, edit_start, edit_end in reversed(edits):
        if kind == "equal":
            continue
        lines = edited[edit_start:edit_end]
        at = (
            place[start - 1] + 1 if kind == "insert" and start not in place and start - 1 in place else place.get(start)
        )
        if at is not None and all(place.get(old) == at + old - start for old in range(start, end)):
            merged[at : at + end - start] = lines
        elif "".join(lines).strip():
            clashes.insert(0, "\n".join(lines))
    return merged, clashes
