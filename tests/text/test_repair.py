import sys
import unicodedata

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.text.repair import REPAIRS, repair
from corpustools.text.repair.characters import MAY_COMPOSE


def repaired(texts, code="en", **options):
    return repair(pl.Series(texts, dtype=pl.String), load_pack(parse_language(code)), **options)


def garbled(text, encoding="cp1252"):
    return "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in text.encode())


CORRECT = {
    "en": [
        "While n < 10 and m > 2, or a<b and c>d, go on.",
        "If a<b and c=d>e, stop.",
        "Press <Enter>, <Del> or <Ctrl>+<B>, then press <P> to pause.",
        "Dear <name>, send the <title> to <address> by <date>.",
        "Run cp <source> <target>, or return a List<String>.",
        "Write to <ama@example.org> or see <https://example.org/>.",
        "See https://example.org/?x=1&reg=2&para=3 for R&D; Q&A; and am&pm; talks.",
        "Sika™ © 2020, Kente® #4 * 2 ↔ ♀ ♠ ✔ ½ ‼",
        "A 3×£5 pipe of Ø¾ is <3 m long.",
        "Send {count} of {0}{1} to {name:s}, {s:20} or {y:d} | %s.",
        r"Write {\bf bold}, {\it a}, na{\"\i}ve, {\c c}, {\alpha} or {\frac12}.",
        r"Let $n \in \N$ be even.",
        r"Open C:\Nairobi now.",
        r"Look in docs\Notes first.",
        r"Log in as ACCRA\Nana or open Users\Nii.",
        r"Save it as plans\Nile.txt now.",
        r"MySQL writes \N for null, \n ends a line and \033[0m resets the colour.",
        "Give a <range> of cells, such as [1m, 5m] or [0m, 1m].",
        "<none>",
        "<range> names the cells of a List<range>",
        "He went to the <unk>",
        "Half a pair is &#55357; and &#1114112; is too high.",
        r"Open docs\history or site\html now.",
        r"Put \hline, a\hspace{1em}b or 2\hbar there.",
        r"The pattern \h matches a space.",
        "Walk [1mile] or [more], from [0m] up.",
        "See tile_x0001_y0002.png and photo_x1024_large.jpg.",
        "He ran from 10:30 --> 11:45 in 01:02:03.45, if a<v and b>c.",
        "The words λόγος, שלום and Київ are foreign.",
    ],
    "fr": [
        "Il dit\u00a0: «\u00a0J’ai déjà payé\u00a0»\u202f! Un “CAFÉ” fixé à\u00a0£5, ou l’ÉTÉ…",
        "LIBERTÉ\u00a0! Il a parlé…» à\u00a0«\u00a0lui\u00a0».",
    ],
    "de": ["„Das ist groß“, sagte er."],
    "pt": ["A “IRMÃ” NÃO vem AMANHÃ…", "A letra “Ã” é nasal."],
    "cs": ["Úžasný výhled, blížší VÝŠKA."],
    "ee": ["Èƒo nu nyuie."],
    "uk": ["Ні, Рівне не там."],
    "yo": ["Ẹ́ káàárọ̀, ọ̀rẹ́ mi."],
    "fa": ["کتاب\u200cها را خواندم \u200e(PDF)\u200f."],
    "si": ["ශ්\u200dරී ලංකාව"],
    "km": ["ខ្ញុំ\u200bទៅ\u200bផ្សារ"],
    "th": ["น้ำ"],
    "zh": ["第２课很长，\u3000你读了吗？"],
    "tw": [
        "Esi (ne maame) tɔɔ MP3 3 wɔ “CAFÉ” hɔ.",
        "Ɔkaa (a) ne (b) ho asɛm ne c) deɛ.",
        "3Na ɔkɔe.",
        "3na ɛyɛɛ yie.",
        "B3 yɛ aduro.",
    ],
    "bm": ["Nyogon, bonya ni fanga bɛ yen."],
    "am": ["ምሳ በ6፡45 ነው። ሠራተኞቹ ሉዋንዳ ሄደዋል።"],
}

