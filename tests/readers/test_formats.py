"""JSON, Parquet, workbooks, and the markup formats of machine translation."""

import io
import json

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from corpustools.core.errors import InputError
from corpustools.io.readers import decoding
from corpustools.io.readers import workbook as workbooks

PAIRS = [("It is cold.", "Il fait froid."), ("Tea & cake.", "Thé & gâteau.")]
RECORDS = [{"fr": target, "en": source} for source, target in PAIRS]


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def parquet(records):
    pl.DataFrame(records).write_parquet(content := io.BytesIO())
    return content.getvalue()


def unit(source, target):
    return f'<tu><tuv xml:lang="en-GB"><seg>{source}</seg></tuv><tuv lang="FR"><seg>{target}</seg></tuv></tu>'


def tmx(*units, prolog=""):
    return prolog + '<tmx version="1.4"><header/><body>\n' + "\n".join(units) + "\n</body></tmx>"


UNITS = [unit(*(text.replace("&", "&amp;") for text in pair)) for pair in PAIRS]
WMT = """<dataset id="t"><collection id="g"><doc id="d1" origlang="en">
<src lang="en"><p><seg id="1">It is cold.</seg>
<seg id="2">Tea &amp; cake.</seg></p></src>
<hyp lang="fr" system="x"><p><seg id="1">Machine.</seg></p></hyp>
<ref lang="fr" translator="A"><p><seg id="2">Thé &amp; gâteau.</seg><seg id="1">Il fait froid.</seg></p></ref>
</doc></collection></dataset>"""
FILES = {
    "flat.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\r".join(json.dumps({"translation": record}) for record in RECORDS) + "\r",
    "array.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "columns.json": json.dumps(pl.DataFrame(RECORDS).to_dict(as_series=False), indent=1),
    "pandas.json": json.dumps({key: dict(enumerate(it[key] for it in RECORDS)) for key in ("fr", "en")}),
    "keyed.json": json.dumps(dict(zip("ab", RECORDS, strict=True))),
    "named.json": json.dumps({"name": "Ours", "en": [it[0] for it in PAIRS], "fr": [it[1] for it in PAIRS]}),
    "split.json": json.dumps({"columns": ["fr", "en"], "index": [0, 1], "data": [it[::-1] for it in PAIRS]}),
    "rows.json": json.dumps(PAIRS),
    "hub.parquet": parquet([{"id": 1, "translation": record} for record in RECORDS]),
    "form.xlsx": workbook(notes=[["Fill in the next sheet."]], answers=[["Our form"], [], ["EN", "FR"], *PAIRS]),
    "a.tmx": tmx(*UNITS),
    "windows.xml": tmx(*UNITS, prolog='<?xml version="1.0" encoding="windows-1252"?>').encode("cp1252"),
    "trados.tmx": tmx(*UNITS, prolog='<?xml version="1.0" encoding="utf-16"?>').encode("utf-16"),
    "wmt.xml": WMT,
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_pairs(pairs, name):
    assert pairs({name: FILES[name]}) == PAIRS


def test_a_bad_json_line_costs_only_itself(read):
    lines = ['{"en": "One",', '{"en": "Two", "fr": 2, "tags": [1]}', "", '{"en": "Three"}', "[" * 5000, "7"]
    rows = read({"a.jsonl": "\n".join(lines)})
    assert rows["reason"].to_list() == ["malformed", None, None, "malformed", "malformed", "malformed"]
    assert rows.select("line", "target_original", "tags").row(1) == (2, "2", "[1]")
    assert rows["source_original"][0] == lines[0]


def test_half_an_emoji_in_a_json_array_costs_only_its_record(read):
    rows = read({"a.json": json.dumps([{"en": "Hi \ud83d", "fr": "Salut"}, {"en": "Hi 😀 \\ud83d", "fr": "Salut"}])})
    assert rows.select("source_original", "reason").rows() == [("Hi \ufffd", "bad_encoding"), ("Hi 😀 \\ud83d", None)]


def test_sheets(read):
    files = {"a.xlsx": workbook(train=[[], ["en", "fr"], [12, 12.5]], test=[["fr", "en"], ["Un", "One"]])}
    assert read(files).select("line", "source_original", "target_original", "given_split", "sheet").rows() == [
        (3, "12", "12.5", "train", "train"),
        (2, "One", "Un", "test", "test"),
    ]
    assert read(files, sheet="test").height == 1
    with pytest.raises(InputError, match="several sheets: one, two. Choose one with --sheet"):  # noqa: RUF043
        read({"b.xlsx": workbook(one=PAIRS, two=PAIRS)})


def test_sheets_without_the_corpus_are_skipped_and_a_table_may_go_on(pairs, caplog):
    book = workbook(
        first=[["English", "French"], *PAIRS],
        second=PAIRS,
        notes=[["Due", "May"], ["By", "Ama"]],
        german=[["English", "German"], ["Good day.", "Guten Tag."]],
        people=[["Name", "Address"], ["Ama Mensah", "Ring Road"]],
    )
    assert pairs({"a.xlsx": book}) == PAIRS * 2
    assert [record.getMessage().split("'")[1] for record in caplog.records] == ["notes", "german", "people"]


def test_a_workbook_is_bounded_by_its_unpacked_size(read, monkeypatch):
    book = workbook(long=[["en", "fr"], ["a" * 30_000, "b" * 30_000]])
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", 2 * len(book))
    with pytest.raises(InputError, match="over the limit"):
        read({"a.xlsx": book})


@pytest.mark.parametrize("block", [37, 1 << 20])
def test_tmx_units(read, monkeypatch, block):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block)
    coded = unit("A <bpt>&lt;b<sub>x</sub></bpt>red<ept>&lt;/b</ept> <hi>car</hi>.", "<![CDATA[Un </tu> rouge.]]>")
    lone = '<tu tuid="9"><prop type="domain">law</prop><tuv xml:lang="en"><seg>Alone.</seg></tuv></tu>'
    deep = unit("<hi>" * 300 + "</hi>" * 300, "x")
    rows = read({"a.tmx": tmx(coded, f"<!-- {UNITS[0]} -->", unit("S&P", "x"), "<tu><tuv>", lone, deep)})
    assert rows["line"].to_list() == [2, 4, 5, 6, 7]
    assert rows["reason"].to_list() == [None, "malformed", "malformed", None, "malformed"]
    assert rows.select("source_original", "target_original").row(0) == ("A red car.", "Un </tu> rouge.")
    assert rows.select("target_original", "tuid", "domain").row(3) == ("", "9", "law")


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('Wash<ph type="lb"/>hands<ph x="1"/>.', "Wash hands."),
        ("One.<ph>&lt;br/&gt;</ph><ph/>(Two)<ut>\\line </ut>three", "One. (Two) three"),
        ("<ph>{count}</ph> of <ut>%1$d</ut> for <ph>&lt;name&gt;</ph>", "{count} of %1$d for <name>"),
        ('Hi <ph>&lt;mq:rxt displaytext="n" val="{0}" /&gt;</ph>', "Hi {0}"),
        ("Un<ph>&lt;b&gt;</ph>be<it>{1}</it>liev<ut>{\\i </ut>ab<ut>}</ut>le", "Unbelievable"),
        ("One<ept>&lt;/li&gt;</ept><bpt>&lt;li&gt;</bpt>two", "One two"),
        ('See<ph>&lt;img alt="<sub>A cat</sub>"&gt;</ph>this', "See this"),
        ("你好<ph/>世界", "你好世界"),
    ],
)
def test_tmx_codes_leave_words_and_placeholders_whole(pairs, segment, text):
    assert pairs({"a.tmx": tmx(unit(segment, "x"))}) == [(text, "x")]


