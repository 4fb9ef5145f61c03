"""The files that a run reads beside its corpus: trusted pairs, benchmarks and earlier splits."""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from corpustools.errors import InputError
from corpustools.readers import read, read_sentences
from corpustools.rows import add_keys, as_records, repair_sides
from corpustools.settings import Settings
from corpustools.sides import key_columns, packs_of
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


def read_side_inputs(settings: Settings) -> SideInputs:
    return SideInputs(
        read_trusted(settings), _read_excluded(settings), _read_earlier_splits(settings), _read_homophones(settings)
    )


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


def _read_earlier_splits(settings: Settings) -> pl.DataFrame | None:
    """The keys and the `split` of the rows of `--keep-splits`."""
    if settings.keep_splits is None:
        return None
    columns = ["_pair_key", *key_columns(settings), pl.col("given_split").alias("split")]
    batches = (as_records(batch) for batch in read([settings.keep_splits], settings.for_side_files()))
    earlier = pl.concat(add_keys(repair_sides(rows, settings), settings)[0].select(columns) for rows in batches)
    if earlier["split"].is_null().all():
        raise InputError(f"--keep-splits {settings.keep_splits}: it has no splits. Give the OUT of an earlier run.")
    return earlier


def _read_homophones(settings: Settings) -> dict[str, dict[str, str]]:
    if settings.homophones == "counted":
        if settings.keep_splits is None or not settings.keep_splits.joinpath("normalization").is_dir():
            return {}
        settings = dataclasses.replace(settings, homophones=str(settings.keep_splits))
    return {side: homophones.table_for(pack, settings, Counter()) for side, pack in packs_of(settings).items()}
