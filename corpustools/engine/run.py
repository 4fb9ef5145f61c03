"""One language pair, from its inputs to its files: the order of the passes."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import polars as pl

from corpustools import __version__
from corpustools.config import limits_of, pair_of
from corpustools.core import layout
from corpustools.core.errors import InputError, require_extra
from corpustools.core.executors import Executor, LocalExecutor
from corpustools.core.ledger import metadata_columns
from corpustools.core.settings import Settings
from corpustools.core.summary import RunFacts, SourceSummary, Summary, VersionFacts, write_summary
from corpustools.dataset.data import extra_columns, join_held_out_files
from corpustools.dataset.previous import require_rows, require_same_languages
from corpustools.dataset.privacy import withheld_columns
from corpustools.dataset.versions.ids import give_ids
from corpustools.dataset.versions.lineage import NextVersion, record_version
from corpustools.engine.folder import PairFolder
from corpustools.engine.intake import amend, take_in
from corpustools.engine.named_columns import require_named_columns, with_own_columns
from corpustools.engine.own_script import with_own_scripts
from corpustools.engine.records import Records
from corpustools.engine.runner import Runner
from corpustools.engine.sample import peek, sample_records
from corpustools.engine.side_inputs import SideInputs, read_side_inputs
from corpustools.engine.signature import public_settings, sign, sign_frames, sign_rows, sign_settings
from corpustools.engine.write import Writer, homophone_tables, outdated_tables
from corpustools.languages.pair import LanguagePair
from corpustools.models.encoders import EncoderOptions
from corpustools.recipe.plan import PairPlan
from corpustools.recipe.writing import Retold
from corpustools.report.html import render_report
from corpustools.report.summarize import summarize
from corpustools.review.statistics import read_statistics
from corpustools.stages.checks.language import unchecked_languages
from corpustools.stages.corpus import Corpus
from corpustools.stages.pipeline import all_reasons, build_stages
from corpustools.stages.splits.board import SplitBoard
from corpustools.stages.splits.earlier import write_former_rows
from corpustools.stages.splits.stage import Splits
from corpustools.stages.stage import CorpusStage, Stage
from corpustools.text.normalize.homophones import save_tables

Verb = Literal["clean", "audit", "score"]

_SCRIPT_SAMPLE = 2000


@dataclass(frozen=True)
class Job:
    """One pair's part of a run. Only `clean` writes data and refuses a faulty input, and `score` draws no splits."""

    verb: Verb
    plan: PairPlan
    own_stages: Sequence[Stage] = ()
    sample: int | None = None
    board: SplitBoard | None = None  # where the run has other pairs

    @property
    def settings(self) -> Settings:
        return self.plan.settings


@dataclass(frozen=True)
class Judged:
    """A corpus that has been through the stages before the splits, and what writing it takes."""

    corpus: Corpus
    given: SideInputs
    sources: list[SourceSummary]
    scores: list[str]
    withheld: list[str]
    sampled_from: int | None
    signature: str  # of the settings and the rows read


@dataclass(frozen=True)
class Written:
    staging: Path  # holds the pair's files
    summary: Summary
    schema: pl.Schema  # of the data files


def judge(job: Job, folder: PairFolder) -> Judged:
    """Read the inputs, and take them through the stages that come before the splits."""
    settings, pair, sampled_from = job.settings, pair_of(job.settings), None
    records = Records(job.plan)
    batches = records.read(pair, folder.path, strict=job.verb == "clean")
    if job.sample:
        drawn, sampled_from = sample_records(batches, job.sample)
        batches = iter([drawn])
    head, batches = peek(batches, _SCRIPT_SAMPLE)
    pair, notes = with_own_scripts(pair, head, settings.lid_model)
    require_same_languages(folder.path, pair, folder.card)

    given = read_side_inputs(job.plan, pair, folder.path)
    runner, signature = _runner_for(job, pair, given), sign_settings(settings, pair)
    once = uuid.uuid4().hex if job.own_stages else None  # a user's stage may call any code, so its work is never reused
    work = folder.work_for(sign(job.verb, signature, sign_frames(given.frames()), once))
    corpus, runner, private = take_in(batches, runner, settings.shard_rows, _executor(settings), work, folder.cache)
    if taken := [name for name in runner.score_columns if name in corpus.filled]:
        raise InputError(f"A stage writes '{taken[0]}', which is a column of the input. Give the score another name.")
    own = with_own_columns(settings, corpus.filled) if job.board else settings
    require_named_columns(own, corpus.filled)  # a typo is refused before the slow stages
    withheld = withheld_columns(corpus.filled, private, own.keep_columns)

    signature = sign(signature, sign_rows(corpus.index, "_exact_key", "given_split", "review"))
    if sources := records.sources():
        signature = sign(signature, sources)
    corpus.findings.notes += notes
    corpus = _run_corpus_stages(corpus, runner, refuse=job.verb == "clean")
    return Judged(corpus, given, sources, runner.score_columns, withheld, sampled_from, signature)


def draw_splits(job: Job, judged: Judged) -> None:
    plan = replace(job.plan, settings=with_own_columns(job.settings, judged.corpus.filled))
    runner = _runner_for(replace(job, plan=plan), judged.corpus.pair, judged.given)
    runner.apply_to_corpus(runner.corpus_stages[_splits_place(runner)], judged.corpus)


def finish(job: Job, judged: Judged) -> None:
    """Run the stages that follow the splits."""
    runner = _runner_for(job, judged.corpus.pair, judged.given)
    for stage in runner.corpus_stages[_splits_place(runner) + 1 :]:
        if stage.rewrite(judged.corpus) is not None:
            raise InputError(f"{type(stage).__name__} rewrites rows, so it must not read what the splits write.")
        runner.apply_to_corpus(stage, judged.corpus)


