"""Subtitles: one file as running text, or two that are paired by time."""

from collections.abc import Iterator, Sequence

import numpy as np

from corpustools.core.ledger import ORIGINALS, SIDES
from corpustools.io.readers.paragraphs import as_sentences
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record
from corpustools.io.readers.source import Source, UnreadableError
from corpustools.io.readers.subtitle_cues import Cue, read_cues, text_of, utterances
from corpustools.io.readers.subtitle_timing import synchronize
from corpustools.text.sentences import split_sentences

_LEAST_AGREEMENT = 0.2  # unrelated files reach about 0.15, as the best of many offsets is taken
_FEWEST_CUES_TO_JUDGE = 20
_Group = tuple[list[Cue], list[Cue]]


def paragraphs(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A record for each utterance, at the number of its first cue."""
    cues = read_cues(source, "source", options)
    runs = [*utterances([cue for cue in cues if not cue.reason]), *([cue] for cue in cues if cue.reason)]
    for run in sorted(runs):
        yield {"line": run[0].number, "source_original": text_of(run), "reason": run[0].reason, "time": _time(run[0])}


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    return as_sentences(paragraphs(source, options), source, options)


def read_pair(source: Source, target: Source, options: ReadOptions) -> Iterator[Record]:
    """Utterances that are shown at the same time make a row, or a row for each sentence where both have as many."""
    files = [read_cues(file, side, options) for file, side in zip((source, target), SIDES, strict=True)]
    sources, targets = ([cue for cue in cues if not cue.reason] for cues in files)
    moved = targets
    if sources and targets:
        fit = synchronize(*(np.array([(cue.start, cue.end) for cue in cues]) for cues in (targets, sources)))
        can_judge = min(len(sources), len(targets)) >= _FEWEST_CUES_TO_JUDGE and "not_translation" not in options.skip
        if can_judge and fit.agreement < _LEAST_AGREEMENT:
            raise UnreadableError(
                f"The times of {source} and {target} do not agree at any offset or frame rate. Check that they are for "
                "the same film. If they are, pair them by their words with `corpustools align`."
            )
        moved = [cue._replace(start=start, end=end) for cue, (start, end) in zip(targets, fit.times, strict=True)]
    packs, as_written = options.packs.values(), {cue.number: cue for cue in targets}
    for first, second in _shown_together(utterances(sources), utterances(moved)):
        texts = [text_of(first), text_of(second)]
        one, other = map(split_sentences, texts, packs)
        about = _place((first, [as_written[cue.number] for cue in second]))
        for pair in zip(one, other, strict=True) if len(one) == len(other) > 0 else [texts]:
            yield about | {column: text.replace("\n", " ") for column, text in zip(ORIGINALS, pair, strict=True)}
    for at, cues in enumerate(files):
        for cue in (cue for cue in cues if cue.reason):
            yield _place(([], [cue]) if at else ([cue], [])) | {ORIGINALS[at]: cue.text, "reason": cue.reason}


def _shown_together(sources: Sequence[list[Cue]], targets: Sequence[list[Cue]]) -> list[_Group]:
    """Group the utterances that share over half the time of the shorter with one of the other side."""
    runs = sorted(((run[0].start, side, run) for side, it in enumerate((sources, targets)) for run in it))
    ends = [max(cue.end for cue in run) for _, _, run in runs]
    leaders = list(range(len(runs)))  # for each utterance, an earlier one of its group, or itself

    def first_of_group(at: int) -> int:
        while leaders[at] != at:
            at = leaders[at]
        return at

    on_screen: list[int] = []
    for at, (start, side, _) in enumerate(runs):
        on_screen = [other for other in on_screen if ends[other] >= start]
        for other in (other for other in on_screen if runs[other][1] != side):
            if 2 * (min(ends[at], ends[other]) - start) > min(ends[at] - start, ends[other] - runs[other][0]):
                earlier, later = sorted(map(first_of_group, (at, other)))
                leaders[later] = earlier
        on_screen.append(at)
    groups: dict[int, _Group] = {}
    for at, (_, side, run) in enumerate(runs):
        groups.setdefault(first_of_group(at), ([], []))[side].extend(run)
    return list(groups.values())


def _place(group: _Group) -> Record:
    first = (group[0] or group[1])[0]
    numbers = {f"{side}_cues": " ".join(str(cue.number) for cue in it) for side, it in zip(SIDES, group, strict=True)}
    return {"line": first.number, "time": _time(first), **numbers}


def _time(cue: Cue) -> str:
    minutes, seconds = divmod(cue.start, 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
