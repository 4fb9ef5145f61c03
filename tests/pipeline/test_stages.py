"""The stage interface, as a user's own stages meet it."""

import polars as pl
import pytest

import corpustools
from corpustools import CorpusStage, Group, InputError, Reason, RowStage
from corpustools.core.ledger import LEDGER, SOURCE_MARKS
from corpustools.stages.pipeline import STAGES


class Longest(RowStage):
    """Learns each input's longest source."""

    writes = ("room",)
    reasons = (Reason("longest", "No source in its file is longer.", Group.REPEATS, limit=0),)

    def fit(self, sample):
        self.longest = dict(sample.rows.group_by("origin").agg(pl.max("_source_length")).rows())
        return self

    def measure(self, batch):
        return {"room": pl.col("origin").replace_strict(self.longest) - pl.col("_source_length")}

    def decide(self, limits):
        return {"longest": pl.col("room") <= limits["longest"]}


def test_each_stage_reads_only_what_is_there_by_then():
    columns = {*LEDGER, *SOURCE_MARKS}
    for stage in STAGES:
        assert set(stage.reads) <= columns, stage
        columns |= set(stage.writes)


def test_a_stage_is_fitted_to_each_input_and_its_reason_is_like_any_other(ledger_of, good_pairs, write_pairs, tmp_path):
    ordered, out = sorted(good_pairs[:200], key=lambda pair: len(pair[0])), tmp_path / "out"
    files = [write_pairs(tmp_path / "short.tsv", ordered[:50]), write_pairs(tmp_path / "long.tsv", ordered[50:])]
    ledger = ledger_of(files, out, stages=[Longest()], shard_rows=30)
    length = pl.col("source").str.len_chars()
    assert ledger["room"].to_list() == ledger.select(length.max().over("origin") - length).to_series().to_list()
    assert ledger.filter(reason="longest").equals(ledger.filter(room=0))
    assert corpustools.explain(out, reason="longest")[0]["why"] == "No source in its file is longer."
    assert "No source in its file is longer." in (out / "README.md").read_text("utf-8")
    assert "room" not in pl.read_parquet(out / "data/default/*.parquet")

    assert ledger_of(files, stages=[Longest()], limit="longest=3").filter(reason="longest")["room"].max() == 3
    assert ledger_of(files, stages=[Longest()], skip="longest")["reason"].null_count() == 200


def test_a_repair_comes_before_the_checks(ledger_of, good_pairs):
    class Unlabel(RowStage):
        writes = ("source",)

        def measure(self, batch):
            return {"source": pl.col("source").str.strip_prefix("Speaker: ")}

    ledger = ledger_of([good_pairs[0], ("Speaker: " + good_pairs[0][0], good_pairs[0][1])], stages=[Unlabel()])
    assert ledger["reason"].to_list() == [None, "duplicate"]


def test_a_corpus_stage_runs_after_the_scores_that_it_reads(ledger_of, good_pairs):
    class WorseHalf(CorpusStage):
        reads, writes = ("adequacy",), ("rank",)
        reasons = (Reason("worse_half", "Most pairs score higher."),)

        def measure(self, corpus):
            rank = pl.col("adequacy").rank("ordinal")
            return {"rank": rank, "_worse_half": rank <= 150}

    ledger = ledger_of(good_pairs[:300], adequacy="lexical", stages=[WorseHalf()], shard_rows=70)
    assert ledger.filter(pl.col("reason").is_null())["rank"].sort().to_list() == list(range(151, 301))


def test_a_reason_that_is_not_decided_is_refused(ledger_of, good_pairs):
    class Forgetful(Longest):
        reasons = (*Longest.reasons, Reason("shortest", "No source is shorter."))

    with pytest.raises(InputError, match="Forgetful declares the reasons"):
        ledger_of(good_pairs[:5], stages=[Forgetful()])
    with pytest.raises(InputError, match="'longest' cannot name a check"):
        ledger_of(good_pairs[:5], stages=[Longest(), Longest()])


LENGTH = pl.col("source").str.len_chars()
LONG = Reason("long", "The source is long.")


def stage_with(scores=None, base=RowStage, **members):
    return type("Mine", (base,), {"measure": lambda self, rows: scores, **members})()


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        (Longest, "is no stage"),
        (len, "is no stage"),
        (stage_with(writes="size"), r"Mine.writes must be a tuple of str"),
        (stage_with(reasons=LONG), "Mine.reasons must be a tuple of Reason"),
        (stage_with(reasons=("long",)), "Mine.reasons must be a tuple of Reason"),
        (stage_with(reasons=(Reason("long", "Long.", "mine"),)), "unknown group"),
        (stage_with(writes=("line",)), "may not write the column 'line'"),
        (stage_with(base=CorpusStage, writes=("source",)), "may not write the column 'source'"),
        (stage_with({}, fit=lambda self, sample: None), "return self"),
        (stage_with(None), "must return a dict"),
        (stage_with({"size": LENGTH}), "which its `writes` does not list"),
        (stage_with({}, writes=("size",)), "does not measure it"),
        (stage_with({"size": pl.Series([1, 2])}, writes=("size",)), "Mine failed.*length"),
        (stage_with({"size": pl.col("adequacy")}, writes=("size",)), "Mine failed.*adequacy"),
        (stage_with({}, reasons=(LONG,)), "Mine failed.*_long"),
        (stage_with({"_long": LENGTH}, reasons=(LONG,)), "Mine failed.*Boolean"),
        (stage_with({"target": pl.when(LENGTH < 0).then("target")}, writes=("target",)), "makes a target null"),
        (stage_with({"topic": LENGTH}, writes=("topic",)), "'topic', which is a column of the input"),
    ],
)
def test_a_mistake_in_a_stage_is_named(stage, message, good_pairs):
    frame = pl.DataFrame(good_pairs[:5], ["en", "fr"], orient="row").with_columns(topic=pl.lit("law"))
    with pytest.raises(InputError, match=message):
        corpustools.audit(frame, src="en", tgt="fr", adequacy="off", stages=[stage])


def test_a_lone_stage_can_name_its_repair(good_pairs):
    named = pl.col("repairs").list.concat(pl.lit(["exclaimed"]))
    stage = stage_with({"source": pl.col("source") + "!", "repairs": named}, writes=("source", "repairs"))
    frame = pl.DataFrame(good_pairs[:5], ["en", "fr"], orient="row")
    assert corpustools.audit(frame, src="en", tgt="fr", adequacy="off", stages=stage)["repairs"]["exclaimed"] == 5
