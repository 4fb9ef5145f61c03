"""A dataset's sources in one TOML file, and the recipe that a run writes."""

import re
import shutil
import tomllib
from pathlib import Path

import polars as pl
import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from corpustools import InputError, audit, clean, scan_ledger
from corpustools.dataset.credits import Credit
from corpustools.dataset.licence_conflicts import licence_conflicts
from corpustools.recipe.paths import public_names

FRENCH = {"src": "en", "tgt": "fr", "adequacy": "off"}


def card_of(out):
    return Path(out, "README.md").read_text("utf-8")


def recipe_in(card):
    (block,) = (it for it in MarkdownIt().parse(card) if it.type == "fence" and it.info == "toml")
    return block.content


def published(out, split):
    return pl.read_parquet(f"{out}/data/default/{split}-*.parquet").unnest("translation")


def test_each_source_has_its_own_options_and_credit(wide, save, cook):
    save("a.tsv", wide[:40].select("es", "fr", "en"), include_header=False)
    save("raw/b.fr", wide[40:60].select("fr"), include_header=False)
    save("raw/b.en", wide[40:60].select("en"), include_header=False)
    summary = cook("""tgt = "fr"
        [[source]]
        name = "Village news"
        files = "a.tsv"
        columns = [3, 2]
        url = "https://example.org/news_(2020)"
        licence = "CC BY 4.0"
        citation = "@misc{news}"
        domain = "news"
        [[source]]
        name = "Reader"
        files = ["raw/b.fr", "raw/b.en"]
        src = "fra"
        tgt = "eng"
        license = "cc-by-nc-4.0"
        split = "dev"
    """)
    ledger, card = scan_ledger("out").collect(), card_of("out")
    assert ledger.select("source", "target").rows() == wide[:60].select("en", "fr").rows()
    assert set(published("out", "validation").select("origin", "domain").rows()) == {("Reader", None)}
    assert set(published("out", "train").select("origin", "domain").rows()) == {("Village news", "news")}
    assert "| [Village news](https://example.org/news_%282020%29) | cc-by-4.0 | news | 40 |" in card
    assert "```bibtex\n@misc{news}" in card and "Conflict" not in card
    assert DatasetCard(card).data.license == ["cc-by-4.0", "cc-by-nc-4.0"]

    Path("from-card.toml").write_text(recipe_in(card), "utf-8")
    assert clean(out="again", config="from-card.toml")["signature"] == summary["signature"]
    clean(out="out", config="dataset.toml", license="cc-by-4.0")
    clean(out="out", config="dataset.toml")
    assert DatasetCard(card_of("out")).data.license == "cc-by-4.0"
    assert "allows commercial use, unlike that of Reader (cc-by-nc-4.0)" in card_of("out")


def test_the_recipe_of_a_run_from_flags_gives_the_same_dataset(wide, save, tmp_path):
    inputs = [
        save("secret/a.en", wide[:40].select("en"), include_header=False),
        tmp_path / save("secret/test/b.tsv", wide[40:50].drop("es")),
        save("secret/a.fr", wide[:40].select("fr"), include_header=False),
    ]
    clean(inputs, "out", **FRENCH, limit={"too_long": 900}, exclude=save("secret/c.tsv", wide[:2].drop("es")))
    written = tomllib.loads(Path("out/audit/recipe.toml").read_text("utf-8"))
    assert written["source"] == [{"files": ["secret/a.en", "secret/a.fr"]}, {"files": [str(inputs[1])]}]
    again = clean(out="again", config="out/audit/recipe.toml")
    assert scan_ledger("again").collect().equals(scan_ledger("out").collect())
    assert again["signature"] in card_of("out") and "secret" not in card_of("out")

    shutil.copytree("secret", ".", dirs_exist_ok=True)
    Path("dataset.toml").write_text(recipe_in(card_of("out")), "utf-8")
    assert clean(out="from-card", config="dataset.toml")["signature"] == again["signature"]