DAMAGED = [
    ("yo", "o\u0329mo\u0329\u0329", "ọmọ", "marks"),
    ("hau", "Xari biyu a qasar.", "Ɗari biyu a ƙasar.", "legacy_font"),
    ("tw", "ƆkÉ”.", "Ɔkɔ.", "mojibake"),
    ("tw", "KÉ” fie.", "Kɔ fie.", "mojibake"),
    ("tw", "Ɛyɛ sÉ› wobÉ›ba.", "Ɛyɛ sɛ wobɛba.", "mojibake"),
    ("fr", "Le thé est prÃªt, « déjà\u00a0».", "Le thé est prêt, « déjà\u00a0».", "mojibake"),
    ("fr", "Il va Ã Paris, voilÃ", "Il va à Paris, voilà", "mojibake"),
    ("en", "â€œGo,â€ he said.", "“Go,” he said.", "mojibake"),
    ("en", "\x93Go\x94 \x96 now\x85", "“Go” – now…", "mojibake"),
    ("am", garbled("አበባ ነው").replace("\xa0", " "), "አበባ ነው", "mojibake"),
    ("yo", garbled("àwọn ènìyàn").replace("\xa0", " "), "àwọn ènìyàn", "mojibake"),
    ("ru", "Я " + garbled("живу в Риге"), "Я живу в Риге", "mojibake"),
    ("ln", "KÉ”.", "Kɔ.", "mojibake"),
    ("fr", "Un CAFÉ est prÃªt à 3 × 4.", "Un CAFÉ est prêt à 3 × 4.", "mojibake"),
    ("fr", "Un caf&Atilde;&copy;", "Un café", "mojibake entities"),
    ("fr", "C&amp;amp;#39;est l&rsquo;&eacute;t&#xE9; &#150; enfin", "C'est l’été – enfin", "entities"),
    ("en", "A &bar; B &#91;1&#93; well @-@ known &amp; quot ; & apos ;", "A | B [1] well-known \" '", "entities"),
    ("en", "Fine &#55357;&#56832;", "Fine", "entities emoji"),
    ("en", "&lt;em&gt;Dear&lt;/em&gt; &lt;name&gt;", "Dear <name>", "entities tags"),
    ("en", "<div class='a b'>Un<B>believ</B>able<BR>news</div>", "Unbelievable news", "tags"),
    ("en", '<a href="/x?a>b">One</a><li>two<img src=a.png alt="" hidden/>', "One two", "tags"),
    ("en", '<SPEAKER ID=4 NAME="Diallo">Thank you. <P> Next.<P>', "Thank you. Next.", "tags"),
    ("en", '<g id="1">Save</g> <x id="2"/>it <bpt id="3">{b}</bpt>now<ept id="3">{/b}</ept>', "Save it now", "tags"),
    ("en", "<title>Rain</title> in <1>Accra</1>, <name>", "Rain in Accra, <name>", "tags"),
    ("en", "<!-- ad --><script>go(1)</script><![CDATA[Hello]]>", "Hello", "tags"),
    ("en", "10<sup>6</sup> litres of H<sub>2</sub>O", "10⁶ litres of H2O", "tags"),
    ("en", 'Wash<ph id="1"/>your<x id="2"/>hands<ph><br/></ph>now<x id="3"/>.', "Wash your hands now.", "tags"),
    ("en", 'Hi <ph id="1">{name}</ph>, <x id="2" equiv-text="%d"/> left', "Hi {name}, %d left", "tags"),
    ("en", "Un<bpt>&lt;b&gt;</bpt>real<ept>&lt;/b&gt;</ept>", "Unreal", "entities tags"),
    ("en", "<range>", "", "tags"),
    ("en", "He wept. <range>", "He wept.", "tags"),
    ("en", "and he wept <range> <RANGE>", "and he wept", "tags"),
    ("am", "አለቀሰ።<range>", "አለቀሰ።", "tags"),
    ("en", "<range> He wept.", "He wept.", "tags"),
    ("en", "<s> He wept. <eos><pad><pad>", "He wept.", "tags"),
    ("tw", "as&#65533;m &#xFFFD;ba &amp;#xfffd;", "as\ufffdm \ufffdba \ufffd", "entities"),
    ("en", r"Go\hnow", "Go now", "subtitle_codes"),
    ("en", r"\h\hMr.\hOsei ran 10\hkm\h", "Mr. Osei ran 10 km", "subtitle_codes"),
    ("en", r"Tell\hus\Nwhy.", "Tell us why.", "subtitle_codes"),
    ("fr", r"Quoi\h?", "Quoi ?", "subtitle_codes"),
    ("en", " <unk> <UNK>", "", "tags"),
    ("en", "<speaker>Ama Owusu</speaker>", "", "tags"),
    ("en", '<translator href="/profiles/1">Ama Owusu</translator>', "", "tags"),
    ("fr", r"Un caf\u00e9 \u00e0 Lom\xe9", "Un café à Lomé", "entities"),
    ("tw", r"Me p\xc9\x9b s\xc9\x9b", "Me pɛ sɛ", "mojibake entities"),
    ("zh", r"\u4e2d\ud840\udc00", "中𠀀", "entities"),
    ("en", r"Write \u00e9 for it", r"Write \u00e9 for it", ""),
    ("en", r"Open C:\docs\xfade and \ud840x", r"Open C:\docs\xfade and \ud840x", ""),
    ("fr", r"Écrivez caf\u00e9", r"Écrivez caf\u00e9", ""),
    ("en", "One_x000D__x000a_two_x0009_three_x005F_x000D_", "One two three", "entities spaces"),
    ("en", r"{\an8}{\i1}Go\Nhome{\i}\hnow", "Go home now", "subtitle_codes"),
    ("en", r"{\pos(10,20)\c&H00FF00&}Un{\b1}real{\r}", "Unreal", "subtitle_codes"),
    ("en", r"I told you\Nnot to come.\N- Why?", "I told you not to come. - Why?", "subtitle_codes"),
    ("en", r"\N", "", "subtitle_codes"),
    ("en", "Dialogue: 0,0:00:01.00,0:00:03.50,Default,,0,0,0,,Yes, go.", "Yes, go.", "subtitle_codes"),
    ("en", "{1025}{1110}{y:i}{f:Arial}Go|home", "Go home", "subtitle_codes"),
    ("en", "<v.loud Ama>Go <00:00:01.500><c.red>home</c>", "Go home", "subtitle_codes tags"),
    ("en", "12 00:01:02,500 --> 00:01:04,000 Go home", "Go home", "subtitle_codes"),
    ("en", "01:02.500 --> 01:04.000 align:start line:0%", "", "subtitle_codes"),
    ("en", "[00:12.50]Go home", "Go home", "subtitle_codes"),
    ("en", "\x1b[1;31mError:\x1b(B\x1b[m no file\x1b[K", "Error: no file", "terminal_codes"),
    ("en", "See \x1b]8;;https://example.org\x1b\\this\x1b]8;;\x07", "See this", "terminal_codes"),
    ("en", r"[31mError[0m: \033[1mno\033[0m ^[[32mfile", "Error: no file", "terminal_codes"),
    ("en", "_x001B_[32mDone_x001B_[0m", "Done", "entities terminal_codes"),
    ("en", "We won 🇲🇱 👩🏿‍🔬 ❤️. Step 1️⃣ done✌now (ok🙂) ©️", "We won. Step 1 done now (ok) ©", "emoji"),
    ("zh", "你好🙂世界", "你好世界", "emoji"),
    ("en", "\ufeffIn\xadter\x00na\u200btion\u200cal\u202c", "International", "control_characters"),
    ("en", "Report A5\xad0191 \xad by Ms Owusu\xadAnsah", "Report A5-0191 - by Ms Owusu-Ansah", "control_characters"),
    (
        "en",
        " One\ttwo\r\nthree\u2028four\x85five\u2003six \xa0seven\x1c",
        "One two three four five six seven",
        "spaces",
    ),
    ("fr", "e\u0301te\u0301", "été", "nfc"),
    ("bm", "Mↄgↄ bԑ so.", "Mɔgɔ bɛ so.", "look_alikes"),
    ("tw", "Wop3 s3 wok) sukuu?", "Wopɛ sɛ wokɔ sukuu?", "stand_ins"),
    ("am", "ቡና በ9፡15 ደረሰ፡፡", "ቡና በ9፡15 ደረሰ።", "punctuation"),
]


