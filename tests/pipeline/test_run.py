"""Whole runs through the Python API."""

import errno
import functools

import datasets
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpustools
from corpustools.core.errors import InputError
from corpustools.engine import intake, write

NOISE = st.text(st.characters(codec="utf-8"), max_size=12) | st.sampled_from(
    ["<b>", "&amp;amp;", "Ã©", "😀", "\t", " "]
)


def pairs_with_noise(good_pairs):
    def row(parts):
        number, before, after = parts
        return before + good_pairs[number][0], good_pairs[number][1] + after

    noisy_good = st.tuples(st.integers(0, 20), NOISE, NOISE).map(row)
    return st.lists(noisy_good | st.tuples(NOISE, NOISE), max_size=15).map(lambda rows: good_pairs[:12] + rows)


@settings(max_examples=15)
@given(st.data())
def test_every_record_stands_once_in_the_ledger_whatever_the_shards(ledger_of, good_pairs, data):
    pairs = data.draw(pairs_with_noise(good_pairs))
    ledger = ledger_of(pairs)
    assert ledger.select("source_original", "target_original").rows() == pairs
    assert ledger.equals(ledger_of(pairs, shard_rows=data.draw(st.integers(4, 9)), jobs=data.draw(st.integers(1, 3))))


@settings(max_examples=15)
@given(st.data())
def test_cleaning_a_cleaned_corpus_repairs_nothing_more(ledger_of, good_pairs, tmp_path_factory, data):
    out = tmp_path_factory.mktemp("first")
    first = ledger_of(data.draw(pairs_with_noise(good_pairs)), out).filter(pl.col("reason").is_null())
    second = ledger_of(out)
    assert second["repairs"].list.len().sum() == 0
    assert sorted(second.select("source", "target").rows()) == sorted(first.select("source", "target").rows())


def test_scores_and_summary_do_not_depend_on_shards_or_jobs(ledger_of, good_pairs, tmp_path):
    pairs = good_pairs[:900] + [(good_pairs[n][0], good_pairs[n + 500][1]) for n in range(900, 1000)]
    whole = ledger_of(pairs, tmp_path / "whole", adequacy="lexical", jobs=1)
    assert whole["adequacy"].is_not_null().sum() > 900
    assert whole.equals(ledger_of(pairs, tmp_path / "cut", adequacy="lexical", shard_rows=333, jobs=3))
    for name in ("audit/summary.json", "audit/report.html", "README.md"):
        assert (tmp_path / "whole" / name).read_text("utf-8") == (tmp_path / "cut" / name).read_text("utf-8")


def test_the_hub_library_opens_both_variants_with_their_metadata(samples, tmp_path):
    out = tmp_path / "out"
    summary = corpustools.clean(samples / "europarl.fr-en.tsv", out, src="fr", tgt="en", adequacy="off")
    default, normalized = (
        datasets.load_dataset(str(out), name, cache_dir=str(tmp_path / "cache")) for name in ("default", "normalized")
    )
    assert sum(default.num_rows.values()) == summary["kept"]
    assert all(list(default[split]["id"]) == list(normalized[split]["id"]) for split in ("train", "validation", "test"))
    first = min((row for split in default.values() for row in split), key=lambda row: row["id"])
    assert first["translation"] == {"en": "Opening of the sitting", "fr": "Ouverture de la séance"}
    assert "ep-30-01-01" in first.values()


def test_a_hub_dataset_is_an_input(ledger_of, good_pairs):
    dataset = datasets.Dataset.from_dict({"translation": [{"fr": fr, "en": en} for en, fr in good_pairs[:5]]})
    assert ledger_of(dataset).select("source", "target").rows() == good_pairs[:5]


def test_monolingual_text(ledger_of, tmp_path):
    (tmp_path / "text.txt").write_text("The <b>sea</b> is calm.\nthe sea is calm\n12345\nIt is late.\n")
    ledger = ledger_of(tmp_path / "text.txt", tmp_path / "out", tgt=None, adequacy="auto")
    assert ledger["reason"].to_list() == [None, "near_duplicate", "not_language", None]
    data = pl.read_parquet(tmp_path / "out/data/default/*.parquet")
    assert data.to_dict(as_series=False) == {"id": [1, 4], "text": ["The sea is calm.", "It is late."]}


def test_a_user_check_gives_its_own_reason(ledger_of, good_pairs):
    ledger = ledger_of(good_pairs[:50], checks={"boats": pl.col("source").str.contains("boat")})
    assert ledger["reason"].to_list() == ["boats" if "boat" in source else None for source, _ in good_pairs[:50]]


def test_a_user_check_that_compares_rows_sees_them_all(ledger_of, good_pairs):
    length = pl.col("source").str.len_chars()
    ledger = ledger_of(good_pairs[:60], checks={"longest": length == length.max()}, shard_rows=7)
    assert ledger["reason"].is_not_null().to_list() == ledger.select(length == length.max()).to_series().to_list()


def test_the_corpus_own_script_decides_where_none_was_named(tmp_path):
    # Model-written Hindi in Latin letters.
    pairs = [
        ("I am going home now.", "Main ab ghar ja raha hoon."),
        ("What is your name?", "Tumhara naam kya hai?"),
        ("The water is very cold today.", "Aaj paani bahut thanda hai."),
        ("We will meet tomorrow morning.", "Hum kal subah milenge."),
    ]
    frame = pl.DataFrame(pairs, ["source", "target"], orient="row")
    summary = corpustools.clean(frame, tmp_path, src="en", tgt="hi", adequacy="off")
    assert (summary["kept"], summary["tags"]["target"]) == (4, "hi-Latn")
    assert "expected in the Devanagari script" in summary["notes"][0]
    with pytest.raises(InputError, match="hi in Devanagari"):
        corpustools.clean(frame, tmp_path / "named", src="en", tgt="hin_Deva", adequacy="off")


