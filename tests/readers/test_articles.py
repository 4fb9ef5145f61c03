"""Scraped news: pages, archives, sentences, and what sites repeat."""

import gzip
import io
import zlib

import brotli
import polars as pl
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from corpustools.core.errors import InputError
from corpustools.io.readers.source import zstd
from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.text.sentences import split_sentences

STORY = [
    "The council met on Monday to talk about the new market, which has stood empty since the rains.",
    "Traders told Dr. Mensah that the rent is too high for most of them to pay each month.",
    "A second meeting at the café will be held before the end of the year, the council said.",
]
PAGE = f"""<!DOCTYPE html><html><head><title>Market stands empty</title>
<link rel="canonical" href="https://news.example/market"><meta property="article:published_time" content="2024-05-02">
</head><body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><p>{STORY[0]} {STORY[1]}</p><p>{STORY[2]}</p></article><footer>All rights reserved</footer></body></html>"""


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Ofori paid 3.5 cedis to J. K. Asare.", '"Why?" he asked.', "No one knew!"]),
        ("fr", ["M. Traoré voit le Dr. Diarra.", "« Viens ! » dit-il.", "Oui."]),
        ("tw", ["Owura K. Mensah baa ha.", "Yehia sika no.", "Ɔkɔe."]),
        ("am", ["ዶ/ር አበበ እ.ኤ.አ. በ1990 መጡ።", "በ3፡30 ሄዱ፡፡", "ተመለሱ::", "ለምን?", "«አልመጣም።» አሉ።"]),
    ],
)
def test_sentences(language, sentences):
    assert split_sentences(" ".join(sentences), load_pack(parse_language(language))) == sentences


@pytest.mark.parametrize(
    ("language", "sentences"), [("zh", ["你好。", "他说：“走吧！”", "好"]), ("am", ["መጡ።", "ሄዱ፡፡", "አዎ"])]
)
def test_sentences_without_spaces(language, sentences):
    assert split_sentences("".join(sentences), load_pack(parse_language(language))) == sentences


def test_a_page_gives_its_main_text(read):
    rows = read({"a.html": PAGE}, tgt=None)
    assert rows["source_original"].to_list() == STORY
    assert rows.select("url", "title", "date").unique().rows() == [
        ("https://news.example/market", "Market stands empty", "2024-05-02")
    ]


@pytest.mark.parametrize("compressed", [True, False])
def test_a_warc_gives_the_pages_that_were_served(read, compressed):
    writer = WARCWriter(content := io.BytesIO(), gzip=compressed)
    for status, kind in (("404 Not Found", "text/html"), ("200 OK", "image/png"), ("200 OK", "text/html")):
        headers = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        body = PAGE.encode()
        record = writer.create_warc_record(
            "https://news.example/1", "response", io.BytesIO(body), len(body), http_headers=headers
        )
        writer.write_record(record)
    rows = read({"a.warc": content.getvalue()}, tgt=None)
    assert rows.select("line", "url", "source_original").rows() == [(3, "https://news.example/1", it) for it in STORY]
    with pytest.raises(InputError, match="cut off"):
        read({"a.warc": content.getvalue()[:-60]}, tgt=None)


def warc(body, headers, warc_headers=""):
    lines = "".join(f"{name}: {value}\r\n" for name, value in {"Content-Type": "text/html", **headers}.items())
    block = f"HTTP/1.1 200 OK\r\n{lines}\r\n".encode() + body
    start = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://news.example/1\r\n{warc_headers}"
    return f"{start}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


BODY = PAGE.encode()
PACKED = zlib.compress(BODY)
SENT = [
    (BODY, {"Content-Length": len(BODY)}),
    (gzip.compress(BODY), {"Content-Encoding": "x-gzip"}),
    (PACKED, {"Content-Encoding": "deflate"}),
    (PACKED[2:-4], {"Content-Encoding": "deflate"}),
    (brotli.compress(BODY), {"content-encoding": "BR"}),
    (zstd().compress(BODY), {"Content-Encoding": "zstd"}),
    (b"%x\r\n%b\r\n0\r\n\r\n" % (len(BODY), BODY), {"Transfer-Encoding": "Chunked"}),
    (b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED), {"Transfer-Encoding": "chunked", "Content-Encoding": "deflate"}),
]


@pytest.mark.parametrize(("body", "headers"), SENT, ids=range(len(SENT)))
def test_a_page_is_unpacked_and_a_cut_one_costs_only_itself(read, body, headers):
    rows = read({"a.warc": warc(body[:-40], headers) + warc(body, headers) + warc(BODY, headers)}, tgt=None)
    assert rows["reason"].to_list() == ["malformed"] + [None] * 6
    assert rows["source_original"].to_list() == ["https://news.example/1", *STORY, *STORY]


