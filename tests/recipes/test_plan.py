"""Which pairs a run has, and which files each of them reads."""

import polars as pl
import pytest

from corpustools import InputError
from corpustools.io.readers import read_sets
from corpustools.recipe.plan import plan_pairs
from corpustools.recipe.reading import read_recipe


def planned(*inputs, **options):
    return plan_pairs(read_recipe(inputs, options, may_replace_sources=False))


def read(*inputs, **options):
    """By pair, each origin with the first word of its target."""
    found = {}
    for name, plan in planned(*inputs, **options).items():
        rows = pl.concat((rows for _, rows in read_sets([part.inputs for part in plan.parts])), how="diagonal")
        found[name] = dict(rows.select("origin", pl.col("target_original").str.extract(r"\w+", 0)).rows())
    return found


@pytest.fixture
def table():
    rows = [[f"{word} number {count} is here." for word in ("Hello", "Sannu", "Bawo", "Salut")] for count in range(3)]
    return pl.DataFrame(rows, schema=["en", "hau", "Yoruba", "fr"], orient="row")


@pytest.mark.parametrize("tgt", ["ha,yo", "Yoruba, hau", ["ha", "yo"], "all"])
def test_a_wide_table_by_its_header(table, save, tgt):
    name = save("a.tsv", table.drop("fr").with_columns(id=pl.int_range(3), man=pl.lit("yes")))
    assert read(name, src="en", tgt=tgt) == {"en-ha": {"a.tsv": "Sannu"}, "en-yo": {"a.tsv": "Bawo"}}


def test_a_table_without_a_header_needs_its_columns_named(table, save):
    name = save("a.tsv", table, include_header=False)
    with pytest.raises(InputError, match=r"a\.tsv has none of the pairs asked for, or does not say which"):
        planned(name, src="en", tgt="ha,yo")
    assert read(name, src="en", tgt="yo,ha", columns="1,3,2") == {
        "en-ha": {"a.tsv": "Sannu"},
        "en-yo": {"a.tsv": "Bawo"},
    }


def test_each_file_goes_to_the_pairs_that_it_holds(table, save):
    inputs = [
        save("wide.tsv", table),
        save("health.tsv", table.select("en", "Yoruba")),
        save("bible.en-ha.tsv", table.select("en", "hau"), include_header=False),
        *(save(f"news.{name}", table.select(name), include_header=False) for name in ("en", "hau", "Yoruba")),
    ]
    assert read(*inputs, src="en", tgt="ha,yo") == {
        "en-ha": dict.fromkeys(["wide.tsv", "bible.en-ha.tsv", "news.en + news.hau"], "Sannu"),
        "en-yo": dict.fromkeys(["wide.tsv", "health.tsv", "news.en + news.Yoruba"], "Bawo"),
    }


@pytest.mark.parametrize("languages", [{}, {"src": "en,fr", "tgt": "ha,yo"}])
def test_a_folder_names_its_pairs(table, save, caplog, languages):
    save("in/en-hau/a.tsv", table.select("en", "hau"), include_header=False)
    save("in/fr-yor/a.tsv", table.select("fr", "Yoruba"), include_header=False)
    save("in/people.tsv", table.select("en", "fr"), include_header=False)
    assert read("in", **languages) == {"en-ha": {"en-hau/a.tsv": "Sannu"}, "fr-yo": {"fr-yor/a.tsv": "Bawo"}}
    assert caplog.messages == ["Skipped: in/people.tsv (not part of a pair in these languages)."]


def test_side_files_go_to_their_pairs(table, save):
    hausa, yoruba = save("a.tsv", table.select("en", "hau")), save("b.tsv", table.select("en", "Yoruba"))
    plans = planned(table, src="en", tgt="ha,yo", test=hausa, trusted=yoruba, exclude=hausa)
    files = [[len(it.settings.test), len(it.settings.trusted), len(it.settings.exclude)] for it in plans.values()]
    assert files == [[1, 0, 1], [0, 1, 1]]
    with pytest.raises(InputError, match=r"--test b\.tsv: it cannot be read in the languages of any pair"):
        planned(table, src="en", tgt="ha,fr", test=yoruba)


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ("a.tsv", {"src": "en", "tgt": "ha,ig"}, "No input has pairs with Igbo"),
        ("a.tsv", {"src": "en", "tgt": "ha,xx"}, "Unknown language 'xx'"),
        ("a.tsv", {"src": "en,ha"}, "Give --tgt"),
        ("a.tsv", {}, "Name the source language"),
        ("b.tsv", {"src": "en", "tgt": "ha,yo"}, r"b\.tsv does not exist"),
        ("-", {"src": "en", "tgt": "ha,yo"}, "Save it to a file"),
    ],
)
def test_refusals_name_their_cause(table, save, given, options, message):
    save("a.tsv", table)
    with pytest.raises(InputError, match=message):
        planned(given, **options)


@pytest.mark.parametrize(
    ("own", "held", "name"),
    [("", [], "fr-en"), ("", ["en-fr"], "en-fr"), ('src = "eng"', ["fr-en"], "en-fr"), ('tgt = "fr"', [], "en-fr")],
)
def test_a_pair_runs_as_the_recipe_says_or_else_as_before(table, save, tmp_path, own, held, name):
    source = f'[[source]]\nfiles = "{save("a.tsv", table)}"\nsrc = "fr"\ntgt = "en"'
    (tmp_path / "dataset.toml").write_text(f"{own}\n{source}")
    plans = plan_pairs(read_recipe([], {"config": "dataset.toml"}, may_replace_sources=False), held=held)
    assert list(plans) == [name] and plans[name].parts[0].is_turned == (name == "en-fr")
