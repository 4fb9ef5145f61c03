import json

import pytest

from corpustools import InputError
from corpustools.report.explain import explain


def test_a_repaired_row_shows_its_original_and_each_repair(cli, out):
    text = cli("explain", out, "--line", 202).stdout
    for words in ("first.tsv, line 202", "kept", "est fermÃ©.", "est fermé.", "mojibake: ", "tags: ", "entities: "):
        assert words in text


def test_a_duplicate_names_the_copy_that_was_kept(cli, out):
    row = json.loads(cli("explain", out, "--line", 1, "--origin", "second.tsv", "--json").stdout)
    assert (row["reason"], row["kept_copy"]["origin"], row["kept_copy"]["line"]) == ("duplicate", "first.tsv", 181)
    assert row["why"]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({"line": 3}, [3, 208]),
        ({"id": 208}, [208]),
        ({"grep": "<B>BUS"}, [202]),
        ({"grep": "e\u0301crivez"}, [204]),
        ({"grep": "call +233"}, [204]),
        ({"grep": ".*"}, []),
        ({"reason": "duplicate", "max_rows": 2}, [206, 207]),
    ],
)
def test_rows_are_found(out, query, ids):
    assert [row["id"] for row in explain(out, **query)] == ids


def test_a_question_without_an_answer_is_an_error(cli, out):
    with pytest.raises(InputError, match="--line N"):
        explain(out)
    result = cli("explain", out, "--id", 9999)
    assert result.returncode == 2 and "has 325 rows" in result.stderr


def test_text_cannot_drive_the_terminal(cli, ledger_of, tmp_path):
    ledger_of([("The [red]door\x1b[2J is\nshut.", "La porte est fermée.")], tmp_path)
    text = cli("explain", tmp_path, "--id", 1).stdout
    assert "\x1b" not in text and r"The [red]door\x1b[2J is\nshut." in text
