"""Headers that come late or in unknown words, and tables that were joined from unlike parts."""

import csv
import io
import json

import pytest
import xlsxwriter

from corpustools.io.readers import decoding, delimited

LONG = [(f"We sold {n} goats at the market today.", f"Nous avons vendu {n} chèvres au marché.") for n in range(250)]
SHORT = [("Thank you", "Merci"), ("Good night", "Bonne nuit"), ("Yes", "Oui")]
COMMAS = [
    ("It costs 1,500 francs.", "Cela coûte mille cinq cents francs."),
    ("Yes, sir.", "Oui monsieur."),
    ("We are late.", "Désolé, nous sommes en retard."),
    ("Sit down; it is late.", "Asseyez-vous, il est tard."),
]
GERMAN = [("We are going home now.", "Wir gehen jetzt nach Hause."), ("It is cold.", "Es ist sehr kalt heute.")]


def text(rows, delimiter="\t", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return stream.getvalue()


def raw(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def swapped(rows):
    return [row[::-1] for row in rows]


@pytest.fixture(params=["row by row", "in bulk", "in blocks"])
def size(request, monkeypatch):
    if request.param != "row by row":
        monkeypatch.setattr(delimited, "SMALL_BYTES", 0)
    if request.param == "in blocks":
        monkeypatch.setattr(decoding, "BLOCK_BYTES", 4096)
        monkeypatch.setattr(delimited, "BATCH_ROWS", 230)


@pytest.fixture(params=["tsv", "large csv", "json", "xlsx"])
def saved(request, monkeypatch):
    """The files that hold some rows, in each kind of table."""

    def files(rows):
        if request.param == "tsv":
            return {"a.tsv": raw(rows)}
        if request.param == "json":
            return {"a.json": json.dumps(rows)}
        if request.param == "large csv":
            monkeypatch.setattr(delimited, "SMALL_BYTES", 0)
            return {"a.csv": text(rows, ",")}
        with xlsxwriter.Workbook(content := io.BytesIO()) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        return {"a.xlsx": content.getvalue()}

    return files


@pytest.mark.parametrize("below", [[("Water", "Eau")], LONG[:5]])
@pytest.mark.parametrize("count", [1, 3])
def test_pairs_above_a_late_header_are_kept(read, pairs, saved, count, below):
    files = saved([*SHORT[:count], ("English", "French"), *below])
    assert pairs(files) == SHORT[:count] + below
    assert read(files)["line"].to_list() == list(range(1, count + len(below) + 2))


@pytest.mark.parametrize(
    "header",
    [
        ("Phrase originale", "Phrase traduite"),
        ("Ausgangstext", "Zieltext"),
        ("Sentensi", "Maana"),
        ("原文", "译文"),
        ("Исходный текст", "Результат"),
        ("Left side", "Right side"),
    ],
)
def test_a_header_in_unknown_words_stays_in_the_ledger(read, saved, header):
    rows = read(saved([header, *LONG[:9], header, *LONG[9:12]]))
    assert rows["reason"].to_list() == ["header", *[None] * 9, "header", *[None] * 3]


@pytest.mark.parametrize("note", [("Details", "", "Values"), ("Compiled by", "Ama", ""), ("Author", "Ama", "Kumasi")])
def test_notes_above_the_header_are_no_pairs(pairs, saved, note):
    assert pairs(saved([note, ("id", "en", "fr"), *((str(n), *LONG[n]) for n in range(5))])) == LONG[:5]


def test_a_doubtful_first_row_can_be_kept(pairs):
    files = {"a.tsv": raw([("Left side", "Right side"), *LONG[:9]])}
    assert len(pairs(files, header="no")) == len(pairs(files, skip=("header",))) == 10


def test_a_glossary_entry_that_looks_like_a_header_does_not_vanish(read):
    rows = read({"a.tsv": raw([("English", "Borɔfo kasa"), ("Water", "Nsuo")])}, tgt="tw")
    assert rows["source_original"].to_list() == ["English", "Water"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([("en", "fr")], ("fr", "en")),
        ([], ("Français", "Anglais")),
        ([("source", "target")], ("fra_Latn", "eng_Latn")),
        ([("question", "answer")], ("answer", "question")),
    ],
)
def test_a_second_header_may_swap_the_columns(pairs, saved, first, second):
    assert pairs(saved([*first, *LONG, second, *swapped(SHORT), ("English", "French"), *LONG])) == LONG + SHORT + LONG


def test_a_second_header_may_add_a_column(pairs, saved):
    later = [(str(number), *pair) for number, pair in enumerate(swapped(SHORT))]
    assert pairs(saved([("en", "fr"), *LONG, ("id", "fr", "en"), *later])) == LONG + SHORT


@pytest.mark.parametrize("header", [("en", "de"), ("English", "German"), ("eng_Latn", "deu_Latn")])
def test_rows_below_a_header_of_other_languages_are_no_pairs(pairs, saved, header):
    assert pairs(saved([("en", "fr"), *LONG, header, *GERMAN, ("en", "fr"), *SHORT])) == LONG + SHORT


@pytest.mark.parametrize("row", [("Français", "English"), ("English", "Deutsch"), ("to", "de"), ("in", "en")])
@pytest.mark.parametrize("at", [3, 230])
def test_a_row_that_only_looks_like_a_header_changes_nothing(pairs, size, row, at):
    assert [it for it in pairs({"a.tsv": raw([*LONG[:at], row, *LONG[at:]])}) if it != row] == LONG


def test_short_words_in_a_glossary_are_no_language_codes(pairs, size):
    words = [("or", "ou"), ("ink", "encre"), ("my", "mon"), ("is", "est"), ("gap", "écart"), ("to", "de"), ("oh", "oh")]
    assert pairs({"a.tsv": raw([("en", "fr"), *words, ("it", "la"), *SHORT])}) == [*words, ("it", "la"), *SHORT]


@pytest.mark.parametrize("header", [[], [("en", "fr")]])
@pytest.mark.parametrize("delimiters", [",\t", ",;", ";,", "\t,", "\t;", "|\t"])
def test_the_delimiter_may_change(pairs, size, delimiters, header):
    first, second = delimiters
    content = text([*header, *LONG], first) + text([*header, *COMMAS[1:] * 2], second) + text(LONG, first)
    assert pairs({"a.csv": content}) == LONG + COMMAS[1:] * 2 + LONG


def test_a_line_is_not_cut_at_a_comma_in_its_text(pairs, size):
    assert pairs({"a.csv": text(LONG, ",") + raw(COMMAS)}) == LONG + COMMAS
    assert pairs({"a.csv": text(LONG, ",") + raw(COMMAS[1:2])}) == LONG


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_the_quoting_may_change(pairs, size, quoting):
    plain = [('A "red" car.', "Une voiture rouge."), ('"Sit down."', "Assis."), ('"Go.', "Va."), ('Now."', "Là.")]
    written = [(f'She said "{n}".', f'Elle a dit "{n}".') for n in range(12)] + [("Two\nlines.", "Deux\nlignes.")]
    quoted = text(written, quoting=quoting)
    assert pairs({"a.tsv": raw(plain + LONG) + quoted}) == plain + LONG + written
    assert pairs({"a.tsv": quoted + raw(plain + LONG)}) == written + plain + LONG


def test_a_leading_space_is_read_alike_at_any_size(pairs, size):
    rows = [(" Yes, sir.", " Oui."), ("No.", " Non."), ("Well, no.", " Non.")]
    padded = 'Good., "Bon, merci."\n'
    assert pairs({"a.csv": text([("en", "fr"), *rows], ",") + padded}) == [*rows, ("Good.", "Bon, merci.")]


def test_json_keys_may_change(pairs):
    records = [{"source": source, "target": target} for source, target in LONG]
    records += [{"French": target, "English": source} for source, target in SHORT]
    records += [{"source": "news", "target": "pupils", "en": source, "fr": target} for source, target in SHORT]
    records += [{"en": source, "de": target} for source, target in GERMAN]
    assert pairs({"a.jsonl": "\n".join(map(json.dumps, records))}) == LONG + SHORT * 2
    assert pairs({"a.json": json.dumps(records[-10:])}) == LONG[-2:] + SHORT * 2


@pytest.mark.parametrize(
    ("name", "row", "gap"),
    [("a.tsv", "a\tb\n", "\n"), ("a.csv", "a b,c d\r\n", ",\r\n"), ("a.jsonl", '["a b", "c"]\n', "\n")],
)
def test_a_long_gap_costs_few_rows(read, name, row, gap):
    rows = read({name: row * 2 + gap * 200_000 + row + gap * 200_000}, header="no")
    assert rows.filter(rows["source_original"] != "")["line"].to_list() == [1, 2, 200_003]
    assert rows.height == 20_003


def test_a_table_may_start_far_down(read):
    assert read({"a.tsv": "\n" * 100_000 + raw([("fr", "en"), ("Oui", "Yes")])}).row(0)[1:4] == (100_002, "Yes", "Oui")


@pytest.mark.parametrize("kind", ["name last", "name first", "id last"])
def test_columns_that_change_places_unannounced_give_no_pairs(pairs, saved, kind):
    before = [(*pair, "Ama Mensah") if kind == "name first" else (str(n), *pair) for n, pair in enumerate(LONG)]
    later = [*SHORT[:1], *LONG[:9], *SHORT[1:]]
    after = [
        ("Kofi Osei", *it) if kind == "name first" else (*it, "7" if "id" in kind else "Kofi Osei") for it in later
    ]
    assert pairs(saved([*before, *after, *before[:5]])) == LONG + LONG[:5]


def test_notes_beside_short_pairs_are_no_change_of_columns(pairs):
    notes = [(*pair, f"Checked by phone on day {n}.") for n, pair in enumerate(SHORT * 2)]
    assert pairs({"a.tsv": raw([("en", "fr", "note"), *((*it, "ok") for it in LONG), *notes])}) == LONG + SHORT * 2


@pytest.mark.parametrize("at", [0, 220])
def test_a_later_header_in_other_words(pairs, saved, at):
    heading = ("Translation", "Traduction")
    rows = [("en", "fr"), *LONG[:at], ("Phrase originale", "Phrase traduite"), heading, *LONG[at:]]
    files = saved([*rows, ("Kifaransa", "Kiingereza"), *swapped(LONG[:9])])
    assert pairs(files) == [*LONG[:at], heading, *LONG[at:], *LONG[:9]]


@pytest.mark.parametrize("header", [[], [("en", "fr")]])
def test_empty_rows_at_the_top(pairs, saved, header):
    assert pairs(saved([("", "")] * 300 + header + LONG)) == LONG


def test_blank_lines_at_the_top_keep_their_rows(read):
    files = {"a.tsv": raw(LONG), "a.jsonl": "".join(json.dumps({"en": a, "fr": b}) + "\n" for a, b in LONG)}
    assert read({name: "\n" * 300 + it for name, it in files.items()})["line"].to_list() == [*range(1, 551)] * 2
