import re
import shutil

import polars as pl
import pytest

from corpustools import InputError, align, audit, mine
from corpustools.config import configure, pair_of
from corpustools.io.readers.articles import read_articles
from corpustools.io.readers.read_options import ReadOptions
from corpustools.models.mining import miner
from corpustools.report.findings import headline
from corpustools.report.gates import parse_gate
from corpustools.tools.align import write_pairs
from corpustools.tools.mine import mine_to_file

OPTIONS = {"src": "en", "tgt": "fr"}
TRANSLATED = {
    "ferry-returns": "retour-du-bac",
    "measles-campaign": "campagne-rougeole",
    "school-library": "bibliotheque-scolaire",
}
COMPARABLE = {"mopti-floods": "inondations-mopti"}


@pytest.fixture(scope="module")
def texts(samples):
    """The lines of each page of the sample site, less its footer."""
    pages = samples.glob("site/*/*.html")
    return {page.stem: re.findall("<(?:h1|p)>(.*)</", page.read_text("utf-8"))[:-1] for page in pages}


@pytest.fixture(scope="module")
def translations(texts):
    pairs = {pair for names in TRANSLATED.items() for pair in zip(*map(texts.get, names), strict=True)}
    return pairs | {(texts["mopti-floods"][3], texts["inondations-mopti"][4])}


def pile(*articles, **columns):
    return pl.DataFrame({"text": ["\n".join(lines) for lines in articles], **columns})


def pairs_of(mined):
    return set(mined["source", "target"].rows())


def test_a_crawl_gives_its_translations_and_clean_keeps_articles_whole(cli, samples, translations, ledger_of, tmp_path):
    out = tmp_path / "pairs.tsv"
    result = cli("mine", samples / "site", "--src", "en", "--tgt", "fr", "-o", out)
    assert re.search(r"English +5 +4 +33 +23\nFrench +5 +4 +33 +23\n", result.stderr)
    assert not list(tmp_path.glob("*.mining"))
    ledger = ledger_of([out], test_size="7", validation_size="0")
    assert pairs_of(ledger) == translations
    assert set(ledger["document", "target_document"].rows()) == {
        (f"https://news.example/en/{source}", f"https://news.example/fr/{target}")
        for source, target in (TRANSLATED | COMPARABLE).items()
    }
    assert set(ledger["split"]) == {"train", "test"}
    assert ledger["document", "split"].n_unique() == 4


def test_content_outranks_file_names_and_an_untranslated_copy(texts, translations, tmp_path):
    sides = {"a": [*TRANSLATED, *COMPARABLE], "b": [*COMPARABLE.values(), *TRANSLATED.values(), "ferry-returns"]}
    for folder, names in sides.items():
        (tmp_path / folder).mkdir()
        for number, name in enumerate(names):
            (tmp_path / folder / f"{number}.txt").write_text("\n".join(texts[name]), "utf-8")
    mined = mine(tmp_path / "a", tmp_path / "b", "lines", **OPTIONS)
    assert pairs_of(mined) == translations
    assert set(mined["document", "target_document"].rows()) == {(f"{n}.txt", f"{(n + 1) % 4}.txt") for n in range(4)}


def test_small_batches_give_the_same_pairs_on_any_number_of_cores(texts, translations, monkeypatch):
    monkeypatch.setattr(miner, "BATCH", 10)
    names = TRANSLATED | COMPARABLE
    piles = pile(*map(texts.get, names)), pile(*map(texts.get, names.values()))
    alone, together = (mine(*piles, "lines", jobs=jobs, **OPTIONS) for jobs in (1, 3))
    assert pairs_of(alone) == translations
    assert alone.equals(together)


def test_sentences_that_changed_places_are_found(texts):
    source, target = texts["ferry-returns"], texts["retour-du-bac"]
    mined = mine(pile(source), pile(target[4:] + target[:4]), "lines", **OPTIONS)
    assert pairs_of(mined) <= set(zip(source, target, strict=True))
    assert len(mined) >= 6


@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        (["ferry-returns", "chess-champion"], ["campagne-rougeole", "festival-de-kora", "inondations-mopti"]),
        (["school-library"], ["festival-de-kora"]),
    ],
)
def test_unrelated_piles_give_nothing(sources, targets, texts):
    mined = mine(pile(*map(texts.get, sources)), pile(*map(texts.get, targets)), "lines", **OPTIONS)
    assert mined.is_empty()
    assert mined.columns[:4] == ["source", "target", "confidence", "document"]


