"""docx and PDF."""

import io
import zipfile
from pathlib import Path

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import corpustools
from corpustools.core.errors import InputError
from corpustools.io.readers.hyphens import LineEndHyphens
from corpustools.io.readers.page_layout import join_paragraphs, running_heads
from corpustools.io.readers.printed_lines import Letter, Line, lines_of

HERE = Path(__file__).parent / "documents"
SAMPLES = Path(__file__).parents[2] / "samples"
PDF, DOCX = ((HERE / f"guide.{suffix}").read_bytes() for suffix in ("pdf", "docx"))
GUIDE = [
    "La vaccination",
    "La vaccination protège les enfants contre plusieurs maladies.",
    "Demandez à la sage-femme quand commence la vaccination des nourrissons, puis revenez voir la sage-femme avec le "
    "carnet de vaccination pour que tous les nourrissons du village reçoivent gratuitement chaque dose avant la "
    "saison des pluies.",
    "Une moustiquaire est donnée gratuitement aux familles, car la moustiquaire éloigne le paludisme.",
    *("laver les mains", "couvrir la nourriture", "eau", "ji", "savon", "safunɛ"),
    *("Dɔgɔtɔrɔ ye fura di muso ma siɲɛ saba.", "ልጆች በ2016 ክትባት ወሰዱ።", "Ọmọ náà ń sùn lọ́wọ́."),
]
PAIRS = [("Wash your hands.", "Lave-toi les mains."), ("Drink clean water.", "Bois de l'eau propre.")]


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def word(*blocks):
    """A docx of paragraphs, tables (lists of rows) and paragraphs' XML."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            for row, texts in zip(document.add_table(len(block), len(block[0])).rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif block.startswith("<"):
            document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{block}</w:p>"))
        else:
            document.add_paragraph(block)
    return saved(document)


def with_scanned_page(document):
    picture = pypdfium2.PdfImage.new(document)
    picture.set_bitmap(pypdfium2.PdfDocument(PDF)[0].render())
    page = document.new_page(240, 180)
    page.insert_obj(picture)
    page.gen_content()
    return saved(document)


def zipped(name, content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        *({name: PDF} for name in ("a.pdf", "A.PDF", "download")),
        *({name: DOCX} for name in ("a.docx", "A.DOCX", "download")),
        {"a.zip": zipped("a.pdf", PDF)},
        {"a.zip": zipped("a.docx", DOCX)},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_guide_gives_its_sentences_however_it_is_saved(pairs, files):
    assert [text for text, _ in pairs(files, src="fr", tgt=None)] == GUIDE


def test_running_heads_are_in_the_ledger_and_rows_have_their_page(read):
    rows = read({"a.pdf": PDF}, src="fr", tgt=None)
    assert rows.filter(reason="header").select("line", "source_original").rows() == [
        (page, text) for page in (1, 2, 3) for text in ("Guide du village", f"Page {page}")
    ]
    assert rows.filter(source_original="safunɛ")["line"].to_list() == [3]
    assert rows["article"].n_unique() == 1


def test_a_scanned_page_among_others_is_named(read, caplog):
    rows = read({"a.pdf": with_scanned_page(pypdfium2.PdfDocument(PDF))}, src="fr", tgt=None)
    assert rows.filter(reason="empty")["line"].to_list() == [4]
    assert "gave no text: 4" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", with_scanned_page(pypdfium2.PdfDocument.new()), "scans or pictures.*OCR"),
        ("locked.pdf", (HERE / "locked.pdf").read_bytes(), "is encrypted"),
        ("cut.pdf", PDF[:3000], "cut off or damaged"),
        ("page.pdf", b"<html>Not found</html>", "is not a PDF"),
        ("cut.docx", DOCX[:3000], "is damaged"),
        ("other.docx", zipped("a.txt", "a"), "not a Word document"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "has a password"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "old format"),
        ("blank.docx", word(""), "holds no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_readable_text_says_why(read, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read({name: content}, tgt=None)


@pytest.mark.parametrize("suffix", ["pdf", "docx"])
def test_two_documents_are_never_paired_by_position(read, suffix):
    content = {"pdf": PDF, "docx": DOCX}[suffix]
    with pytest.raises(InputError, match="corpustools align"):
        read({f"a.en.{suffix}": content, f"a.fr.{suffix}": content})


def test_documents_beside_a_corpus_are_skipped(save, pairs):
    save({"in/a.tsv": "en\tfr\nYes, go.\tOui, va.\n", "in/soil-test.pdf": PDF, "in/notes.docx": DOCX})
    assert pairs(["in"]) == [("Yes, go.", "Oui, va.")]


def test_word_text_is_what_the_page_shows(pairs):
    def run(text, style=""):
        return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    paragraph = (
        f"{run('Take ')}<w:del><w:r><w:delText>one </w:delText></w:r></w:del><w:ins>{run('10')}</w:ins>"
        + run("6", '<w:vertAlign w:val="superscript"/>')
        + f"{run(' secret', '<w:vanish/>')}<w:moveFrom>{run(' moved')}</w:moveFrom>"
        + f"<w:hyperlink>{run(' small')}</w:hyperlink><w:sdt><w:sdtContent>{run(' steps.')}</w:sdtContent></w:sdt>"
    )
    assert pairs({"a.docx": word(paragraph)}, tgt=None) == [("Take 10⁶ small steps.", None)]


@pytest.mark.parametrize(
    "blocks",
    [
        [PAIRS],
        ["Health", [("No.", "Français", "English"), *((str(n), fr, en) for n, (en, fr) in enumerate(PAIRS))]],
        [[("English", "French"), PAIRS[0]], "Part two", PAIRS[1:]],
        [[("Client", "Ministry"), ("Date", "May")], [("English", "French"), *PAIRS]],
    ],
)
def test_a_bilingual_table_gives_pairs(read, blocks):
    rows = read({"a.docx": word(*blocks)})
    assert [row for row in rows.select("source_original", "target_original").rows() if all(row)] == PAIRS


def test_text_beside_a_bilingual_table_keeps_its_place(read):
    rows = read({"a.docx": word("Health", [("English", "French"), *PAIRS], "The end")})
    assert rows.select("line", "source_original").rows() == [
        (1, "Health"),
        (3, PAIRS[0][0]),
        (4, PAIRS[1][0]),
        (5, "The end"),
    ]


def test_align_pairs_a_docx_with_a_text_as_it_does_two_texts(save):
    french, bambara = (SAMPLES / f"leaflet.{language}.txt" for language in ("fr", "bm"))
    save({"fr/leaflet.DOCX": word(*french.read_text().split("\n")), "bm/leaflet.txt": bambara.read_bytes()})
    options = {"src": "fr", "tgt": "bm", "adequacy": "off", "no_word_tables": True, "skip": "not_translation"}
    found, wanted = corpustools.align("fr", "bm", **options), corpustools.align(french, bambara, **options)
    assert found.drop("document").equals(wanted.drop("document"))


@pytest.mark.parametrize(
    ("elsewhere", "lines", "text"),
    [
        ([], ["a well-", "known fact"], "a well-known fact"),
        (["An example."], ["one exam-", "ple"], "one example"),
        (["An example, an exam-", "ple."], ["a mos-", "quito"], "a mosquito"),
        (["An example, an exam-", "ple, a follow-up."], ["the follow-", "up"], "the follow-up"),
        (["An example, an exam-", "ple, well known."], ["well-", "known"], "well-known"),
        (["An example, an exam-", "ple."], ["anti-", "American COVID-", "19"], "anti-American COVID-19"),
        (["A dɔgɔtɔrɔ."], ["dɔgɔ-", "tɔrɔ -", "ye"], "dɔgɔtɔrɔ - ye"),
        ([], ["mos\xad", "quito"], "mosquito"),
        ([], ["请洗", "手。"], "请洗手。"),
    ],
)
def test_only_the_typesetters_hyphens_are_removed(elsewhere, lines, text):
    assert LineEndHyphens([*elsewhere, *lines]).join(lines) == text


def line(page, text, baseline, left=0, size=10):
    return Line(page, text, left, left + len(text) * size / 2, baseline, size)


def test_a_sentence_runs_on_in_the_next_column_and_past_a_footnote():
    lines = [
        line(1, "The nurse comes to the village on each", 112),
        line(1, "Monday, and stays there until the last", 100),
        line(1, "Friday of the month, when she leaves for", 700, left=250),
        line(1, "the town of her birth, which is known as", 688, left=250),
        line(1, "1 She has a bicycle.", 50, size=8),
        line(2, "Ségou.", 700),
    ]
    assert join_paragraphs(lines) == [[*lines[:4], lines[5]], [lines[4]]]


def test_numbered_headings_are_not_running_heads():
    pages = [
        [line(page, f"Lesson {page}", 700, size=14), line(page, text * 9, 600), line(page, number, 20)]
        for page, text, number in ((1, "Wash. ", "iv"), (2, "Drink. ", "- 5 -"))
    ]
    assert running_heads(pages) == {page[2] for page in pages}


@pytest.mark.parametrize(("printed", "text"), [("2020 ماع يف", "في عام 2020"), ("say םולש now", "say שלום now")])
def test_letters_are_read_in_their_scripts_direction(printed, text):
    letters = [Letter(letter, 5 * at, 5 * at + 5, 0, 10) for at, letter in enumerate(printed)]
    assert [it.text for it in lines_of(letters, 1)] == [it.text for it in lines_of(letters[::-1], 1)] == [text]


def test_a_misplaced_space_parts_arabic_words_where_they_end():
    places = [("ب", 30, 35), ("ج", 35, 40), ("ي", 40, 45), (" ", 20, 20), ("ل", 10, 15), ("س", 15, 20), ("غ", 20, 25)]
    assert [it.text for it in lines_of([Letter(*place, 0, 10) for place in places], 1)] == ["يجب غسل"]