@pytest.mark.parametrize(("code", "text"), [(code, text) for code, texts in CORRECT.items() for text in texts])
def test_correct_text_stays_as_it_is(code, text):
    assert repaired([text], code).row(0) == (text, [])


@pytest.mark.parametrize(("code", "text", "expected", "names"), DAMAGED)
def test_damage_is_repaired_and_named(code, text, expected, names):
    assert repaired([text], code).row(0) == (expected, names.split())


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1"])
@pytest.mark.parametrize(("code", "text"), [(code, text) for code, texts in CORRECT.items() for text in texts])
def test_any_correct_text_comes_back_from_single_and_double_mojibake(code, text, encoding):
    once = garbled(text, encoding)
    assert repaired([once, garbled(once, encoding)], code)["text"].to_list() == [text, text]


@pytest.mark.parametrize("encoding", ["mac_roman", "cp1250", "cp1251", "cp437"])
def test_mojibake_of_other_encodings(encoding):
    text = "L’été dernier, le café était fermé."
    assert repaired([garbled(text, encoding)], "fr")["text"].item() == text


@pytest.mark.parametrize(("code", "text"), [("tw", "Ɛyɛ sɛ ɔba."), ("am", "ሰላም ለሁሉም"), ("ru", "Добрый день")])
def test_mojibake_from_a_mac(code, text):
    assert repaired([garbled(text, "mac_roman")], code)["text"].item() == text


