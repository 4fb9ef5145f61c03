"""One run, from inputs to a committed OUT: the order of the passes."""

import json
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import polars as pl

from corpustools import __version__
from corpustools.checks.duplicates import follow_kept_copies
from corpustools.checks.language import unchecked_languages
from corpustools.errors import InputError, require_extra
from corpustools.outputs.card import check_card_settings, render_card
from corpustools.outputs.data import join_held_out_files
from corpustools.outputs.report import render_report
from corpustools.outputs.summary import Summary, summarize
from corpustools.pipeline.decide import decide
from corpustools.pipeline.diagnosis import diagnose, find_private_columns, find_split_column
from corpustools.pipeline.folder import OutFolder, claim
from corpustools.pipeline.inspector import Inspector
from corpustools.pipeline.intake import take_in
from corpustools.pipeline.previous import require_rows, require_same_languages
from corpustools.pipeline.sample import peek, sample_records
from corpustools.pipeline.scripts import with_own_scripts
from corpustools.pipeline.side_inputs import read_pinned_test, read_side_inputs
from corpustools.pipeline.signature import command_for, public_settings, sign, sign_frames, sign_rows, sign_settings
from corpustools.pipeline.write import Writer, prepare_writer, write_shards
from corpustools.readers import Input, read
from corpustools.reasons import REASONS
from corpustools.review.statistics import read_statistics
from corpustools.review.verdicts import aligned_records, load_verdicts
from corpustools.settings import Settings
from corpustools.shards.executors import Executor, LocalExecutor
from corpustools.sides import data_keys, key_columns, languages_of
from corpustools.splits.assign import assign_splits
from corpustools.splits.earlier import write_former_rows
from corpustools.splits.overlap import measure_leakage
from corpustools.text.homophones import save_tables

_SCRIPT_SAMPLE = 2000


@dataclass(frozen=True)
class Job:
    """What a run is asked to do. An audit writes no data, and reports the faults that `clean` refuses."""

    verb: Literal["clean", "audit"]
    inputs: Sequence[Input]
    settings: Settings
    checks: Mapping[str, pl.Expr] = field(default_factory=dict)
    sample: int | None = None

    def __post_init__(self) -> None:
        for name in self.checks:
            if name in REASONS or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                raise InputError(f"'{name}' cannot name a check. Choose a new name in lower case, such as 'shouting'.")
        if self.sample is not None and self.sample < 1:
            raise InputError(f"--sample {self.sample}: give 1 or more.")


def run(job: Job, out: Path) -> Summary:
    """Do the job. OUT keeps its earlier result until the new one is whole."""
    with claim(out.absolute(), for_data=job.verb == "clean") as folder:
        staging, summary = _build(job, folder)
        folder.commit(staging)
    return summary


def _build(job: Job, folder: OutFolder) -> tuple[Path, Summary]:
    is_clean = job.verb == "clean"
    if is_clean:
        check_card_settings(job.settings, folder.read_card())
    facts: Summary = {"sampled_from": None, "review_statistics": read_statistics(folder.path)}
    batches = _records(job, folder.path)
    if job.sample:
        drawn, facts["sampled_from"] = sample_records(batches, job.sample)
        batches = iter([drawn])
    head, batches = peek(batches, _SCRIPT_SAMPLE)
    settings, script_notes = with_own_scripts(job.settings, head)
    require_same_languages(folder.path, list(languages_of(settings).values()), folder.read_card())
    facts |= _known_beforehand(job, settings)

    verdicts = load_verdicts(folder.path, settings.src, settings.tgt)
    given = read_side_inputs(settings, folder.path, verdicts)
    inspector = Inspector(settings, verdicts, tuple(job.checks))
    signature = sign_settings(settings)
    # A user's check may call any code, so what it found is never reused.
    once = uuid.uuid4().hex if job.checks else None
    work = folder.work_for(sign(job.verb, signature, sign_frames([inspector.verdicts, *given.frames()]), once))
    corpus, tally = take_in(batches, inspector, _executor(settings), work, folder.cache)
    facts["private_columns"] = find_private_columns(tally, settings)
    split_by = find_split_column(tally, settings)
    faults = list(diagnose(corpus.index, tally, settings))
    if faults and is_clean:
        raise InputError(faults[0])
    facts["notes"] = script_notes + faults
    facts["leakage"] = measure_leakage(corpus.index, key_columns(settings))
    rows_read = sign_rows(corpus.index, "_exact_key", "given_split", "review")

    corpus, facts["adequacy"] = decide(corpus, tally, inspector, given, job.checks, refuse=is_clean)
    notes, facts["in_earlier_split"] = assign_splits(corpus, replace(settings, split_by=split_by), given.earlier_splits)
    facts["notes"] += notes
    require_rows(folder.path, corpus.index)
    follow_kept_copies(corpus)

    writer = prepare_writer(corpus, tally, settings, given.homophones, facts["private_columns"], is_clean)
    facts["homophones"] = writer.homophones
    facts["signature"] = sign(signature, rows_read, sign_rows(corpus.index, "split"), writer.homophones, [*job.checks])
    staging, digest = write_shards(corpus, writer)
    (staging / ".gitignore").write_bytes(folder.gitignore())
    if given.earlier_splits is not None:
        write_former_rows(given.earlier_splits, corpus.index, settings, staging)
    summary = summarize(digest, facts)
    (staging / "audit/summary.json").write_text(json.dumps(summary, ensure_ascii=False, indent=2) + "\n", "utf-8")
    (staging / "audit/report.html").write_text(render_report(summary, digest), "utf-8")
    if is_clean:
        _finish_dataset(staging, summary, writer, folder.read_card())
    return staging, summary


def _known_beforehand(job: Job, settings: Settings) -> Summary:
    return {
        "corpustools": __version__,
        "command": command_for(job.verb, job.inputs, job.settings),
        "settings": public_settings(job.settings),
        "languages": data_keys(settings),
        "tags": {side: language.tag for side, language in languages_of(settings).items()},
        "unchecked_languages": unchecked_languages(settings),
        "custom_checks": list(job.checks),
    }


def _records(job: Job, out: Path) -> Iterator[pl.DataFrame]:
    for batch in read(job.inputs, job.settings, strict_splits=job.verb == "clean"):
        yield batch.drop("given_split", strict=False) if job.settings.resplit else batch
    yield from read_pinned_test(job.settings)
    if job.settings.tgt:
        yield aligned_records(out, *(language.code for language in languages_of(job.settings).values()))


def _executor(settings: Settings) -> Executor:
    if settings.executor == "local":
        return LocalExecutor(settings.jobs)
    require_extra("ray", "ray", "--executor ray")
    from corpustools.shards.cluster import RayExecutor

    return RayExecutor(settings)


def _finish_dataset(staging: Path, summary: Summary, writer: Writer, previous_card: str | None) -> None:
    (staging / "data").mkdir(exist_ok=True)
    join_held_out_files(staging)
    codes = {side: language.code for side, language in languages_of(writer.settings).items()}
    save_tables(staging, {codes[side]: table for side, table in writer.homophones.items()})
    (staging / "README.md").write_text(render_card(summary, writer.data_schema(), previous_card), "utf-8")
