import pytest

from corpustools import InputError
from corpustools.cli.results import print_outcome, print_verdict
from corpustools.report.gates import parse_gate
from corpustools.report.wording import share

COUNTS = {"read": 100, "kept": 93, "rejected": 7, "repaired": 0, "reasons": {"too_long": 4, "empty": 3}}
LEAKAGE = [{"splits": ["train", "test"], "rows": 2}]


def failure(expression, sampled_from=None):
    return parse_gate(expression)(COUNTS | {"leakage": LEAKAGE, "sampled_from": sampled_from})


@pytest.mark.parametrize(
    "gate", ["rejected>6.9%", "rejected >= 7 %", "Too-Long>3", "kept<0.95", "empty>0", "leakage>1"]
)
def test_a_gate_fails_past_its_limit(gate):
    assert gate.strip() in failure(gate)


@pytest.mark.parametrize("gate", ["rejected>7%", "rejected>0.07", "too_long>4", "kept<93", "duplicate>0"])
def test_a_gate_passes_at_its_limit(gate):
    assert not failure(gate)


def test_a_samples_counts_stand_for_the_whole():
    assert not failure("kept<1000", sampled_from=10_000)
    assert "about 400 in all" in failure("too_long>100", sampled_from=10_000)


@pytest.mark.parametrize(
    ("gate", "message"),
    [("rejected", "quotes"), ("rejcted>1", "'rejected'"), ("kept<150%", "100%"), ("kept<2.5", "whole")],
)
def test_a_bad_gate_is_refused(gate, message):
    with pytest.raises(InputError, match=message):
        parse_gate(gate)


def test_the_verdict_puts_the_worst_first(summary, adequacy, capsys):
    print_verdict(summary | {"leakage": LEAKAGE, "adequacy": adequacy, "notes": ["[red]a\x1b[2J.tsv is swapped."]})
    text = capsys.readouterr().out
    order = [
        text.index(words) for words in ("of 325 rows", "splits leak", "lines 501–750", "duplicate", "untranslated")
    ]
    assert order == sorted(order)
    assert r"[red]a\x1b[2J.tsv" in text


def test_the_closing_table_has_every_reason_and_repair(summary, capsys):
    print_outcome(summary)
    printed = capsys.readouterr()
    rows = [line.split()[:2] for line in printed.err.splitlines()]
    assert all([name, str(count)] in rows for name, count in (summary["reasons"] | summary["repairs"]).items())
    assert not printed.out


def test_an_input_far_worse_than_the_others_is_named(views, capsys):
    rows = {"source": ["a"] * 100, "target": "b", "origin": ["good"] * 70 + ["bad"] * 30}
    print_verdict(views(rows | {"reason": [None] * 85 + ["too_long"] * 15})[0])
    assert "bad loses 50.0% of its rows, most often as too_long" in " ".join(capsys.readouterr().out.split())


def test_a_share_is_never_rounded_to_none_or_all():
    assert [share(part, 100_000) for part in (0, 1, 99_999, 100_000)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]