def test_nulls_and_empty_columns():
    assert repaired([None, "", " "]).rows() == [(None, []), ("", []), ("", ["spaces"])]
    assert repaired([]).schema == {"text": pl.String, "repairs": pl.List(pl.String)}


@pytest.mark.parametrize("name", REPAIRS)
def test_each_repair_can_be_turned_off(name):
    code, text = next((code, text) for code, text, _, names in DAMAGED if names == name)
    result = repaired([text], code, skip=(name,))
    assert result["text"].item() != repaired([text], code)["text"].item()
    assert name == "spaces" or name not in result["repairs"].item()


def test_line_breaks_go_even_with_every_repair_off():
    assert repaired(["a\tb\r\nc  d\u2029"], skip=tuple(REPAIRS))["text"].item() == "a b  c  d "


def test_no_character_that_nfc_changes_is_overlooked():
    everything = pl.Series([chr(code) for code in range(sys.maxunicode) if not 0xD800 <= code < 0xE000])
    passed_over = "".join(everything.filter(~everything.str.contains(MAY_COMPOSE)))
    assert unicodedata.is_normalized("NFC", passed_over)
    assert not any(map(unicodedata.combining, passed_over))


PIECES = [
    *"<>&;/=\"' \t\n\xa0\xad\u200d\u200f\ufe0f\u0301\x85\x9d\ufdd0\ufdd1ÃÂÉ©”›εכ3()፡:ሰش🙂❤.",
    *["amp;", "&lt;", "&#", "39", "b", "<b>", "</b>", "<P>", "</x>", "<x>", "s", "k", "y", "â€", "@-@", "Me", "‚Äô"],
    *[
        "\\N",
        "\\h",
        "{\\i1}",
        "{10}",
        "|",
        "\x1b",
        "[1m",
        "[0m",
        "_x005F_",
        "x000D_",
        "<ph>",
        "</ph>",
        "<ph/>",
        "<range>",
    ],
]
LINES = st.lists(
    st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=14).map("".join), max_size=25
)


@pytest.mark.parametrize("code", ["fr", "tw", "am"])
@settings(max_examples=60)
@given(LINES)
def test_repair_is_idempotent_leaves_one_line_and_treats_each_row_alone(code, lines):
    once = repaired(lines, code)
    assert repaired(once["text"], code).rows() == [(text, []) for text in once["text"]]
    assert all(len(f"{text}.".splitlines()) == 1 and "\t" not in text for text in once["text"])
    assert [bool(names) for names in once["repairs"].to_list()] == [
        a != b for a, b in zip(lines, once["text"], strict=True)
    ]
    assert repaired(lines[::2], code).equals(once[::2])
