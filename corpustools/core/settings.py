"""The one model of a run's settings, behind the flags, the TOML file and the Python API.

It is a plain dataclass that pydantic validates on demand, so that `--help` imports nothing heavy.
"""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

TABLES = "Tables"  # the group of the fields that have no flag


def _option(group: str, text: str, default: Any = None, metavar: str | None = None) -> Any:
    return field(default=default, metadata={"group": group, "help": text, "metavar": metavar})


@dataclass(frozen=True)
class Settings:
    """Each field is also a flag (`--min-adequacy`) and a key of the TOML file (`min_adequacy`)."""

    __pydantic_config__: ClassVar = {"coerce_numbers_to_str": True}  # as in test_size = 500

    src: str = _option("Languages", "The source language: a code or a name, such as en, twi or Bambara.", "", "LANG")
    tgt: str | None = _option(
        "Languages", "The target language, or several: ha,yo,ig. Omit for monolingual text.", None, "LANG"
    )
    rules: Path | None = _option("Languages", "A folder of language packs to add to the built-in ones.", None, "DIR")
    lid_model: Path | None = _option("Languages", "Another fastText language model, such as GlotLID.", None, "FILE")

    columns: str | None = _option("Reading", "The source and target columns, by name or from 1: '2,1'.", None, "A,B")
    text_column: str | None = _option("Reading", "The column that holds whole articles to split.", None, "NAME")
    encoding: str | None = _option("Reading", "The encoding of files that are not UTF-8, such as cp1252.", None, "NAME")
    delimiter: str | None = _option("Reading", "The separator of a table's columns, or 'tab'.", None, "CHAR")
    header: Literal["auto", "yes", "no"] = _option("Reading", "Whether a table has a header row.", "auto")
    quoting: Literal["auto", "none", "csv"] = _option("Reading", "Whether quotes enclose a table's cells.", "auto")
    sheet: str | None = _option("Reading", "The worksheet to read.", None, "NAME")
    input_format: str | None = _option("Reading", "The format, where a file's name does not tell.", None, "NAME")

    skip: tuple[str, ...] = _option("Checks", "Turn off a check, a repair or a normalization step.", (), "NAME")
    limit: tuple[str, ...] = _option("Checks", "Change a check's limit: too_long=500.", (), "NAME=VALUE")

    rewrite: tuple[dict[str, str], ...] = _option(TABLES, "Patterns to replace, each a [[rewrite]] table.", ())

    adequacy: Literal["auto", "lexical", "labse", "off"] = _option(
        "Adequacy", "How to score pairs. 'lexical' downloads nothing; 'labse' embeds every pair.", "auto"
    )
    min_adequacy: float | None = _option("Adequacy", "Reject pairs below this probability.", None, "P")
    keep_best: str | None = _option("Adequacy", "Keep only this many pairs, or this share.", None, "N|P%")
    trusted: tuple[Path, ...] = _option("Adequacy", "Known good pairs to learn from.", (), "FILE...")
    no_word_tables: bool = _option("Adequacy", "Learn words without the built-in tables of translations.", False)
    encoder: str | None = _option("Adequacy", "A sentence-transformers model in place of LaBSE.", None, "NAME|DIR")
    device: str = _option("Adequacy", "Where the encoder runs: cpu, cuda or mps.", "cpu", "DEVICE")
    realign: bool = _option("Adequacy", "Mend shifted stretches instead of rejecting them.", False)

    homophones: str = _option("Normalization", "The homophone table to fold by.", "counted", "counted|standard|FILE")
    tokenize: bool = _option("Normalization", "Tokenize the normalized text as Moses does.", False)

    test_size: str | None = _option("Splits", "The test split's size.", None, "N|P%")
    validation_size: str | None = _option("Splits", "The validation split's size.", None, "N|P%")
    split_by: str | None = _option("Splits", "The column of documents to keep whole, or 'none'.", None, "COLUMN")
    test: tuple[Path, ...] = _option("Splits", "Pairs that make up the test split.", (), "FILE...")
    exclude: tuple[Path, ...] = _option("Splits", "Benchmark sentences to remove.", (), "FILE...")
    keep_splits: Path | None = _option("Splits", "Take the earlier splits from this folder, not from OUT.", None, "OLD")
    resplit: bool = _option("Splits", "Draw new splits: ignore those of OUT and of the inputs.", False)

    keep_columns: tuple[str, ...] = _option("Card", "Publish these columns of the input too.", (), "NAME")
    title: str | None = _option("Card", "The dataset's name.", None, "TEXT")
    license: str | None = _option("Card", "The data's licence, as a Hub id such as cc-by-4.0.", None, "ID")
    citation: str | None = _option("Card", "How to cite the data: BibTeX or plain text.", None, "TEXT")

    jobs: int | None = _option("Running", "How many cores to use. Default: all.", None, "N")
    executor: Literal["local", "ray"] = _option("Running", "Run here, or on an existing Ray cluster.", "local")
    shard_rows: int = _option("Running", "The most rows that a worker holds at once.", 32_768, "N")

    @property
    def scores_adequacy(self) -> bool:
        return self.tgt is not None and self.adequacy != "off"

    @property
    def paths(self) -> list[Path]:
        """The local files and folders that the fields name."""
        entries = ((name, value if isinstance(value, tuple) else [value]) for name, value in vars(self).items())
        return [Path(value) for name, values in entries for value in values if is_path(name, value)]

    def with_absolute_paths(self) -> "Settings":
        """The settings for a process that has another working folder, such as a cluster's worker."""

        def absolute(name: str, value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(absolute(name, entry) for entry in value)
            return type(value)(os.path.abspath(value)) if is_path(name, value) else value  # noqa: PTH100, as ".." must go

        return replace(self, **{name: absolute(name, value) for name, value in vars(self).items()})


def is_path(name: str, value: Any) -> bool:
    """Whether a field's value is a local path. Two fields take either a path or a name."""
    if name in ("encoder", "homophones") and value not in (None, "counted", "standard"):
        return Path(value).exists()
    return isinstance(value, Path)


def flag_of(name: str) -> str:
    """The flag for a field of `Settings`."""
    return "--" + name.replace("_", "-")
