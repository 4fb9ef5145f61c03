"""The dataset card: README.md, with the Hub's metadata."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence, Sized
from itertools import product
from typing import Any

import polars as pl

from corpustools.core.layout import VARIANTS, data_file
from corpustools.core.pairs import PAIRS
from corpustools.core.progress import log
from corpustools.core.summary import PairsSummary, Summary, pairs_of
from corpustools.dataset.card_edits import Card, parse_card, rewrite_card
from corpustools.dataset.credits import Credit, credits_of
from corpustools.dataset.licence_conflicts import licence_conflicts, unknown_terms
from corpustools.dataset.licences import find_licence, licence_id
from corpustools.dataset.privacy import without_contacts
from corpustools.languages.tags import parse_language
from corpustools.report.findings import title, title_of_pairs
from corpustools.report.templating import environment
from corpustools.text.normalize import STEPS

_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B", "1B<n<10B")
_CLOSING = ("credits", "licence", "citation", "reproducing")  # the sections that are about the whole dataset
_COLUMNS = {
    "id": "The row's number. It is the same in every version, and no other row ever gets it.",
    "translation": "The two sides, by language code.",
    "text": "The sentence.",
    "adequacy": "The estimated probability that the pair is a translation.",
    "labse": "The cosine of the sides' sentence embeddings, where it was computed.",
    "dialect": "The dialect, as a BCP 47 tag.",
    "review": "`accepted` or `corrected`, where a person reviewed the row.",
    "flag": "Why a row of a frozen split is doubtful. Such rows are kept, so that scores compare with others'.",
    "domain": "What the text is about, as its source gives it.",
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
    metadata, context = _prepare(summary, dict.fromkeys(pairs_of(summary), data_schema), card, title(summary))
    return rewrite_card(card, metadata, _sections("card.md", context))


def render_card_of_pairs(summary: PairsSummary, data_schemas: Mapping[str, pl.Schema], previous: str | None) -> str:
    """The card for several pairs. What a card says of one pair is folded away under that pair's name."""
    card = parse_card(previous)
    metadata, context = _prepare(summary, data_schemas, card, title_of_pairs(summary))
    sections = _sections("card_pairs.md", context)
    for name, pair in summary["pairs"].items():
        own = _sections("card.md", context | {"summary": pair}, lambda block: block not in ("use", *_CLOSING))
        details = re.sub(r"(?m)^##", "###", "\n\n".join(own.values()).partition("\n\n")[2])  # without the title
        folded = f"<details>\n<summary>Size, splits, inputs and cleaning</summary>\n\n{details}\n\n</details>"
        sections[f"pair_{name.replace('-', '_')}"] = f"## `{name}`\n\n{folded}"
    return rewrite_card(card, metadata, sections | _sections("card.md", context, _CLOSING.__contains__))