def test_single_swapped_rows_are_turned_and_a_swapped_file_is_refused(ledger_of, good_pairs):
    ledger = ledger_of([*good_pairs[:20], good_pairs[20][::-1]])
    assert ledger.select("source", "target").rows() == good_pairs[:21]
    assert ledger["repairs"][20].to_list() == ["swapped_sides"]
    with pytest.raises(InputError, match="sides are swapped"):
        ledger_of([pair[::-1] for pair in good_pairs[:20]])


def test_a_swapped_file_of_short_phrases_is_refused(ledger_of, write_pairs, tmp_path):
    phrases = [
        ("Where is the station?", "Où est la gare ?"),
        ("I would like some water", "Je voudrais de l'eau"),
        ("What time is it?", "Quelle heure est-il ?"),
        ("Thank you very much", "Merci beaucoup"),
        ("We are very tired", "Nous sommes très fatigués"),
        ("The house is small", "La maison est petite"),
        ("A taxi", "Un taxi"),
    ]
    with pytest.raises(InputError, match="sides are swapped"):
        ledger_of([write_pairs(tmp_path / "reversed.tsv", [pair[::-1] for pair in phrases])])
    mixed = [*phrases[3:], *(pair[::-1] for pair in phrases[:3])]
    assert ledger_of(mixed).select("source", "target").rows() == [*phrases[3:], *phrases[:3]]


def test_a_corpus_in_another_language_is_refused(ledger_of, good_pairs):
    with pytest.raises(InputError, match="not in the language or script given"):
        ledger_of(good_pairs[:20], tgt="am")


def test_keep_best_keeps_the_highest_scores(ledger_of, good_pairs):
    ledger = ledger_of(good_pairs[:600], adequacy="lexical", keep_best=100)
    kept, dropped = ledger.filter(pl.col("reason").is_null()), ledger.filter(reason="not_among_best")
    assert kept.height == 100
    assert kept["adequacy"].min() >= dropped["adequacy"].max()
    with pytest.raises(InputError, match="too few to be scored"):
        ledger_of(good_pairs[:5], adequacy="lexical", no_word_tables=True, keep_best=2)


def test_an_audit_samples_the_whole_input(good_pairs):
    rows = [*good_pairs[:2000], *((source, "") for source, _ in good_pairs[2000:4000])]
    frame = pl.DataFrame(rows, schema=["en", "fr"], orient="row")
    summary = corpustools.audit(frame, src="en", tgt="fr", adequacy="off", sample=400)
    assert (summary["read"], summary["sampled_from"]) == (400, 4000)
    assert summary["reasons"]["empty"] == pytest.approx(200, abs=50)


@pytest.fixture
def disk(monkeypatch):
    """Records the shards that each pass finishes, and runs out of space when `room` of them are done."""

    class Disk:
        room = None

        def __init__(self):
            self.finished = []

        def watch(self, owner, name):
            real = getattr(owner, name)

            @functools.wraps(real)
            def watched(*arguments):
                if len(self.finished) == self.room:
                    raise OSError(errno.ENOSPC, "No space left on device")
                self.finished.append(name)
                return real(*arguments)

            monkeypatch.setattr(owner, name, watched)

    disk = Disk()
    disk.watch(intake, "_judge_shard")
    disk.watch(write.Writer, "write")
    return disk


@pytest.mark.parametrize("room", [3, 7])
def test_a_broken_run_resumes_from_its_finished_shards(ledger_of, good_pairs, tmp_path, disk, room):
    disk.room = room
    with pytest.raises(OSError, match="No space"):
        ledger_of(good_pairs[:100], tmp_path, shard_rows=20, jobs=1)
    disk.room = None
    resumed = ledger_of(good_pairs[:100], tmp_path, shard_rows=20, jobs=1)
    assert disk.finished == ["_judge_shard"] * 5 + ["write"] * 5
    assert resumed.equals(ledger_of(good_pairs[:100]))
    assert pl.read_parquet(tmp_path / "data/default/*.parquet").height == 100


@pytest.mark.parametrize(("rows", "options"), [(slice(1, 101), {}), (slice(100), {"limit": "too_long=40"})])
def test_changed_input_or_settings_reuse_nothing_stale(ledger_of, good_pairs, tmp_path, disk, rows, options):
    disk.room = 8
    with pytest.raises(OSError, match="No space"):
        ledger_of(good_pairs[:100], tmp_path, shard_rows=20, jobs=1)
    disk.room = None
    assert ledger_of(good_pairs[rows], tmp_path, shard_rows=20, **options).equals(
        ledger_of(good_pairs[rows], **options)
    )


def test_a_dataset_in_one_dialect_holds_no_row_labelled_as_another(ledger_of, samples):
    ledger = ledger_of(samples / "news.en-tw.csv", tgt="tw-akuapem")
    assert set(ledger.filter(pl.col("reason").is_null())["dialect"]) == {"tw", "tw-akuapem"}
    assert set(ledger.filter(reason="wrong_dialect")["dialect"]) == {"tw-asante"}
