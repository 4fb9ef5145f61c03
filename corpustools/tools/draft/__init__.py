"""Machine drafts: monolingual text becomes a table of pairs, for `clean` to read and people to review."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from corpustools.config import configure, files_read, pair_of, read_options
from corpustools.core.errors import InputError, require_extra
from corpustools.core.ledger import metadata_columns
from corpustools.core.progress import log
from corpustools.core.settings import Settings
from corpustools.io.destinations import check_destination, open_destination
from corpustools.io.readers import Input, read
from corpustools.io.readers.names import language_in
from corpustools.io.writers import format_for, write_table
from corpustools.languages.packs import Pack
from corpustools.languages.tags import Language, closeness
from corpustools.text.repair import repair
from corpustools.text.sentences import split_sentences


def draft(
    inputs: Input | list[Input],
    out: str | Path,
    *,
    model: str | Path | None,
    beams: int = 4,
    batch_size: int = 16,
    prefix: str | None = None,
    model_codes: tuple[str, str] | None = None,
    overwrite: bool = False,
    **options: Any,
) -> pl.DataFrame:
    """Translate text with a seq2seq model, and write the pairs to `out`. With no model, the targets stay blank.

    The same call again goes on from where an earlier one stopped. Any other file at `out`, such as a draft that has
    been edited since, is replaced only with `overwrite`.
    """
    out, settings = Path(out), configure(**options)
    inputs = inputs if isinstance(inputs, list) else [inputs]
    if settings.tgt is None:
        raise InputError("Name the language to translate into with --tgt, such as --tgt tw.")
    if beams < 1 or batch_size < 1:
        raise InputError("--beams and --batch-size take 1 or more.")
    format = format_for(out)
    check_destination(out, "draft", [*inputs, model, *files_read(options)], overwrite)
    source, target = pair_of(settings).packs.values()
    rows = _read_sources(inputs, source, settings)
    out.parent.mkdir(parents=True, exist_ok=True)
    targets: list[str | None] = [None] * rows.height
    name = None
    if model is not None:
        for module in ("transformers", "torch"):
            require_extra("draft", module, "Drafting with a model")
        from corpustools.tools.draft.translator import Translator, translate_once

        languages = source.language, target.language
        translator = Translator(str(model), languages, beams, settings.device, prefix, model_codes)
        # These models learned from single sentences, and drop some when given several.
        texts = [split_sentences(text, source) for text in rows["source"]]
        drafts = translate_once({sentence for text in texts for sentence in text}, translator, batch_size, out)
        gap = "" if target.language.macrolanguage in ("zh", "ja") else " "
        targets = [gap.join(map(drafts.__getitem__, text)) if all(map(drafts.get, text)) else None for text in texts]
        name = translator.name
        if missing := targets.count(None):
            log.warning(f"Lines that the model could not translate whole were left blank, for `review`: {missing:,}.")

    table = _table(rows, pl.Series(targets, dtype=pl.String), name, source.language, target.language)
    with open_destination(out, "draft") as stream:
        write_table([table], stream, format)
    return table


def _read_sources(inputs: Sequence[Input], pack: Pack, settings: Settings) -> pl.DataFrame:
    """The repaired `source` of each record that has text, and its metadata."""
    records = pl.concat(read(inputs, replace(read_options(settings), tgt=None)), how="diagonal")
    if not (unreadable := records.drop_nulls("reason")).is_empty():
        origin, line, reason = unreadable.select("origin", "line", "reason").row(0)
        log.warning(
            f"Unreadable records are left out: {unreadable.height:,}. The first is {origin}, line {line}: {reason}."
        )
    records = records.filter(pl.col("reason").is_null())
    texts = repair(records["source_original"], pack, settings.skip)["text"]
    rows = records.select(*metadata_columns(records.columns), source=texts).filter(pl.col("source") != "")
    if rows.is_empty():
        raise InputError("The input holds no text to translate.")
    return rows


def _table(
    rows: pl.DataFrame, targets: pl.Series, model: str | None, source: Language, target: Language
) -> pl.DataFrame:
    pairs = pl.DataFrame({source.tag: rows["source"], target.tag: targets})
    pairs = pairs.with_columns(drafted_by=pl.when(targets.is_not_null()).then(pl.lit(model, pl.String)))
    metadata = rows.drop("source")
    rivals = [name for name in metadata.columns if any(closeness(language_in(name), it) for it in (source, target))]
    if rivals:
        log.warning(
            f"Left out, since `clean` would take it for a side of the pairs: the input's column {', '.join(rivals)}."
        )
    return pairs.hstack(metadata.drop(rivals))
