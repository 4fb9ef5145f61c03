import pytest

from corpustools.core.errors import InputError

ENGLISH = r"""\id MRK A model-written book
\h Mark
\mt1 Mark
\ip An introduction.

\c 1
\s1 The sower
\p
\v 1 The \w sower|lemma="sow"\w* went\f + \fr 1:1 \ft Or ran.\f* out
\q1 to \nd his\nd* field. \x - \xo 1:1 \xt Mat 13:3\x*
\v 2 Birds came.
\s1 The harvest
\p They ate.
\v 3 The sun rose. \fig A field|src="field.jpg"\fig*
\v 4 Thorns grew.\f + \ft A note that is never closed.
\v 5 Grain grew.
\c 2
\d A song.
\q1 \v 1 He slept.
"""
FRENCH = r"""\id MRK
\c 1
\p \v 1 Le semeur alla à son champ.
\v 2-3 Des oiseaux mangèrent, et le soleil se leva.
\v 5a Le grain
\v 5b poussa.
\c 2
\p \v 1 Il dormit.
"""
ROWS = [
    (9, "1", "1", "The sower went out to his field.", "Le semeur alla à son champ."),
    (11, "1", "2-3", "Birds came. They ate. The sun rose.", "Des oiseaux mangèrent, et le soleil se leva."),
    (15, "1", "4", "Thorns grew.", ""),
    (16, "1", "5", "Grain grew.", "Le grain poussa."),
    (19, "2", "1", "He slept.", "Il dormit."),
]
TEXTS = ("source_original", "target_original")


def book(code, *verses):
    return f"\\id {code}\n\\c 1\n\\p\n" + "".join(f"\\v {verse}\n" for verse in verses)


@pytest.mark.parametrize(
    "files",
    [
        {"a.usfm": ENGLISH, "b.usfm": FRENCH},
        {"mark.fr.SFM": FRENCH.encode("utf-8-sig"), "mark.en.txt": ENGLISH.replace("\n", "\r\n").encode("utf-16")},
    ],
)
def test_verses_pair_by_number_without_notes_and_headings(read, files):
    assert read(files).select("line", "chapter", "verse", *TEXTS).rows() == ROWS


@pytest.mark.parametrize(
    ("english", "french", "inputs"),
    [("web", "lsg", ["web", "lsg"]), ("web", "fr", ["fr", "web"]), ("all/en", "all/fr", ["all"])],
)
def test_books_pair_by_their_id_and_a_lone_one_keeps_its_side(save, read, english, french, inputs):
    save(
        {
            f"{english}/17EST.SFM": book("EST", "1 A king."),
            f"{english}/55-1TI.SFM": book("1TI", "1 A letter."),
            f"{french}/a.usfm": book("1TI", "1 Une lettre."),
            f"{french}/b.usfm": book("TOB", "1 Un voyage."),
            f"{french}/copr.htm": "<html><body>Domaine public</body></html>",
            f"{french}/keys.asc": "A key",
            "all/de/a.usfm": book("1TI", "1 Ein Brief."),
        }
    )
    assert sorted(read(inputs).select("book", *TEXTS).rows()) == [
        ("1TI", "A letter.", "Une lettre."),
        ("EST", "A king.", ""),
        ("TOB", "", "Un voyage."),
    ]


def test_a_range_is_not_paired_with_a_part_of_it(read, caplog):
    rows = read({"a.usfm": book("MRK", "1-2 One, two.", "x Lost."), "b.usfm": book("MRK", "1 Un.")})
    assert rows.select(*TEXTS, "reason").rows() == [
        ("One, two.", "", None),
        ("", "Un.", None),
        ("Lost.", "", "malformed"),
    ]
    assert "end at different verses: MRK 1" in caplog.text


def test_books_joined_in_one_file(read):
    rows = read({"a.usfm": book("MAT", "1 One.") + book("MRK", "1 Two."), "b.usfm": book("MRK", "1 Deux.")})
    assert rows.select("line", *TEXTS).rows() == [(4, "One.", ""), (8, "Two.", "Deux.")]


def test_one_language_gives_a_row_for_each_verse(read):
    assert read({"a.usfm": FRENCH}, src="fr", tgt=None)["verse"].to_list() == ["1", "2-3", "5", "5", "1"]


@pytest.mark.parametrize(
    ("files", "inputs", "message"),
    [
        ({"a.usfm": ENGLISH}, ["a.usfm"], "no file pairs up"),
        ({"in/one/a.usfm": ENGLISH, "in/two/a.usfm": FRENCH}, ["in"], "name the folders en and fr"),
        ({"a.usfm": ENGLISH, "b.usfm": book("MAT", "1 Un.")}, ["a.usfm", "b.usfm"], "share no chapter"),
        ({"en/a.usfm": ENGLISH, "en/b.usfm": ENGLISH, "fr/a.usfm": FRENCH}, ["en", "fr"], "both hold MRK"),
        ({"a.usfm": ENGLISH, "b.usfm": "\\v 1 Un."}, ["a.usfm", "b.usfm"], "does not name its book"),
    ],
)
def test_books_that_cannot_be_paired_are_refused(save, read, files, inputs, message):
    save(files)
    with pytest.raises(InputError, match=message):
        read(inputs)