@pytest.mark.parametrize(
    ("paths", "are_typed", "names"),
    [
        (["/x/mine/a.tsv", "../b.tsv", "~/c.tsv", "raw/d.tsv"], False, ["a.tsv", "b.tsv", "c.tsv", "raw/d.tsv"]),
        (["raw/one/a.tsv", "raw/two/a.tsv", "raw/b*/*.tsv"], True, ["one/a.tsv", "two/a.tsv", "b*/*.tsv"]),
        (["raw/en-ha/x.tsv", "raw/y.tsv", "hf://datasets/a/b"], True, ["en-ha/x.tsv", "y.tsv", "hf://datasets/a/b"]),
    ],
)
def test_the_card_names_no_local_folder(paths, are_typed, names):
    assert list(public_names(paths, are_typed).values()) == names


def test_a_frozen_split_is_published_whole_and_unchanged(wide, save, cook):
    rows = wide.drop("es")
    faulty = [
        (f"<b>{rows['en'][60]}</b>", rows["fr"][60]),
        rows.row(61)[::-1],
        rows.row(50),
        (rows["en"][62], ""),
        ("Write to ama@example.org today.", "Écrivez à ama@example.org aujourd'hui."),
    ]
    benchmark = pl.concat([rows[50:60], pl.DataFrame(faulty, rows.schema, orient="row")])
    save("gold.tsv", benchmark)
    save("corpus.tsv", pl.concat([rows[:50], rows[60:62].with_columns(pl.col("fr") + " Voilà.")]))
    corpus = 'tgt = "fr"\ntest_size = 5\n[[source]]\nfiles = "corpus.tsv"\n'
    cook(corpus)
    drawn = set(published("out", "test")["en"]) - set(rows["en"][60:62])

    summary = cook(corpus + '[[source]]\nfiles = "gold.tsv"\nsplit = "test"\nfrozen = true')
    test = published("out", "test")
    assert test.select("en", "fr").rows() == benchmark.rows()
    assert test["flag"].to_list() == [None] * 11 + ["swapped_sides", "duplicate", "empty", "contact_details"]
    assert summary["contacts"]["emails"] == 2 and summary["frozen"] == {"test": 15}
    rejected = scan_ledger("out").drop_nulls("reason").collect()
    assert set(rejected["source"]) == {*drawn, *rows["en"][60:62]}
    assert set(rejected.filter(pl.col("source").is_in(drawn))["reason"]) == {"displaced"}
    assert cook(corpus + '[[source]]\nfiles = "gold.tsv"\nsplit = "test"\nfrozen = true', resplit=True)["splits"] == {
        "train": 44,
        "validation": 6,
        "test": 15,
    }


def test_a_frozen_split_has_its_files_rows_and_says_if_others_join_it(wide, save, cook):
    lines = ["\t".join(row) for row in wide.drop("es")[:6].rows()]
    Path("gold.tsv").write_text("\n".join(["en\tfr", *lines[:3], "\t", "en\tfr", *lines[3:], "", ""]), "utf-8")
    save("more.tsv", wide[6:10])
    recipe = 'tgt = "fr"\n[[source]]\nfiles = "more.tsv"\nsplit = "test"\n'
    recipe += '[[source]]\nfiles = "gold.tsv"\nsplit = "test"\nfrozen = true'
    assert cook(recipe)["reasons"] == {"empty": 1, "header": 1}
    assert published("out", "test")["en"].to_list() == [*wide["en"][6:10], *wide["en"][:3], "", *wide["en"][3:6]]
    assert "test split also has 4 rows from outside the frozen sources" in Path("out/README.md").read_text("utf-8")

    Path("gold.tsv").write_text("\n".join(["en\tfr", *lines, "A cell\ttoo\tmany"]), "utf-8")
    with pytest.raises(InputError, match=r"gold\.tsv, line 8: this frozen row cannot be read \(malformed\)"):
        cook(recipe)


