"""Fit the limits of legibility, and of plain text in a big language: python training/lid_limits.py DATA

It uses half of the languages, and benchmarks/whole_files.py reports on the others. It changes no file.
"""

import argparse
import zlib
from collections import defaultdict
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import polars as pl
from anyascii import anyascii
from lid_damage import DAMAGE, SHAPES, in_letters_of, names, shuffled
from lid_profiles import read_texts, script_of

from corpustools.languages.tags import parse_language
from corpustools.models.langid.builtin import BuiltinIdentifier
from corpustools.models.langid.identifiers import builtin_identifier
from corpustools.models.langid.intruders import BIG_LANGUAGES, Intruders
from corpustools.models.langid.labels import family_of
from corpustools.models.langid.legibility import Limits, Sample
from corpustools.models.langid.profiles import profiles_in
from corpustools.text.scan import Scan

ROWS, FEW_ROWS = 80, 6
MOST_LOST = 0.002
IN_LEGACY_FONT = ["my-Mymr"]  # NTREX's Burmese is in Zawgyi
WITHOUT_VOWELS = [
    "Arab",
    "Hebr",
    "Thaa",
    "Deva",
    "Beng",
    "Gujr",
    "Guru",
    "Knda",
    "Mlym",
    "Sinh",
    "Taml",
    "Telu",
    "Tibt",
]


def is_for_fitting(label: str) -> bool:
    """Close kin fall in the same half."""
    return zlib.crc32(family_of(parse_language(label).code).encode()) % 2 == 0


def spread(texts: pl.Series) -> pl.Series:
    return texts.gather_every(len(texts) // ROWS + 1)


def romanized(texts: pl.Series) -> pl.Series:
    return pl.Series([anyascii(text) for text in texts])


def best_of_others(sample: Sample) -> float:
    """The fit that the sample would have if its language had no profile."""
    family = family_of(sample.language.code)
    return max(it.fit(sample.sequences) for it in profiles_in(sample.script) if family_of(it.code) != family)


def legibility_limits(texts: dict[str, pl.Series]) -> Limits:
    real, damaged = defaultdict(list), defaultdict(list)
    for label in filter(is_for_fitting, texts.keys() - IN_LEGACY_FONT):
        own, language = spread(texts[label]), parse_language(label)
        shapes = own, own[:FEW_ROWS], *(shape(own) for shape in SHAPES), names(texts[label], texts["en-Latn"])
        goods = [Sample(shape, language) for shape in shapes]
        for sample in goods:
            if sample.is_telling and not (sample.is_list and sample.script == "Latn"):  # which pass as another language
                real["lists" if sample.is_list else "sentences"].append(sample.own_fit)
                real["recurrence"].append(None if sample.is_list else sample.sequences.recurrence())
        mapped = in_letters_of(spread(texts["ru-Cyrl" if label != "ru-Cyrl" else "en-Latn"]), own)
        bads = [Sample(it, language) for it in (mapped, *(damage(own) for damage in DAMAGE))]
        damaged["own"] += [sample.own_fit for sample in bads]
        damaged["recurrence"].append(Sample(shuffled(own), language).sequences.recurrence())
        if script_of(label) == "Latn":
            real["no_profile"].append(best_of_others(goods[0]))
            damaged["any"] += map(best_of_others, bads)
        elif script_of(label) not in WITHOUT_VOWELS:  # which a table of letters would leave out
            real["other_script"].append(best_of_others(Sample(romanized(own), parse_language(f"{language.code}-Latn"))))

    least = {name: min(filter(None, values)) for name, values in real.items()}
    high = {name: np.quantile(list(filter(None, values)), 0.95) for name, values in damaged.items()}
    print("The least of real text:", {name: round(value, 2) for name, value in least.items()})
    print("The 95th percentile of damaged text:", {name: round(float(value), 2) for name, value in high.items()})
    return Limits(
        # As high as real text allows, since another language spelled by sound in these letters comes close.
        sentences=least["sentences"] * 0.95,
        another_language=max(damaged["any"]),
        # Real names and spellings can be stranger than any here, so these stay well below them.
        lists=least["lists"] / 2,
        other_script=least["other_script"] * 3 / 4,
        no_profile=least["no_profile"] / 3,
        recurrence=(least["recurrence"] + 3 * high["recurrence"]) / 4,
    )


def without(label: str) -> BuiltinIdentifier:
    """The identifier as if it had never seen a language or its close kin."""
    whole = builtin_identifier()
    model, stays = whole.model, whole.labels.families != family_of(parse_language(label).code)
    labels, weights = tuple(compress(model.labels, stays)), np.ascontiguousarray(model.weights[:, stays])
    return BuiltinIdentifier(replace(model, labels=labels, counts=model.counts[stays], weights=weights))


def small_languages(texts: dict[str, pl.Series]) -> list[str]:
    """The labels that share a script with a big language, and are not one."""
    big = [family_of(code) for code in BIG_LANGUAGES]
    small = (label for label in texts if family_of(parse_language(label).code) not in big)
    return [label for label in small if script_of(label) in ("Latn", "Cyrl", "Arab", "Deva")]


def own_rows(label: str, texts: pl.Series) -> pl.Series:
    """Without the few that are in another language, by the identifier that knows this one."""
    identifier = builtin_identifier()
    own = identifier.labels.of(parse_language(label))
    return texts.filter(identifier.verify(texts, Scan(texts), own, own)["found"].is_null())


def least_evidence(texts: dict[str, pl.Series]) -> float:
    """The lowest limit at which no language, taken as unknown, loses more than `MOST_LOST` of its rows."""
    lost = dict.fromkeys(range(4, 11), 0.0)  # below 4, two loan words would reject a row
    for label in filter(is_for_fitting, small_languages(texts)):
        identifier, own = without(label), own_rows(label, texts[label].gather_every(3))
        intruders, rows = Intruders.learn(identifier, own, BIG_LANGUAGES), len(own)
        for limit in lost:
            own = own.filter(intruders.find(identifier, own, limit).is_not_null())
            lost[limit] = max(lost[limit], len(own) / rows)
    print("The most that a language loses:", ", ".join(f"{share:.2%} at {limit}" for limit, share in lost.items()))
    return min(limit for limit, share in lost.items() if share <= MOST_LOST)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    texts = read_texts(data, "ntrex")
    print(", ".join(f"{name} {value:.2f}" for name, value in legibility_limits(texts)._asdict().items()))
    print(f"LEAST_EVIDENCE {least_evidence(read_texts(data, 'flores') | texts)}")


if __name__ == "__main__":
    main()