def _prepare(
    summary: Summary | PairsSummary, schemas: Mapping[str, pl.Schema], card: Card, usual_title: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The card's metadata, and what its templates need."""
    pairs = pairs_of(summary)
    name, first = max(pairs.items(), key=lambda item: item[1]["kept"] > 0)  # the first that has a config
    credits, given = credits_of(pairs), _given(first["settings"])
    own_licences = [given["license"]] if "license" in given else [str(it) for it in card.own_items("license")]
    metadata = _derived(pairs, schemas) | _licences_of_sources(credits, card) | given
    stated = {"pretty_name": None, "citation": None} | card.metadata | metadata
    conflicts = licence_conflicts(credits, own_licences)
    for conflict in conflicts:
        log.warning(f"Licences conflict. {conflict}")
    return metadata, {
        "summary": summary,
        "metadata": stated,
        "title": stated["pretty_name"] or usual_title,
        "configs": {variant: _config_name(name, variant, pairs) for variant in VARIANTS},
        "columns": {it: _COLUMNS.get(it, "The input's own column.") for schema in schemas.values() for it in schema},
        "steps": _normalization_steps(pairs.values()),
        "skipped": first["settings"]["skip"],
        "credits": credits,
        "licence": _describe_licence(stated | {"license": own_licences}),
        "conflicts": conflicts,
        "unknown_terms": list(unknown_terms(credits)) if any(credit.licence for credit in credits) else [],
        "is_one_of_several": len(pairs) > 1,
        "is_later_version": any(pair["in_earlier_split"] for pair in pairs.values()),
    }


def _sections(name: str, context: dict[str, Any], is_wanted: Callable[[str], bool] = bool) -> dict[str, str]:
    """The text of each block of a template that has any."""
    templates = environment(html=False)
    templates.filters["without_contacts"] = without_contacts
    template = templates.get_template(name)
    blocks = {block: render for block, render in template.blocks.items() if is_wanted(block)}
    sections = {block: "".join(render(template.new_context(context))).strip() for block, render in blocks.items()}
    return {block: text for block, text in sections.items() if text}


def _given(settings: dict[str, Any]) -> dict[str, str]:
    """What only the maintainer can say. It stays in the card until they say otherwise."""
    licence = settings["license"] and licence_id(settings["license"])
    given = {"pretty_name": settings["title"], "license": licence, "citation": settings["citation"]}
    return {key: value for key, value in given.items() if value}


def _licences_of_sources(credits: Sequence[Credit], card: Card) -> dict[str, list[str]]:
    """The Hub lists these, unless the maintainer has put a licence of their own in their place."""
    own, listed = card.own_items("license"), card.metadata.get("license")
    if own and listed in (own, own[0]):
        return {}
    ids = (find_licence(credit.licence or "unknown") or "other" for credit in credits)
    return {"license": list(dict.fromkeys(ids)) if any(credit.licence for credit in credits) else []}


def _derived(pairs: Mapping[str, Summary], schemas: Mapping[str, pl.Schema]) -> dict[str, Any]:
    expected = [tag for pair in pairs.values() for tag in pair["tags"].values()]
    tags = list(dict.fromkeys([*expected, *(tag for pair in pairs.values() for tag in pair["dialects"])]))
    codes = dict.fromkeys(tag.partition("-")[0] for tag in expected)
    languages = [code for code in codes if not parse_language(code).is_private]  # the Hub has no such codes
    configs, features = [], []
    for (name, pair), variant in product(pairs.items(), VARIANTS):
        folder, config = f"{PAIRS}/{name}/" if len(pairs) > 1 else "", _config_name(name, variant, pairs)
        if splits := [split for split, rows in pair["splits"].items() if rows]:
            files = [{"split": split, "path": folder + data_file(variant, split, "*")} for split in splits]
            configs.append({"config_name": config, "data_files": files})
            features.append({"config_name": config, "features": _features(schemas[name])})
    return {
        "language": languages,
        "language_bcp47": [] if tags == languages else tags,
        "task_categories": ["translation" if len(expected) > len(pairs) else "text-generation"],
        "size_categories": [_SIZES[max(0, len(str(sum(pair["kept"] for pair in pairs.values()))) - 3)]],
        "tags": ["corpustools"],
        "configs": configs,
        "dataset_info": features,
    }


def _config_name(pair: str, variant: str, pairs: Sized) -> str:
    """`default` and `normalized`; or among several pairs, `en-ha` and `en-ha-normalized`."""
    return variant if len(pairs) == 1 else f"{pair}-{variant}".removesuffix("-default")


def _features(schema: pl.Schema) -> list[dict[str, Any]]:
    def describe(dtype: pl.DataType) -> Any:
        if isinstance(dtype, pl.Struct):
            return {"translation": {"languages": [field.name for field in dtype.fields]}}
        return str(dtype).lower()

    return [{"name": name, "dtype": describe(dtype)} for name, dtype in schema.items()]


def _describe_licence(metadata: dict[str, Any]) -> str:
    stated = (metadata.get(key) or [] for key in ("license", "license_name", "license_link"))
    return ", ".join(str(part) for value in stated for part in (value if isinstance(value, list) else [value]))


def _normalization_steps(pairs: Collection[Summary]) -> list[str]:
    settings = next(iter(pairs))["settings"]
    folds_homophones = any(table for pair in pairs for table in pair["homophones"].values())
    idle = {*settings["skip"], *([] if folds_homophones else ["homophones"])}
    tokenizing = ["The text is tokenized as Moses does."] if settings["tokenize"] else []
    return [text for name, text in STEPS.items() if name not in idle] + tokenizing
