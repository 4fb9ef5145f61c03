import pytest

ROWS = [
    ("It costs 1.5 euros.", "Cela coûte 1,5 euro."),
    ("It costs 1.5 euros.", "Cela coûte 1,5 euro."),
    ("it costs  1.5 euros", "CELA COÛTE 1,5 EURO !"),
    ("It costs 15 euros.", "Cela coûte 15 euro."),
    ("It costs 1.5 euros.", "Le prix est de 1,5 euro."),
    ("It is 5 degrees.", "Il fait 5 degrés."),
    ("It is -5 degrees.", "Il fait -5 degrés."),
    ("The fee is 5%.", "Les frais sont de 5 %."),
    ("The fee is $5.", "Les frais sont de 5 $."),
]


@pytest.mark.parametrize("shard_rows", [2, 100])
def test_copies_point_to_the_one_that_was_kept(ledger_of, shard_rows):
    ledger = ledger_of(ROWS, shard_rows=shard_rows)
    assert ledger.drop_nulls("reason").select("id", "reason", "duplicate_of").rows() == [
        (2, "duplicate", 1),
        (3, "near_duplicate", 1),
    ]


@pytest.mark.parametrize(("skip", "rejected"), [("near_duplicate", [2]), ("duplicate", [3])])
def test_either_kind_can_be_kept(ledger_of, skip, rejected):
    assert ledger_of(ROWS, skip=skip).drop_nulls("reason")["id"].to_list() == rejected


def test_amharic_spelling_variants_are_duplicates(ledger_of):
    pairs = [("The people want peace.", "ሕዝቡ ሰላም ይፈልጋል።"), ("The people want peace.", "ህዝቡ ሠላም ይፈልጋል።")]
    assert ledger_of(pairs, tgt="am")["reason"].to_list() == [None, "near_duplicate"]


def test_no_row_points_to_a_copy_that_was_rejected_later(ledger_of, tmp_path):
    benchmark = tmp_path / "benchmark.en"
    benchmark.write_text(ROWS[0][0] + "\n")
    ledger = ledger_of(ROWS[:2], exclude=benchmark)
    assert ledger.select("reason", "duplicate_of").rows() == [("excluded", None)] * 2
