import polars as pl
import pytest

from corpustools.report.highlight import changes
from corpustools.report.html import render_report
from corpustools.report.odd_characters import odd_characters


@pytest.fixture
def show(browser, tmp_path):
    """Open a report offline. It must ask for nothing but itself, and log no error."""
    page, faults = browser.new_page(offline=True), []
    file = tmp_path / "report.html"
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))

    def open_report(html, width=1100):
        file.write_text(html, "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        return page

    yield open_report
    page.close()
    assert not faults


def drawn(page, chart):
    return page.evaluate(
        "(id) => Object.fromEntries(Chart.getChart(id).data.datasets.map((d) => [d.label, d.data]))", chart
    )


def test_the_page_shows_the_ledgers_counts_and_rows(show, out, summary):
    page = show((out / "audit/report.html").read_text("utf-8"))
    for name in ("read", "kept", "rejected", "repaired"):
        assert page.inner_text(f"#{name}") == str(summary[name])
    for kind in ("reason", "repair"):
        for name, count in summary[f"{kind}s"].items():
            assert page.inner_text(f"#{kind}-{name} .count") == str(count)
    assert page.locator("#funnel td:last-child").all_inner_texts()[-2:] == [str(summary["kept"])] * 2
    assert "The same words stand on both sides" in page.inner_text("#reason-untranslated")
    assert "fermé" in page.locator("#repair-mojibake ins").all_inner_texts()
    assert "Mr. → Mister" in page.inner_text("#normalization")
    assert "2 e-mail addresses and 2 phone numbers" in page.inner_text("#people")
    assert [sum(rows) for rows in drawn(page, "chart-lengths").values()] == [summary["kept"]] * 2
    page.click("nav >> text=Sources")
    assert "second.tsv repeats 20 rows of first.tsv" in page.inner_text(":target")


def test_a_shifted_stretch_and_the_cut_off_stand_out(show, views, adequacy):
    scores = [0.1 if 500 <= row < 750 else 0.95 for row in range(998)] + [0.39, 0.41]
    reasons = ["shifted" if score == 0.1 else "not_translation" if score < 0.4 else None for score in scores]
    rows = {"source": [f"row {row}" for row in range(1000)], "target": "x", "adequacy": scores, "reason": reasons}
    page = show(render_report(*views(rows, adequacy=adequacy)))
    shifted = drawn(page, "chart-stretches")["Shifted"]
    assert set(shifted[63:93]) == {100} and set(shifted[:62] + shifted[94:]) == {0}
    assert "lines 501–750: translations stand 2 lines above" in page.inner_text(".alarm")
    assert sum(bar["y"] for bar in drawn(page, "chart-scores")["Rejected"]) == 251
    nearest = page.locator("#adequacy li:first-child .text:first-child").all_inner_texts()
    assert nearest == ["row 999", "row 998"]


def test_corpus_text_stays_text(show, views):
    text = '</script><img src="x.png"><b id="mine">{{ 7 * 7 }}</b>\x1b[2J\u202e'
    rows = {"source": text, "target": "x", "source_original": text * 2, "origin": text, "reason": ["too_long", None]}
    page = show(render_report(*views(rows | {"repairs": [["tags"]] * 2}, command=text, notes=[text])))
    assert page.locator("img, #mine").count() == 0
    assert page.locator("#reason-too_long .text").first.inner_text() == text[:-5] + "U+001B[2JU+202E"
    assert drawn(page, "chart-stretches")


def test_a_phone_needs_no_sideways_scrolling_in_any_script(show, views):
    rows = {"source": ["ሰላም ለዓለም። " * 30, "ሰ" * 900], "target": "کتاب‌ها را خواندم.", "origin": "a" * 120}
    tags = {"source": "am", "target": "fa"}
    page = show(render_report(*views(rows | {"reason": ["too_long", None]}, tags=tags, command="b" * 200)), width=340)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.locator("#reason-too_long [lang=am]:dir(ltr)").count() == 1
    assert page.locator("#reason-too_long [lang=fa]:dir(rtl)").inner_text() == rows["target"]


def test_a_corpus_with_nothing_kept_has_a_report(show, views):
    page = show(render_report(*views({"source": [""], "target": [""], "reason": ["empty"]})))
    assert page.inner_text("#kept") == "0"


def test_the_report_stays_small(views):
    number = pl.int_range(4000, eager=True)
    rows = {"source": "word " * 2000 + number.cast(str), "target": "x", "origin": number.cast(str) + ".tsv"}
    report = render_report(*views(rows | {"reason": ["too_long", "duplicate", "empty", "malformed"] * 1000}))
    assert len(report.encode()) < 300_000
    assert "3,971 other inputs" in report


def test_a_change_is_shown_even_at_the_end_of_a_long_text():
    before, after = changes("word " * 300 + "caf&eacute;\u200b", "word " * 300 + "café")
    assert len(before) < 300
    assert before.endswith('<del>caf&amp;eacute;<bdi class="unseen">U+200B</bdi></del>')
    assert after.endswith("word <ins>café</ins>")


def test_a_look_alike_is_told_from_its_letter():
    before, after = changes("Me pε", "Me pɛ")
    assert "U+03B5" in before and "U+025B" in after


def test_odd_characters_are_those_that_do_not_belong():
    found = odd_characters({"a": 90_000, "ɛ": 9000, "Ɛ": 1, "’": 5, "€": 5, "ε": 3, "Ã": 1, "\u200b": 2, "�": 4})
    assert {kind: [character.text for character in group] for kind, group in found.items()} == {
        "Invisible": ["\u200b"],
        "Letters of other scripts": ["ε"],
        "Rare letters": ["Ã"],
        "Symbols": ["�"],
    }
