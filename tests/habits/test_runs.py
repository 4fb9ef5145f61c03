"""Habits and rewrites in whole runs."""

import json

import polars as pl
import pytest

from corpustools.config import configure
from corpustools.core.errors import InputError
from corpustools.core.summary import read_summary
from corpustools.report.habits import habit_notes
from corpustools.review.answers import Answer
from corpustools.review.dispatcher import Dispatcher


@pytest.fixture(scope="module")
def pairs(good_pairs):
    return good_pairs[:60]


@pytest.fixture(scope="module")
def numbered(pairs):
    return [(source, f"{number}- {target}") for number, (source, target) in enumerate(pairs, 1)]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, good_pairs, numbered, write_pairs):
    folder = tmp_path_factory.mktemp("inputs")
    credited = [(f"{source} | The Daily Drum", target) for source, target in good_pairs[60:100]]
    plain = [("12- Our neighbour came.", "12- Notre voisin est venu."), *good_pairs[100:140]]
    files = {"numbered.tsv": numbered, "credited.tsv": credited, "plain.tsv": plain}
    return [write_pairs(folder / name, rows) for name, rows in files.items()]


def texts(ledger):
    return ledger.select("source", "target").rows()


def test_each_input_loses_its_own_habits_at_any_shard_size(ledger_of, inputs, good_pairs, tmp_path):
    ledger = ledger_of(inputs, tmp_path)
    assert texts(ledger)[:100] == good_pairs[:100]
    assert ledger["repairs"].to_list() == [["numbering"]] * 60 + [["boilerplate"]] * 40 + [[]] * 41
    assert read_summary(tmp_path)["habits"] == [
        {"origin": "numbered.tsv", "side": "target", "repair": "numbering", "found": "“N-” at the start", "rows": 60},
        {
            "origin": "credited.tsv",
            "side": "source",
            "repair": "boilerplate",
            "found": "“| The Daily Drum” at the end",
            "rows": 40,
        },
    ]
    assert "| numbered.tsv | French | “N-” at the start | numbering | 60 |" in (tmp_path / "README.md").read_text(
        "utf-8"
    )
    assert "“| The Daily Drum” at the end" in next(tmp_path.rglob("report.html")).read_text("utf-8")
    assert ledger_of(inputs, shard_rows=37).equals(ledger)


def test_splits_and_verdicts_from_before_the_habit_was_undone_hold(ledger_of, numbered, pairs, tmp_path):
    before = ledger_of(numbered, tmp_path, skip="habits", test_size=15, validation_size=15)
    assert texts(before) == numbered
    dispatcher = Dispatcher(tmp_path)
    rejected = dispatcher.next("Ama", "sample")
    dispatcher.record("Ama", Answer(int(rejected["key"]), reject=True))
    corrected = dispatcher.next("Ama", "sample")
    dispatcher.record("Ama", Answer(int(corrected["key"]), target=corrected["target"].replace(".", " aussi.")))

    copy = (rejected["source"], "999- " + rejected["target"].partition(" ")[2])
    after = ledger_of([*numbered, copy], tmp_path)
    assert after.filter(source=rejected["source"])["reason"].to_list() == ["reviewer_rejected"] * 2
    mended = dict(pairs)[corrected["source"]].replace(".", " aussi.")
    assert after.filter(review="corrected")["target"].to_list() == [mended]
    kept = after["reason"].head(60).is_null()
    assert kept.sum() == 59
    assert after["split"].head(60).filter(kept).equals(before["split"].filter(kept))


def test_rows_keep_their_splits_when_their_habits_come_back(ledger_of, pairs, tmp_path):
    verses = [(f"{n} {source}", f"{n} {target}") for n, (source, target) in enumerate(pairs, 1)]
    before = ledger_of(verses, tmp_path, test_size=15, validation_size=15)
    assert texts(before) == pairs
    assert ledger_of(verses, tmp_path, skip="numbering")["split"].equals(before["split"])


def test_a_benchmark_with_the_same_habit_is_excluded(ledger_of, numbered, tmp_path):
    (tmp_path / "benchmark.txt").write_text(numbered[7][1] + "\n", "utf-8")
    ledger = ledger_of(numbered, exclude=[tmp_path / "benchmark.txt"])
    assert ledger.filter(reason="excluded")["line"].to_list() == [8]


def test_a_header_above_a_pair_of_files_is_set_aside(ledger_of, pairs, tmp_path):
    for at, (code, header) in enumerate({"en": "source_sentence", "fr": "target_sentence"}.items()):
        lines = [header, *(f"{n}  {pair[at]}" for n, pair in enumerate(pairs, 1))]
        (tmp_path / f"verses.{code}").write_text("\n".join(lines), "utf-8")
    ledger = ledger_of([tmp_path / "verses.en", tmp_path / "verses.fr"])
    assert ledger["reason"].to_list() == ["header"] + [None] * 60
    assert texts(ledger)[1:] == pairs


def test_rewrites_go_by_side_and_input(ledger_of, inputs, tmp_path):
    config = tmp_path / "dataset.toml"
    config.write_text(
        r"""
        [[rewrite]]
        pattern = '^(\d+)- (\w+)'
        replacement = '\2 ($1, for $$2)'
        side = "French"
        input = "plain.*"

        [[rewrite]]
        pattern = "no such text"
        replacement = ""
        """
    )
    ledger = ledger_of(inputs, tmp_path / "out", config=config)
    rewritten = ledger.filter(pl.col("repairs").list.contains("rewrite"))
    assert texts(rewritten) == [("12- Our neighbour came.", "Notre (12, for $2) voisin est venu.")]
    summary = json.loads(next((tmp_path / "out").rglob("summary.json")).read_bytes())
    assert "--config dataset.toml" in summary["command"]
    assert list(habit_notes(summary))[-2:] == [
        "rewrite, in 1 French row of plain.tsv: rewrite 1 of the settings.",
        "Rewrite 2 changed no row. Check its pattern, side and input.",
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"pattern": "(a", "replacement": ""}, "not a regular expression: unclosed group"),
        ({"pattern": "a(?=b)", "replacement": ""}, "look-around"),
        ({"pattern": "a\\", "replacement": ""}, "not a regular expression"),
        ({"pattern": "(a)", "replacement": r"\2"}, "no such group"),
        ({"pattern": "\bword", "replacement": ""}, "single quotes"),
        ({"pattern": "a"}, "a pattern and a replacement"),
        ({"pattern": "a", "replacment": ""}, "Did you mean 'replacement'"),
        ({"pattern": "a", "replacement": 1}, "in quotes"),
        ({"pattern": "a", "replacement": "", "side": "the left"}, "'source', 'target' or a language"),
        ("a=b", r"as a \[\[rewrite\]\] table"),
    ],
)
def test_a_faulty_rewrite_is_refused_with_its_cause(table, message):
    with pytest.raises(InputError, match=message):
        configure(src="en", rewrite=[table])


def test_a_rewrite_takes_a_side_s_short_name_and_decomposed_accents(ledger_of, tmp_path):
    rewrite = [{"pattern": "cafe\u0301", "replacement": "thé", "side": "tgt"}]
    ledger = ledger_of([("I like the café here.", "J'aime le café d'ici.")], tmp_path / "out", rewrite=rewrite)
    assert ledger.select("source", "target").row(0) == ("I like the café here.", "J'aime le thé d'ici.")
