"""OUT holds the old result or the new one, and never loses a maintainer's file."""

import gzip
import json
import os
from pathlib import Path

import polars as pl
import pytest

from corpustools.api import audit
from corpustools.core.errors import InputError
from corpustools.dataset.data import write_parquet
from corpustools.engine.folder import claim


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file() and ".corpustools" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


def test_a_new_run_replaces_only_what_was_generated(ledger_of, good_pairs, tmp_path):
    ledger_of(good_pairs[:100], tmp_path, shard_rows=10)
    own = [
        "notes.txt",
        ".git/HEAD",
        "reviews/notes.txt",
        "audit/mine.csv",
        "data/default/ABOUT",
        "data/extra/a.parquet",
    ]
    for name in own:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert ledger_of(good_pairs[:5], tmp_path, resplit=True).height == 5
    files = contents(tmp_path)
    assert [files[name].decode() for name in own] == own
    assert sorted(name for name in files if name.startswith("data/default/t")) == ["data/default/train-00000.parquet"]


def test_odd_names_work_or_are_refused_clearly(ledger_of, good_pairs, write_pairs, tmp_path):
    pairs = write_pairs(tmp_path / os.fsdecode(b"caf\xe9.tsv"), good_pairs[:300])
    assert ledger_of(pairs, tmp_path / "é [v2]*", adequacy="lexical").height == 300
    for out, message in [
        (pairs.with_suffix(".out"), "not UTF-8"),
        (tmp_path / "é [v2]*/README.md/out", "cannot write"),
    ]:
        with pytest.raises(InputError, match=message):
            ledger_of(pairs, out)


def test_some_other_folder_is_refused_untouched(ledger_of, good_pairs, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="not the output of an earlier run"):
        ledger_of(good_pairs[:5], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["README.md"]


def test_a_failed_run_leaves_the_previous_result_or_nothing(ledger_of, good_pairs, write_pairs, tmp_path):
    whole = gzip.compress(write_pairs(tmp_path / "pairs.tsv", good_pairs).read_bytes())
    (tmp_path / "cut.tsv.gz").write_bytes(whole[: len(whole) // 2])
    ledger_of(good_pairs[:20], tmp_path / "old")
    before = contents(tmp_path / "old")
    for out in ("old", "new"):
        with pytest.raises(InputError, match=r"cut\.tsv\.gz"):
            ledger_of(tmp_path / "cut.tsv.gz", tmp_path / out)
    assert contents(tmp_path / "old") == before
    assert not (tmp_path / "new").exists()


def test_an_audit_does_not_overwrite_a_dataset_audit(ledger_of, good_pairs, samples, tmp_path):
    ledger_of(good_pairs[:20], tmp_path)
    with pytest.raises(InputError, match="holds a dataset"):
        audit(samples / "news.en-tw.csv", tmp_path, src="en", tgt="tw", adequacy="off")


def test_a_second_run_on_one_folder_is_refused(cli, samples, tmp_path):
    with claim(tmp_path, for_data=True):
        second = cli("clean", samples / "news.en-tw.csv", "--src", "en", "--tgt", "tw", "-o", tmp_path)
    assert second.returncode == 2
    assert "another run" in second.stderr


@pytest.mark.parametrize("renames", range(1, 10))
def test_a_commit_that_is_cut_short_is_never_mixed_and_gets_finished(
    ledger_of, good_pairs, tmp_path, monkeypatch, renames
):
    ledger_of(good_pairs[:20], tmp_path)
    (tmp_path / "audit/mine.txt").write_text("mine")
    old = contents(tmp_path)
    rename, done = Path.rename, []

    def rename_until_killed(path, place):
        if (tmp_path / ".corpustools/ready").exists():
            done.append(path)
            if len(done) == renames:
                raise KeyboardInterrupt
        return rename(path, place)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", rename_until_killed)
        ledger_of(good_pairs[20:50], tmp_path)
    interrupted = contents(tmp_path)
    with claim(tmp_path, for_data=True):
        new = contents(tmp_path)
    assert interrupted.items() <= old.items() or interrupted.items() <= new.items()
    assert json.loads(new["audit/summary.json"])["read"] == 30
    assert new["audit/mine.txt"] == b"mine"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_os_error(tmp_path):
    (tmp_path / "part.parquet").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        write_parquet(pl.DataFrame({"id": range(100_000)}), tmp_path / "part.parquet")
