"""The pipeline's public functions. Each takes the fields of `Settings` as keywords, and `config`, a TOML file."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from corpustools.configure import configure
from corpustools.errors import InputError
from corpustools.ledger import KEPT, scan_ledger
from corpustools.outputs.summary import Summary
from corpustools.pipeline.run import Job, run
from corpustools.readers import Input

Inputs = Input | Sequence[Input]
Checks = Mapping[str, pl.Expr]


def clean(inputs: Inputs, out: str | Path, *, checks: Checks | None = None, **options: Any) -> Summary:
    """Write a dataset, its card and its audit to the folder `out`, and return the summary.

    `inputs` are paths, Polars frames or Hub datasets. `checks` adds reasons of your own: each is an expression on
    `source`, `target` and the input's columns that is true for the rows to reject.
    """
    return run(Job("clean", _listed(inputs), configure(**options), checks or {}), Path(out))


def audit(
    inputs: Inputs,
    out: str | Path | None = None,
    *,
    sample: int | None = None,
    checks: Checks | None = None,
    **options: Any,
) -> Summary:
    """Run the checks of `clean` on all rows or on a sample, and return the summary. `out` gets only the audit."""
    with _folder(out) as folder:
        return run(Job("audit", _listed(inputs), configure(**options), checks or {}, sample), folder)


def score(inputs: Inputs, **options: Any) -> pl.DataFrame:
    """Every pair in input order, with `adequacy`, `labse` and the `reason` that `clean` would give."""
    with scored(inputs, **options) as rows:
        return rows.collect()


@contextmanager
def scored(inputs: Inputs, **options: Any) -> Iterator[pl.LazyFrame]:
    """The rows of `score`, left on disk. A pair that a check rejected before it could be scored has adequacy 0."""
    settings = configure(**options)
    if not settings.scores_adequacy:
        raise InputError("Scoring needs two languages and a model: give --tgt, and leave out --adequacy off.")
    with _folder(None) as folder:
        run(Job("audit", _listed(inputs), settings), folder)
        unscored = KEPT | pl.col("reason").is_in(["duplicate", "near_duplicate", "split_overlap"])
        adequacy = pl.when(unscored).then("adequacy").otherwise(pl.col("adequacy").fill_null(0))
        yield scan_ledger(folder).select("source", "target", adequacy, "labse", "reason")


def _listed(inputs: Inputs) -> Sequence[Input]:
    return inputs if isinstance(inputs, Sequence) and not isinstance(inputs, str) else [inputs]


@contextmanager
def _folder(out: str | Path | None) -> Iterator[Path]:
    if out is not None:
        yield Path(out)
        return
    with tempfile.TemporaryDirectory(prefix="corpustools-") as scratch:
        yield Path(scratch)