def test_piles_that_share_no_term_give_nothing():
    assert mine(pile(["Aaa eee."]), pile(["Ooo uuu iii."]), src="qaa", tgt="qab").is_empty()


@pytest.mark.parametrize(
    ("source", "targets"),
    [
        ({"url": ["https://a.example/en/7"]}, {"url": ["https://a.example/fr/6", "https://a.example/fr/7"]}),
        ({"link": ["http://a.example/7"]}, {"link": ["http://a.example/6?lang=fr", "http://a.example/7?lang=fr"]}),
        ({"date": ["2024-03-04T10:00:00Z"]}, {"date": ["2023-03-04", "2024-03-05"]}),
    ],
)
def test_an_address_or_a_date_decides_between_near_copies(source, targets, texts):
    versions = [[*texts["retour-du-bac"], ending] for ending in ("Zzyx.", "Xyzz.")]
    mined = mine(pile(texts["ferry-returns"], **source), pile(*versions, **targets), "lines", **OPTIONS)
    assert len(mined["target_document"].unique()) == 1
    assert re.search("/7|:2$", mined["target_document"][0])


def test_an_hreflang_link_decides_between_near_copies(samples, tmp_path):
    shutil.copy(samples / "site/en/ferry-returns.html", tmp_path / "a.html")
    page = re.sub(".*hreflang.*", "", (samples / "site/fr/retour-du-bac.html").read_text("utf-8"))
    (tmp_path / "b.html").write_text(page.replace("retour-du-bac", "copie").replace("raconter", "zzyx"), "utf-8")
    (tmp_path / "c.html").write_text(page.replace("raconter", "xyzz"), "utf-8")
    assert set(mine(tmp_path, tmp_path, **OPTIONS)["target_document"]) == {"https://news.example/fr/retour-du-bac"}


def test_rows_that_name_one_document_are_an_article():
    rows = pl.DataFrame({"text": ["One.", "Two.", "Three.", "Four."], "doc_id": ["a", "a", "b", None]})
    articles = read_articles([rows], ReadOptions("en"))
    assert [(it.text, it.address[-1]) for it in articles] == [("One.\nTwo.", "1"), ("Three.", "3"), ("Four.", "4")]


def test_a_broken_run_resumes(samples, translations, tmp_path, monkeypatch):
    arguments = str(samples / "site/en"), str(samples / "site/fr"), tmp_path / "pairs.tsv", "sentences", False
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(miner, "choose", None)
        mine_to_file(*arguments, **OPTIONS)
    monkeypatch.setattr(miner, "pair_articles", None)  # that step is finished, so it must not run again
    assert pairs_of(mine_to_file(*arguments, **OPTIONS)[0]) == translations


def test_checkpoints_of_other_piles_are_not_used(texts, tmp_path):
    for source, target in list(TRANSLATED.items())[:2]:
        mined = mine(pile(texts[source]), pile(texts[target]), "lines", tmp_path, **OPTIONS)
        assert mined["source"].to_list() == texts[source]


@pytest.mark.parametrize(
    ("folders", "options", "message"),
    [
        (["fr", "en"], OPTIONS, "source holds no articles in English"),
        (["en"], OPTIONS, "crawl holds no articles in French"),
        (["en"], {"src": "qaa", "tgt": "qab"}, "cannot tell"),
        (["en", "fr"], {"src": "en"}, "needs two languages"),
    ],
)
def test_bad_input_is_refused(folders, options, message, samples):
    with pytest.raises(InputError, match=message):
        mine(*(samples / "site" / folder for folder in folders), **options)


def test_lines_that_align_left_alone_are_not_noise(texts, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(texts["ferry-returns"] + texts["chess-champion"]), "utf-8")
    (tmp_path / "b.txt").write_text("\n".join(texts["retour-du-bac"]), "utf-8")
    beads = align(tmp_path / "a.txt", tmp_path / "b.txt", "lines", adequacy="off", **OPTIONS)
    with (tmp_path / "pairs.tsv").open("wb") as stream:
        write_pairs(beads, stream, "plain", pair_of(configure(**OPTIONS)))
    summary = audit(tmp_path / "pairs.tsv", adequacy="off", **OPTIONS)
    assert summary["reasons"] == {"no_partner": 5}
    assert headline(summary).startswith("Kept 8 of 8 rows")
    assert parse_gate("rejected>0")(summary) is None
    assert "5 of 13" in parse_gate("no_partner>10%")(summary)
