import re
import shutil

import datasets
import polars as pl
import pytest
from huggingface_hub import DatasetCard
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from corpustools import InputError, clean
from corpustools.dataset.card import check_card_settings, render_card
from corpustools.dataset.card_edits import parse_card, rewrite_card

SCHEMA = pl.Schema({"id": pl.Int64, "translation": pl.Struct({"en": pl.String, "fr": pl.String})})


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return lambda out, *name: datasets.load_dataset(str(out), *name, cache_dir=tmp_path / "cache")


@pytest.fixture
def card(summary):
    def render(previous=None, changes=None, **given):
        unset = {"settings": summary["settings"] | {"license": None} | given}
        return render_card(summary | unset | (changes or {}), SCHEMA, previous)

    return render


def metadata(text):
    return DatasetCard(text).data.to_dict()


def test_datasets_opens_both_configs(out, summary, load):
    default, normalized = load(out), load(out, "normalized")
    assert default.num_rows == normalized.num_rows == summary["splits"]
    assert default["train"].features["translation"] == datasets.Translation(["en", "fr"])
    assert normalized["test"][0]["translation"]["en"] == default["test"][0]["translation"]["en"].lower()


@pytest.mark.parametrize("tgt", ["fr", None])
def test_datasets_opens_a_corpus_too_small_for_every_split(tmp_path, good_pairs, load, tgt):
    rows = pl.DataFrame(good_pairs[:2], schema=["en", "fr"], orient="row").with_columns(no=pl.lit("yes"))
    clean(rows if tgt else rows.select("en"), tmp_path / "out", src="en", tgt=tgt, adequacy="off")
    assert [load(tmp_path / "out", name).num_rows for name in ("default", "normalized")] == [{"train": 2}] * 2


def test_the_card_gives_the_summarys_counts_and_no_local_path(out, summary, inputs):
    text = (out / "README.md").read_text("utf-8")
    for name, rows in [*summary["reasons"].items(), *summary["repairs"].items(), *summary["splits"].items()]:
        assert f"| {name} | {rows} |" in text
    assert "| second.tsv | 120 | 100 | 20 |" in text
    assert summary["signature"] in text and summary["recipe"] in text
    assert inputs[0].parent.name not in text and str(out) not in text


@pytest.mark.parametrize(("kept", "size"), [(999, "n<1K"), (1000, "1K<n<10K"), (2_500_000, "1M<n<10M")])
def test_the_metadata_takes_the_hubs_forms(card, kept, size):
    facts = {"kept": kept, "tags": {"source": "no", "target": "tw-akuapem"}, "dialects": {"tw-akuapem": 1, "tw": 1}}
    found = metadata(card(changes=facts))
    assert (found["language"], found["language_bcp47"]) == (["no", "tw"], ["no", "tw-akuapem", "tw"])
    assert found["size_categories"] == [size]
    assert "license" not in found


def test_a_licence_is_an_id_of_the_hub_and_never_a_guess(card):
    assert metadata(card(license="CC BY-SA 4.0"))["license"] == "cc-by-sa-4.0"
    with pytest.raises(InputError, match=r"cc-by-4\.0.*--license other"):
        check_card_settings("cc-by", None)


def test_title_licence_and_citation_outlive_a_run_that_does_not_repeat_them(card):
    first = card(title="Market talk", license="mit", citation="@misc{talk,\n  title = {Talk}\n}")
    assert card(first) == first
    changed = card(first, license="cc0-1.0")
    assert "as cc0-1.0" in changed and "as mit" not in changed and "# Market talk" in changed


def test_the_maintainers_metadata_survives(card):
    own = "license: other  # asked on Monday\nlicense_name: our-terms\nversion: 1.10\nnote: |\n  a # b\n  c\n"
    edited = card().replace("tags:\n", f"{own}tags:\n- health\n").replace("- fr\n", "- fr\n- bm\n", 1)
    edited = edited.replace("configs:\n", "configs:\n- config_name: extra\n  data_files: extra.csv\n")
    text = card(edited, {"tags": {"source": "en", "target": "de"}})
    found = metadata(text)
    assert (found["language"], found["tags"], found["note"]) == (
        ["en", "de", "bm"],
        ["corpustools", "health"],
        "a # b\nc\n",
    )
    assert [config["config_name"] for config in found["configs"]] == ["default", "normalized", "extra"]
    assert "version: 1.10" in text and text.count("# asked on Monday") == 1
    assert "gives the licence as other, our-terms" in text


