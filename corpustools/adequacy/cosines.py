"""The encoder's cosine for pairs, kept on disk so that no pair is embedded twice."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl

from corpustools.adequacy.encoders import load_encoder
from corpustools.adequacy.lexicon import Floats
from corpustools.progress import Advance
from corpustools.settings import Settings
from corpustools.shards.executors import Executor
from corpustools.text.scan import Scan, pair_keys

# Enough to fill batches of every length, and little to lose when a run is killed.
BLOCK = 1024


def cosines_of(pairs: pl.DataFrame, settings: Settings, executor: Executor, cache: Path, advance: Advance) -> Floats:
    """One for each pair. A sentence that stands in several pairs of a block is embedded once."""
    keys = pair_keys(Scan(pairs["source"]).exact_keys(), Scan(pairs["target"]).exact_keys()).view(np.int64).tolist()
    encoder = hashlib.sha256(load_encoder(settings).name.encode()).hexdigest()[:16]
    cache.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache / f"cosines-{encoder}.sqlite")) as store:
        store.execute("CREATE TABLE IF NOT EXISTS cosines (pair INTEGER PRIMARY KEY, cosine REAL NOT NULL)")
        query = "SELECT pair, cosine FROM cosines WHERE pair IN (SELECT value FROM json_each(?))"
        known = dict(store.execute(query, [json.dumps(keys)]))
        missing = pairs.select("source", "target", key=pl.Series(keys)).filter(~pl.col("key").is_in(list(known)))
        advance(pairs.height - missing.height)
        blocks = list(missing.iter_slices(BLOCK))
        tasks = ((settings, block["source"].to_list(), block["target"].to_list()) for block in blocks)
        for block, cosines in zip(blocks, executor.map_on_encoders(_embed, tasks), strict=True):
            found = dict(zip(block["key"], cosines.tolist(), strict=True))
            with store:
                store.executemany("INSERT OR REPLACE INTO cosines VALUES (?, ?)", found.items())
            known |= found
            advance(block.height)
    return np.array([known[key] for key in keys], np.float32)


def _embed(settings: Settings, source: list[str], target: list[str]) -> Floats:
    left, right = np.split(load_encoder(settings).embed(source + target), 2)
    cosines: Floats = (left * right).sum(axis=1).clip(-1, 1)
    return cosines
