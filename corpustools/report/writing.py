"""How each input's kept text is written, and the faults of that which no repair can undo."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import polars as pl
import regex
from numpy.typing import NDArray

from corpustools.core.summary import FaultPart, LastingFault
from corpustools.languages.packs import Pack
from corpustools.languages.scripts import script_name, scripts_of, usual_scripts
from corpustools.models.langid.legibility import SENTENCE
from corpustools.models.langid.profiles import Diacritics, profile_of
from corpustools.stages.checks.script import chinese_forms
from corpustools.text.diacritics import KINDS, PLAIN, SPECIAL, count_kind, letters_of
from corpustools.text.scan import Scan

# These are chosen by design. benchmarks/whole_files.py measures what they flag.
_LEAST_SENTENCES, _LEAST_ROWS = 10, 3
_ONE_CASE = 0.8  # of an input's sentences
_PROSE = 0.25  # of an input's rows must be sentences. A word list is rightly in lower case.
_LEAST_MARKS = 30  # that a text must be expected to have before their lack tells
_NEXT_TO_NONE = 0.1  # of the usual density
_FAR_FEWER = 3  # times the density of diacritics in one part, against another
_FAR_FEWER_ROWS = 0.15  # and the difference between their shares of sentences
_PACK_DENSITY = 0.005  # of a pack's letters, where no profile gives it
_OPTIONAL_DENSITY = 0.015  # from which diacritics that the language can do without are a spelling, and not loan words
_OTHER_CHINESE, _PRIVATE_USE = 0.01, 0.001  # of the rows
_LETTERS_SHOWN = 4


class Part(NamedTuple):
    """The rows that one input gave to one split."""

    origin: str
    given_split: str | None


Measures = Counter[tuple[str, ...]]  # by a name, such as ("rows",), or by a script and a name
Parts = Mapping[Part, Measures]


def count_writing(kept: pl.DataFrame, side: str, scan: Scan, pack: Pack) -> Counter[tuple[Any, ...]]:
    """Counts by (side, part, measure) of the rows that `scan` has."""
    measures: dict[tuple[str, ...], Any] = {("rows",): scan.lengths >= 0, ("private_use",): scan.count(r"\p{Co}") > 0}
    if pack.language.macrolanguage == "zh":
        measures |= {(script_name(form).lower(),): rows for form, rows in chinese_forms(scan).items()}
    for script in PLAIN.keys() & scripts_of(pack.language):
        of_sentences = _measure_sentences(kept[side], scan, script, _needed_diacritics(pack, script))
        measures |= {(script, name): values for name, values in of_sentences.items()}
    columns = [pl.Series(str(place), values) for place, values in enumerate(measures.values())]
    totals = kept.select(*Part._fields, *columns).group_by(Part._fields).agg(pl.all().cast(pl.Int64).sum())
    return Counter(
        {
            (side, Part(origin, split), name): count
            for origin, split, *counts in totals.iter_rows()
            for name, count in zip(measures, counts, strict=True)
            if count
        }
    )


def _measure_sentences(
    texts: pl.Series, scan: Scan, script: str, needed: Mapping[str, Diacritics]
) -> dict[str, NDArray[Any]]:
    """Of the rows that are long enough to show a habit, and mostly letters of a script with capitals."""
    is_sentence = (scan.lengths >= SENTENCE) & (2 * scan.count(rf"\p{{sc={script}}}") > scan.lengths)
    measures = {"sentences": is_sentence, "characters": is_sentence * scan.lengths}
    # A sentence that starts with a number needs no capital.
    for name, other_case in (("lower_case", r"\p{Lu}|^\W*\d"), ("capitals", r"\p{Ll}")):
        measures[name] = is_sentence & ~texts.str.contains(other_case).to_numpy()
    for kind in KINDS:
        # A wrong code page puts other special letters in place of the language's: þ and ð in Turkish.
        is_own = kind == SPECIAL and kind in needed
        marks = is_sentence * (scan.count(f"[{needed[kind].letters}]") if is_own else count_kind(scan, kind, script))
        measures |= {kind: marks, f"with_{kind}": marks > 0}
    return measures


def lasting_faults(side: str, counts: Counter[tuple[Any, ...]], pack: Pack, characters: str) -> Iterator[LastingFault]:
    """From one side's counts by (part, measure), and its characters, the commonest first."""
    parts: defaultdict[Part, Measures] = defaultdict(Counter)
    for (part, measure), count in sorted(counts.items(), key=str):
        parts[part][measure] = count
    found = [*_private_use(parts, characters), *_mixed_chinese(parts)]
    for script in sorted(PLAIN.keys() & scripts_of(pack.language)):
        needed = _needed_diacritics(pack, script)
        if script in usual_scripts(pack.language):  # romanized Hindi has no need of capitals
            found += _one_case(parts, script)
        found += (fault for kind in KINDS for fault in _diacritics(parts, script, kind, needed.get(kind), characters))
    return (LastingFault(fault=name, side=side, letters=letters, parts=own) for name, letters, own in found if own)


