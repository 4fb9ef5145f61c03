"""TSV and CSV as people save them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpustools.core.errors import InputError
from corpustools.io.readers import decoding, delimited

PAIRS = [
    ("The shop opens at nine.", "Le magasin ouvre à neuf heures."),
    ('She said "wait" to us.', "Elle nous a dit « attendez »."),
    ("Yes, it’s hot; we swim.", "Oui, l’été est chaud ; nous nageons."),
]
ROWS = [("English", "French"), *PAIRS]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def raw(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


SAVED = {
    "bom.csv": table(ROWS).encode("utf-8-sig"),
    "utf16.txt": table(ROWS, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "windows.csv": table(ROWS, delimiter=";", lineterminator="\r\n"),
    "mac.csv": table(ROWS, lineterminator="\r"),
    "all-quoted.tsv": table(PAIRS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "no-header.csv": table(PAIRS, delimiter=";"),
    "no-last-newline.tsv": raw(PAIRS).rstrip(),
    "tabs.csv": raw(ROWS),
    "fast-align.txt": raw(PAIRS).replace("\t", " ||| "),
    "sep-line.csv": "sep=;\n" + table(ROWS, delimiter=";"),
    "title.csv": table([("Our corpus, May 2024", ""), ("Compiled by", "Ama"), ("", ""), *ROWS, ("", "")]),
    "reversed.csv": table([row[::-1] for row in ROWS]),
    "empty-columns.csv": table([("", *row, "", "") for row in ROWS]),
    "numbered.tsv": raw([(str(number), *pair) for number, pair in enumerate(PAIRS)]),
    "crawl.tsv": raw([("https://a.example/en", "https://a.example/fr", *pair) for pair in PAIRS]),
    "three.csv": table([("German", "French", "English"), *(("Hallo Welt", b, a) for a, b in PAIRS)]),
    "joined.csv": table(ROWS[:2]) + table([ROWS[0], *PAIRS[1:]]),
    "form.csv": table(
        [("Timestamp", "What is it in French?", "Type an English sentence."), *(("2/5/2024", b, a) for a, b in PAIRS)]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_file_reads_like_a_clean_one(pairs, name):
    assert pairs({name: SAVED[name]}) == PAIRS


@pytest.mark.parametrize(
    "header",
    [
        "TW,EN",
        "1. Twi Translation,1. English Sentence/Phrase",
        "twi_Latn,eng_Latn",
        "Akuapem Twi,English",
        "Akan,Anglais",
        "text_tw,text_en",
        "target,source",
        "Translation,Sentence",
        "Twi,Meaning",
        "Target (Twi),Source (English)",
    ],
)
def test_columns_go_by_name(pairs, header):
    assert pairs({"a.csv": f"{header}\nMaakye.,Good morning.\n"}, tgt="tw") == [("Good morning.", "Maakye.")]


@pytest.mark.parametrize("first", ["None,Aucun", "null,nul", "English,Anglais", "Name,Nom", "Yes,Oui", "Date,Date"])
def test_a_short_first_pair_is_no_header(pairs, first):
    assert pairs({"a.csv": f"{first}\nOpen,Ouvrir\n"}) == [tuple(first.split(",")), ("Open", "Ouvrir")]


def test_pairs_above_a_row_of_language_names_are_not_a_title(read):
    assert read({"a.tsv": raw([PAIRS[0], ("", ""), *ROWS])}).height == 6


@pytest.mark.parametrize(
    "header", ["English,Ewe", "English,French,Ewe", "English,Asante Twi,Akuapem Twi", "id,English,first,second"]
)
def test_doubt_about_columns_names_the_flag(read, header):
    with pytest.raises(InputError, match=r"a\.csv.*'English'.*--columns"):
        read({"a.csv": header + "\n" + ",".join(["some text"] * len(header.split(",")))}, tgt="tw")


def test_flags_settle_doubt(pairs):
    files = {"a.csv": "English,Asante Twi,Akuapem Twi\nTwo,Mmienu,Abien\n"}
    assert pairs(files, tgt="tw-akuapem") == [("Two", "Abien")]
    assert pairs(files, tgt="tw", columns="english, asante twi") == [("Two", "Mmienu")]
    assert pairs(files, tgt="tw", columns="1,3") == [("Two", "Abien")]
    assert pairs(files, header="no")[0] == ("English", "Asante Twi")
    assert pairs({"b.txt": 'left~right\n"a"~b\n'}, delimiter="~", header="yes", quoting="csv") == [("a", "b")]


def test_prose_is_not_cut_at_its_commas(pairs, read):
    files = {"a.txt": "Yes, sir.\nNo, thank you.\n"}
    assert pairs(files, tgt=None) == [("Yes, sir.", None), ("No, thank you.", None)]
    with pytest.raises(InputError, match="one column"):
        read(files)


@pytest.mark.parametrize(
    "rows",
    [
        [('"Sit down.', "Asseyez-vous."), ('It is late."', "Il est tard.")],
        [('"Sit down."', '"Asseyez-vous."'), ("It is late.", "Il est tard.")],
        [('"Go," he said.', '"Va", dit-il.'), ('A 5" nail.', "Un clou.")],
    ],
)
def test_quotes_in_a_plain_tsv_are_text(pairs, rows):
    assert pairs({"a.tsv": raw(rows)}) == rows


def test_a_tsv_joined_from_raw_and_quoted_text_keeps_every_line(pairs):
    rows = [('"He said ""go""."', "Va.")] * 5 + [('A "red" car.', "Rouge."), ('"Sit.', "Assis."), ('Now."', "Là.")]
    assert pairs({"a.tsv": raw(rows)}) == rows
    assert len(pairs({"a.tsv": raw(rows)}, quoting="csv")) == len(rows)


def test_a_quotation_across_a_short_row_is_not_one_cell(pairs):
    rows = [('"Sit down.', "Asseyez-vous."), ("Alone.",), ('It is late."', "Il est tard.")]
    assert pairs({"a.tsv": raw(rows)}) == rows[::2]


@pytest.mark.parametrize("order", [1, -1])
def test_a_tab_in_a_cell_does_not_hide_the_quoting(pairs, order):
    rows = [("One\ttwo.", "Un deux."), PAIRS[1]][::order]
    assert pairs({"a.tsv": table([ROWS[0], *rows, PAIRS[0]], delimiter="\t")}) == [*rows, PAIRS[0]]


def test_quoting_that_first_shows_far_down_is_seen(pairs):
    rows = [(f"Row {number}.", f"Ligne {number}.") for number in range(9000)] + [("Two\nlines.", "Deux lignes.")]
    assert pairs({"a.tsv": table(rows, delimiter="\t")}) == rows


@pytest.mark.parametrize("small_bytes", [0, 1 << 16])
def test_a_bad_row_costs_only_itself(read, monkeypatch, small_bytes):
    monkeypatch.setattr(delimited, "SMALL_BYTES", small_bytes)
    text = 'en,fr\n"Two\nlines",Deux\nalone\n\n"Open,Ouvert\nOne,too,many\n"Yes, sir",Été\n'.encode() + b"caf\xe9,x\n"
    assert read({"a.csv": text}).select("line", "source_original", "reason").rows() == [
        (2, "Two\nlines", None),
        (4, "alone", "malformed"),
        (5, "", None),
        (6, '"Open', None),
        (7, "One,too,many", "malformed"),
        (8, "Yes, sir", None),
        (9, "caf\ufffd", "bad_encoding"),
    ]


def test_metadata_is_kept(read):
    rows = read({"a.csv": "id,en,fr,text,^x$,note,note,Split,drafted_by\n7,Hi,Salut,a,b,c,d,dev,nllb\n"})
    assert rows.drop("origin", "line", "source_original", "target_original", "reason", "article").to_dicts() == [
        {"given_split": "validation", "drafted_by": "nllb", "input_id": "7", "input_text": "a", "input_^x$": "b"}
        | {"note": "c", "note_7": "d", "input_split": "dev"}
    ]


def test_europarl_columns_get_their_names(read):
    rows = read({"a.tsv": "Merci.\tThanks.\tep-00-01-17\t1\t2\tSegni\tIT\tPSE\nOui.\tYes.\tep-00-01-17\t1\n"})
    assert rows.select("speaker_name", "language", "reason").rows() == [("Segni", "IT", None), (None, None, None)]


CELLS = st.text('aé ,"\n;ɛ', max_size=6).map(lambda text: f"x{text}")


@settings(max_examples=60)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=12), st.sampled_from(",;\t"), st.integers(16, 80))
def test_what_a_csv_writer_wrote_reads_back_whatever_the_block_size(pairs, monkeypatch, rows, delimiter, block):
    files = {"a.csv": table([("en", "fr"), *rows], delimiter=delimiter)}
    assert pairs(files) == rows
    with monkeypatch.context() as patch:
        patch.setattr(decoding, "BLOCK_BYTES", block)
        assert pairs(files, quoting="csv") == rows