def test_iwslt_xml_is_one_side_of_a_pair(pairs):
    talk = '<?xml version="1.0"?>\n<mteval><{0}><doc docid="7"><url>u</url><seg id="1">{1}</seg></doc></{0}></mteval>'
    files = {"ted.en-fr.fr.xml": talk.format("refset", "Été"), "ted.en-fr.en.xml": talk.format("srcset", "Summer")}
    assert pairs(files) == [("Summer", "Été")]


def test_xml_entities_are_never_expanded(read, save, tmp_path):
    save({"private.txt": "not for the corpus"})
    prolog = f'<!DOCTYPE tmx [<!ENTITY a SYSTEM "{(tmp_path / "private.txt").as_uri()}"><!ENTITY b "&a;&a;">]>'
    rows = read({"a.tmx": tmx(unit("&a;", "&b;"), UNITS[0], prolog=prolog)})
    assert rows.select("source_original", "reason").rows() == [(unit("&a;", "&b;"), "malformed"), ("It is cold.", None)]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.tmx", tmx(*UNITS)[:-30], {}, "cut off"),
        ("a.tmx", tmx(*UNITS), {"tgt": "am"}, "It holds: FR, en-GB"),
        ("a.xml", WMT, {"tgt": "am"}, "It holds: en, fr"),
        ("a.xml", "<rss/>", {}, "neither TMX, XLIFF nor"),
        ("a.json", '[\n{"en": "a" "fr": "b"}]', {}, "line 2"),
        ("a.parquet", FILES["hub.parquet"][:-9], {}, "not a whole Parquet file"),
        ("a.xlsx", FILES["form.xlsx"][:-99], {}, "not a workbook"),
        ("a.html", "<html><body>Hi</body></html>", {}, "Leave out --tgt"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(read, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read({name: content}, **options)


SGM = {
    "t-ref.fr.sgm": '<refset id="t">\n<doc docid="b">\n<seg id="1">S&P < 5</seg>\n</doc><DOC docid="a">\n'
    '<seg id="1">Un</seg>\n<seg id="2">Seul</seg></DOC></refset>',
    "t-src.en.sgm": '<srcset id="t">\n<doc docid="a" genre="news">\n<seg id="1">One</seg>\n</doc>\n'
    '<doc docid="b"><seg id=1>S&P < 5</seg></doc></srcset>',
}


def test_sgm_pairs_on_both_ids(read):
    assert read(SGM).select("line", "source_original", "target_original", "docid").rows() == [
        (3, "One", "Un", "a"),
        (5, "S&P < 5", "S&P < 5", "b"),
        (6, "", "Seul", "a"),
    ]


EUROPARL = {
    "en/ep-00.txt": '<CHAPTER ID=1>\nOpening\n<SPEAKER ID=2 LANGUAGE="IT" NAME="Segni"> I rise. I speak.<P>Thanks.\n',
    "fr/ep-00.txt": "<CHAPTER ID=1>\nOuverture\n<SPEAKER ID=2>\nJe me lève. Je parle.\n<P>\nMerci. Merci bien.\n",
}


def test_europarl_source_release(read):
    assert read(EUROPARL).select("line", "source_original", "target_original", "speaker_name").rows() == [
        (2, "Opening", "Ouverture", None),
        (3, "I rise.", "Je me lève.", "Segni"),
        (3, "I speak.", "Je parle.", "Segni"),
        (3, "Thanks.", "Merci. Merci bien.", "Segni"),
    ]
    assert read(["fr"], src="fr", tgt=None)["line"].to_list() == [2, 4, 4, 6, 6]


WARC = (
    "WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a.example\r\nContent-Length: 9\r\n\r\n<p>Hi</p>\r\n\r\n"
)
SEEDS = {
    **FILES,
    **SGM,
    **EUROPARL,
    "a.csv": 'id,en,fr\n1,"a, ""b""",é\n2,c,d\n',
    "a.tsv": "a\tb\nc\td\n",
    "a": "a ||| b\n",
    "a.html": '<html><head><meta charset="latin1"></head><body><p>Hello there.</p></body></html>',
    "a.warc": WARC,
}
SPLICES = st.binary(max_size=8) | st.text('\t\n\r",;<>[]{}&\0\ufeff', max_size=6).map(str.encode)


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=25)
@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 9999]), SPLICES), max_size=3), st.booleans())
def test_no_bytes_cause_a_traceback(read, name, edits, is_parallel):
    content = SEEDS[name] if isinstance(SEEDS[name], bytes) else SEEDS[name].encode()
    for place, removed, added in edits:
        start = int(place * len(content))
        content = content[:start] + added + content[start + removed :]
    try:
        rows = read({name: content}, tgt="fr" if is_parallel else None)
    except InputError as error:
        assert name.rpartition("/")[2] in str(error)
    else:
        assert rows["line"].min() >= 1 and not rows["source_original"].has_nulls()