Found = Iterator[tuple[str, str, list[FaultPart]]]  # a fault, its letters, and the parts that have it


def _private_use(parts: Parts, characters: str) -> Found:
    glyphs = "".join(it for it in characters if regex.match(r"\p{Co}", it))[:_LETTERS_SHOWN]
    have = _where(parts, lambda own: own["private_use",] >= _PRIVATE_USE * own["rows",])
    yield "private_use", glyphs, _counted(have, ("private_use",), ("rows",))


def _mixed_chinese(parts: Parts) -> Found:
    """The parts that have the rarer form."""
    rarer = min(("traditional",), ("simplified",), key=lambda form: sum(own[form] for own in parts.values()))
    have = _where(parts, lambda own: own[rarer] >= _OTHER_CHINESE * own["rows",])
    if sum(own[rarer] for own in have.values()) >= _LEAST_ROWS:
        yield f"{rarer[0]}_mixed_in", "", _counted(have, rarer, ("rows",))


def _one_case(parts: Parts, script: str) -> Found:
    sentences = script, "sentences"
    prose = _where(parts, lambda own: own[sentences] >= max(_LEAST_SENTENCES, _PROSE * own["rows",]))
    for case in ("lower_case", "capitals"):
        have = {part: own for part, own in prose.items() if own[script, case] >= _ONE_CASE * own[sentences]}
        yield case, "", _counted(have, (script, case), sentences)


def _diacritics(parts: Parts, script: str, kind: str, needed: Diacritics | None, characters: str) -> Found:
    """The parts that lack a kind, and those that have far less of it than the part that has most."""
    sentences, marked, length = (script, "sentences"), (script, f"with_{kind}"), (script, "characters")
    parts = _where(parts, lambda own: own[sentences] >= _LEAST_SENTENCES)

    def density(own: Measures) -> float:
        return own[script, kind] / own[length]

    def short_of(usual: float, factor: float) -> Parts:
        return _where(parts, lambda own: usual * own[length] >= _LEAST_MARKS and density(own) < factor * usual)

    if needed:
        yield f"no_{kind}", needed.letters, _counted(short_of(needed.density, _NEXT_TO_NONE), marked, sentences)
    rivals = _where(
        parts, lambda own: own[marked] >= _LEAST_MARKS and (bool(needed) or density(own) >= _OPTIONAL_DENSITY)
    )
    if not rivals:
        return
    part, most = max(rivals.items(), key=lambda item: density(item[1]))
    share = most[marked] / most[sentences] - _FAR_FEWER_ROWS
    if fewer := _where(short_of(density(most), 1 / _FAR_FEWER), lambda own: own[marked] < share * own[sentences]):
        seen = letters_of(kind, script, "".join(filter(str.islower, characters)))[:_LETTERS_SHOWN]
        counted = [*_counted({part: most}, marked, sentences), *_counted(fewer, marked, sentences)]
        yield f"uneven_{kind}", needed.letters if needed else seen, counted


def _needed_diacritics(pack: Pack, script: str) -> dict[str, Diacritics]:
    if profile := profile_of(pack.language, script):
        return profile.diacritics
    letters = {kind: letters_of(kind, script, "".join(pack.letters)) for kind in KINDS}
    return {kind: Diacritics(own, _PACK_DENSITY) for kind, own in letters.items() if own}


def _where(parts: Parts, test: Callable[[Measures], bool]) -> Parts:
    return {part: own for part, own in parts.items() if test(own)}


def _counted(parts: Parts, rows: tuple[str, ...], whole: tuple[str, ...]) -> list[FaultPart]:
    """The largest first."""
    ranked = sorted(parts.items(), key=lambda item: -item[1][whole])
    return [
        FaultPart(origin=part.origin, split=part.given_split, rows=own[rows], of=own[whole]) for part, own in ranked
    ]