def test_a_page_that_the_crawler_cut_is_malformed(read):
    rows = read({"a.warc": warc(BODY[:-90], {}, "WARC-Truncated: length\r\n")}, tgt=None)
    assert rows["reason"].to_list() == ["malformed"]


def lithuanian_page(meta=""):
    return PAGE.replace("<head>", f"<head>{meta}").replace("the ", "šį ").replace("é", "ė")


@pytest.mark.parametrize(
    ("meta", "served", "encoding"),
    [
        ('<!-- <meta charset="koi8-r"> --><META CHARSET=windows-1257>', "", "cp1257"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=windows-1257">', "iso-8859-1", "cp1257"),
        ('<meta charset="utf-8">', "windows-1257", "cp1257"),
        ('<meta charset="windows-1251">', "iso-8859-1", "utf-8"),
        ('<meta charset="utf-16">', "", "utf-8"),
        ('<meta charset="utf-8">', "utf-8", "utf-16"),
    ],
)
def test_a_page_is_read_as_declared_unless_it_is_unicode(read, meta, served, encoding):
    record = warc(lithuanian_page(meta).encode(encoding), {"Content-Type": f"text/html; charset={served}"})
    assert read({"a.warc": record}, tgt=None)["source_original"][2].startswith("A second meeting at šį cafė")


def test_a_page_in_an_unnamed_code_page_is_not_guessed_at(read):
    page = lithuanian_page('<meta charset="utf-8">').replace(" šį", "\nšį").encode("cp1257")
    with pytest.raises(InputError, match="--encoding cp1252"):
        read({"pages/a.html": page}, tgt=None)
    assert read(["pages"], tgt=None)["reason"].to_list() == ["bad_encoding"]
    assert "šį cafė" in read(["pages"], tgt=None, encoding="cp1257")["source_original"][2]


def test_a_bad_byte_in_a_page_costs_only_its_sentence(read):
    assert read({"a.html": PAGE.encode("cp1252")}, tgt=None)["reason"].to_list() == [None, None, "bad_encoding"]


def test_a_table_of_articles(read):
    frame = pl.DataFrame({"url": ["a", "b"], "story": [" ".join(STORY), ""]})
    rows = read([frame], tgt=None, text_column="story")
    assert rows.select("line", "source_original", "url").rows() == [*((1, it, "a") for it in STORY), (2, "", "b")]
    assert rows["article"].n_unique() == 2


def test_a_cell_may_hold_a_page_or_its_paragraphs(read):
    frame = pl.DataFrame({"url": ["mine", None], "html": [PAGE, "<h1>Market</h1><p>It is empty.</p>"]})
    rows = read([frame], tgt=None, text_column="html")
    assert rows["source_original"].to_list() == [*STORY, "Market", "It is empty."]
    assert rows.select("url", "date").row(0) == ("mine", "2024-05-02")


def test_long_cells_are_articles_unless_the_column_is_named(read):
    frame = pl.DataFrame({"headline": ["Market"], "text": [" ".join(STORY * 5)]})
    assert read([frame], tgt=None).height == 15
    assert read([frame], tgt=None, columns="text").height == 1


@pytest.fixture
def site(good_pairs):
    """Five articles with a share prompt; then the first, edited, three times; then the prompt on another site."""
    sentences = [source for source, _ in good_pairs]
    stories = [sentences[start : start + 8] for start in range(0, 48, 8)]
    stories[5:5] = [[*stories[0][:7], sentences[100 + copy]] for copy in range(3)]
    urls = [f"https://news.example/{number}" for number in range(8)] + ["https://other.example/1"]
    return pl.DataFrame({"url": urls, "text": ["\n".join([*story, "Share this story."]) for story in stories]})


def test_boilerplate_and_copies_get_their_reasons(ledger_of, site):
    ledger = ledger_of(site, tgt=None, text_column="text", shard_rows=20)
    reasons = dict(ledger.group_by("line").agg("reason").rows())
    assert [reasons[line] for line in range(1, 6)] == [[None] * 8 + ["boilerplate"]] * 5
    assert [reasons[line] for line in range(6, 9)] == [["duplicate_article"] * 8 + ["boilerplate"]] * 3
    assert reasons[9] == [None] * 9


def test_an_article_with_every_sentence_edited_is_still_a_copy(ledger_of):
    edited = [STORY[0].replace("new", "big"), STORY[1].replace("too", "far too"), STORY[2].replace("said", "added")]
    ledger = ledger_of(pl.DataFrame({"text": [" ".join(STORY), " ".join(edited)]}), tgt=None, text_column="text")
    assert ledger["reason"].to_list() == [None] * 3 + ["duplicate_article"] * 3


def test_article_checks_can_be_turned_off(ledger_of, site):
    ledger = ledger_of(site, tgt=None, text_column="text", skip=["boilerplate", "duplicate_article"])
    assert set(ledger["reason"]) == {None, "duplicate"}
