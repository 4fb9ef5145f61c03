import random

import pysubs2
import pytest

from corpustools.core.errors import InputError

ENGLISH = """1
00:00:01,000 --> 00:00:03,000
<i>When the rain comes,</i>

2
00:00:03,100 --> 00:00:05,000
{\\an8}we will plant
the <font color="red">millet</font>.

3
00:00:07,000 --> 00:00:09,000
- Are you ready?
- Not yet.

4
00:00:12,000 --> 00:00:13,000
[door slams]

5
00:00:15,000 --> 00:00:16,000
I wanted to say...

6
00:00:16,100 --> 00:00:18,000
...thank you &amp; goodbye.
"""
FRENCH = """WEBVTT
Language: fr

NOTE Checked from 00:01.000 to 00:30.000

opening
00:01.100 --> 00:05.100 align:start
<v Awa>Quand la pluie <00:02.000>viendra, <00:03.000>nous sèmerons le mil.

NOTE a doubt

question
00:07.000 --> 00:08.000
Tu es prêt ?

00:08.100 --> 00:09.100
Pas encore.

00:15.000 --> 00:18.000
Je voulais dire merci et au revoir.

00:25.000 --> 00:27.000
Sous-titres : Awa
"""
ROWS = [
    (1, "When the rain comes, we will plant the millet.", "Quand la pluie viendra, nous sèmerons le mil."),
    (3, "Are you ready?", "Tu es prêt ?"),
    (3, "Not yet.", "Pas encore."),
    (4, "[door slams]", ""),
    (5, "I wanted to say thank you & goodbye.", "Je voulais dire merci et au revoir."),
    (5, "", "Sous-titres : Awa"),
]
PLACED = ("line", "source_original", "target_original")


def converted(format):
    return pysubs2.SSAFile.from_string(ENGLISH).to_string(format, fps=25)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.en.srt", ENGLISH),
        ("a.en.SRT", ENGLISH.replace("\n", "\r\n").encode("utf-16")),
        ("a.en.txt", ENGLISH.encode("utf-8-sig")),
        ("a.en.ass", converted("ass")),
        ("a.en.sub", converted("microdvd")),
        ("a.en.ttml", converted("ttml")),
    ],
    ids=lambda value: value[:9],
)
def test_cues_that_are_cut_differently_pair_by_time(save, read, name, content):
    save({f"in/{name}": content, "in/a.fr.vtt": FRENCH, "in/b.en.srt": ENGLISH, "in/b.fr.vtt": FRENCH})
    rows = read(["in"])
    assert rows.select(PLACED).rows() == 2 * ROWS
    assert rows.select("time", "source_cues", "target_cues").row(0) == ("00:00:01.000", "1 2", "1")


def test_one_file_gives_whole_sentences(pairs):
    assert [text for text, _ in pairs({"a.srt": ENGLISH}, tgt=None)] == [row[1] for row in ROWS[:-1]]


def film(word, seed=0, clock=lambda time: time):
    chance, blur, subtitles, now = random.Random(seed), random.Random(word), pysubs2.SSAFile(), 30.0
    for number in range(120):
        start = now + chance.uniform(0.2, 3)
        now = start + chance.uniform(1.5, 5)
        shown, hidden = (round(1000 * (clock(time) + blur.uniform(-0.2, 0.2))) for time in (start, now))
        subtitles.append(pysubs2.SSAEvent(shown, hidden, text=f"{word} {number}!"))
    return subtitles


@pytest.mark.parametrize(
    "clock",
    [lambda time: time - 21.5, lambda time: time * 25 / 23.976 + 4, lambda time: time + 36_000],
    ids=["offset", "frame rate", "broadcast"],
)
def test_another_clock_is_found(pairs, clock):
    files = {"a.en.srt": film("Scene").to_string("srt"), "a.fr.srt": film("Scène", clock=clock).to_string("srt")}
    assert pairs(files) == [(f"Scene {n}!", f"Scène {n}!") for n in range(120)]


def test_a_break_midway_is_crossed(pairs):
    french = film("Scène")
    for cue in french[70:]:
        cue.shift(s=95)
    files = {"a.en.srt": film("Scene").to_string("srt"), "a.fr.srt": french.to_string("srt")}
    assert pairs(files) == [(f"Scene {n}!", f"Scène {n}!") for n in range(120)]


def test_comments_drawings_and_broken_cues_have_a_reason(read):
    events = "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,Check this\n"
    events += "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9\n"
    assert read({"a.ass": converted("ass") + events}, tgt=None).filter(reason="markup_only")["line"].to_list() == [7, 8]
    rows = read({"a.en.srt": ENGLISH.replace("00:00:12,000", "00:12"), "a.fr.vtt": FRENCH})
    assert "door slams" in rows.filter(reason="malformed")["source_original"].item()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.en.srt": film("Scene").to_string("srt"), "a.fr.srt": film("Scène", 1).to_string("srt")}, "same film"),
        ({"a.en.srt": ENGLISH, "a.fr.vtt": FRENCH.replace(": fr", ": de")}, "is in de, not in French"),
        ({"a.en.srt": ENGLISH, "a.fr.srt": "Bonjour.\n"}, "--input-format text"),
        ({"a.srt": ENGLISH}, "no file pairs up"),
    ],
)
def test_what_cannot_be_paired_is_refused(read, files, message):
    with pytest.raises(InputError, match=message):
        read(files)
