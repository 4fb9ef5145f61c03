"""The files that a run reads beside its corpus: trusted pairs, benchmarks and earlier splits."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpustools.errors import InputError
from corpustools.pipeline.previous import data_files
from corpustools.readers import read, read_sentences
from corpustools.review.verdicts import apply_verdicts
from corpustools.rows import add_keys, as_records, repair_sides
from corpustools.settings import Settings
from corpustools.sides import key_columns, packs_of
from corpustools.splits.earlier import read_former_rows
from corpustools.text import homophones
from corpustools.text.repair import repair
from corpustools.text.scan import Scan
from corpustools.trusted import read_trusted


@dataclass(frozen=True)
class SideInputs:
    trusted: pl.DataFrame
    excluded: pl.Series
    earlier_splits: pl.DataFrame | None
    homophones: dict[str, dict[str, str]]  # by side, the tables that are given rather than counted

    def frames(self) -> list[pl.DataFrame]:
        """The content, for a signature."""
        tables = pl.DataFrame({"tables": [repr(self.homophones)]})
        return [self.trusted, self.excluded.to_frame(), tables, pl.DataFrame(self.earlier_splits)]


def read_side_inputs(settings: Settings, out: Path, verdicts: pl.DataFrame) -> SideInputs:
    """The dataset in `out` is the earlier version, unless the settings name another or ask for new splits."""
    old = settings.keep_splits or (out if data_files(out) and not settings.resplit else None)
    earlier = _read_earlier_splits(old, settings, verdicts) if old else None
    return SideInputs(read_trusted(settings), _read_excluded(settings), earlier, _read_homophones(old, settings))


def read_pinned_test(settings: Settings) -> Iterator[pl.DataFrame]:
    """The records of `--test`. They are checked like any others."""
    for batch in read(settings.test, settings.for_side_files()) if settings.test else ():
        yield batch.with_columns(given_split=pl.lit("test"))


def _read_excluded(settings: Settings) -> pl.Series:
    """The keys of the `--exclude` sentences, as either side would have them."""
    keys = [pl.Series(dtype=pl.UInt64)]
    for sentences in read_sentences(settings.exclude, settings) if settings.exclude else ():
        for pack in packs_of(settings).values():
            keys.append(pl.Series(Scan(repair(sentences, pack, settings)["text"], pack.key_fold).keys()))
    return pl.concat(keys)


def _read_earlier_splits(old: Path, settings: Settings, verdicts: pl.DataFrame) -> pl.DataFrame:
    """The keys and the `split` of every row that the dataset has held, as published and as reviewers corrected it."""
    columns = ["_pair_key", *key_columns(settings), pl.col("given_split").alias("split")]
    parts = []
    try:
        for batch in read([old], settings.for_side_files()):
            rows = repair_sides(as_records(batch), settings)
            corrected = apply_verdicts(rows, verdicts).filter(review="corrected")
            parts += [add_keys(each, settings)[0].select(columns) for each in (rows, corrected) if each.height]
    except InputError as error:
        raise InputError(f"The earlier splits cannot be read: {error} To draw new ones, give --resplit.") from None
    earlier = pl.concat([*parts, *read_former_rows(old, settings)])
    if earlier["split"].is_null().all():
        raise InputError(f"--keep-splits {old}: it has no splits. Give the OUT of an earlier run.")
    return earlier


def _read_homophones(old: Path | None, settings: Settings) -> dict[str, dict[str, str]]:
    packs = packs_of(settings)
    if settings.homophones != "counted":
        return {side: homophones.table_for(pack, settings, Counter()) for side, pack in packs.items()}
    if old is None or not (old / homophones.TABLE_FILE).exists() or not settings.runs("homophones"):
        return {}
    tables = homophones.load_tables(old)
    return {side: table for side, pack in packs.items() if (table := tables.get(pack.language.code))}
