"""The pipeline's public functions. Each takes the fields of `Settings` as keywords, and `config`, a TOML file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import KEPT, SIDES
from corpustools.core.summary import PairsSummary, Summary
from corpustools.engine.folder import OutFolder
from corpustools.engine.release import run
from corpustools.engine.run import Job, judge
from corpustools.io.readers import Input
from corpustools.recipe.plan import plan_pairs
from corpustools.recipe.reading import Recipe, read_recipe
from corpustools.stages.checks.custom import ExpressionCheck
from corpustools.stages.corpus import detached
from corpustools.stages.pipeline import check_declarations
from corpustools.stages.stage import Stage

Inputs = Input | Sequence[Input]
Checks = Mapping[str, pl.Expr]


def clean(
    inputs: Inputs = (),
    out: str | Path | None = None,
    *,
    checks: Checks | None = None,
    stages: Sequence[Stage] = (),
    **options: Any,
) -> Summary | PairsSummary:
    """Write a dataset, its card and its audit to the folder `out`, and return the summary.

    `inputs` are paths, Polars frames or Hub datasets, unless `config` is a recipe that lists them. `checks` adds
    reasons of your own: each is an expression on `source`, `target` and the input's columns that is true for the rows
    to reject. `stages` adds stages of your own.
    """
    if out is None:
        raise InputError("Name the dataset's folder with `out`.")
    return run("clean", _recipe(inputs, options, may_replace_sources=False), Path(out), _own_stages(checks, stages))


def audit(
    inputs: Inputs = (),
    out: str | Path | None = None,
    *,
    sample: int | None = None,
    checks: Checks | None = None,
    stages: Sequence[Stage] = (),
    **options: Any,
) -> Summary | PairsSummary:
    """Run the checks of `clean` on all rows or on a sample, and return the summary. `out` gets only the audit."""
    if sample is not None and sample < 1:
        raise InputError(f"--sample {sample}: give 1 or more.")
    with TemporaryDirectory(prefix="corpustools-") if out is None else nullcontext(out) as folder:
        return run("audit", _recipe(inputs, options), Path(folder), _own_stages(checks, stages), sample)


def score(inputs: Inputs, **options: Any) -> pl.DataFrame:
    """Every pair in input order, with `adequacy`, `labse` and the `reason` that a check or the score gives it."""
    with scored(inputs, **options) as batches:
        return pl.concat(map(detached, batches))


@contextmanager
def scored(inputs: Inputs, *, stages: Sequence[Stage] = (), **options: Any) -> Iterator[Iterator[pl.DataFrame]]:
    """The rows of `score`, a shard at a time. A pair that a check rejected before it was scored has adequacy 0."""
    own = _own_stages(None, stages)
    (name, plan), *others = plan_pairs(_recipe(inputs, options), own).items()
    if others:
        raise InputError("Scoring takes one language pair. Give one language each to --src and --tgt.")
    job = Job("score", plan, own)
    if not job.settings.scores_adequacy:
        raise InputError("Scoring needs two languages and a model: give --tgt, and leave out --adequacy off.")
    unscored = KEPT | pl.col("duplicate_of").is_not_null()
    adequacy = pl.when(unscored).then("adequacy").otherwise(pl.col("adequacy").fill_null(0))
    with TemporaryDirectory(prefix="corpustools-") as folder:
        corpus = judge(job, OutFolder(Path(folder)).for_pair(name)).corpus
        shards = (shard.load(corpus.verdicts(shard), SIDES) for shard in corpus.shards)
        yield (rows.select(*SIDES, adequacy, "labse", "reason") for rows in shards)


def _own_stages(checks: Checks | None, stages: Sequence[Stage]) -> list[Stage]:
    own: list[Stage] = [ExpressionCheck(name, expression) for name, expression in (checks or {}).items()]
    own += stages if isinstance(stages, Iterable) else [stages]
    for stage in own:
        check_declarations(stage)
    return own


def _recipe(inputs: Inputs, options: dict[str, Any], may_replace_sources: bool = True) -> Recipe:
    listed = inputs if isinstance(inputs, Sequence) and not isinstance(inputs, str) else [inputs]
    return read_recipe([] if inputs is None else listed, options, may_replace_sources)
