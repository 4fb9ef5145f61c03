"""Carrying the maintainer's edits from one card to the next.

Each generated section starts with a comment that lists a fingerprint of each of its lines. Whatever stands in a card
and does not match those was written by a person.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import yaml

from corpustools.errors import InputError

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_SECTION = re.compile(r"^<!-- corpustools:(\w+) ([0-9a-f ]*)-->[ \t]*$\n?", re.MULTILINE)
_ITEMS = re.compile(r"^# corpustools:metadata ([0-9a-f ]*)$\n?", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)(#.*)")


@dataclass(frozen=True)
class Card:
    """An earlier README.md, taken apart."""

    front_matter: str
    metadata: dict[str, Any]
    generated_items: list[str]  # the fingerprints of the items that corpustools put in the metadata's lists
    body: str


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
    marks = [
        _item_fingerprint(key, item) for key, value in metadata.items() if isinstance(value, list) for item in value
    ]
    generated = {*marks, *previous.generated_items}
    merged = dict(metadata)
    for key, value in metadata.items():
        if isinstance(value, list) and (earlier := previous.metadata.get(key)):
            items = earlier if isinstance(earlier, list) else [earlier]
            merged[key] = value + [item for item in items if _item_fingerprint(key, item) not in generated]
    filled = {key: value for key, value in merged.items() if value}
    text = yaml.safe_dump(filled, allow_unicode=True, sort_keys=False, width=120)
    return f"{text}# corpustools:metadata {' '.join(marks)}\n{_without_keys(previous.front_matter, metadata)}"


def _without_keys(front_matter: str, keys: Iterable[str]) -> str:
    """YAML, letter for letter, less some keys. Their comments stay."""
    tree = yaml.compose(front_matter, yaml.SafeLoader)
    entries = tree.value if tree else []
    starts = [*(key.start_mark.index for key, _ in entries), len(front_matter)]
    scalars = [token for token in yaml.scan(front_matter) if isinstance(token, yaml.ScalarToken)]
    outside_scalars = list(front_matter)
    for token in scalars:
        start, end = token.start_mark.index, token.end_mark.index
        outside_scalars[start:end] = " " * (end - start)
    own = front_matter[: starts[0]]
    for (key, _), start, end in zip(entries, starts, starts[1:], strict=False):
        comments = _COMMENT.findall("".join(outside_scalars[start:end]))
        own += "".join(f"{comment}\n" for comment in comments) if key.value in keys else front_matter[start:end]
    return own


def _body(previous: str, sections: Mapping[str, str]) -> str:
    preamble, *parts = _SECTION.split(previous)
    written: dict[str, tuple[str | None, list[str]]] = {}
    for name, marks, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        heading, additions = _edits(text, marks.split())
        written[name] = (heading, written.get(name, (None, []))[1] + additions)
    order = list(written)
    for before, name in zip([None, *sections], sections, strict=False):
        if name not in order:
            order.insert(order.index(before) + 1 if before else 0, name)
    paragraphs = [preamble.strip("\n")]
    for name in order:
        heading, additions = written.get(name, (None, []))
        if name in sections:
            lines = sections[name].split("\n")
            marker = f"<!-- corpustools:{name} {' '.join(_fingerprints(lines))} -->"
            paragraphs.append("\n".join([marker, heading or lines[0], *lines[1:]]))
        elif heading:
            paragraphs.append(heading)
        paragraphs += additions
    return "\n\n".join(filter(str.strip, paragraphs))


def _edits(text: str, generated: list[str]) -> tuple[str | None, list[str]]:
    """The heading that took the place of a section's own, and the runs of lines that were added or changed."""
    lines = text.strip("\n").split("\n")
    found = _fingerprints(lines)
    heading = None
    if lines[0].startswith("#") and generated and generated[0] not in found:
        heading, lines, found, generated = lines[0], lines[1:], found[1:], generated[1:]
    opcodes = SequenceMatcher(None, generated, found, autojunk=False).get_opcodes()
    return heading, ["\n".join(lines[start:end]).strip("\n") for kind, _, _, start, end in opcodes if kind != "equal"]
