from urllib.parse import urlsplit

import polars as pl
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def visit(browser, link, **options):
    page = browser.new_page(**options)
    page.goto(link)
    return page


def idle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def keys(page, *names):
    for name in names:
        idle(page)
        page.keyboard.press(name)
    idle(page)


def shown(page):
    expect(page.locator("#source")).to_be_visible()
    idle(page)
    return page.input_value("#source")


def test_two_reviewers_from_scoring_to_the_next_clean(browser, serve, out, tmp_path, twi_pairs, ledger_of):
    english = ["The rain fell all night long.", "The river rose.", "Nobody could cross it.", "Share this story."]
    twi = ["Osu tɔɔ anadwo mu nyinaa.", "Asubɔnten no yirii maa obiara antumi antwa."]
    (tmp_path / "story.en").write_text("\n".join(english), "utf-8")
    (tmp_path / "story.tw").write_text("\n".join(twi), "utf-8")
    ledger_of(twi_pairs, out, tgt="tw")
    arguments = (out, "--invite", "Ama", "--invite", "Kofi", "--overlap", 0)
    documents = ("--align", tmp_path / "story.en", tmp_path / "story.tw", "--split", "lines", "--adequacy", "lexical")
    server, links = serve(*arguments, *documents)
    ama = visit(browser, links[0])
    accepted = shown(ama)
    kofi = visit(browser, links[1], viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True)
    corrected = shown(kofi)
    assert accepted != corrected
    assert "token" not in ama.url

    # Ama works by keyboard: a slip that she undoes, a 10, and then an 8.
    keys(ama, "x", "u")
    assert shown(ama) == accepted
    keys(ama, "0")
    doubted = shown(ama)
    keys(ama, "d", "8")
    expect(ama.locator("#last")).to_have_text("Sent for a second look")

    # Kofi, on a phone, types a Greek letter for ɛ, and takes ɔ from its button.
    kofi.tap("#score-4")
    expect(kofi.locator("#save")).to_be_disabled()
    kofi.fill("#target", "Yε")
    kofi.get_by_role("button", name="ɔ", exact=True).tap()
    kofi.keyboard.type(" no paa.")

    server.kill()
    server.wait()
    kofi.tap("#save")
    expect(kofi.get_by_role("alert")).to_contain_text("did not answer")
    serve(*arguments, port=urlsplit(links[0]).port)
    kofi.tap("#save")

    expect(kofi.locator("#about")).to_contain_text("second opinion")
    assert shown(kofi) == doubted
    kofi.tap("#score-9")
    idle(kofi)
    rejected = shown(ama)
    keys(ama, "2", "Escape", "x")

    # Whatever the aligner proposed, Ama merges it all, and cuts it where she wants.
    ama.get_by_role("link", name="Align").click()
    beads = ama.locator("#beads .bead")
    beads.first.click()
    keys(ama, *"m" * (beads.count() - 1), "p", "Enter", "ArrowDown", "p")
    ama.get_by_label("Cut the source after 2").check()
    keys(ama, "Enter", "a", "a", "s")
    expect(ama.locator("#left")).to_have_text("All checked")

    ama.get_by_role("link", name="Progress").click()
    expect(ama.locator(".figures b")).to_have_text(["2", "1", "1", "0"])

    ledger = ledger_of(twi_pairs[::-1], out, tgt="tw")
    joined = "The river rose. Nobody could cross it."
    assert dict(ledger.drop_nulls("review").select("source", "review").rows()) == {
        accepted: "accepted",
        doubted: "accepted",
        corrected: "corrected",
        rejected: "rejected",
        english[0]: "accepted",
        joined: "accepted",
    }
    assert ledger.filter(source=doubted)["dialect"].item() == "tw-akuapem"
    data = dict(pl.read_parquet(out / "data/default/*.parquet")["translation"].struct.unnest().rows())
    assert data[corrected] == "Yɛɔ no paa."
    assert data[joined] == twi[1]
    assert rejected not in data
    card = (out / "README.md").read_text("utf-8")
    assert "4 accepted" in card and "1 corrected" in card and "1 rejected" in card
    assert "Kofi" not in card


def test_text_is_never_markup_and_a_blank_target_is_translated(browser, serve, out, ledger_of):
    hostile = "Type </textarea><img src=x onerror=\"document.title='hit'\"> here."
    pairs = [(hostile, "")]
    ledger_of(pairs, out, tgt="tw", skip="tags", title="<img src=x>")
    (out / "reviews").mkdir()
    (out / "reviews/guide.txt").write_text("10 Our <img src=x> own guide", "utf-8")
    page = visit(browser, serve(out)[1][0])
    page.get_by_label("Your name").fill("Ɛfua <img src=x>")
    keys(page, "Enter")

    assert shown(page) == hostile
    expect(page.locator("#guide")).to_contain_text("Our <img src=x> own guide")
    page.keyboard.type("Kyer")
    keys(page, "Alt+1", "w", "Enter")
    expect(page.locator("#finished")).to_be_visible()
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#progress")).to_contain_text("Ɛfua <img src=x>")
    assert page.locator("img").count() == 0
    assert ledger_of(pairs, out, tgt="tw", skip="tags").select("target", "reason").row(0) == ("Kyerɛw", None)


def test_words_without_a_counterpart_are_marked_except_in_the_random_sample(browser, serve, out, ledger_of, good_pairs):
    wrong = ("The doctor sold 37 chairs at the market.", "Le médecin a vendu 52 chaises au marché.")
    ledger_of([*good_pairs[:200], wrong], out, adequacy="lexical", min_adequacy=0.9)
    page = visit(browser, serve(out, "--invite", "Ama")[1][0])
    shown(page)
    page.click("#queue-rejected")
    expect(page.locator("#source")).to_have_value(wrong[0])
    expect(page.locator("#target-unmatched mark")).to_have_text(["52"])
    page.click("#queue-sample")
    expect(page.locator("#target-unmatched")).to_be_hidden()
