"""The encoder's comparisons of pairs, kept on disk so that no pair is embedded twice."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl

from corpustools.core.arrays import Floats
from corpustools.core.executors import Executor
from corpustools.core.progress import Advance
from corpustools.models.encoders import EncoderOptions
from corpustools.text.scan import Scan, pair_keys

# Enough to fill batches of every length, and little to lose when a run is killed.
BLOCK = 1024


def compare_pairs(
    pairs: pl.DataFrame, options: EncoderOptions, executor: Executor, cache: Path, advance: Advance
) -> Floats:
    """`Encoder.compare`, for at least one pair. A sentence that stands in several pairs of a block is embedded once."""
    keys = pair_keys(Scan(pairs["source"]).exact_keys(), Scan(pairs["target"]).exact_keys()).view(np.int64).tolist()
    encoder = hashlib.sha256(options.load().name.encode()).hexdigest()[:16]
    cache.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache / f"comparisons-{encoder}.sqlite")) as store:
        store.execute("CREATE TABLE IF NOT EXISTS comparisons (pair INTEGER PRIMARY KEY, features BLOB NOT NULL)")
        query = "SELECT pair, features FROM comparisons WHERE pair IN (SELECT value FROM json_each(?))"
        known = dict(store.execute(query, [json.dumps(keys)]))
        missing = pairs.select("source", "target", key=pl.Series(keys)).filter(~pl.col("key").is_in(list(known)))
        advance(pairs.height - missing.height)
        blocks = list(missing.iter_slices(BLOCK))
        tasks = ((options, block["source"].to_list(), block["target"].to_list()) for block in blocks)
        for block, features in zip(blocks, executor.map_on_encoders(_compare, tasks), strict=True):
            found = {key: row.tobytes() for key, row in zip(block["key"], features, strict=True)}
            with store:
                store.executemany("INSERT OR REPLACE INTO comparisons VALUES (?, ?)", found.items())
            known |= found
            advance(block.height)
    return np.stack([np.frombuffer(known[key], np.float32) for key in keys])


def _compare(options: EncoderOptions, source: list[str], target: list[str]) -> Floats:
    return options.load().compare(source, target)
