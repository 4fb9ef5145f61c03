import polars as pl
import pytest

from corpustools import clean
from corpustools.core.ledger import KEPT, LEDGER, scan_ledger, with_missing
from corpustools.core.summary import read_summary
from corpustools.languages.pair import LanguagePair
from corpustools.report.digest import digest, merge
from corpustools.report.summarize import summarize
from corpustools.text.scan import Scan

NOISE = [
    ("The same words stand on both sides here.", "The same words stand on both sides here."),
    ("The <b>bus</b> is late &amp; the shop is shut.", "Le bus est en retard et le magasin est fermÃ©."),
    ("Mr. Diallo told her that she won't go.", "M. Diallo lui a dit qu'elle ne partira pas."),
    ("Write to ama@example.org or call +233 24 123 4567.", "Écrivez à ama@example.org ou appelez le +233 24 123 4567."),
    ("Nothing faces this sentence.", ""),
]


@pytest.fixture(scope="session")
def inputs(tmp_path_factory, good_pairs, write_pairs):
    """Two files, of which the second repeats 20 rows of the first."""
    folder = tmp_path_factory.mktemp("private-folder")
    first = write_pairs(folder / "first.tsv", good_pairs[:200] + NOISE)
    return [first, write_pairs(folder / "second.tsv", good_pairs[180:300])]


@pytest.fixture(scope="session")
def out(tmp_path_factory, inputs):
    """A finished dataset. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("out")
    clean(inputs, folder, src="en", tgt="fr", adequacy="off", license="cc-by-4.0", skip="contact_details")
    return folder


@pytest.fixture(scope="session")
def summary(out):
    return read_summary(out)


@pytest.fixture(scope="session")
def ledger(out):
    return scan_ledger(out).collect()


@pytest.fixture(scope="session")
def adequacy():
    """Findings, with a shifted stretch, for a ledger of 1,000 rows."""
    shift = {
        "origin": "made.tsv",
        "first_line": 501,
        "last_line": 750,
        "first_id": 501,
        "last_id": 750,
        "offsets": [-2],
    }
    found = {"noise_share": 0.25, "embedded": 300, "encoder_weight": 0.9, "notes": [], "shifts": [shift]}
    return {"mode": "auto", "cutoff": 0.4} | found


@pytest.fixture(scope="session")
def views(summary):
    """The summary and the digest of ledger rows that a test makes up, with the facts that it gives."""

    def make(rows, shard_rows=1000, **facts):
        rows = pl.DataFrame(rows).with_row_index("id", 1)
        usual = {"origin": pl.lit("made.tsv"), "line": "id", "source_original": "source", "target_original": "target"}
        rows = with_missing(rows.with_columns(**{k: v for k, v in usual.items() if k not in rows}), LEDGER).cast(LEDGER)
        rows = rows.with_columns(
            pl.col("split").fill_null(pl.when(KEPT).then(pl.lit("train"))),
            _pair_key=Scan(rows["source"] + rows["target"]).keys(),
            _source_length=pl.col("source").str.len_chars(),
            _target_length=pl.col("target").str.len_chars(),
            _position="id",
            _duplicate_origin=pl.lit(None, pl.String),
        )
        counted = summarize(merge([]), {"languages": {}})
        facts = {key: value for key, value in summary.items() if key not in counted} | facts
        pair = LanguagePair.of(*facts["tags"].values())
        shards = rows.iter_slices(shard_rows)
        total = merge(digest(it, it.filter(KEPT), pair, ["contact_details"], rows.height) for it in shards)
        return summarize(total, facts | {"languages": facts["tags"]}), total

    return make
