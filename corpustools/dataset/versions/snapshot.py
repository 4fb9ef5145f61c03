"""One version of one language pair, read a file at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.layout import data_files, ledger_file
from corpustools.core.ledger import KEPT, LEDGER, ORIGINALS, SIDES, SPLITS, scan_ledger, with_missing
from corpustools.core.summary import Summary, read_summary
from corpustools.dataset.versions.history import read_history
from corpustools.stages import published
from corpustools.stages.corpus import detached
from corpustools.text.scan import Scan

MARKED = ("id", "origin", *ORIGINALS, *SIDES, "reason")
UNNAMED = pl.lit(0, pl.UInt32)  # the mark of an origin that is not known


class Snapshot:
    """Its rows are the ledger's. A clone has no ledger, so there they are those of the data files."""

    def __init__(self, folder: Path, languages: dict[str, str] | None = None) -> None:
        """`languages` are by side. They are given for a folder whose summary has yet to be written."""
        self.folder, self.history = folder, read_history(folder)
        summary = None if languages else self._summary_of_ledger()
        self.has_ledger = bool(languages or summary)
        self._files = sorted(folder.glob(ledger_file())) if self.has_ledger else data_files(folder)
        if not self._files:
            raise InputError(f"{folder} holds no dataset. Give a folder that `corpustools clean` wrote, or its clone.")
        self.languages = languages or (summary["languages"] if summary else self._languages_of_data())
        self.tags = summary["tags"] if summary else self.languages

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        return (self._rows(file, columns) for file in self._files)

    def take(self, positions: pl.Series, columns: Sequence[str]) -> pl.DataFrame:
        """The rows at some positions, in that order. A null position gives a row of nulls."""
        wanted, start = positions.drop_nulls().unique().sort(), 0
        parts = [pl.DataFrame(schema={name: LEDGER[name] for name in columns})]
        for file in self._files if len(wanted) else ():
            height = pl.scan_parquet(file, glob=False).select(pl.len()).collect().item()
            if len(own := wanted.filter(wanted.is_between(start, start + height, closed="left"))):
                parts.append(detached(self._rows(file, columns)[own - start]))
            start += height
        places = wanted.search_sorted(positions.fill_null(0)).set(positions.is_null(), None)
        return pl.concat(parts).select(pl.all().gather(places))

    def marks(self) -> pl.DataFrame:
        return pl.concat(marks_of(rows, self.languages) for rows in self.batches(MARKED))

    def published_keys(self) -> pl.Series:
        """What `stages.published` knows the kept rows by."""
        kept = (rows.filter(KEPT) for rows in self.batches([*published.COLUMNS, "reason"]))
        return pl.concat(keys.alias("key") for rows in kept for keys in published.keys_of_rows(rows)).sort()

    def normalized(self) -> Iterator[pl.DataFrame]:
        """The `id` and the sides of the normalized variant."""
        for file in data_files(self.folder, "normalized"):
            with suppress(InputError):  # a new run replaces a damaged file
                yield self._read_data(file, ["id", *SIDES])

    def _summary_of_ledger(self) -> Summary | None:
        """None if the ledger is missing or damaged, or is older than the data, as after a `git pull`."""
        with suppress(InputError, pl.exceptions.PolarsError, OSError):
            summary, rows = read_summary(self.folder), scan_ledger(self.folder).select(pl.len()).collect().item()
            if rows == summary["read"] and (not self.history.versions or summary["versions"] == self.history.versions):
                return summary
        return None

    def _languages_of_data(self) -> dict[str, str]:
        text = self._read(self._files[0], None).schema.get("translation")
        names = [field.name for field in text.fields] if isinstance(text, pl.Struct) else ["text"]
        return dict(zip(SIDES, names, strict=False))

    def _rows(self, file: Path, columns: Sequence[str]) -> pl.DataFrame:
        return self._read(file, columns) if self.has_ledger else self._read_data(file, columns)

    def _read_data(self, file: Path, columns: Sequence[str]) -> pl.DataFrame:
        rows = self._read(file, None)
        if "translation" in rows:
            sides = {side: pl.col("translation").struct[key] for side, key in self.languages.items()}
        else:
            sides = {"source": pl.col("text")}
        split = next(split for split in SPLITS if file.name.startswith(split))
        return with_missing(rows.with_columns(**sides, split=pl.lit(split)), LEDGER).select(columns)

    def _read(self, file: Path, columns: Sequence[str] | None) -> pl.DataFrame:
        try:
            rows = pl.scan_parquet(file, glob=False)
            return (rows if columns is None else with_missing(rows, LEDGER).select(columns)).collect()
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{file} is damaged ({error}). Restore it, or choose another folder.") from None


def marks_of(rows: pl.DataFrame, languages: dict[str, str]) -> pl.DataFrame:
    """A few bytes for each row, by which another version knows it. `first` and `last` are its sides, by language.

    Only `original` is ever stored, so it is the project's own hash. It is null where the text as read is not known.
    """
    first, last = (Scan(rows[name]).exact_keys() for name in ORIGINALS)
    sides = sorted(languages, key=languages.__getitem__)
    hashes = (pl.when(pl.col(side) != "").then(pl.col(side).hash()) for side in (sides[0], sides[-1]))
    origin = pl.col("origin")
    return rows.select(
        "id",
        origin=pl.when(origin.is_null()).then(UNNAMED).otherwise(origin.hash().cast(pl.UInt32, wrap_numerical=True)),
        is_kept=KEPT,
        original=pl.when(pl.any_horizontal(pl.col(ORIGINALS).is_not_null()) | ~KEPT).then(
            pl.Series(np.add(first, last))
        ),
        **dict(zip(("first", "last"), hashes, strict=True)),
    )
