"""Encodings: what is clear is read, what is ambiguous is refused, and nothing is garbled."""

import pytest

from corpustools.core.errors import InputError
from corpustools.io.readers import decoding, read_sentences
from corpustools.io.readers.read_options import ReadOptions

FRENCH = [("It is summer.", "C’est l’été."), ("Tea and cake.", "Thé et gâteau.")]
LITHUANIAN = [("Thank you.", "Ačiū jums."), ("A fine day.", "Graži diena.")]
RUSSIAN = [("How are you?", "Как у тебя дела?"), ("The grass is wet.", "Трава сырая, пора домой.")]
CHINESE = [("The door is open.", "门开着。"), ("We leave tomorrow.", "我们明天早上出发。")]
AMHARIC = [("It is fine.", "ሰላም ነው።"), ("They came.", "ዛሬ መጡ።")]


def tsv(rows, encoding="utf-8"):
    return "".join("\t".join(row) + "\n" for row in rows).encode(encoding)


def tmx(rows, declared):
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="lt"><seg>{}</seg></tuv></tu>\n'
    units = "".join(unit.format(*row) for row in rows)
    return f'<?xml version="1.0" encoding="{declared}"?>\n<tmx><body>\n{units}</body></tmx>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("options", [{}, {"encoding": "cp1252"}, {"encoding": "utf-32"}])
def test_a_byte_order_mark_decides(pairs, encoding, options):
    assert pairs({"a.txt": "\ufeff".encode(encoding) + tsv(AMHARIC, encoding)}, tgt="am", **options) == AMHARIC


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
@pytest.mark.parametrize(
    ("rows", "encoding"),
    [
        (FRENCH, "cp1252"),
        (FRENCH, "mac-roman"),
        (FRENCH[1:], "cp850"),
        (FRENCH, "utf-16-le"),
        (FRENCH, "utf-32-be"),
        (LITHUANIAN, "cp1257"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "cp866"),
        (RUSSIAN, "utf-16-be"),
        (CHINESE, "gbk"),
        (AMHARIC, "utf-16-le"),
    ],
)
def test_an_unmarked_encoding_is_refused_until_it_is_named(pairs, name, rows, encoding):
    files = {name: tsv(rows, encoding)}
    with pytest.raises(InputError, match="--encoding" if "utf" in encoding else "not UTF-8.*--encoding cp1252"):
        pairs(files)
    assert pairs(files, encoding=encoding) == rows


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf16_is_refused_even_where_it_is_valid_utf8(read, encoding):
    with pytest.raises(InputError, match="--encoding"):
        read({"a.ru": "дом\nкот\nсад\n".encode(encoding)}, src="ru", tgt=None)


def test_a_code_page_that_starts_far_down_is_refused(pairs, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 4096)
    rows = [("It is late.", "Il est tard.")] * 5000 + FRENCH * 15
    with pytest.raises(InputError, match=r"C\?est l\?\?t\?"):
        pairs({"a.tsv": tsv(rows, "cp1252")})
    assert pairs(["a.tsv"], encoding="cp1252") == rows


def test_a_named_code_page_leaves_the_utf8_file_of_a_pair_alone(pairs):
    files = {"a.fr": "Été\nThé\n".encode("cp1252"), "a.am": "በጋ\nሻይ ፍሬ\n"}
    assert pairs(files, src="fr", tgt="am", encoding="cp1252") == [("Été", "በጋ"), ("Thé", "ሻይ ፍሬ")]


@pytest.mark.parametrize("word", ["tea", "thé", "ሻይ"])
@pytest.mark.parametrize("bad", [b"Bad \x80\x81\xff\xfe\x90\x8d\xff row\tx\n", tsv([("Yes", "Ɛyɛ")], "utf-16-be")])
def test_a_few_bad_bytes_cost_only_their_row(read, word, bad):
    good = tsv([("Some tea.", f"Du {word}.")])
    rows = read({"a.tsv": good + bad + good})
    assert rows["reason"].to_list() == [None, "bad_encoding", None]
    assert rows["target_original"][2] == f"Du {word}."


def test_a_stray_zero_byte_is_left_to_the_repairs(pairs):
    assert pairs({"a.tsv": "Yes.\tOui.\0\nNo.\tNon.\n"}) == [("Yes.", "Oui.\0"), ("No.", "Non.")]


def test_utf8_with_many_rows_cut_inside_a_letter_keeps_the_others(pairs):
    assert pairs({"a.tsv": (tsv(AMHARIC)[:-2] + b"\n") * 50}, tgt="am") == AMHARIC[:1] * 50


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("windows-1257", "cp1257"), ("windows-1257", "utf-8"), ("UTF-16", "utf-8"), ("UTF-8", "utf-16")],
)
def test_xml_is_read_as_it_declares_unless_it_is_unicode(pairs, declared, encoding):
    assert pairs({"a.tmx": tmx(LITHUANIAN, declared).encode(encoding)}, tgt="lt") == LITHUANIAN


def test_xml_that_falsely_declares_utf8_is_refused(pairs):
    with pytest.raises(InputError, match="not UTF-8"):
        pairs({"a.tmx": tmx(LITHUANIAN, "utf-8").encode("cp1257")}, tgt="lt")


@pytest.mark.parametrize(("encoding", "message"), [("klingon", "unknown encoding"), ("utf-16", "is not utf-16 text")])
def test_a_wrong_encoding_name_is_refused(pairs, encoding, message):
    with pytest.raises(InputError, match=message):
        pairs({"a.tsv": tsv(FRENCH, "utf-16-be")}, encoding=encoding)


def test_rows_in_a_code_page_below_utf8_are_rejected_not_garbled(read):
    rows = read({"a.tsv": tsv(FRENCH * 40) + tsv(FRENCH * 20, "cp1252")})
    assert rows["reason"].to_list() == [None] * 80 + ["bad_encoding"] * 40


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_the_encoding_holds_for_side_files_too(save, encoding):
    names = save({"a.tsv": tsv(FRENCH, encoding), "b.tsv": tsv([("It is late.", "Il est tard.")])})
    sentences = {it for batch in read_sentences(names, ReadOptions("en", "fr", encoding=encoding)) for it in batch}
    assert sentences == {*FRENCH[0], *FRENCH[1], "It is late.", "Il est tard."}
