"""Telling headers from data, the text from the metadata, and the corpus from the files beside it."""

import pytest

import corpustools

PAIRS = [(f"We sold {count} goats.", f"Nous avons vendu {count} chèvres.") for count in range(2, 8)]


def tsv(*rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "header",
    ["question,answer", "prompt,completion", "A,B", "L1,L2", "lang1,lang2", "Unnamed: 0,Unnamed: 1", "Sentence,Gloss"],
)
def test_a_header_that_names_no_language(pairs, header):
    assert pairs({"a.tsv": tsv(header.split(","), *PAIRS)}) == PAIRS


@pytest.mark.parametrize("header", ["Phrase en français,Phrase en anglais", "Texte cible,Texte source", "Ziel,Quelle"])
def test_a_header_in_another_language(pairs, header):
    assert pairs({"a.tsv": tsv(header.split(","), *(pair[::-1] for pair in PAIRS))}) == PAIRS


@pytest.mark.parametrize(
    "first", [("Hello", "Bonjour"), ("Article 1", "Article premier"), ("The Word", "La Parole"), ("Answer", "Réponse")]
)
def test_a_short_first_pair_is_data(pairs, first):
    assert pairs({"a.tsv": tsv(first, *PAIRS)}) == [first, *PAIRS]


def test_a_preamble_that_names_the_languages_is_not_the_header(pairs):
    preamble = [("Source language:", "English"), ("Target language:", "French")]
    assert pairs({"a.tsv": tsv(*preamble, ("Source", "Target"), *PAIRS)}) == PAIRS


@pytest.mark.parametrize("labels", [["news", "Public health"] * 3, [f"1 Kings 2:{verse}" for verse in range(6)]])
def test_labels_before_unnamed_text(pairs, labels):
    assert pairs({"a.tsv": tsv(*((label, *pair) for label, pair in zip(labels, PAIRS, strict=True)))}) == PAIRS


def test_source_may_tell_where_the_text_came_from(pairs):
    files = {"a.tsv": tsv(("source", "text", "translation"), *(("Daily News", *pair) for pair in PAIRS))}
    assert pairs(files) == PAIRS
    assert pairs(files, tgt=None) == [(source, None) for source, _ in PAIRS]
    assert pairs({"b.tsv": tsv(("source", "text"), *PAIRS)}) == PAIRS


def test_a_folder_may_hold_other_tables(pairs, save, caplog):
    others = {"d/german.csv": "en,de\nGood day.,Guten Tag.\n", "d/people.csv": "name,address\nAma Mensah,Accra\n"}
    save({"d/a.tsv": tsv(*PAIRS), **others})
    assert pairs(["d"]) == PAIRS
    assert all(name in caplog.text for name in others)
    with pytest.raises(corpustools.InputError, match="no column is named for the French text"):
        pairs(["d/german.csv"])


def test_contacts_and_local_paths_are_private(read):
    header = ("Username", "Your name", "Phone number", "audio", "speaker_name", "phonemes", "en", "fr")
    values = ("ama@example.org", "Ama", "024 000 0000", "C:\\Users\\ama\\1.wav", "Kofi", "g o t")
    rows = read({"a.tsv": tsv(header, *((*values, *pair) for pair in PAIRS))})
    assert rows.columns[-6:] == [*(f"private_{name}" for name in header[:4]), "speaker_name", "phonemes"]


@pytest.mark.parametrize("copies", [1, 500])
def test_the_header_of_a_joined_file_is_no_pair(pairs, copies):
    part = "\ufeff" + tsv(("English", "French"), *PAIRS * copies)
    assert pairs({"a.tsv": part + part}) == PAIRS * copies * 2


def test_splits_named_in_full(read):
    names = ["training.tsv", "testing_set.tsv", "newstest2014.tsv", "teacher-training.tsv"]
    assert read(dict.fromkeys(names, tsv(PAIRS[0])))["given_split"].to_list() == ["train", "test", "test", None]


@pytest.mark.parametrize(("label", "test"), [("split", "Test_2"), ("Set", "test"), ("data_split", "TEST")])
def test_a_column_of_splits(read, label, test):
    rows = read({"a.tsv": tsv(("en", "fr", label), (*PAIRS[0], "train"), (*PAIRS[1], test))})
    assert rows["given_split"].to_list() == ["train", "test"]


def test_two_tables_saved_as_text_are_no_file_pair(pairs):
    tables = [tsv(("en", "fr"), *part).replace("\t", ";") for part in (PAIRS[:3], PAIRS[3:])]
    assert pairs(dict(zip(["a.txt", "b.txt"], tables, strict=True))) == PAIRS


def test_a_file_has_one_origin_however_it_is_named(read, save, tmp_path):
    save({"a.tsv": tsv(PAIRS[0]), "new/a.tsv": tsv(PAIRS[1])})
    origins = read(["a.tsv", tmp_path / "a.tsv", "new/../a.tsv", tmp_path / "new/a.tsv"])["origin"]
    assert origins.to_list() == ["a.tsv"] * 3 + ["new/a.tsv"]


def test_a_dataset_too_small_to_split_can_grow(save):
    settings = {"src": "en", "tgt": "fr", "adequacy": "off"}
    corpustools.clean(save({"a.tsv": tsv(*PAIRS[:3])}), "out", **settings)
    corpustools.clean(save({"a.tsv": tsv(*PAIRS)}), "out", keep_splits="out", test_size=3, **settings)
    assert corpustools.scan_ledger("out").collect()["split"].to_list() == ["train"] * 3 + ["test"] * 3