def _splits_place(runner: Runner) -> int:
    stages = runner.corpus_stages
    return next((at for at, stage in enumerate(stages) if isinstance(stage, Splits)), len(stages))


def _runner_for(job: Job, pair: LanguagePair, given: SideInputs) -> Runner:
    settings, reasons = job.settings, all_reasons(job.own_stages)
    limits = limits_of(settings, reasons)
    encoder = EncoderOptions(settings.encoder, settings.device, settings.jobs)
    options = {
        "limits": limits,
        "encoder": encoder,
        "rewrites": settings.rewrite,
        "board": job.board,
        "has_trusted_sources": any(part.source.trusted for part in job.plan.parts),
        "has_frozen_sources": any(part.source.frozen for part in job.plan.parts),
    }
    stages = build_stages(vars(settings) | vars(given) | options, pair, job.own_stages)
    if job.verb == "score":
        stages = [stage for stage in stages if not isinstance(stage, Splits)]
    return Runner(pair, stages, list(reasons), limits, settings.skip)


def _executor(settings: Settings) -> Executor:
    if settings.executor == "local":
        return LocalExecutor(settings.jobs)
    require_extra("ray", "ray", "--executor ray")
    from corpustools.engine.cluster import RayExecutor

    return RayExecutor(settings.device, settings.jobs)


def _run_corpus_stages(corpus: Corpus, runner: Runner, refuse: bool) -> Corpus:
    """When a stage rewrites rows, the others start again without it. Such a stage may mend a fault of the input."""
    rewriters = [stage for stage in runner.corpus_stages if type(stage).rewrite is not CorpusStage.rewrite]
    as_read = replace(corpus) if rewriters else corpus  # a copy keeps the old index in memory
    for stage in runner.corpus_stages[: _splits_place(runner)]:
        if (changes := stage.rewrite(corpus)) is not None:
            corpus.findings.faults.clear()
            rest = replace(runner, stages=[other for other in runner.stages if other is not stage])
            return _run_corpus_stages(amend(as_read, changes, runner), rest, refuse)
        if refuse and corpus.findings.faults:
            break
        runner.apply_to_corpus(stage, corpus)
    if refuse and corpus.findings.faults:
        raise InputError(corpus.findings.faults[0])
    return corpus


def write(job: Job, judged: Judged, folder: PairFolder, retold: Retold, version: NextVersion) -> Written:
    """Write the pair's data and audit to a staging folder.

    `retold` says how to repeat the whole run. `version` is the pair's if anything has changed.
    """
    corpus, settings, is_clean = judged.corpus, job.settings, job.verb == "clean"
    require_rows(folder.path, corpus.index)
    filled = [name for name in corpus.filled if name != "origin" or corpus.origins["origin"].n_unique() > 1]
    filled += [name for name in ("adequacy", "labse") if corpus.index[name].is_not_null().any()]
    filled += ["flag"] if "frozen" in filled else []
    extras = extra_columns(filled, judged.withheld) if is_clean else None
    tables = homophone_tables(corpus, judged.given.homophone_tables, settings.skip)
    if settings.homophones == "counted":
        corpus.findings.notes.extend(outdated_tables(corpus.pair, judged.given.homophone_tables))
    metadata, skip = metadata_columns(filled), settings.skip
    writer = Writer(corpus.pair, judged.scores, metadata, extras, tables, skip, settings.tokenize, corpus.index.height)
    ids = give_ids(corpus, judged.given.earlier_version)
    staging, digest = writer.write_all(corpus, ids.of_rows)

    versions: VersionFacts = {"version": None, "versions": [], "changes": None}
    if is_clean:
        versions = record_version(staging, corpus, judged.given.earlier_version, ids, version)
    summary = summarize(digest, _facts(job, judged, writer, folder.path, retold, versions))
    write_summary(summary, staging)
    (staging / layout.REPORT).write_text(render_report(summary, digest), "utf-8")
    if judged.given.earlier_splits is not None:
        write_former_rows(judged.given.earlier_splits, corpus.index, corpus.pair, staging)
    if is_clean:
        (staging / "data").mkdir(exist_ok=True)
        join_held_out_files(staging)
        save_tables(staging, {corpus.pair.languages[side].code: table for side, table in tables.items()})
    return Written(staging, summary, writer.data_schema())


def _facts(job: Job, judged: Judged, writer: Writer, out: Path, retold: Retold, versions: VersionFacts) -> RunFacts:
    pair, found = judged.corpus.pair, judged.corpus.findings
    own = [reason for stage in job.own_stages for reason in stage.reasons]
    names = [reason.name for reason in own]
    if found.adequacy and found.realigned:
        found.adequacy["realigned"] = found.realigned
    return {
        "corpustools": __version__,
        **versions,
        "command": retold.command,
        "recipe": retold.recipe,
        "sources": judged.sources,
        "settings": public_settings(job.settings),
        "signature": sign(judged.signature, sign_rows(judged.corpus.index, "split"), writer.homophones, names),
        "languages": pair.data_keys,
        "tags": pair.tags,
        "unchecked_languages": unchecked_languages(pair, job.settings.lid_model),
        "custom_checks": names,
        "custom_reasons": {it.name: {"meaning": it.meaning, "group": str(it.group), "limit": it.limit} for it in own},
        "sampled_from": judged.sampled_from,
        "review_statistics": read_statistics(out),
        "private_columns": judged.withheld,
        "notes": found.faults + found.notes,
        "leakage": found.leakage,
        "adequacy": found.adequacy,
        "in_earlier_split": found.in_earlier_split,
        "split_by": found.split_by,
        "homophones": dict(writer.homophones),
    }
