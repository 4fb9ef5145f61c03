"""One run, from a recipe to a committed OUT.

Each pair is judged on its own. Only their splits depend on each other, so all pairs are judged before any is split, and
all are split before any is written.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from corpustools.config import pair_of
from corpustools.core import layout
from corpustools.core.errors import InputError
from corpustools.core.pairs import PAIRS, named_folders
from corpustools.core.progress import each_notice_once, track
from corpustools.core.summary import PairsSummary, Summary, write_summary
from corpustools.dataset.card import check_card_settings, render_card, render_card_of_pairs
from corpustools.dataset.held_pairs import earlier_folders, held_folders, version_with_dropped_pair
from corpustools.dataset.versions.history import version_of
from corpustools.dataset.versions.lineage import NextVersion
from corpustools.engine.folder import OutFolder, claim
from corpustools.engine.named_columns import require_named_columns
from corpustools.engine.run import Job, Judged, Verb, Written, draw_splits, finish, judge, write
from corpustools.engine.shelf import Shelf
from corpustools.engine.signature import command_for, sign
from corpustools.recipe.plan import plan_pairs
from corpustools.recipe.reading import Recipe
from corpustools.recipe.writing import Retold, retell
from corpustools.report.pairs import render_comparison, summarize_pairs
from corpustools.stages.splits.board import SplitBoard
from corpustools.stages.splits.overlap import count_given_splits
from corpustools.stages.stage import Stage

Result = TypeVar("Result")


@each_notice_once()
def run(
    verb: Verb, recipe: Recipe, out: Path, own_stages: Sequence[Stage] = (), sample: int | None = None
) -> Summary | PairsSummary:
    """OUT keeps its earlier result until the new one is whole."""
    plans = plan_pairs(recipe, own_stages, named_folders(out))
    retold, has_several = retell(command_for(verb, recipe), recipe, list(plans.values())), len(plans) > 1
    with claim(out.absolute(), for_data=verb == "clean") as folder:
        if verb == "clean":
            check_card_settings(recipe.settings.license, folder.read_card())
        earlier = earlier_folders(folder.path, {name: pair_of(plan.settings) for name, plan in plans.items()})
        board = folder.scratch("board")
        jobs = {
            name: Job(verb, plan, own_stages, sample, SplitBoard(board, name) if has_several else None)
            for name, plan in plans.items()
        }
        written = _write_pairs(jobs, folder, earlier, retold)
        staging, summary = _assemble(written, folder, is_clean=verb == "clean")
        (staging / layout.RECIPE).write_bytes(_recipe_file(recipe, retold, folder.path))
        (staging / ".gitignore").write_bytes(folder.gitignore(has_several))
        places = {old: folder.path / PAIRS / name if has_several else folder.path for name, old in earlier.items()}
        folder.commit(staging, {old: places.get(old) for old in held_folders(folder.path) if places.get(old) != old})
    return summary


def _write_pairs(
    jobs: Mapping[str, Job], out: OutFolder, earlier: Mapping[str, Path], retold: Retold
) -> dict[str, Written]:
    folders = {name: out.for_pair(name, earlier.get(name)) for name in jobs}
    shelf = Shelf[Judged](out.scratch("shelf") if len(jobs) > 1 else None)
    columns: dict[str, None] = {}
    given_splits: dict[str, int] = {}
    versions, before_drop = [0], version_with_dropped_pair(out.path, jobs)

    def check(name: str, job: Job) -> str:
        judged = judge(job, folders[name])
        columns.update(dict.fromkeys(judged.corpus.filled))
        given_splits[name] = count_given_splits(judged.corpus.index)
        if judged.given.earlier_version:
            versions.append(version_of(judged.given.earlier_version.folder))
        if job.board:
            job.board.post_fixed(judged.corpus, judged.given.earlier_splits)
        shelf.put(name, judged)
        return judged.corpus.work.relative_to(out.path).as_posix()

    def split(name: str, job: Job) -> None:
        judged = shelf.take(name)
        judged.corpus.work /= sign(checked)  # from here on, a checkpoint holds only while no other pair has changed
        draw_splits(job, judged)
        if job.board:
            job.board.post_drawn(judged.corpus)
        shelf.put(name, judged)

    def write_out(name: str, job: Job) -> Written:
        judged = shelf.take(name)
        finish(job, judged)
        # After a `git pull`, the summary may be older than the data.
        version = NextVersion(max(*versions, before_drop) + 1, drops_pair=before_drop >= max(*versions, 1))
        return write(job, judged, folders[name], retold, version)

    checked = _for_each("Checking pairs", check, jobs)
    require_named_columns(next(iter(jobs.values())).settings, list(columns))
    # A pair with a given test set puts all its other rows in train, which would leave later pairs none to draw.
    _for_each("Splitting pairs", split, {name: jobs[name] for name in sorted(jobs, key=given_splits.__getitem__)})
    return _for_each("Writing pairs", write_out, jobs)


def _for_each(label: str, step: Callable[[str, Job], Result], jobs: Mapping[str, Job]) -> dict[str, Result]:
    """Take each pair through a step. Of several, an error says which it is about."""
    if len(jobs) == 1:
        return {name: step(name, job) for name, job in jobs.items()}
    results = {}
    with track(label, len(jobs)) as advance:
        for name, job in jobs.items():
            try:
                results[name] = step(name, job)
            except InputError as error:
                raise InputError(f"{name}: {error}") from error
            advance(1)
    return results


def _recipe_file(recipe: Recipe, retold: Retold, out: Path) -> bytes:
    """A recipe that was edited where it lies, and run from there, stays as it is."""
    if recipe.file and recipe.file.resolve() == (out / layout.RECIPE).resolve():
        return recipe.file.read_bytes()
    return retold.own_recipe.encode()


def _assemble(written: Mapping[str, Written], folder: OutFolder, is_clean: bool) -> tuple[Path, Summary | PairsSummary]:
    """The folder that holds the whole new result, and its summary."""
    if len(written) == 1:
        (only,) = written.values()
        if is_clean:
            (only.staging / layout.CARD).write_text(render_card(only.summary, only.schema, folder.read_card()), "utf-8")
        return only.staging, only.summary

    staging = folder.scratch("staging")
    for place in (PAIRS, "audit"):
        (staging / place).mkdir()
    for name, pair in written.items():
        pair.staging.rename(staging / PAIRS / name)
    summary = summarize_pairs({name: pair.summary for name, pair in written.items()})
    write_summary(summary, staging)
    (staging / layout.REPORT).write_text(render_comparison(summary), "utf-8")
    if is_clean:
        schemas = {name: pair.schema for name, pair in written.items()}
        (staging / layout.CARD).write_text(render_card_of_pairs(summary, schemas, folder.read_card()), "utf-8")
    return staging, summary