def test_edits_stay_where_they_were_made(card, summary):
    edited = (
        card()
        .replace("# English–French parallel corpus", "# Our corpus\n\nGathered in Kumasi.")
        .replace("## Limits\n\n", "## Limits\n\n- Mostly about markets.\n")
        .replace("@misc{dataset,\n", "@misc{dataset,\n  author = {The team},\n")
        .replace("This card's metadata names no licence.", "Ask us first.")
    ) + "\n## Thanks\n\n```\nTo all.\n```\n"
    assert card(edited) == edited
    assert card("\ufeff" + edited.replace("\n", "\r\n")) == edited
    later = card(edited, {"signature": "next"})
    assert re.sub("<!--.*", "", later) == re.sub("<!--.*", "", edited).replace(summary["signature"], "next")


def test_an_edit_of_a_line_that_has_changed_is_kept_beside_the_new_line(card, summary, caplog):
    edited = card().replace("sentence pairs in", "market sentences in")
    text = card(edited, {"kept": 77})
    assert "77 sentence pairs in" in text and f"{summary['kept']} market sentences in" in text
    assert "lines that you edited under 'overview'" in caplog.text
    assert card(text, {"kept": 77}) == text


def test_a_card_written_by_hand_is_kept_whole(card):
    text = card("---\n{license: mit}\n---\n# Mine\n\nAll my words.\n")
    assert "# Mine\n\nAll my words.\n" in text and metadata(text)["license"] == "mit"


LINES = st.lists(st.sampled_from(["", "```", "## Heading", "| a | 1 |", "| a | 2 |", "- point"]), max_size=6)


@settings(max_examples=150)
@given(LINES, LINES, st.lists(st.tuples(st.integers(0, 20), st.booleans()), max_size=4))
def test_no_line_of_the_maintainers_is_ever_lost_or_doubled(old, new, edits):
    def rewrite(previous, lines):
        sections = {"one": "\n".join(["# One", *lines]).strip()} | ({"two": "## Two"} if len(lines) % 2 else {})
        return rewrite_card(parse_card(previous), {"tags": ["a"]}, sections)

    head, _, body = rewrite(None, old).rpartition("---\n")
    lines = body.split("\n")
    for number, (place, replaces) in enumerate(edits):
        lines[place % len(lines) : place % len(lines) + replaces] = [f"Own line {number}."]
    again = rewrite(rewrite(head + "---\n" + "\n".join(lines), new), new)
    assert sorted(line for line in again.split("\n") if "Own" in line) == sorted(
        line for line in lines if "Own" in line
    )


def test_broken_metadata_stops_the_run_and_loses_nothing(out, inputs, tmp_path):
    copy = shutil.copytree(out, tmp_path / "out")
    (copy / "README.md").write_text("---\ntags: [a]\npretty_name: Twi: a corpus\n---\nMine.\n")
    with pytest.raises(InputError, match=r"README\.md, line 3"):
        clean(inputs, copy, src="en", tgt="fr", adequacy="off")
    assert (copy / "README.md").read_text().endswith("Mine.\n")


def test_names_stay_text(card, summary):
    name = "<img src=x> | **a** [b](c) `d` _e_ &amp;\n<!-- corpustools:use -->\n# f"
    changes = {"inputs": [summary["inputs"][0] | {"origin": name}], "recipe": f"title = '```\n{name}'"}
    text = card(changes=changes, title=name)
    html = MarkdownIt().enable("table").render(DatasetCard(text).text)
    assert not any(tag in html for tag in ("<img", "<strong", "<a ", "<em", "<code>d<", "<h1>f"))
    assert "<td>&lt;img src=x&gt; | **a** [b](c) `d` _e_ &amp;amp;" in html
    assert card(text, changes) == text


def test_the_card_says_what_people_did_and_not_who(views):
    statistics = {
        "reviewers": {"Abena": 2, "Yaw": 1},
        "agreement": [{"reviewers": ["Abena", "Yaw"], "pairs": 1, "kappa": 0.75}],
        "sample": {"pairs": 20, "errors": 1, "rate": 0.05, "low": 0.009, "high": 0.236},
    }
    rows = {"source": list("abc"), "target": "x", "review": ["accepted", "corrected", None], "drafted_by": "org/model"}
    text = render_card(views(rows, review_statistics=statistics)[0], SCHEMA, None)
    for words in ("2 people reviewed 2 rows", "kappa is 0.75", "5.0% had errors", "1 machine translation that no"):
        assert words in text
    assert "Abena" not in text