def test_a_frozen_set_outranks_other_pairs_and_may_stand_alone(wide, save, cook):
    save("a.tsv", wide[:20].drop("es"))
    save("b/test.tsv", wide[10:30].drop("fr"))
    save("b/train.tsv", wide[30:40].drop("fr"))
    pairs = cook("""
        [[source]]
        files = "a.tsv"
        tgt = "fr"
        split = "validation"
        frozen = true
        [[source]]
        files = "b"
        tgt = "es"
    """)["pairs"]
    assert pairs["en-fr"]["splits"] == {"train": 0, "validation": 20, "test": 0}
    assert pairs["en-es"]["reasons"] == {"pair_overlap": 10}


def test_one_pairs_benchmark_leaves_another_its_test_set(wide, save, cook):
    save("wide.tsv", wide[:100])
    save("gold.tsv", wide[100:105].drop("fr"))
    sources = '[[source]]\nfiles = "wide.tsv"\n[[source]]\nfiles = "gold.tsv"\nsplit = "test"\nfrozen = true'
    spanish, french = cook(f'tgt = "es,fr"\n{sources}')["pairs"].values()
    assert french["splits"] == {"train": 80, "validation": 10, "test": 10}
    assert (spanish["splits"]["test"], spanish["reasons"]) == (5, {"pair_overlap": 10})


def test_a_row_of_two_frozen_splits_stays_in_both(wide, save, cook):
    save("gold/dev.tsv", wide[:3].drop("es"))
    save("gold/test.tsv", wide[2:5].drop("es"))
    first, second = (cook('tgt = "fr"\n[[source]]\nfiles = "gold"\nfrozen = true') for _ in range(2))
    assert first["splits"] == second["splits"] == {"train": 0, "validation": 3, "test": 3}
    assert second["flags"] == {"duplicate": 1} and second["notes"] == []


def test_a_trusted_source_loses_no_pair_to_its_score(good_pairs, write_pairs, tmp_path):
    for name, pairs in {"a": good_pairs[:150], "b": good_pairs[150:300]}.items():
        wrong = (
            f"Nobody in room {name.upper()} knew the answer.",
            f"Il pleut beaucoup en automne, dit {name.upper()}.",
        )
        write_pairs(tmp_path / f"{name}.tsv", [*pairs, wrong, pairs[0]])
    Path("r.toml").write_text('[[source]]\nfiles = "a.tsv"\ntrusted = true\n[[source]]\nfiles = "b.tsv"')
    options = FRENCH | {"adequacy": "lexical", "min_adequacy": 1, "test_size": 0, "validation_size": 0}
    trusted, other = audit(config="r.toml", **options)["inputs"]
    assert trusted["reasons"] == {"duplicate": 1} and other["kept"] < 151


def test_a_rewrite_names_a_source_and_stands_in_the_recipe(wide, save, cook):
    for at, name in enumerate("abc"):
        save(f"{name}.tsv", wide[at : at + 1].drop("es"))
    summary = cook(
        """tgt = "fr"
        [[source]]
        name = "Radio: 2020"
        files = ["a.tsv", "b.tsv"]
        [[source]]
        files = "c.tsv"
        [[rewrite]]
        input = "Radio: 2020"
        pattern = '\\.$'
        replacement = "!"
    """,
        title="Radio",
    )
    assert [text[-1] for text in scan_ledger("out").collect()["source"]] == ["!", "!", "."]
    Path("from-card.toml").write_text(recipe_in(card_of("out")), "utf-8")
    assert clean(out="again", config="from-card.toml")["signature"] == summary["signature"]


