"""From monolingual inputs to a table of pairs that `clean` reads."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from corpustools.configure import configure
from corpustools.drafting.memory import memory_path, translate_once
from corpustools.errors import InputError, require_extra
from corpustools.files import replacing
from corpustools.languages import Language, closeness
from corpustools.ledger import metadata_columns
from corpustools.packs import Pack
from corpustools.progress import log
from corpustools.readers import Input, read
from corpustools.readers.names import language_in
from corpustools.settings import Settings
from corpustools.sides import packs_of
from corpustools.text.repair import repair
from corpustools.text.sentences import split_sentences

_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".tsv": partial(pl.DataFrame.write_csv, separator="\t"),
    ".csv": pl.DataFrame.write_csv,
    ".jsonl": pl.DataFrame.write_ndjson,
    ".parquet": pl.DataFrame.write_parquet,
}


def draft(
    inputs: Input | list[Input],
    out: str | Path,
    *,
    model: str | Path | None,
    beams: int = 4,
    batch_size: int = 16,
    prefix: str | None = None,
    model_codes: tuple[str, str] | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Translate text with a seq2seq model, and write the pairs to `out`. With no model, the targets stay blank.

    The same call again goes on from where an earlier one stopped.
    """
    out, settings = Path(out), configure(**options)
    inputs = inputs if isinstance(inputs, list) else [inputs]
    _check(inputs, out, settings, min(beams, batch_size))
    source, target = packs_of(settings).values()
    rows = _read_sources(inputs, source, settings)
    out.parent.mkdir(parents=True, exist_ok=True)
    targets: list[str | None] = [None] * rows.height
    name = None
    if model is not None:
        for module in ("transformers", "torch"):
            require_extra("draft", module, "Drafting with a model")
        from corpustools.drafting.translator import Translator

        translator = Translator(
            str(model), (source.language, target.language), beams, settings.device, prefix, model_codes
        )
        # These models learned from single sentences, and drop some when given several.
        texts = [split_sentences(text, source) for text in rows["source"]]
        drafts = translate_once({sentence for text in texts for sentence in text}, translator, batch_size, out)
        gap = "" if target.language.macrolanguage in ("zh", "ja") else " "
        targets = [gap.join(map(drafts.__getitem__, text)) if all(map(drafts.get, text)) else None for text in texts]
        name = translator.name
        if missing := targets.count(None):
            log.warning(f"Lines that the model could not translate whole were left blank, for `review`: {missing:,}.")

    table = _table(rows, pl.Series(targets, dtype=pl.String), name, source.language, target.language)
    memory_path(out).touch()
    with replacing(out) as scratch:
        _WRITERS[out.suffix.lower()](table, scratch)
    return table


def _check(inputs: Sequence[Input], out: Path, settings: Settings, least_count: int) -> None:
    if settings.tgt is None:
        raise InputError("Name the language to translate into with --tgt, such as --tgt tw.")
    if least_count < 1:
        raise InputError("--beams and --batch-size take 1 or more.")
    if out.suffix.lower() not in _WRITERS:
        raise InputError(f"-o {out}: give the name of a file that ends in one of {', '.join(_WRITERS)}.")
    paths = [Path(given).resolve() for given in inputs if isinstance(given, str | os.PathLike)]
    if out.resolve() in paths or (out.exists() and not memory_path(out).exists()):
        raise InputError(f"{out} would be overwritten, and it is an input or no earlier draft. Choose another -o.")


def _read_sources(inputs: Sequence[Input], pack: Pack, settings: Settings) -> pl.DataFrame:
    """The repaired `source` of each record that has text, and its metadata."""
    records = pl.concat(read(inputs, replace(settings, tgt=None)), how="diagonal")
    if not (unreadable := records.drop_nulls("reason")).is_empty():
        origin, line, reason = unreadable.select("origin", "line", "reason").row(0)
        log.warning(
            f"Unreadable records are left out: {unreadable.height:,}. The first is {origin}, line {line}: {reason}."
        )
    records = records.filter(pl.col("reason").is_null())
    texts = repair(records["source_original"], pack, settings)["text"]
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
