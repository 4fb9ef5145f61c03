"""XLIFF and PO."""

import pytest

import corpustools
from corpustools.core.errors import InputError

XLIFF_1 = """<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="urn:sdl">
<file original="app" source-language="en-US" target-language="fr-FR"><body><group>
<trans-unit id="1"><source>Hello, <g id="1">dear</g> <x id="2" equiv-text="{name}"/>.</source>
 <target>Bonjour,<x id="3" ctype="lb"/><bpt id="1">&lt;b></bpt>cher<ept id="1">&lt;/b></ept> <ph>{name}</ph>.</target>
 <alt-trans><target>Salut.</target></alt-trans><note>A greeting</note><sdl:seg-defs/></trans-unit>
<trans-unit id="2"><source>Go. Stay.</source>
 <seg-source><mrk mtype="seg" mid="1">Go.</mrk> <mrk mtype="seg" mid="2">Stay.</mrk></seg-source>
 <target><mrk mtype="seg" mid="2">Reste.</mrk> <mrk mtype="seg" mid="1">Va.</mrk></target></trans-unit>
<trans-unit id="3"><source>Not yet.</source></trans-unit>
<trans-unit id="4"><source>Open.</source><target state="needs-translation">Ouvert.</target></trans-unit>
</group></body></file>
</xliff>"""
XLIFF_2 = """<xliff version="2.1" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr"><file id="f">
<unit id="1"><originalData><data id="d">{name}</data></originalData><segment state="final">
 <source>Hello, <pc id="1">dear</pc> <ph id="2" dataRef="d"/>.</source>
 <target>Bonjour, <sc id="1"/>cher<ec startRef="1"/> <ph id="2" disp="{name}"/>.</target></segment></unit>
<unit id="2"><segment><source>Go.</source><target>Va.</target></segment><ignorable><source> </source></ignorable>
 <segment><source>Stay.</source><target><mrk id="m">Reste</mrk>.</target></segment></unit>
<unit id="3"><segment><source>Not yet.</source></segment></unit>
<unit id="4"><segment state="initial"><source>Open.</source><target>Ouvert.</target></segment></unit>
</file></xliff>"""
PO = r"""# A model-written catalogue.
msgid ""
msgstr ""
"Language: fr_FR\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"

msgctxt "menu"
msgid "Say "
"\"summer\""
msgstr "Dis « été »"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d fichier"
msgstr[1] "%d fichiers"

#, fuzzy
msgid "Open"
msgstr "Ouvert"

msgid "Close"
msgstr ""

#~ msgid "Old"
#~ msgstr "Vieux"
"""
JUDGED = ("source_original", "target_original", "reason")


@pytest.mark.parametrize(
    "files",
    [
        {"a.xlf": XLIFF_1},
        {"a.XLIFF": XLIFF_2},
        {"a.xml": XLIFF_1.replace("\n", "\r\n").encode("utf-16")},
        {"a.sdlxliff": XLIFF_1.encode("utf-8-sig")},
    ],
)
def test_xliff_gives_a_row_for_each_segment(read, files):
    assert read(files).select("unit", *JUDGED).rows() == [
        ("1", "Hello, dear {name}.", "Bonjour, cher {name}.", None),
        ("2", "Go.", "Va.", None),
        ("2", "Stay.", "Reste.", None),
        ("3", "Not yet.", "", None),
        ("4", "Open.", "Ouvert.", "unfinished"),
    ]


def test_a_part_of_an_xliff_in_another_language_is_rejected(read):
    german = """<file source-language="en" target-language="de"><body>
    <trans-unit id="9"><source>Go.</source><target>Geh.</target></trans-unit></body></file></xliff>"""
    rows = read({"a.xlf": XLIFF_1.replace("</xliff>", german)})
    assert rows["line"].to_list() == [4, 8, 8, 10, 11, 14]
    assert rows.select(JUDGED).row(-1) == ("Go.", "Geh.", "wrong_language")


@pytest.mark.parametrize(
    "files",
    [
        {"a.po": PO},
        {"a.PO": PO.replace("\n", "\r\n").encode("utf-16")},
        {"a.txt": PO.encode("utf-8-sig")},
        {"a.po": PO.replace("UTF-8", "ISO-8859-1").encode("latin1")},
        {"a.po": PO.replace("fr_FR", "")},
    ],
)
def test_po_gives_a_row_for_each_form(read, files):
    assert read(files).select("line", *JUDGED).rows() == [
        (8, 'Say "summer"', "Dis « été »", None),
        (13, "%d file", "%d fichier", None),
        (13, "%d files", "%d fichiers", None),
        (18, "Open", "Ouvert", "unfinished"),
        (22, "Close", "", None),
        (25, "Old", "Vieux", "unfinished"),
    ]


def test_the_singular_is_the_form_that_the_header_gives_for_one(pairs):
    catalogue = PO.replace("(n > 1)", "(n == 1)")
    assert pairs({"a.po": catalogue})[1:3] == [("%d file", "%d fichiers"), ("%d files", "%d fichier")]


@pytest.mark.parametrize("files", [{"a.po": PO}, {"a.xlf": XLIFF_1}, {"a.xlf": XLIFF_2}])
def test_declared_languages_choose_the_sides(read, files):
    forward = read(files)
    assert read(files, src="fr", tgt="en")["target_original"].equals(forward["source_original"])
    assert read(files, src="fr", tgt=None)["source_original"].equals(forward["target_original"])
    for languages in ({"src": "en", "tgt": "de"}, {"src": "fr", "tgt": "bm"}):
        with pytest.raises(InputError, match=r"It holds: en.*, fr"):
            read(files, **languages)


def test_a_folder_of_catalogues_gives_those_of_the_pair(save, read):
    save({f"po/{language}.po": PO.replace("fr_FR", language) for language in ("de", "en", "fr")})
    save({"po/app.pot": 'msgid "Open"\nmsgstr ""\n'})
    assert read(["po"]).select(JUDGED).equals(read({"a.po": PO}).select(JUDGED))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.po": PO.replace('msgid "Open"', "Open")}, "mistake on line 19"),
        ({"a.xlf": XLIFF_1[:400]}, "cut off.*line 5"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(read, files, message):
    with pytest.raises(InputError, match=message):
        read(files)


def test_unfinished_and_missing_translations_are_counted(save):
    options = {"src": "en", "tgt": "fr", "adequacy": "off"}
    reasons = corpustools.audit(save({"a.po": PO}), **options)["reasons"]
    assert (reasons["unfinished"], reasons["empty"]) == (2, 1)
    assert "unfinished" not in corpustools.audit("a.po", skip="unfinished", **options)["reasons"]
