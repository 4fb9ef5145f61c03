"""The first pass: from batches of records to a corpus of shards that have been through the row stages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from corpustools.core.checkpoints import remembered
from corpustools.core.errors import InputError
from corpustools.core.executors import Executor
from corpustools.core.files import replacing
from corpustools.core.ledger import LEDGER, RECORD, SOURCE_MARKS, metadata_columns
from corpustools.core.progress import track
from corpustools.dataset.privacy import private_columns
from corpustools.engine.runner import Runner
from corpustools.engine.sample import sample_inputs
from corpustools.engine.signature import sign, sign_frames
from corpustools.stages.corpus import Corpus, Shard, detached
from corpustools.text.rows import as_records

_SHARD_BYTES = 12 * 2**20  # of text, so that long lines do not make a shard large


def take_in(
    batches: Iterable[pl.DataFrame], runner: Runner, shard_rows: int, executor: Executor, work: Path, cache: Path
) -> tuple[Corpus, Runner, set[str]]:
    """The corpus, the runner with its stages fitted, and the input's columns that are not fit to publish.

    Shards are named by their content, so finished ones are never done again.
    """
    numbered = _number(_cut(batches, shard_rows))
    if runner.needs_sample:
        sample, numbered = _read_ahead(numbered, work / "read")
        runner, work = runner.fit(sample), work / sign_frames([sample])
    shards: list[Shard] = []
    starts: list[pl.DataFrame] = []

    def tasks() -> Iterator[tuple[object, ...]]:
        for records in numbered:
            path = work / f"{sign_frames([records])}.arrow"
            shards.append(Shard(path, records["id"][0] - 1, records.height))
            starts.append(detached(_origin_starts(records)))
            yield path.with_suffix(".done"), _judge_shard, runner.for_shards(), records, path

    parts: list[pl.DataFrame] = []
    filled: list[str] = []
    private: set[str] = set()
    with track("Reading and checking") as advance:
        for part, its_filled, its_private in executor.map(remembered, tasks()):
            parts.append(part)
            filled, private = list(dict.fromkeys(filled + its_filled)), private | its_private
            advance(part.height)
    if not shards:
        raise InputError("The input holds no records. Check that the right file was given.")
    index, origins = pl.concat(parts, rechunk=True), _origin_starts(pl.concat(starts))
    work /= sign([shard.path.name for shard in shards])
    return Corpus(runner.pair, shards, index, origins, filled, executor, work, cache), runner, private


def amend(corpus: Corpus, changes: pl.DataFrame, runner: Runner) -> Corpus:
    """The corpus as `take_in` gave it, but with some rows given other text and judged again."""
    work = corpus.work / sign_frames([changes])
    shards, parts = [], []
    for shard in corpus.shards:
        own = changes.filter(pl.col("id").is_between(shard.start + 1, shard.start + shard.rows))
        part = corpus.index.slice(shard.start, shard.rows)
        if own.height:
            rows = shard.scan().collect()
            metadata = [name for name in metadata_columns(corpus.filled) if name in rows]
            as_read = as_records(rows.select("id", *RECORD, *SOURCE_MARKS, *metadata))
            changed = own.join(as_read.drop(own.drop("id").columns, strict=False), on="id", maintain_order="left")
            rows = pl.concat([rows.join(own, on="id", how="anti"), runner.judge_rows(changed)], how="diagonal_relaxed")
            shard = Shard(work / shard.path.name, shard.start, shard.rows)
            part = _store(rows.sort("id"), shard.path, runner)
        shards.append(shard)
        parts.append(part)
    return replace(corpus, shards=shards, index=pl.concat(parts, rechunk=True), work=work)


def _cut(batches: Iterable[pl.DataFrame], most_rows: int) -> Iterator[pl.DataFrame]:
    """Batches of any size, joined and cut into shards."""
    waiting: list[pl.DataFrame] = []
    rows = size = 0
    for batch in batches:
        text_bytes = pl.sum_horizontal(pl.col(pl.String).str.len_bytes().cast(pl.Int64))
        ends = batch.select(text_bytes.cum_sum()).to_series()
        start = used = 0
        while start < batch.height:
            filling = ends.search_sorted(used + _SHARD_BYTES - size) + 1
            stop = min(filling, start + most_rows - rows, batch.height)
            waiting.append(batch[start:stop])
            rows, size = rows + stop - start, size + ends[stop - 1] - used
            start, used = stop, ends[stop - 1]
            if rows == most_rows or size >= _SHARD_BYTES:
                yield pl.concat(waiting, how="diagonal_relaxed", rechunk=True)
                waiting, rows, size = [], 0, 0
    if waiting:
        yield pl.concat(waiting, how="diagonal_relaxed", rechunk=True)


def _number(shards: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    first = 1
    for shard in shards:
        yield as_records(shard).with_columns(id=pl.int_range(first, first + shard.height))
        first += shard.height


def _read_ahead(shards: Iterable[pl.DataFrame], folder: Path) -> tuple[pl.DataFrame, Iterator[pl.DataFrame]]:
    """A sample of each input, and all the shards again. They wait on disk, since a pipe can be read only once."""
    folder.mkdir(exist_ok=True)
    paths: list[Path] = []

    def stored() -> Iterator[pl.DataFrame]:
        for records in shards:
            paths.append(folder / f"{len(paths)}.arrow")
            records.write_ipc(paths[-1])
            yield records

    def taken_back(path: Path) -> pl.DataFrame:
        records = pl.read_ipc(path.read_bytes())
        path.unlink()
        return records

    with track("Reading"):
        return sample_inputs(stored()), map(taken_back, paths)


def _origin_starts(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("id", "origin").filter(pl.col("origin").ne_missing(pl.col("origin").shift()))


def _judge_shard(runner: Runner, records: pl.DataFrame, path: Path) -> tuple[pl.DataFrame, list[str], set[str]]:
    """The shard's part of the index, the columns that it fills, and those of them that are private."""
    rows = runner.judge_rows(records)
    filled = [name for name in LEDGER if rows[name].null_count() < rows.height] + metadata_columns(records.columns)
    return _store(rows, path, runner), filled, private_columns(records)


def _store(rows: pl.DataFrame, path: Path, runner: Runner) -> pl.DataFrame:
    with replacing(path) as scratch:
        rows.write_ipc(scratch)
    return runner.index_of(rows)
