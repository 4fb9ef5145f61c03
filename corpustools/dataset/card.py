"""The dataset card: README.md, with the Hub's metadata."""

import re
from typing import Any

import polars as pl

from corpustools.core.layout import VARIANTS, data_file
from corpustools.core.summary import Summary
from corpustools.dataset.card_edits import parse_card, rewrite_card
from corpustools.dataset.licences import licence_id
from corpustools.dataset.privacy import without_contacts
from corpustools.report.templating import environment
from corpustools.text.normalize import STEPS

_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B", "1B<n<10B")
_PRIVATE_USE = re.compile("q[a-t][a-z]")  # ISO 639 leaves these to local use, so they name no language on the Hub
_COLUMNS = {
    "id": "The row's number in the input, from 1.",
    "translation": "The two sides, by language code.",
    "text": "The sentence.",
    "adequacy": "The estimated probability that the pair is a translation.",
    "labse": "The cosine of the sides' sentence embeddings, where it was computed.",
    "dialect": "The dialect, as a BCP 47 tag.",
    "review": "`accepted` or `corrected`, where a person reviewed the row.",
    "drafted_by": "The model that wrote the target, where it is a machine's draft.",
    "origin": "The input that the row came from.",
}


def check_card_settings(licence: str | None, previous: str | None) -> None:
    """Refuse, before any work, what would stop the card from being written."""
    if licence is not None:
        licence_id(licence)
    parse_card(previous)


def render_card(summary: Summary, data_schema: pl.Schema, previous: str | None) -> str:
    """The card, with all that the maintainer wrote in the `previous` one."""
    card = parse_card(previous)
    metadata = _derived(summary, data_schema) | _given(summary["settings"])
    stated = {"pretty_name": None, "citation": None} | card.metadata | metadata
    templates = environment(html=False)
    templates.filters["without_contacts"] = without_contacts
    template = templates.get_template("card.md")
    columns = {name: _COLUMNS.get(name, "The input's own column.") for name in data_schema}
    facts = {"licence": _describe_licence(stated), "columns": columns, "steps": _normalization_steps(summary)}
    context = template.new_context({"summary": summary, "metadata": stated, **facts})
    sections = {name: "".join(render(context)).strip() for name, render in template.blocks.items()}
    return rewrite_card(card, metadata, {name: text for name, text in sections.items() if text})


def _given(settings: dict[str, Any]) -> dict[str, str]:
    """What only the maintainer can say. It stays in the card until they say otherwise."""
    licence = settings["license"] and licence_id(settings["license"])
    given = {"pretty_name": settings["title"], "license": licence, "citation": settings["citation"]}
    return {key: value for key, value in given.items() if value}


def _derived(summary: Summary, schema: pl.Schema) -> dict[str, Any]:
    tags = list(dict.fromkeys([*summary["tags"].values(), *summary["dialects"]]))
    splits = [split for split, rows in summary["splits"].items() if rows]
    codes = dict.fromkeys(tag.partition("-")[0] for tag in summary["tags"].values())
    languages = [code for code in codes if not _PRIVATE_USE.fullmatch(code)]
    variants = VARIANTS if splits else ()
    files = {name: [{"split": split, "path": data_file(name, split, "*")} for split in splits] for name in variants}
    return {
        "language": languages,
        "language_bcp47": [] if tags == languages else tags,
        "task_categories": ["translation" if "target" in summary["tags"] else "text-generation"],
        "size_categories": [_SIZES[max(0, len(str(summary["kept"])) - 3)]],
        "tags": ["corpustools"],
        "configs": [{"config_name": name, "data_files": files[name]} for name in variants],
        "dataset_info": [{"config_name": name, "features": _features(schema)} for name in variants],
    }


def _features(schema: pl.Schema) -> list[dict[str, Any]]:
    def describe(dtype: pl.DataType) -> Any:
        if isinstance(dtype, pl.Struct):
            return {"translation": {"languages": [field.name for field in dtype.fields]}}
        return str(dtype).lower()

    return [{"name": name, "dtype": describe(dtype)} for name, dtype in schema.items()]


def _describe_licence(metadata: dict[str, Any]) -> str:
    stated = (metadata.get(key) or [] for key in ("license", "license_name", "license_link"))
    return ", ".join(str(part) for value in stated for part in (value if isinstance(value, list) else [value]))


def _normalization_steps(summary: Summary) -> list[str]:
    settings = summary["settings"]
    idle = {*settings["skip"], *([] if any(summary["homophones"].values()) else ["homophones"])}
    tokenizing = ["The text is tokenized as Moses does."] if settings["tokenize"] else []
    return [text for name, text in STEPS.items() if name not in idle] + tokenizing
