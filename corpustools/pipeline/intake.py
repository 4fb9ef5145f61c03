"""Pass 1: from batches of records to a corpus of inspected shards."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from corpustools.errors import InputError
from corpustools.files import replacing
from corpustools.ledger import LEDGER, RECORD, SPLITS, metadata_columns
from corpustools.outputs.privacy import private_columns
from corpustools.pipeline.inspector import Inspector
from corpustools.pipeline.signature import sign, sign_frames
from corpustools.progress import track
from corpustools.reasons import REASONS
from corpustools.rows import as_records
from corpustools.shards.checkpoints import remembered
from corpustools.shards.corpus import Corpus, Shard, detached
from corpustools.shards.executors import Executor

_SHARD_BYTES = 12 * 2**20  # of text, so that long lines do not make a shard large


@dataclass
class Tally:
    """What pass 1 saw, beyond each row's index entry."""

    filled: dict[str, None] = field(default_factory=dict)  # the input's columns, and the ledger's that hold any value
    languages: Counter[tuple[str, str]] = field(default_factory=Counter)  # (side, the other language found there)
    sentences: Counter[str] = field(default_factory=Counter)  # by origin: rows long enough to tell a language by
    swapped: Counter[str] = field(default_factory=Counter)  # by origin: those of them that were the wrong way round
    private: set[str] = field(default_factory=set)  # the input's columns that are not fit to publish

    def add(self, other: "Tally") -> None:
        self.filled |= other.filled
        self.languages.update(other.languages)
        self.sentences.update(other.sentences)
        self.swapped.update(other.swapped)
        self.private |= other.private


def take_in(
    batches: Iterable[pl.DataFrame], inspector: Inspector, executor: Executor, work: Path, cache: Path
) -> tuple[Corpus, Tally]:
    """Inspect every record. Shards are named by their content, so finished ones are never done again."""
    shards: list[Shard] = []
    starts: list[pl.DataFrame] = []

    def tasks() -> Iterator[tuple[object, ...]]:
        for records in _number(_cut(batches, inspector.settings.shard_rows)):
            path = work / f"{sign_frames([records])}.arrow"
            shards.append(Shard(path, records["id"][0] - 1, records.height))
            starts.append(detached(_origin_starts(records)))
            yield path.with_suffix(".done"), _inspect_shard, inspector, records, path

    parts, tally = [], Tally()
    with track("Reading and checking") as advance:
        for part, seen in executor.map(remembered, tasks()):
            parts.append(part)
            tally.add(seen)
            advance(part.height)
    if not shards:
        raise InputError("The input holds no records. Check that the right file was given.")
    index, origins = pl.concat(parts, rechunk=True), _origin_starts(pl.concat(starts))
    return Corpus(shards, index, origins, executor, work / sign([shard.path.name for shard in shards]), cache), tally


def amend(corpus: Corpus, changes: pl.DataFrame, inspector: Inspector) -> Corpus:
    """The corpus as `take_in` gave it, but with some rows given other text and inspected again."""
    work = corpus.work / sign_frames([changes])
    shards, parts = [], []
    for shard in corpus.shards:
        own = changes.filter(pl.col("id").is_between(shard.start + 1, shard.start + shard.rows))
        part = corpus.index.slice(shard.start, shard.rows)
        if own.height:
            rows = shard.read()
            as_read = rows.select("id", *RECORD, *metadata_columns(rows.columns)).drop("reason")
            changed = inspector.inspect(own.join(as_read, on="id", maintain_order="left"))
            rows = pl.concat([rows.join(own, on="id", how="anti"), changed], how="diagonal_relaxed").sort("id")
            shard = Shard(work / shard.path.name, shard.start, shard.rows)
            part = _store(rows, shard.path, inspector)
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


def _origin_starts(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("id", "origin").filter(pl.col("origin").ne_missing(pl.col("origin").shift()))


def _inspect_shard(inspector: Inspector, records: pl.DataFrame, path: Path) -> tuple[pl.DataFrame, Tally]:
    rows = inspector.inspect(records)
    return _store(rows, path, inspector), _tally(rows)


def _store(rows: pl.DataFrame, path: Path, inspector: Inspector) -> pl.DataFrame:
    """Write a shard, and give its entries for the index."""
    with replacing(path) as scratch:
        rows.write_ipc(scratch)
    return rows.select(
        pl.col("reason").cast(pl.Enum([*REASONS, *inspector.custom_reasons])),
        pl.col("duplicate_of").cast(pl.UInt32),
        pl.col("split", "given_split").cast(pl.Enum(SPLITS)),
        pl.col("review").cast(pl.Enum(["accepted", "corrected", "rejected"])),
        "adequacy",
        "labse",
        "^_(source|target|pair|exact)_(key|length)$",
        _drafted=pl.col("drafted_by").fill_null("") != "",
    )


def _tally(rows: pl.DataFrame) -> Tally:
    found = rows.select(source="source_language", target="target_language").unpivot().drop_nulls()
    origins = rows.filter(pl.col("_source_length") >= 30).group_by("origin").agg(pl.len(), pl.col("_swapped").sum())
    return Tally(
        dict.fromkeys(name for name in rows.columns if name not in LEDGER or rows[name].is_not_null().any()),
        Counter(found.iter_rows()),
        Counter(dict(origins.select("origin", "len").iter_rows())),
        Counter(dict(origins.select("origin", "_swapped").iter_rows())),
        private_columns(rows),
    )
