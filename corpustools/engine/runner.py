"""Running a list of stages: fitting them, adding their scores, and turning their decisions into reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import (
    APPROVED,
    FOUND_HABITS,
    KEPT,
    LEDGER,
    SIDES,
    SOURCE_MARKS,
    SPLITS,
    metadata_columns,
    with_missing,
)
from corpustools.languages.pair import LanguagePair
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import Batch, CorpusStage, Limits, RowStage, Scores, Stage
from corpustools.text.rows import KEY_COLUMNS

_ALWAYS_INDEXED = ("reason", "review", "_pair_key")  # the engine itself reads these


@dataclass(frozen=True)
class Runner:
    """A run's stages, and the choices that hold for all of them."""

    pair: LanguagePair
    stages: Sequence[Stage]
    reasons: Sequence[str]  # every name that a row can get
    limits: Limits
    skip: Sequence[str]

    @property
    def row_stages(self) -> list[RowStage]:
        return [stage for stage in self.stages if isinstance(stage, RowStage)]

    @property
    def corpus_stages(self) -> list[CorpusStage]:
        return [stage for stage in self.stages if isinstance(stage, CorpusStage)]

    @property
    def score_columns(self) -> list[str]:
        """The columns that stages add to the ledger's fixed ones."""
        return metadata_columns(dict.fromkeys(name for stage in self.stages for name in stage.writes))

    @property
    def needs_sample(self) -> bool:
        return any(map(_learns, self.row_stages))

    def for_shards(self) -> "Runner":
        """The runner as workers need it. Corpus stages hold large options, so only what they read goes along."""
        reader = CorpusStage()
        reader.reads = [name for stage in self.corpus_stages for name in stage.reads]
        return replace(self, stages=[*self.row_stages, reader])

    def fit(self, sample: pl.DataFrame) -> "Runner":
        """Each row stage learns from the sample as the stages before it have left it."""
        batch, fitted = Batch(sample, self.pair), []
        for place, stage in enumerate(self.row_stages):
            fitted.append(stage.fit(batch))
            if not isinstance(fitted[-1], RowStage):
                raise InputError(f"{type(stage).__name__}.fit must return the fitted stage. End it with `return self`.")
            if any(map(_learns, self.row_stages[place + 1 :])):
                batch = self._apply_to_batch(fitted[-1], batch)
        return replace(self, stages=[*fitted, *self.corpus_stages])

    def judge_rows(self, records: pl.DataFrame) -> pl.DataFrame:
        """The records after the row stages, with the working columns that later steps read."""
        rows = self._judge_as_given(records)
        for stage in self.row_stages:
            if (changed := stage.rewrite(records, rows)) is not None:
                rows = pl.concat([rows.join(changed, on="id", how="anti"), self._judge_as_given(changed)]).sort("id")
        needed = {*KEY_COLUMNS, *SOURCE_MARKS, FOUND_HABITS, *_read_by(self.corpus_stages)}
        return with_missing(rows.drop(name for name in rows.columns if name[0] == "_" and name not in needed), LEDGER)

    def index_of(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The columns of judged rows that corpus stages read, in their smallest types."""
        compact = {
            "reason": pl.Enum(self.reasons),
            "flag": pl.Enum(self.reasons),
            "review": pl.Enum(["accepted", "corrected", "rejected"]),
            "split": pl.Enum(SPLITS),
            "given_split": pl.Enum(SPLITS),
            "duplicate_of": pl.UInt32(),
        }
        index = rows.select(name for name in rows.columns if name in _read_by(self.corpus_stages))
        return index.cast({name: dtype for name, dtype in compact.items() if name in index})

    def apply_to_corpus(self, stage: CorpusStage, corpus: Corpus) -> None:
        """Afterwards the index loses the working columns that no later stage reads."""
        place = next(at for at, each in enumerate(self.corpus_stages) if each is stage)
        own = replace(corpus, work=corpus.work / f"{place}-{type(stage).__name__}")
        index = self._judged(stage, corpus.index, stage.measure(own))
        needed = _read_by(self.corpus_stages[place + 1 :])
        corpus.index = index.drop(name for name in index.columns if name[0] == "_" and name not in needed)

    def _judge_as_given(self, records: pl.DataFrame) -> pl.DataFrame:
        batch = Batch(records, self.pair)
        for stage in self.row_stages:
            batch = self._apply_to_batch(stage, batch)
        return batch.rows

    def _apply_to_batch(self, stage: RowStage, batch: Batch) -> Batch:
        rows = self._judged(stage, batch.rows, stage.measure(batch))
        if blanked := [side for side in self.pair.packs if rows[side].null_count() > batch.rows[side].null_count()]:
            raise InputError(f"{type(stage).__name__} makes a {blanked[0]} null. Give each row a text, even if empty.")
        return batch.with_rows(rows) if set(SIDES).isdisjoint(stage.writes) else Batch(rows, self.pair)

    def _judged(self, stage: Stage, rows: pl.DataFrame, scores: Scores) -> pl.DataFrame:
        """Polars evaluates a stage's expressions only here, where a traceback would not show whose they are."""
        try:
            return self._decided(stage, _with_scores(stage, rows, scores))
        except pl.exceptions.PolarsError as error:
            cause = str(error).partition("\n")[0]  # the rest quotes the engine's own expression
            raise InputError(f"The stage {type(stage).__name__} failed: {cause}") from error

    def _decided(self, stage: Stage, rows: pl.DataFrame) -> pl.DataFrame:
        """A row that is still kept gets the first of the stage's reasons that holds and is not skipped."""
        decisions, reasons = stage.decide(self.limits), {reason.name: reason for reason in stage.reasons}
        if decisions.keys() != reasons.keys():
            raise InputError(f"{type(stage).__name__} declares the reasons {[*reasons]}, but decides {[*decisions]}.")
        given = []
        for name, holds in decisions.items():
            if name not in self.skip:
                applies = KEPT & holds & (~APPROVED if reasons[name].yields_to_review else True)
                given.append(pl.when(applies).then(pl.lit(name, rows.schema["reason"])))
        return rows.with_columns(reason=pl.coalesce("reason", *given)) if given else rows


def _learns(stage: RowStage) -> bool:
    return type(stage).fit is not RowStage.fit


def _read_by(stages: Sequence[Stage]) -> set[str]:
    return {*_ALWAYS_INDEXED, *(name for stage in stages for name in stage.reads)}


def _with_scores(stage: Stage, rows: pl.DataFrame, scores: Scores) -> pl.DataFrame:
    """A ledger column keeps its type, whatever the stage gave."""
    title, declared = type(stage).__name__, [*stage.writes, *(f"_{reason.name}" for reason in stage.reasons)]
    if not isinstance(scores, Mapping):
        raise InputError(f"{title}.measure must return a dict, with the values of each column that it writes.")
    if undeclared := [name for name in scores if name not in declared]:
        raise InputError(f"{title} measures '{undeclared[0]}', which its `writes` does not list.")
    if missing := [name for name in metadata_columns(stage.writes) if name not in scores]:
        raise InputError(f"{title} lists '{missing[0]}' in its `writes`, but does not measure it.")
    types = dict(LEDGER) | dict(rows.schema)
    columns = {
        name: value if isinstance(value, pl.Expr) else pl.lit(pl.Series(value)) for name, value in scores.items()
    }
    return rows.with_columns(**{name: it.cast(types[name]) if name in LEDGER else it for name, it in columns.items()})
