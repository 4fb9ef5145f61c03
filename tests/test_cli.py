import json
import os
import subprocess
import sys

import pytest
import typer

from corpustools.cli.app import build_app

EN_FR = ("--src", "en", "--tgt", "fr", "--adequacy", "off")


def test_help_imports_nothing_heavy():
    program = "import sys, corpustools.cli.app as app; app.build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"polars", "numpy", "numba", "pydantic", "rich"} & set(loaded)


def test_clean_prints_its_table_to_stderr(cli, samples, tmp_path):
    done = cli("clean", samples / "europarl.fr-en.tsv", "--src", "fr", "--tgt", "en", "-o", tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "duplicate" in done.stderr
    assert str(samples) not in (tmp_path / "README.md").read_text("utf-8")


def test_pairs_pass_through_a_pipe(cli):
    given = "The <b>sea</b> is calm.\tLa mer est calme.\nNo text\t\nIt is late.\tIl est tard.\n"
    done = cli("clean", "-", *EN_FR, "-o", "-", input=given)
    assert done.stdout == "The sea is calm.\tLa mer est calme.\nIt is late.\tIl est tard.\n"


def test_a_closed_pipe_ends_quietly(good_pairs, write_pairs, tmp_path):
    command = [
        sys.executable,
        "-m",
        "corpustools",
        "clean",
        write_pairs(tmp_path / "a.tsv", good_pairs),
        *EN_FR,
        "-o",
        "-",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        messages = process.stderr.read()
    assert process.returncode == 0
    assert b"Error" not in messages


def test_score_drops_nothing(cli, good_pairs, write_pairs, tmp_path):
    pairs = [*good_pairs[:500], good_pairs[0], ("The sea is calm.", "")]
    done = cli("score", write_pairs(tmp_path / "a.tsv", pairs), *EN_FR[:4], "--adequacy", "lexical")
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    assert [tuple(row[:2]) for row in rows] == pairs
    assert rows[-2][2:] == [rows[0][2], "", "duplicate"]
    assert rows[-1][2:] == ["0.0000", "", "empty"]


@pytest.mark.parametrize(("limit", "code"), [("rejected>10%", 1), ("empty>50%", 0)])
def test_an_audit_gates_a_pipeline(cli, good_pairs, write_pairs, tmp_path, limit, code):
    pairs = write_pairs(tmp_path / "a.tsv", [*good_pairs[:3], ("The sea is calm.", "")])
    done = cli("audit", pairs, *EN_FR, "--json", "--fail-on", limit, "-o", tmp_path / "out")
    assert (done.returncode, json.loads(done.stdout)["reasons"]) == (code, {"empty": 1})
    assert {path.name for path in (tmp_path / "out").iterdir()} == {".corpustools", ".gitignore", "audit"}


def test_flags_outrank_the_settings_file(cli, good_pairs, write_pairs, tmp_path):
    (tmp_path / "c.toml").write_text('src = "en"\ntgt = "de"\nadequacy = "off"\n[limit]\ntoo_long = 5\n')
    pairs = write_pairs(tmp_path / "a.tsv", good_pairs[:2])
    done = cli("audit", pairs, "--config", tmp_path / "c.toml", "--tgt", "fr", "--json")
    summary = json.loads(done.stdout)
    assert (summary["languages"]["target"], summary["reasons"]) == ("fr", {"too_long": 2})


def test_bad_input_exits_with_2_and_an_inert_message(cli, tmp_path):
    done = cli("clean", tmp_path / "\x1b[2Jmissing.tsv", *EN_FR, "-o", tmp_path / "out")
    assert done.returncode == 2
    assert "missing.tsv" in done.stderr
    assert "Traceback" not in done.stderr
    assert "\x1b" not in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("words", "inputs", "excluded"),
    [
        ("in --exclude a b", "in", "a b"),
        ("in --exclude=a b", "in", "a b"),
        ("in --exclude=a b --src=en more", "in more", "a b"),
        ("--exclude a in", "in", "a"),
        ("--exclude=a in", "in", "a"),
        ("--exclude=a b -- in more", "in more", "a b"),
        ("-- in --exclude=a b", "in --exclude=a b", ""),
        ("--exclude a b -", "-", "a b"),
        ("in --exclude - b", "in", "- b"),
        ("in --exclude a - b", "in", "a - b"),
    ],
)
@pytest.mark.parametrize("name", ["exclude", "test", "trusted"])
def test_a_second_benchmark_is_not_taken_for_an_input(name, words, inputs, excluded):
    clean = typer.main.get_command(build_app()).commands["clean"]
    given = clean.make_context("clean", ["-o", "out", *words.replace("exclude", name).split()]).params
    assert list(given["inputs"]) == inputs.replace("exclude", name).split()
    assert [*map(str, given[name] or [])] == excluded.split()


def test_stdout_is_utf8_in_any_locale(cli, ledger_of, tmp_path):
    ledger_of([("The water is good.", "Nsuo no yɛ papa.")], tmp_path, tgt="tw")
    done = cli("explain", tmp_path, "--id", "1", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Nsuo no yɛ papa." in done.stdout


def test_score_replaces_its_own_file_and_no_input(cli, good_pairs, write_pairs, tmp_path):
    (tmp_path / "in").mkdir()
    before = write_pairs(tmp_path / "in/a.tsv", good_pairs[:5]).read_bytes()
    trusted = write_pairs(tmp_path / "trusted.tsv", good_pairs[5:10])
    (tmp_path / "c.toml").write_text('src = "en"\ntgt = "fr"\nadequacy = "lexical"\ntrusted = "trusted.tsv"\n')
    command = ("score", "in", "--config", "c.toml", "-o")
    for name in ("in/a.tsv", trusted, "c.toml"):
        assert "is an input" in cli(*command, name, "--overwrite", cwd=tmp_path).stderr
    assert (tmp_path / "in/a.tsv").read_bytes() == before
    assert [cli(*command, "scores.tsv", cwd=tmp_path).returncode for _ in range(2)] == [0, 0]
