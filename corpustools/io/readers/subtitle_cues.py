"""The cues of a subtitle file, and the utterances that they make up."""

import html
import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import pysubs2

from corpustools.io.readers.decoding import whole_text
from corpustools.io.readers.names import side_of
from corpustools.io.readers.paragraphs import ends_a_sentence, join_lines
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source, UnreadableError
from corpustools.languages.tags import find_language

_USUAL_FRAME_RATE = 25.0  # for MicroDVD, which counts frames and need not say how fast they run
_FRAME_RATE = re.compile(r"\{[01]\}\{[01]\}([1-9][0-9](?:\.[0-9]+)?) *\n")
_LONGEST_PAUSE = 3.0  # seconds, within a sentence
_MOST_CUES = 8  # in one utterance
_DECLARED = re.compile(r"""\AWEBVTT.*(?:\n.+)*?\nLanguage: *([\w-]+)|<tt\s[^>]*?xml:lang=["']([\w-]+)""")
_NOT_SPOKEN = re.compile(r"<(?:\d+:)?\d\d:\d\d\.\d+>|<rt>.*?</rt>")  # WebVTT's times of words, and readings
_NEW_SPEAKER = re.compile(r"^\s*(?:[-‐–—](?!\d)|>>)\s*", re.MULTILINE)
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪♫].*", re.DOTALL)
_ELLIPSIS = r"(?:\.\.\.|…)"


class Cue(NamedTuple):
    number: int  # in the file, from 1
    start: float
    end: float
    text: str
    reason: str | None = None


def read_cues(source: Source, side: str, options: ReadOptions) -> list[Cue]:
    """In order of time, without markup. A comment, a drawing or a broken cue has a reason, and its text as it was."""
    text = whole_text(source, options.encoding).lstrip()
    if side in options.languages and (declared := _DECLARED.search(text[:4000])):
        language = find_language(tag := declared[1] or declared[2])
        if language and side_of(language, options) != side:
            wanted = options.languages[side].name
            raise UnreadableError(f"{source} says that it is in {tag}, not in {wanted}. Check --src and --tgt.")
    if text.startswith("WEBVTT"):  # pysubs2 would take notes and the names of cues for text
        text = "\n\n".join(["WEBVTT", *re.findall(r"(?m)^.*-->.*(?:\n(?!.*-->).+)*", _NOT_SPOKEN.sub("", text))])
    frame_rate = _USUAL_FRAME_RATE
    if stated := _FRAME_RATE.match(text):
        frame_rate, text = float(stated[1]), text[stated.end() :]
    try:
        events = pysubs2.SSAFile.from_string(text, fps=frame_rate).events
    except (pysubs2.Pysubs2Error, ValueError, SyntaxError, LookupError, NotImplementedError):
        events = []
    if not events:
        raise UnreadableError(
            f"{source} holds no subtitles that can be read. Save it again as SRT, "
            "or add --input-format text if it has a sentence on each line."
        )
    return sorted((_cue(number, event) for number, event in enumerate(events, 1)), key=lambda cue: cue.start)


def utterances(cues: Sequence[Cue]) -> list[list[Cue]]:
    """The cues in runs that end where a sentence does. In a file with hardly any full stops, each stands alone."""
    has_stops = 5 * sum(ends_a_sentence(cue.text) for cue in cues) >= len(cues)
    runs: list[list[Cue]] = []
    for cue in cues:
        if has_stops and runs and len(runs[-1]) < _MOST_CUES and _runs_on(runs[-1][-1], cue):
            runs[-1].append(cue)
        else:
            runs.append([cue])
    return runs


def text_of(cues: Sequence[Cue]) -> str:
    """A line for each speaker's turn, without its dash, and without dots that only lead from one cue to the next."""
    text = "\n".join(text for text, _ in groupby(cue.text for cue in cues))  # ASS repeats a cue to draw it in layers
    text = re.sub(rf"{_ELLIPSIS}\n{_ELLIPSIS}", "\n", text)
    return "\n".join(filter(None, (join_lines(turn.split("\n")) for turn in _NEW_SPEAKER.split(text))))


def _cue(number: int, event: pysubs2.SSAEvent) -> Cue:
    text = html.unescape(event.plaintext).strip() if event.is_text else ""
    # pysubs2 adds a cue whose times it cannot read to the one before.
    reason = "malformed" if "-->" in text else "markup_only" if event.text and not text else None
    start, end = event.start / 1000, max(event.start, event.end) / 1000
    return Cue(number, start, end, event.text if reason else text, reason or (None if text else "empty"))


def _runs_on(cue: Cue, following: Cue) -> bool:
    if following.start - cue.end > _LONGEST_PAUSE or _NEW_SPEAKER.match(following.text):
        return False
    if _SOUND.fullmatch(cue.text) or _SOUND.fullmatch(following.text):
        return False
    if re.search(rf"{_ELLIPSIS}$", cue.text):
        return bool(re.match(_ELLIPSIS, following.text)) or following.text[0].islower()
    return not ends_a_sentence(cue.text)