def test_users_text_stays_text(wide, save, cook):
    save("a.tsv", wide[:5])
    text = "<img src=x> | **a** [b](c) `d`\n```\n# f"
    fields = "".join(f"{key} = '''{text}'''\n" for key in ("name", "license", "domain", "citation"))
    cook(f'tgt = "fr,es"\n[[source]]\nfiles = "a.tsv"\nurl = "https://example.org/)<img>|"\n{fields}')
    html = MarkdownIt().enable("table").render(DatasetCard(card_of("out")).text)
    assert not any(tag in html for tag in ("<img", "<strong", "<code>d<", "<h1>f"))
    assert re.findall('href="(.*?)"', html) == ["https://example.org/%29%3Cimg%3E%7C"]
    assert tomllib.loads(recipe_in(card_of("out")))["source"][0]["name"] == text


@pytest.mark.parametrize(
    ("sources", "own", "words"),
    [
        ("cc-by-4.0 cc0-1.0 cc-by-sa-4.0 cc-by-sa-3.0", "cc-by-sa-4.0", None),
        ("cc-by-nc-4.0 cc-by-nc-sa-4.0 mit", "cc-by-nc-sa-4.0", None),
        ("cc-by-sa-4.0 cc-by-nc-4.0", "", "No one licence covers"),
        ("cc-by-sa-4.0 cc-by-nc-sa-4.0", "", "No one licence covers"),
        ("odbl cc-by-sa-4.0", "", "No one licence covers"),
        ("cc-by-nd-4.0", "", "does not allow a changed version"),
        ("cc-by-nc-4.0", "apache-2.0", "allows commercial use"),
        ("cc-by-sa-4.0", "cc-by-nc-sa-4.0", "is not the share-alike licence"),
        ("cc-by-4.0", "cc0-1.0", "asks for no credit"),
    ],
)
def test_licences_that_conflict(sources, own, words):
    credits = [Credit("A", None, licence, None, None, False, False) for licence in sources.split()]
    assert [words in text for text in licence_conflicts(credits, own.split())] == ([True] if words else [])


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("", "Name the input files"),
        ('[source]\nfiles = "a.tsv"', "double brackets"),
        ('[[sources]]\nfiles = "a.tsv"', r"Start each source with the line \[\[source"),
        ('frozen = true\n[[source]]\nfiles = "a.tsv"', "move it below"),
        ('[[source]]\nfiles = "raw\\test.tsv"', "Write paths with /"),
        ('[[source]]\nfiles = "raw\\corpus.tsv"', "paths are written with /"),
        ('[[source]]\nfiles = "raw/a.tsv"', "starts from the working folder"),
        ('[[source]]\nname = "A"', "source 1: name its files"),
        ('[[source]]\nfile = "a.tsv"', "Did you mean 'files'"),
        ('[[source]]\nfiles = "a.tsv"\ntitle = "A"', "Move it above the first"),
        ('[[source]]\nfiles = "a.tsv"\nsplit = "gold"', "split = 'gold'"),
        ('[[source]]\nfiles = "a.tsv"\nheader = "maybe"', "source 1: --header 'maybe'"),
        ('[[source]]\nfiles = "a.tsv"\nurl = "/home/me/a.tsv"', "starts with https://"),
        ('[[source]]\nfiles = "a.tsv"\nfrozen = true\nsplit = "train"', "only a test or validation set"),
        ('[[source]]\nfiles = "a.tsv"\nfrozen = true\ntgt = "fr"', r"a\.tsv is frozen, but none of its rows"),
        ('[[source]]\nfiles = "a.tsv"\n[[source]]\nfiles = "a.tsv"\ntgt = "fr"', "en alone cannot share"),
    ],
)
def test_a_faulty_recipe_names_its_fault(wide, save, cook, recipe, message):
    save("a.tsv", wide[:5])
    with pytest.raises(InputError, match=message):
        cook(recipe)
    assert not Path("out").exists()


def test_inputs_do_not_replace_a_recipes_sources_by_mistake(cook):
    with pytest.raises(InputError, match="lists the dataset's sources"):
        cook('[[source]]\nfiles = "a.tsv"', inputs="b.tsv")
