"""The dataset that OUT already holds, which a run must not replace by mistake."""

from pathlib import Path

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.layout import SUMMARY, data_files
from corpustools.core.summary import read_summary
from corpustools.dataset.card_edits import parse_card
from corpustools.languages.pair import LanguagePair
from corpustools.languages.tags import Language, closeness, find_language


def require_same_languages(out: Path, pair: LanguagePair, card: str | None) -> None:
    """Refuse to replace a dataset in other languages. Their order and a dialect's name may change."""
    if not data_files(out):
        return
    tags, languages = _tags_of(out, card), list(pair.languages.values())
    if tags and not holds_languages(out, pair, card):
        raise InputError(
            f"{out} holds a dataset in {' and '.join(tags)}, and this run is for "
            f"{' and '.join(language.tag for language in languages)}. Choose another -o, or delete that folder."
        )


def holds_languages(out: Path, pair: LanguagePair, card: str | None = None) -> bool:
    held, languages = [find_language(tag) for tag in _tags_of(out, card)], list(pair.languages.values())
    return any(_are_alike(held, order) for order in (languages, languages[::-1]))


def require_rows(out: Path, index: pl.DataFrame) -> None:
    """Refuse to replace a dataset with nothing, unless reviewers emptied it."""
    if data_files(out) and index["reason"].is_not_null().all() and index["review"].is_null().all():
        reason = index["reason"].mode().sort()[0]
        raise InputError(
            f"No row was kept (the commonest reason is {reason}), so the dataset in {out} stays as it is. "
            "Run `corpustools audit` on the input to see why."
        )


def _are_alike(held: list[Language | None], asked: list[Language]) -> bool:
    return len(held) == len(asked) and all(
        found and (closeness(found, wanted) or closeness(wanted, found))
        for found, wanted in zip(held, asked, strict=True)
    )


def _tags_of(out: Path, card: str | None) -> list[str]:
    """A clone of the dataset has no audit, so there its data and its card must tell."""
    if (out / SUMMARY).exists():
        return list(read_summary(out)["tags"].values())
    text = pl.scan_parquet(data_files(out)[0], glob=False).collect_schema().get("translation")
    if isinstance(text, pl.Struct):
        return [field.name for field in text.fields]
    return list(parse_card(card).metadata.get("language", []))[:1]
